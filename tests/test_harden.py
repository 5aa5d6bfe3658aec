import re

import pytest
import torch
from datasets import Dataset, load_dataset
from safetensors.torch import load_file

from tina_nli import augment, harden, predict
from tina_nli.augmentation.decontamination import EvaluationRows
from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.labels import THREE_WAY, TWO_WAY
from tina_nli.training.rows import balanced, rows_of

PREMISE = "A man in a black apron is playing a banjo."


@pytest.mark.parametrize(
    ("hypothesis", "label", "expected"),
    [
        ("A man is playing an instrument.", "entailment", ["contradiction", "entailment"]),
        ("A man is wearing black.", "entailment", ["entailment", "contradiction"]),
        ("A man in a black apron is playing.", "entailment", ["not entailment", "neutral"]),
        (PREMISE.replace("a banjo", "a red banjo"), "neutral", ["contradiction", "entailment"]),
        ("A man is sleeping.", "contradiction", ["neutral", "neutral"]),
        ("A man is famous.", "neutral", ["neutral", "neutral"]),
    ],
)
def test_robust_reads_what_the_negation_leaves_standing(hypothesis, label, expected):
    pair = {"premise": [PREMISE], "hypothesis": [hypothesis], "label": [label]}
    data = augment(Dataset.from_dict(pair), "robust")
    rows = [row for row in data if row["premise"] == PREMISE.replace(" is ", " is not ")]
    assert ["not " * row["rejected"] + THREE_WAY[row["label"]] for row in rows] == expected


def closure_rows(built):
    rows = Pairs.of_dataset(load_dataset(str(built), "closure", split="train"))
    return rows_of(rows, THREE_WAY, EvaluationRows())


def test_balancing_keeps_the_smallest_source_whole(built):
    large = closure_rows(built)
    small, thinned = balanced([large[:55], large])
    assert len(small) == 55
    assert len(thinned) == pytest.approx(len(large) / 4, rel=0.6)


def test_balancing_can_favour_original_rows(built):
    large = closure_rows(built)
    plain, favoured = (balanced([large[:55], large], originals)[1] for originals in (1, 100))
    few, more, every = (rows.numbers("original") for rows in (plain, favoured, large))
    assert few.sum() < more.sum() == every.sum()
    assert list(plain[~few].places) == list(favoured[~more].places)


@pytest.mark.parametrize("labels", [THREE_WAY, TWO_WAY])
def test_harden_takes_several_sources_and_compares(tina, tiny, built, sample, tmp_path, labels):
    data = ("--data", built, sample / "ordinary.tsv", "--evaluate-on", sample / "negated.tsv")
    out = tina("harden", tiny("bert", labels), *data, "--max-steps", 2, "--out", tmp_path / "a").out
    assert "before" in out
    card = (tmp_path / "a/README.md").read_text()
    assert all(text in card for text in ("sample-aug", "ordinary.tsv", "`robust`", "| before |"))


def test_the_guard_backs_off_until_ordinary_pairs_hold(tina, tiny, built, tmp_path, monkeypatch):
    accuracies = iter([0.9, 0.5, 0.8, 0.895])
    flags = ("harden", tiny(), "--data", built, "--max-steps", 2, "--holdout", 0.3, "--json")
    flags += ("--no-sample",)
    tina(*flags, "--blend", 1, "--guard", 1, "--out", tmp_path / "full")
    monkeypatch.setattr("tina_nli.training.blending._accuracy", lambda *_: next(accuracies))
    record = tina(*flags, "--blend", 1, "--guard", 0.01, "--out", tmp_path / "safe").json()
    assert record["training"]["blend"] == 0.49
    start, full, safe = (
        load_file(folder / "model.safetensors")
        for folder in (tiny(), tmp_path / "full", tmp_path / "safe")
    )
    expected = {name: start[name].lerp(full[name], 0.49) for name in start}
    torch.testing.assert_close(safe, expected, atol=1e-7, rtol=0)


def test_the_guard_says_what_it_checked(tina, tiny, built, sample, tmp_path):
    def notes(name, data, *flags):
        out = tina("harden", tiny(), "--data", data, *flags, "--out", tmp_path / name).out
        assert out.splitlines()[-2] in (tmp_path / name / "README.md").read_text()
        return out

    five = (sample / "train.tsv").read_text().splitlines(keepends=True)[:6]
    (tmp_path / "five.tsv").write_text("".join(five))
    few = notes("a", tmp_path / "five.tsv")
    assert "too small to hold any pairs out" in few
    assert "The guard checked nothing" in few
    assert "The guard checked nothing" in notes("b", built, "--holdout", 0, "--max-steps", 1)
    assert re.search(r"checked \d+ held-out", notes("c", built, "--holdout", 0.3, "--max-steps", 1))


def test_an_unchanged_model_is_a_failure(tina, tiny, built, tmp_path, monkeypatch):
    accuracies = iter([0.9])
    monkeypatch.setattr("tina_nli.training.blending._accuracy", lambda *_: next(accuracies, 0.5))
    command = ("harden", tiny(), "--data", built, "--max-steps", 2, "--holdout", 0.3)
    command += ("--out", tmp_path / "a")
    assert "leave the model unchanged" in tina(*command, fails=True).err
    assert not (tmp_path / "a").exists()
    assert "Resuming from step 2" in tina(*command, "--guard", 0.5).err


def test_harden_needs_a_classifier(tina, tiny, built, tmp_path):
    command = ("harden", tiny("bert", None), "--data", built, "--out", tmp_path / "a")
    assert "no NLI head" in tina(*command, fails=True).err


@pytest.mark.parametrize("copies", [True, False])
def test_a_users_row_copies_the_model_only_where_they_agree(tiny, sample, copies):
    rows = predict(tiny("bert"), sample / "train.tsv").to_pandas()[
        ["premise", "hypothesis", "label"]
    ]
    if not copies:
        rows["label"] = rows["label"].map(dict(zip(THREE_WAY, THREE_WAY[1:] * 2, strict=False)))
    settings = {"rules": "none", "max_steps": 2, "guard": None, "holdout": 0}
    weights = (
        harden(tiny("bert"), rows, distil=d, **settings).model.classifier.weight for d in (0, 1)
    )
    assert next(weights).equal(next(weights)) != copies
