import re

import numpy as np
import pytest
import torch
from datasets import Dataset, load_dataset
from safetensors.torch import load_file

from tina_nli import augment, harden, predict, train
from tina_nli.augmentation.decontamination import EvaluationRows
from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.labels import THREE_WAY, TWO_WAY
from tina_nli.logic.lessons import LESSONS
from tina_nli.models.forward import PairLogits
from tina_nli.models.loading import for_training, load_classifier
from tina_nli.training.config import make_config
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.mixing import balanced, in_shares
from tina_nli.training.rows import rows_of

PREMISE = "A man in a black apron is playing a banjo."


@pytest.mark.parametrize(
    ("hypothesis", "label", "expected"),
    [
        ("A person is playing a banjo.", "entailment", ["contradiction", "entailment"]),
        ("A man is playing an instrument.", "entailment", ["not entailment", "not contradiction"]),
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
    rows = [row for row in data if ":not-A," in row["rule"]]
    assert ["not " * row["rejected"] + THREE_WAY[row["label"]] for row in rows] == expected


def right(accuracy):
    return np.arange(1000) < 1000 * accuracy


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
    accuracies = iter([0.9, 0.5, 0.8, 0.89])
    flags = ("harden", tiny(), "--data", built, "--max-steps", 2, "--holdout", 0.3, "--json")
    flags += ("--no-sample",)
    tina(*flags, "--blend", 1, "--guard", 1, "--out", tmp_path / "full")
    monkeypatch.setattr("tina_nli.training.blending.right_on", lambda *_: right(next(accuracies)))
    record = tina(*flags, "--blend", 1, "--guard", 0.01, "--out", tmp_path / "safe").json()
    assert record["training"]["blend"] == 0.8
    start, full, safe = (
        load_file(folder / "model.safetensors")
        for folder in (tiny(), tmp_path / "full", tmp_path / "safe")
    )
    expected = {name: start[name].lerp(full[name], 0.8) for name in start}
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
    assert "The guard checked nothing" in notes(
        "b", built, "--holdout", 0, "--max-steps", 1, "--no-sample"
    )
    assert re.search(r"checked \d+ held-out", notes("c", built, "--holdout", 0.3, "--max-steps", 1))


def test_an_unchanged_model_is_a_failure(tina, tiny, built, tmp_path, monkeypatch):
    accuracies = iter([0.9])
    monkeypatch.setattr(
        "tina_nli.training.blending.right_on", lambda *_: right(next(accuracies, 0.5))
    )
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


@pytest.mark.parametrize("own", [False, True])
def test_distilled_states_stay_near_their_start_unless_the_rows_are_a_users(tiny, built, own):
    pairs = Pairs.of_dataset(load_dataset(str(built), split="train"))
    rows = rows_of(pairs, THREE_WAY, EvaluationRows(), own=own)

    def drift(weight):
        config = make_config("harden", max_steps=25, learning_rate=1e-2, distil_states=weight)
        classifier = for_training(load_classifier(str(tiny("bert"))))
        encoded, _ = classifier.encode(rows.premises[:50], rows.hypotheses[:50])
        _, before = PairLogits(classifier)(encoded, traced=True)
        Trainer(classifier, config, start_accelerator(config, None)).fit(rows)
        return (PairLogits(classifier)(encoded, traced=True)[1] - before).square().mean().item()

    ratio = drift(50) / drift(0)
    assert ratio == pytest.approx(1, abs=0.01) if own else ratio < 0.2


def test_a_derived_row_is_drawn_with_the_pair_that_it_comes_from(built):
    rows = Pairs.of_dataset(load_dataset(str(built), split="train"))
    rows = in_shares(rows_of(rows, THREE_WAY, EvaluationRows()), {"original": 3, "logic": 1}, 40)
    keys, is_original = rows.numbers("premise_key"), rows.numbers("original")
    assert set() < set(keys[~is_original]) <= set(keys[is_original])


def test_lessons_come_in_their_shares_as_far_as_they_have_rows(built):
    rows = Pairs.of_dataset(load_dataset(str(built), split="train"))
    rows = rows_of(rows, THREE_WAY, EvaluationRows())
    sizes = np.bincount(rows.numbers("lesson"), minlength=len(LESSONS))

    def counts(shares, needed):
        found = np.bincount(in_shares(rows, shares, needed).numbers("lesson"))
        return {name: count for name, count in zip(LESSONS, found, strict=False) if count}

    assert counts({"original": 3, "logic": 1, "scope": 0}, 80) == {"original": 60, "logic": 20}
    few = sizes[LESSONS.index("notes")]
    assert counts({"notes": 100, "logic": 1}, few + 30) == {"logic": 30, "notes": few}
    assert sum(counts(dict.fromkeys(LESSONS, 1), 10**6).values()) == len(rows)


def test_shares_go_on_top_of_the_recipes(tina, tiny, built, tmp_path):
    command = ("harden", tiny(), "--data", built, "--max-steps", 3, "--out", tmp_path / "a")
    assert "narrowing, scope" in tina(*command, "--shares", "scop=0", fails=True).err
    lessons = tina(*command, "--shares", "scope=0", "--json").json()["training"]["lessons"]
    assert "scope" not in lessons
    assert {"original", "logic", "narrowing"} <= lessons.keys()


def test_the_guard_watches_negated_pairs_apart(tiny, monkeypatch):
    rows = [
        (f"Crate {at} is {'not ' * (at % 2)}red.", f"Crate {at} is here.", "neutral")
        for at in range(1500)
    ]
    blends = []

    def right_unless_negated_and_far(classifier, watched):
        is_negated = " not " in watched.premises[0]
        blends.extend([None] * is_negated)
        return np.full(len(watched), not (is_negated and len(blends) == 2))

    monkeypatch.setattr("tina_nli.training.blending.right_on", right_unless_negated_and_far)
    record = harden(tiny(), rows, rules="none", max_steps=1, blend=1, test_share=0).record
    assert record.training.blend == 0.9
    assert record.training.guard_rows > 1400
    assert "held-out negated pairs" in record.training.guard_note


def scenes(subjects):
    actions = ("is running", "is sleeping", "is eating", "is reading", "is singing", "is cooking")
    return [
        (f"A {subject} {action} in a {place}.", f"A {subject} {action}.", "entailment")
        for subject in subjects
        for action in actions
        for place in ("park", "kitchen", "field")
    ]


def test_hardening_measurably_helps_a_model_that_ignores_negation(tiny):
    seen, unseen = scenes(("man", "woman", "boy", "girl", "chef")), scenes(("dog", "child"))
    denied = [(a, b.replace(" is ", " is not "), "contradiction") for a, b, _ in unseen]
    settings = {"rules": "none", "learning_rate": 1e-3, "max_steps": 15}
    start = train(model=tiny("bert"), dataset=seen, **settings)
    hardened = harden(
        start,
        seen,
        evaluate_on={"plain": unseen, "negated": denied},
        max_steps=120,
        epochs=20,
        learning_rate=5e-3,
    )
    assert hardened.before["negated"].accuracy < 0.1
    assert hardened.after["negated"].accuracy > 0.8
    assert hardened.after["plain"].accuracy > 0.9
    assert hardened.record.verdicts[0].startswith("Clearly better on: negated")
