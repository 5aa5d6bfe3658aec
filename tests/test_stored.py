"""Outputs that earlier releases wrote. `stored/README.md` says how they were made."""

import json
import os
import shutil
from pathlib import Path

import pytest
import torch
from datasets import load_dataset
from safetensors.torch import load_file

from tina_nli import load_corpus, publish
from tina_nli.outputs.records import read_record

TRAIN = "train --model start --dataset dataset --max-steps 6 --batch-size 8 --save-every 2"
TRAIN += " --learning-rate 1e-2 --precision fp32 --evaluate-on test.tsv"
HARDEN = "harden start --data pairs.tsv --max-steps 6 --save-every 2 --precision fp32"
CLASSIFIERS = ["svm-linear", "svm-poly", "adaboost", "forest", "perceptron"]


@pytest.fixture(autouse=True)
def format_1(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored/format-1", tmp_path / "1"))


def test_datasets_open():
    for name, config in read_record(Path("dataset")).configs.items():
        assert len(load_dataset("./dataset", name, split="train")) == config.rows["train"]
    assert load_corpus("dataset").to_list() == load_corpus("pairs.tsv").to_list()
    assert len(load_corpus("composed")) == 4


@pytest.mark.filterwarnings("error::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("model", ["checkpoint", "features", *CLASSIFIERS])
def test_models_give_the_answers_that_they_gave(tina, model):
    shutil.unpack_archive("classifiers.tar.xz")
    expected = json.loads(Path(f"{model}-answers.json").read_text())
    found = tina("predict", model, "--file", "test.tsv", "--json").json()
    for row, earlier in zip(found, expected, strict=True):
        assert {key: row[key] for key in earlier} == pytest.approx(earlier, abs=1e-5)


def test_a_stopped_run_finishes_with_the_weights_of_an_unbroken_one(tina):
    assert "Resuming from step 2" in tina(*TRAIN.split(), "--out", "stopped").err
    ours, earlier = (load_file(f"{name}/model.safetensors") for name in ("stopped", "checkpoint"))
    names = [name for name in ours if not name.endswith("key.bias")]  # Adam follows noise there.
    torch.testing.assert_close(
        *([each[n] for n in names] for each in (ours, earlier)), atol=1e-4, rtol=0
    )
    assert not Path("stopped.partial").exists()


def test_a_stopped_harden_finishes_and_scores_no_row_that_it_saw(tina):
    run = tina(*HARDEN.split(), "--out", "stopped-harden", "--json")
    assert "Resuming from step 2" in run.err
    assert (run.json()["training"]["steps"], run.json()["results"]) == (6, {})


def test_a_run_whose_data_was_written_since_finishes_only_when_asked(tina):
    os.utime("stopped-harden.partial/state.safetensors", (0, 0))
    command = (*HARDEN.split(), "--out", "stopped-harden")
    assert "pass --resume" in tina(*command, fails=True).err
    assert "Resuming from step 2" in tina(*command, "--resume").err


@pytest.mark.parametrize("name", ["dataset", "composed", "checkpoint", "features"])
def test_each_publishes_and_can_be_replaced(tina, hub, name):
    card = Path(name, "README.md")
    card.write_text(card.read_text("utf-8").replace("type: test.tsv", "type: a b.tsv"), "utf-8")
    publish(name, f"old/{name}")
    [repo] = (repo for (_, repo_id), repo in hub.repos.items() if repo_id == f"old/{name}")
    assert repo.files.keys() == {*read_record(Path(name)).files, "tina.json"}
    tina("build", "test.tsv", "--out", name, "--overwrite")
    assert read_record(Path(name)).source == "test.tsv"
