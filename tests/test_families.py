"""Every family of model that people use for NLI, with dropout on."""

import pytest
import torch
from peft import PeftModel
from test_checkpoints import PAIRS, assert_answers_as_a_pipeline
from test_launch import assert_same_weights, commands, launch, two_ranks
from tiny_models import ARCHITECTURES
from transformers import AutoModelForSequenceClassification, pipeline

from tina_nli import harden, predict, train


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_each_hardens_with_the_defaults_and_answers_as_a_pipeline(tiny, built, tmp_path, kind):
    start = tiny(kind, dropout=0.1)
    assert_answers_as_a_pipeline(start, before := predict(start, PAIRS))
    harden(start, built, out=tmp_path / "out")
    assert_answers_as_a_pipeline(tmp_path / "out", after := predict(tmp_path / "out", PAIRS))
    assert list(before["p_neutral"]) != list(after["p_neutral"])
    base = AutoModelForSequenceClassification.from_pretrained(start)
    adapted = PeftModel.from_pretrained(base, tmp_path / "out/adapter").merge_and_unload()
    merged = AutoModelForSequenceClassification.from_pretrained(tmp_path / "out")
    torch.testing.assert_close(adapted.state_dict(), merged.state_dict())
    assert {path.suffix for path in (tmp_path / "out").rglob("*.*")} == {
        ".json",
        ".md",
        ".safetensors",
    }


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_each_takes_a_new_head_and_bf16(tiny, built, tmp_path, kind):
    out = tmp_path / "out"
    run = train(model=tiny(kind, None), dataset=built, max_steps=2, precision="bf16", out=out)
    assert run.record.training.precision == ("fp32" if kind == "deberta" else "bf16")
    rows = predict(out, PAIRS)
    assert_answers_as_a_pipeline(out, rows)
    low = predict(out, PAIRS, precision="bf16")
    assert list(low["p_neutral"]) == pytest.approx(list(rows["p_neutral"]), abs=0.05)
    plain = pipeline("text-classification", str(out), device="cpu")
    inputs = [{"text": premise, "text_pair": hypothesis} for premise, hypothesis in PAIRS]
    assert [each["label"] for each in plain(inputs, batch_size=2)] == list(rows["label"])
    if kind == "gpt2":
        assert plain.tokenizer("A", "B")["input_ids"].count(plain.tokenizer.eos_token_id) == 2


@pytest.mark.parametrize(("sharded", "rank"), [(False, 0), (True, 0), (False, 4), (True, 4)])
def test_each_trains_on_two_ranks_as_on_one(tina, tiny, built, tmp_path, sharded, rank):
    flags = ["--dataset", built, "--max-steps", 3, "--batch-size", 7, "--learning-rate", 1e-3]
    flags += ["--precision", "fp32", "--distil", 0.5, "--distil-states", 1, "--adapter-rank", rank]
    runs = [["train", "--model", tiny(kind), *flags, "--out"] for kind in ARCHITECTURES]
    together = commands(*([*run, tmp_path / run[2].name] for run in runs))
    two = launch(*two_ranks(), "../tests/on_ranks.py", *["--sharded"] * sharded, together)
    assert two.returncode == 0, two.stderr[-6000:]
    for run, kind in zip(runs, ARCHITECTURES, strict=True):
        tina(*run, tmp_path / f"{kind}-alone")
        assert_same_weights(
            tmp_path / kind, tmp_path / f"{kind}-alone", tolerance=1e-4, outliers=0.02
        )
    layers = "Bert Roberta XLMRoberta Deberta DebertaV2 ModernBertEncoder Electra Albert XLNet"
    for layer in (*(f"{name}Layer" for name in layers.split()), "TransformerBlock", "GPT2Block"):
        assert (f"sharding {layer}\n" in two.stderr) == sharded
