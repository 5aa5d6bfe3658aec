import re
import shutil
from collections import Counter

import pytest
from datasets import Dataset, DatasetDict, load_dataset

from tina_nli import augment, load_corpus
from tina_nli.augmentation.rule_sets import RULE_SETS
from tina_nli.outputs.records import read_record

A, NOT_A = "Ann lives in Paris.", "Ann does not live in Paris."
B, NOT_B = "Ann lives in France.", "Ann does not live in France."
E, C, NOT_E = "entailment", "contradiction", "not_entailment"


def pairs(*rows):
    return Dataset.from_list(
        [dict(zip(("premise", "hypothesis", "label"), r, strict=True)) for r in rows]
    )


def derived(data):
    name = data.features["label"].int2str
    rows = (row for row in data if row["rule"] != "original")
    return {(r["premise"], r["hypothesis"], name(r["label"]), r["rejected"]) for r in rows}


def bare(text):
    return re.sub(r"[\W_]+", "", text.lower())


def test_closure_of_an_entailment():
    data = augment(pairs((A, B, E)), rules="closure")
    assert data.column_names == ["premise", "hypothesis", "label", "rejected", "rule", "source_id"]
    assert derived(data) == {
        (A, NOT_B, C, False),
        (NOT_A, B, E, True),
        (NOT_A, NOT_B, C, True),
        (B, A, C, True),
        (B, NOT_A, E, True),
        (NOT_B, A, C, False),
        (NOT_B, NOT_A, E, False),
    }


def test_two_way_data_has_no_rejected_rows():
    assert derived(augment(pairs((B, A, NOT_E)), "closure")) == {(NOT_A, NOT_B, NOT_E, False)}


def test_a_stronger_negation_stands_only_where_it_keeps_the_label():
    must, must_not = "Ann must move to Paris.", "Ann must not move to Paris."
    rows = derived(augment(pairs((A, must, E), (must, B, E), (must, A, C)), "closure"))
    assert {row for row in rows if must_not in row} == {
        (A, must_not, C, False),
        (must_not, A, C, False),
        (must_not, NOT_A, E, False),
    }


def test_a_refused_side_still_leaves_the_other_sides_rows():
    rows = derived(augment(pairs(("It rained. We left.", B, E)), "tina"))
    assert {row[2] for row in rows} == {C}
    assert len(rows) == 2


def test_a_sources_own_evaluation_rows_are_not_recreated(tina, tmp_path):
    other = ("Bob is a vet.", "Bob has a job.", E)
    splits = DatasetDict(
        train=pairs((A, B, E), other),
        validation=pairs((A.upper(), "Ann is tall.", E), ("bob has a job", "BOB IS A VET!", C)),
    )
    for name, split in splits.items():
        split.to_json(tmp_path / "source" / f"{name}.jsonl")
    tina("build", tmp_path / "source", "--out", tmp_path / "out")
    train = load_dataset(str(tmp_path / "out"), "closure", split="train")
    assert not derived(train)
    assert len(train) == 2


def test_build_writes_every_config_and_a_card(built):
    record, card = read_record(built), (built / "README.md").read_text()
    for rules in RULE_SETS:
        train = load_dataset(str(built), rules, split="train")
        assert Counter(train["rule"]) == record.configs[rules].by_rule
        assert f"| `{rules}` | {len(train):,} |" in card
    assert str(built.parent) not in card + str(record)
    assert not list(built.rglob("*.py"))


def test_a_built_dataset_loads_as_its_source_pairs(built, sample):
    assert load_corpus(built).to_list() == load_corpus(sample / "train.tsv").to_list()


def test_builds_are_deterministic(tina, built, sample, tmp_path):
    tina("build", sample / "train.tsv", "--out", tmp_path / built.name)
    for name in ("tina.json", *read_record(built).files):
        assert (tmp_path / built.name / name).read_bytes() == (built / name).read_bytes()


def test_rebuilding_serves_the_new_rows_and_only_when_asked(tina, built, sample, tmp_path):
    out = shutil.copytree(built, tmp_path / "out")
    before = len(load_dataset(str(out), split="train"))
    command = ("build", sample / "ordinary.tsv", "--out", out)
    assert "--overwrite" in tina(*command, fails=True).err
    tina(*command, "--overwrite")
    assert len(load_dataset(str(out), split="train")) < before
    (out / "notes.txt").write_text("mine")
    assert "notes.txt" in tina(*command, "--overwrite", fails=True).err
    assert "not written by tina" in tina(*command[:3], tmp_path, "--overwrite", fails=True).err


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_build_leaves_the_earlier_one(tina, built, sample, tmp_path, monkeypatch, fault):
    out = shutil.copytree(built, tmp_path / "out")

    def fail(*_):
        raise fault

    monkeypatch.setattr("tina_nli.augmentation.build.write_card_and_record", fail)
    tina("build", sample / "ordinary.tsv", "--out", out, "--overwrite", fails=True)
    assert list(tmp_path.iterdir()) == [out]
    assert read_record(out) == read_record(built)


def test_an_evaluation_set_is_not_a_source(tina, tmp_path):
    assert "for evaluation" in tina("build", "snli-neg", "--out", tmp_path / "x", fails=True).err
    assert not list(tmp_path.iterdir())


def test_a_files_name_stays_text_in_the_card(tina, sample, tmp_path):
    source = shutil.copy(sample / "ordinary.tsv", tmp_path / "<script>[a](b)|{{x}}.tsv")
    tina("build", source, "--out", tmp_path / "out")
    assert r"\<script\>\[a\](b)\|{{x}}.tsv" in (tmp_path / "out/README.md").read_text()


def test_real_rte(tina, real_data, tmp_path, monkeypatch):
    from tina_nli.dataset_scripts.rte_aug import RteAug

    monkeypatch.chdir(tmp_path)
    tina("build", "rte", "--out", "tina/rte-aug")
    data = load_dataset("tina/rte-aug", "closure")
    train = data["train"].to_list()
    originals = {row["source_id"]: row for row in train if row["rule"] == "original"}
    new = [row for row in train if row["rule"] != "original"]
    assert (len(originals), len(data["validation"]), len(data["neg"])) == (2490, 277, 1500)
    assert len(new) > 1500
    held = {
        (bare(r["premise"]), bare(r["hypothesis"])) for s in ("validation", "neg") for r in data[s]
    }
    assert not held & {(bare(row["premise"]), bare(row["hypothesis"])) for row in new}
    sources = {bare(originals[row["source_id"]]["premise"]) for row in new}
    assert not sources & {premise for premise, _ in held}

    builder = RteAug(config_name="closure")
    builder.download_and_prepare()
    assert builder.as_dataset("train").to_list() == train
    assert augment(load_corpus("rte"), "closure").to_list() == train
