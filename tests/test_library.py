"""The public functions, on a caller's own objects."""

import copy
import json
import pydoc
from pathlib import Path

import pandas as pd
import pytest
import torch
from sentence_transformers import CrossEncoder
from test_checkpoints import PAIRS, assert_answers_as_a_pipeline
from test_splits import TEST, TRAIN, pairs_in, says_entailment, trained_on  # noqa: F401
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

import tina_nli
from tina_nli import TinaError, audit, augment, evaluate, harden, predict
from tina_nli.logic.labels import THREE_WAY
from tina_nli.outputs.records import read_record

E, N, C = THREE_WAY


def as_pair(folder):
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    return model.train(), AutoTokenizer.from_pretrained(folder)


FORMS = {
    "pair": as_pair,
    "pipeline": lambda folder: pipeline("text-classification", str(folder), device="cpu"),
    "zero-shot": lambda folder: pipeline("zero-shot-classification", str(folder), device="cpu"),
    "cross-encoder": lambda folder: CrossEncoder(str(folder), device="cpu"),
}


def everything_in(given):
    model, tokenizer = given if isinstance(given, tuple) else (given.model, given.tokenizer)
    return (
        [(w.tolist(), w.requires_grad, w.grad, w.dtype) for w in model.parameters()],
        [part.training for part in model.modules()],
        model.config.to_dict(),
        tokenizer.backend_tokenizer.to_str(),
        tokenizer.backend_tokenizer.encode_special_tokens,
        copy.deepcopy(tokenizer.init_kwargs),
        torch.get_rng_state().tolist(),
    )


def test_every_public_name_shows():
    text = pydoc.render_doc(tina_nli, renderer=pydoc.plaintext)
    assert [name for name in dir(tina_nli) if name[0] != "_"] == tina_nli.__all__
    for name in tina_nli.__all__:
        assert getattr(tina_nli, name).__doc__.splitlines()[0] in text


@pytest.mark.parametrize("form", FORMS)
def test_objects_give_what_names_give_and_are_not_changed(tiny, tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    folder = tiny("bert", ("CONTRADICTION", "ENTAILMENT", "NEUTRAL"), dropout=0.1)
    given, frame = FORMS[form](folder), pd.DataFrame(TRAIN)
    earlier = everything_in(given)
    assert predict(given, frame).to_list() == predict(folder, frame).to_list()
    assert evaluate(given, frame) == evaluate(folder, frame)
    assert audit(given, frame, frame).models == audit(folder, frame, frame).models
    ours, named = (harden(model, frame, max_steps=2) for model in (given, folder))
    torch.testing.assert_close(ours.model.state_dict(), named.model.state_dict())
    assert everything_in(given) == earlier
    assert not list(tmp_path.iterdir())


def test_a_half_precision_object_stays_so(tiny):
    model, tokenizer = as_pair(tiny())
    given = model.bfloat16(), tokenizer
    found, expected = (list(predict(each, PAIRS)["p_neutral"]) for each in (given, tiny()))
    assert found == pytest.approx(expected, abs=0.05)
    assert harden(given, TRAIN, max_steps=1).model.dtype == torch.float32
    assert model.dtype == torch.bfloat16


def test_a_result_saves_pushes_and_serves_as_a_model(tiny, hub, tmp_path):
    hardened = harden(as_pair(tiny()), TRAIN, max_steps=2, evaluate_on={"mine": TEST})
    assert evaluate(hardened, {"mine": TEST}) == hardened.after
    assert evaluate(tiny(), {"mine": TEST}) == hardened.before
    assert "before" in repr(hardened)
    folder = hardened.save(tmp_path / "a")
    assert_answers_as_a_pipeline(folder, predict(hardened, PAIRS))
    assert str(tiny().parent) not in "".join(
        file.read_text("latin-1") for file in folder.rglob("*.*")
    )
    with pytest.raises(TinaError, match="overwrite=True"):
        hardened.save(folder)
    hardened.push_to_hub("me/from-memory")
    assert hub.repos["model", "me/from-memory"].private
    assert_answers_as_a_pipeline("me/from-memory", predict(hardened, PAIRS))


@pytest.mark.parametrize(
    ("answer", "order"),
    [
        ("REFUTES", None),
        ({C: 0.8, N: 0.1, E: 0.1}, None),
        ([0.8, 0.1, 0.1], [C, E, N]),
        (0, [C, E, N]),
    ],
)
def test_a_function_as_a_model(answer, order):
    scores = evaluate(lambda p, h: [answer] * len(p), TEST + TRAIN, model_labels=order)["data"]
    assert scores.accuracy == 1 / 3


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda p, h: [[0.8, 0.1, 0.1]] * len(p), "model_labels="),
        (lambda p, h: ["maybe"] * len(p), "answered 'maybe'"),
        (lambda p, h: [E], "1 answers for 12 pairs"),
        (3, "but found int"),
    ],
)
def test_what_is_no_model_is_refused(model, message):
    with pytest.raises(TinaError, match=message):
        evaluate(model, TEST)


def test_a_model_without_its_tokenizer(tiny):
    with pytest.raises(TinaError, match=r"\(model, tokenizer\)"):
        evaluate(as_pair(tiny())[0], TEST)


def test_an_audit_shows_itself_saves_and_gates(tiny, tmp_path):
    models = {"mine": tiny(), "<b>constant": says_entailment}
    report = audit(models, {"own": TEST}, TRAIN, fail_under={"own": 0.001})
    assert report.models[1].results["own"].accuracy == 0
    assert report.failures[-1].model == "<b>constant"
    assert report._repr_html_().count("<") == 2
    assert report.save(tmp_path / "a").read_text("utf-8") == report.html()
    assert json.loads((tmp_path / "a/audit.json").read_text("utf-8"))["models"][0]["name"] == "mine"
    assert read_record(tmp_path / "a").kind == "audit"


def test_errors_speak_in_the_callers_terms(tina, tiny, built, tmp_path):
    with pytest.raises(TinaError, match="`batch_size`: Input should be greater"):
        harden(tiny(), built, batch_size=0)
    command = ("harden", tiny(), "--data", built, "--batch-size", 0, "--out", tmp_path / "a")
    assert "--batch-size: Input" in tina(*command, fails=True).err
    package = Path(tina_nli.__file__).parent
    with_flags = {
        file.relative_to(package).as_posix()
        for file in package.rglob("*.py")
        if " --" in file.read_text("utf-8") and file.parent.name != "cli"
    }
    assert with_flags <= {"hub/publishing.py", "models/heads.py", "models/ranks.py"}


def test_one_default_rule_set(tiny, built, sample):
    record = harden(tiny(), built, max_steps=1, test_share=0, sample=False).record
    assert record.settings["rules"] == read_record(built).default_config == "robust"
    assert len(augment(sample / "train.tsv")) == record.data[0].rows


def test_a_lone_source_has_a_share_held_out(tina, tiny, sample, tmp_path, trained_on):  # noqa: F811
    out = tina("harden", tiny(), "--data", sample / "train.tsv", "--out", tmp_path / "a").out
    assert "12 of the 120 pairs of train.tsv were held out" in out
    assert out.split()[:4] == ["set", "rows", "before", "after"]
    record = read_record(tmp_path / "a")
    assert record.before["train.tsv"].rows == record.results["train.tsv"].rows == 12
    premises = set(tina_nli.load_corpus(sample / "train.tsv")["premise"])
    trained_on.clear()
    harden(tiny(), sample / "train.tsv", holdout=0)
    assert len(premises - {premise for premise, _ in trained_on}) == 4


def test_a_users_labels_win_over_the_starting_model(tiny, sample):
    rows = tina_nli.load_corpus(sample / "train.tsv").to_pandas()
    settings = {"rules": "none", "epochs": 15, "learning_rate": 3e-3}
    start = tina_nli.train(model=tiny(), dataset=rows.assign(label=E), **settings)
    corrected = rows.assign(label=C)
    hardened = harden(start, corrected, **settings)
    assert (hardened.before["data"].accuracy, hardened.after["data"].accuracy) == (0, 1)
