"""Which rows are trained on, kept back and scored, whatever holds them."""

import csv
import json
import shutil

import pytest
import yaml
from datasets import Dataset, DatasetDict, load_dataset
from loopback_hub import Repo

from tina_nli import TinaError, augment, baseline, build, evaluate, harden, load_corpus, predict
from tina_nli.corpora.splits import Splits
from tina_nli.training.loop import Trainer

NAMES = [f"{first}{last}" for first in ("Ann", "Ros", "Mar") for last in ("a", "ie", "ella", "ina")]


def rows(hypothesis, label, premise="{} lives in Paris."):
    return [
        {"premise": premise.format(name), "hypothesis": hypothesis.format(name), "label": label}
        for name in NAMES
    ]


TRAIN = rows("{} lives in France.", "entailment") + rows("{} is sad.", "neutral", "{} is a vet.")
TEST = rows("{} does not live in France.", "contradiction")


def says_entailment(premises, hypotheses):
    return ["entailment"] * len(premises)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def card(*splits):
    files = [{"split": split, "path": f"{split}.jsonl"} for split in splits]
    return f"---\n{yaml.dump({'configs': [{'config_name': 'default', 'data_files': files}]})}---\n"


@pytest.fixture(params=["files", "subfolders", "saved", "hub", "memory"])
def holding(request, hub, tmp_path):
    """The given splits, in each of the forms that can hold several."""

    def make(**splits):
        data = DatasetDict({name: Dataset.from_list(each) for name, each in splits.items()})
        if request.param == "memory":
            return data
        if request.param == "hub":
            files = {f"{name}.jsonl": lines(each) for name, each in splits.items()}
            files["README.md"] = card(*splits).encode()
            hub.repos["dataset", f"me/{tmp_path.name}"] = Repo(False, files)
            return f"me/{tmp_path.name}"
        if request.param == "saved":
            data.save_to_disk(tmp_path / "data")
        for name, each in data.items() if request.param != "saved" else ():
            place = f"my_{name}.csv" if request.param == "files" else f"{name}/part-1.csv"
            each.to_csv(tmp_path / "data" / place)
        return tmp_path / "data"

    return make


@pytest.fixture
def trained_on(monkeypatch):
    seen, step = set(), Trainer.step

    def watched(self, batch, rate):
        seen.update(zip(batch.premises, batch.hypotheses, strict=True))
        return step(self, batch, rate)

    monkeypatch.setattr(Trainer, "step", watched)
    return seen


def pairs_in(records):
    return {(record["premise"], record["hypothesis"]) for record in records}


def test_a_test_split_is_protected_kept_and_scored(holding, tiny, tmp_path, trained_on):
    data = holding(train=TRAIN, test=TEST)
    assert pairs_in(TEST) < pairs_in(augment(TRAIN))
    assert pairs_in(TEST).isdisjoint(pairs_in(augment(data)))
    build(data, tmp_path / "built")
    built = load_dataset(str(tmp_path / "built"))
    assert pairs_in(built["test"]) == pairs_in(TEST)
    for source in (data, tmp_path / "built"):
        [scores] = harden(tiny(), source, holdout=0).after.values()
        assert scores.rows == len(TEST)
    assert pairs_in(TRAIN) < trained_on
    assert trained_on.isdisjoint(pairs_in(TEST))


def test_every_other_split_is_protected_even_with_no_labels(tiny, tmp_path, trained_on):
    unlabelled = [row | {"label": "-"} for row in TEST]
    dev = rows("{} is here.", "neutral", "{} sings.")
    data = {"train": TRAIN, "validation": dev, "extra": unlabelled}
    assert [each.title for each in harden(tiny(), data).after.values()] == ["data Dev"]
    assert trained_on.isdisjoint(pairs_in(TEST))
    build(data, tmp_path / "built")
    assert set(load_dataset(str(tmp_path / "built"), split="extra")["label"]) == {-1}


def test_the_baseline_keeps_every_other_split_back(tmp_path):
    data = {"train": TRAIN + TEST, "dev": TRAIN[:2], "test": TEST}
    assert baseline(data, tmp_path / "a", features="lexical").data[0].rows == len(TRAIN) - 2


def test_rounds_are_told_apart_and_can_be_named(holding):
    data = holding(train_r1=TRAIN, dev_r1=TEST[:5], test_r1=TEST[5:])
    assert [each.rows for each in evaluate(says_entailment, data).values()] == [5]
    assert [each.rows for each in evaluate(says_entailment, data, split="test_r1").values()] == [7]
    assert len(load_corpus(data)) == len(TRAIN)
    if not isinstance(data, DatasetDict):
        assert len(load_corpus(f"{data}@test_r1")) == 7


def test_training_rows_are_never_scored_unasked(tina, tiny, built, holding):
    with pytest.raises(TinaError, match=r"only training rows.*split='train'"):
        evaluate(says_entailment, holding(train=TRAIN))
    assert f"{built}@train" in tina("evaluate", tiny(), "--on", built, fails=True).err
    [scores] = tina("evaluate", tiny(), "--on", f"{built}@train", "--json").json().values()
    assert scores["rows"] == 120


def test_the_policy_on_anlis_splits():
    names = [f"{kind}_r{number}" for number in (1, 2) for kind in ("train", "dev", "test")]
    splits = Splits("anli", names)
    assert splits.training == ["train_r1", "train_r2"]
    assert splits.held_out == ["dev_r1", "test_r1", "dev_r2", "test_r2"]
    assert splits.scored == splits.reported == ["dev_r1", "dev_r2"]
    assert Splits("anli", names, "train_r2").training == ["train_r2"]
    with pytest.raises(TinaError, match="Name one"):
        predict(says_entailment, dict.fromkeys(names, TEST))


@pytest.mark.parametrize("on_hub", [False, True])
def test_a_folder_gives_the_rows_of_its_files(hub, tmp_path, on_hub):
    text = 'premise\thypothesis\tlabel\n"Café, he said\tNone\tneutral\nand left"\tn/a\tentailment\n'
    files = dict.fromkeys(("a.tsv", "b.tsv"), text.encode("cp1252"))
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    hub.repos["dataset", "me/tsv"] = Repo(False, files)
    alone = load_corpus(tmp_path / "a.tsv", encoding="cp1252").to_list()
    assert len(alone) == 2
    assert load_corpus("me/tsv" if on_hub else tmp_path, encoding="cp1252").to_list() == alone * 2


def test_a_dataset_saved_to_disk(tmp_path):
    load_corpus(TEST).save_to_disk(tmp_path / "a")
    assert evaluate(says_entailment, tmp_path / "a")["a"].rows == len(TEST)


def test_a_folder_with_a_corpuss_name(tina, tiny, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "med").mkdir()
    shutil.copy(sample / "ordinary.tsv", "med")
    error = tina("evaluate", tiny(), "--on", "med", fails=True).err
    assert "./med" in error
    assert "catalogue:med" in error
    assert tina("evaluate", tiny(), "--on", "./med", "--json").json()["med"]["rows"] == 20


def test_many_files_and_a_name_with_a_comma(tina, tiny, sample, tmp_path):
    names = [f"pairs, {'part ' * 9}{number}.tsv" for number in range(8)]
    files = [shutil.copy(sample / "train.tsv", tmp_path / name) for name in names]
    flags = ("--rules", "none", "--max-steps", 1, "--json", "--out")
    record = tina("harden", tiny(), "--data", *files, *flags, tmp_path / "a").json()
    assert [data["name"] for data in record["data"]] == names
    joined = ("--dataset", ",".join(map(str, files)))
    assert (
        len(tina("train", "--model", tiny(), *joined, *flags, tmp_path / "b").json()["data"]) == 8
    )
    assert "is empty" in tina("train", "--model", tiny(), "--dataset", "", fails=True).err


def test_predict_gives_one_row_for_each(tina, tiny, tmp_path):
    records = [{"id": f"0{at}", **row, "=note": "=1+1"} for at, row in enumerate(TRAIN[:5])]
    records[2]["hypothesis"] = " "
    Dataset.from_list(records).to_csv(tmp_path / "a.csv")
    out = tina("predict", tiny(), "--file", tmp_path / "a.csv").out
    found = list(csv.DictReader(out.splitlines()))
    assert [row["id"] for row in found] == ["00", "01", "02", "03", "04"]
    assert [bool(row["label"]) for row in found] == [True, True, False, True, True]
    assert [row["no_answer_reason"] for row in found] == ["", "", "empty sentence", "", ""]
    assert {(row["gold_label"], row["'=note"]) for row in found} == {("entailment", "'=1+1")}


def test_rows_in_other_languages_yield_nothing(tina, tiny, tmp_path):
    others = [
        ("O homem come fruta no jardim.", "O homem come alguma coisa.", "entailment"),
        ("El niño come fruta en la cocina.", "El niño está durmiendo.", "contradiction"),
        ("Der Mann trinkt Kaffee im Garten.", "Der Mann trinkt etwas.", "entailment"),
    ]
    english = [tuple(row.values()) for row in TRAIN[:2]]
    load_corpus(others + english).to_parquet(file := tmp_path / "a.parquet")
    assert {row["source_id"] for row in augment(file) if row["rule"] != "original"} == {3, 4}
    harden = ("harden", tiny(), "--data", file)
    for at, command in enumerate((("build", file), harden, harden)):
        error = tina(*command, "--out", tmp_path / str(at)).err
        assert "3 of 5 pairs are in another language" in error
        assert "--lang pt" in error
