"""Checkpoints that are an adapter alone: loading them, their cards, and their release."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import PUBLIC_HUB
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from transformers import pipeline

from tina_nli import card, evaluate, export, harden, load_corpus, predict
from tina_nli.demo import small_checkpoint
from tina_nli.hub.cards import card_of
from tina_nli.models.loading import load_classifier
from tina_nli.outputs.records import read_record

ROOT = Path(__file__).parent.parent
COMMITTED = sorted(path.parent for path in ROOT.glob("checkpoints/*/tina.json"))
release = runpy.run_path(str(ROOT / "training/release.py"))["main"]


def chances(model, sample):
    return np.array(predict(model, sample / "negated.tsv", precision="fp32")["p_entailment"])


def stock_chances(model, sample):
    rows = load_corpus(sample / "negated.tsv")
    pairs = [{"text": row["premise"], "text_pair": row["hypothesis"]} for row in rows]
    answers = pipeline("text-classification", str(model))(pairs, top_k=None)
    return np.array([{s["label"]: s["score"] for s in row}["entailment"] for row in answers])


def test_both_forms_answer_alike_here_and_in_a_pipeline(adapter, adapter_run, sample, tmp_path):
    found = chances(adapter, sample)
    assert np.abs(found - chances("lab/base", sample)).max() > 0.01
    assert found == pytest.approx(chances(adapter_run, sample), abs=2e-3)
    export(adapter, tmp_path / "whole")
    for folder in (adapter, tmp_path / "whole"):
        assert stock_chances(folder, sample) == pytest.approx(found, abs=1e-5)
    assert not (adapter / "model.safetensors").exists()


def test_an_export_takes_another_blend_and_drops_the_old_figures(tina, adapter, sample, tmp_path):
    scored = shutil.copytree(adapter, tmp_path / "scored")
    blend = card(scored, sample / "ordinary.tsv").training.blend / 4
    assert "--adapter" in tina("export", scored, "--blend", blend, "--out", "x", fails=True).err
    tina("export", scored, "--adapter", "--blend", blend, "--out", tmp_path / "weak")
    record = read_record(tmp_path / "weak")
    assert (record.training.blend, record.results) == (blend, {})
    assert (record.training.guard_note, record.verdicts) == ("", [])
    start, whole, weak = (
        load_classifier(str(each)).model.state_dict()
        for each in ("lab/base", adapter, tmp_path / "weak")
    )
    assert any(not whole[name].equal(start[name]) for name in start)
    for name in start:
        assert np.allclose(weak[name], start[name].lerp(whole[name], 0.25), atol=1e-5)


def test_the_base_is_the_revision_that_was_trained_on(adapter, hub, tiny, sample, monkeypatch):
    found = chances(adapter, sample)
    changed = {path.name: path.read_bytes() for path in tiny("bert").iterdir()}
    monkeypatch.setattr(hub.repos["model", "lab/base"], "files", changed)
    assert chances(adapter, sample).tolist() == found.tolist()


def test_an_adapter_loads_from_the_hub_and_trains_further(tina, adapter, sample):
    tina("publish", adapter, "lab/adapter")
    assert chances("lab/adapter", sample).tolist() == chances(adapter, sample).tolist()
    flags = {"max_steps": 1, "learning_rate": 1e-9, "evaluate_on": "none"}
    further = harden(adapter, sample / "train.tsv", **flags)
    assert chances(further, sample) == pytest.approx(chances(adapter, sample), abs=1e-5)


def test_an_adapter_that_lacks_weights_is_refused(tina, adapter, tmp_path):
    file = shutil.copytree(adapter, tmp_path / "cut") / "adapter_model.safetensors"
    save_file(dict(list(load_file(file).items())[1:]), file)
    assert "does not fit 1 of" in tina("predict", file.parent, "A.", "B.", fails=True).err


def test_only_an_adapter_on_a_hub_model_stands_alone(tina, tiny, built, tmp_path):
    flags = ("--dataset", built, "--max-steps", 1, "--adapter-rank", 2, "--out", tmp_path / "a")
    tina("train", "--model", tiny(), *flags)
    command = ("export", tmp_path / "a", "--adapter", "--out", tmp_path / "b")
    assert "did not start from a Hub model" in tina(*command, fails=True).err
    assert "holds no checkpoint" in tina("card", built, fails=True).err


def test_a_card_is_scored_from_the_weights_and_its_examples_run(
    tina, adapter, hub, sample, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    folder = Path(shutil.copytree(adapter, "checkpoints/nli-tiny"))
    (folder / "secrets.env").write_text("x")
    assert "--on" in tina("card", folder, fails=True).err
    record = card(folder, sample / "ordinary.tsv")
    for model, results in ((folder, record.results), ("lab/base", record.before)):
        scored = tina("evaluate", model, "--on", sample / "ordinary.tsv", "--json").json()
        assert results["ordinary.tsv"].accuracy == scored["ordinary.tsv"]["accuracy"]
    page = ModelCard.load(folder / "README.md")
    assert (page.data.license, page.data.base_model) == ("mit", "lab/base")
    assert "already been trained on lab/pairs" in page.text
    assert page.text.index("still fails") < page.text.index("## Use")

    tina("export", folder, "--out", "whole", "--push", "lab/whole")
    tina("publish", folder, "lab/alone")
    assert "secrets.env" not in hub.repos["model", "lab/alone"].files
    uploaded = hub.repos["model", "lab/whole"].files["README.md"].decode()
    for text, name in ((page.text, "checkpoints/nli-tiny"), (uploaded, "lab/whole")):
        snippets = re.findall(r"```python\n(.*?)```", text, re.S)
        assert [f'"{name}"' in code for code in snippets] == [True] * 3
        names = {}
        for code in snippets:
            exec(code, names)
        stock = names["nli"]({"text": "A dog.", "text_pair": "No dog."})["score"]
        crossed = names["encoder"].predict([("A dog.", "No dog.")], apply_softmax=True)
        assert crossed.max() == pytest.approx(stock, abs=1e-5)


def test_sets_that_share_rows_score_as_each_does_alone(adapter, sample, tmp_path):
    rows = load_corpus(sample / "negated.tsv")
    sets = {"part": rows.select([7, 3, 3, *range(20, 60)]), "whole": rows, "again": rows.take(30)}
    record = card(shutil.copytree(adapter, tmp_path / "copy"), sets)
    assert record.results == evaluate(adapter, sets)
    assert record.before == evaluate("lab/base", sets)


def test_the_demo_marks_each_example(tina, tiny, adapter):
    command = ("demo", "--model", tiny(), "--checkpoint", adapter, "--json")
    run = tina(*command)
    assert "Generating" not in run.err
    shown = run.json()["shown"]
    assert sum(kind["pairs"] for kind in shown["kinds"].values()) == 15
    for each in shown["examples"] + run.json()["examples"]:
        assert (each["after"] == each["label"]) == (each["outcome"] in ("fixed", "still right"))


def test_a_release_goes_on_after_a_failure(hub, adapter, sample, real_data, tmp_path):
    flags = [
        "team",
        "--only",
        "nli-xy,nli-tiny",
        "--out",
        tmp_path,
        "--checkpoints",
        adapter.parent,
    ]
    hub.faults["team/nli-tiny/commit"] = 500
    with pytest.raises(SystemExit):
        release(list(map(str, flags)))
    hub.faults.clear()
    release(list(map(str, flags)))
    repos = [repo for (_, name), repo in hub.repos.items() if name.startswith("team/")]
    assert [repo.private and "README.md" in repo.files for repo in repos] == [True, True]
    assert stock_chances("team/nli-tiny", sample) == pytest.approx(chances(adapter, sample), 1e-4)


def test_a_release_can_train_anew_with_a_checkpoints_settings(adapter, real_data, tmp_path):
    flags = ["anew", "--only", "nli-small", "--retrain", "--out", tmp_path, "--model", "lab/base"]
    flags += ["--max-steps", 1, "--evaluate-on", "nan-nli", "--dataset", "rte", "--guard", 1]
    release(list(map(str, flags)))
    record = read_record(tmp_path / "retrained/nli-small")
    assert record.settings["shares"] == read_record(small_checkpoint()).settings["shares"]
    assert record.licence == "mit"


def test_a_release_keeps_corpora_with_no_licence_private(hub, built, tmp_path):
    names = ("snli-aug", "rte-aug", "assin-pt-aug")
    for name in names:
        shutil.copytree(built, tmp_path / name)
    flags = ["--public", "--unlicensed", "rte-aug", "--only", ",".join(names)]
    release(["open", *flags, "--out", str(tmp_path)])
    assert [hub.repos["dataset", f"open/{name}"].private for name in names] == [False, False, True]


@pytest.mark.parametrize("folder", COMMITTED, ids=lambda folder: folder.name)
def test_a_committed_checkpoint_is_small_pinned_and_has_its_own_card(folder):
    record = read_record(folder)
    assert sum(path.stat().st_size for path in folder.iterdir()) < 6_000_000
    assert (
        json.loads((folder / "adapter_config.json").read_text())["revision"] == record.base_revision
    )
    assert (folder / "README.md").read_text("utf-8") == card_of(record)
    assert not any(each.sampled_from for each in record.results.values())


RESCORE = """
import json, sys
from transformers import pipeline
nli = pipeline("text-classification", sys.argv[1], device="cpu", dtype="float32")
print(json.dumps([each["label"] for each in nli(json.load(sys.stdin), batch_size=16)]))
"""


@pytest.mark.parametrize("folder", COMMITTED, ids=lambda folder: folder.name)
def test_plain_transformers_finds_a_committed_cards_figure(folder, real_data):
    """This one fetches the base model."""
    rows = load_corpus("nan-nli", "test")
    pairs = json.dumps([{"text": row["premise"], "text_pair": row["hypothesis"]} for row in rows])
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    command = [sys.executable, "-c", RESCORE, folder]
    output = subprocess.check_output(command, input=pairs, text=True, env=environment | PUBLIC_HUB)
    gold = rows.features["label"].int2str(list(rows["label"]))
    found = np.mean(np.array(json.loads(output)) == np.array(gold))
    stated = ModelCard.load(folder / "README.md").data.eval_results
    assert round(found, 4) == next(r.metric_value for r in stated if r.dataset_type == "nan-nli")
