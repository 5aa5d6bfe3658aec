"""Checkpoints that are not what they seem, and fast routes that are not what they were."""

import io
import json
import shutil
from dataclasses import replace

import huggingface_hub.utils
import pytest
import sentencepiece
import torch
import transformers
from safetensors.torch import load_file, save_file
from tiny_models import TEXT
from transformers import AutoTokenizer, pipeline

from tina_nli import TinaError, harden, negate, predict, train
from tina_nli.logic.labels import THREE_WAY
from tina_nli.models import forward
from tina_nli.models.fast import cpu_kernels
from tina_nli.models.fast.packing import Packed
from tina_nli.models.loading import load_classifier
from tina_nli.training.optimiser import freeze, without_dropout

PAIRS = [("A man is not cooking on a wooden boat.", "A dog is."), ("A girl is on a table.", "No.")]


@pytest.fixture
def edited(tiny, tmp_path):
    def make(kind="bert", weights=None, source=None, **settings):
        folder = shutil.copytree(source or tiny(kind), tmp_path / "edited")
        if weights:
            tensors = weights(load_file(folder / "model.safetensors"))
            (folder / "model.safetensors").unlink()
            save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        config = json.loads((folder / "config.json").read_text()) | settings
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    return make


def without(piece):
    return lambda weights: {name: each for name, each in weights.items() if piece not in name}


def assert_answers_as_a_pipeline(folder, rows):
    plain = pipeline("text-classification", str(folder), top_k=None, device="cpu")
    for row in rows:
        for answer in plain({"text": row["premise"], "text_pair": row["hypothesis"]}):
            assert row[f"p_{answer['label']}"] == pytest.approx(answer["score"], abs=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": without("layer.1.output.dense")}, r"lacks 2 .*layer\.1\.output\.dense"),
        ({"weights": without("classifier")}, r"lacks 2 .*classifier\.bias"),
        ({"weights": lambda w: {f"module.{k}": v for k, v in w.items()}}, r"such as module\."),
        ({"weights": lambda w: {k: v * torch.nan for k, v in w.items()}}, "weights are damaged"),
        ({"num_hidden_layers": 1}, r"does not fit .*layer\.1\."),
        ({"intermediate_size": 8}, "does not fit"),
    ],
)
def test_weights_that_are_missing_or_do_not_fit(edited, change, message):
    with pytest.raises(TinaError, match=message):
        predict(edited(**change), PAIRS)


def test_only_a_new_head_may_be_missing(edited, tiny):
    folder = edited(source=tiny("bert", None), weights=without("layer.0.attention.self.key"))
    with pytest.raises(TinaError, match="lacks 2"):
        load_classifier(str(folder), new_head=THREE_WAY)


def test_every_kind_of_model_is_checked(edited, tiny, tmp_path):
    with pytest.raises(TinaError, match="lacks"):
        predict(edited(source=tiny("t5", None), weights=without("decoder.block")), PAIRS)
    shutil.rmtree(tmp_path / "edited")
    cola = edited(source=tiny("bert", ("no", "acceptable")), weights=without("classifier"))
    with pytest.raises(TinaError, match="lacks"):
        negate(["The shop is open."], grammar_model=str(cola))


def test_a_cut_off_weights_file(edited):
    folder = edited()
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:9000])
    with pytest.raises(TinaError, match="download the checkpoint again"):
        predict(folder, PAIRS)


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2", "xlm-roberta", "modernbert"])
def test_a_folder_with_no_tokenizer(edited, kind):
    folder = edited(kind)
    for file in folder.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(TinaError, match=r"tokenizer\.save_pretrained"):
        predict(folder, PAIRS)


def test_another_models_tokenizer(edited, tiny):
    folder = edited()
    for file in tiny("roberta").glob("tokenizer*"):
        shutil.copy(file, folder)
    with pytest.raises(TinaError, match="but the model knows"):
        predict(folder, PAIRS)


def test_a_tokenizer_with_only_a_sentencepiece_file(edited):
    folder = edited("deberta-v2")
    (folder / "tokenizer.json").unlink()
    names = {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXT),
        model_writer=(model := io.BytesIO()),
        **{"vocab_size": 100, "pad_id": 0, "unk_id": 3, "minloglevel": 2, **names},
    )
    (folder / "spm.model").write_bytes(model.getvalue())
    assert_answers_as_a_pipeline(folder, predict(folder, PAIRS))


def test_the_saved_tokenizer_behaves_as_the_bases_did(tiny, built, tmp_path):
    harden(tiny(), built, max_steps=1, max_length=96, out=tmp_path / "a")
    base, saved = (AutoTokenizer.from_pretrained(folder) for folder in (tiny(), tmp_path / "a"))
    assert saved("A</s></s>B") == base("A</s></s>B")
    files = (json.loads((at / "tokenizer.json").read_text()) for at in (tiny(), tmp_path / "a"))
    assert next(files) == next(files)


def test_a_head_with_one_logit(edited, tiny, built, tmp_path):
    folder = edited(source=tiny("bert", ("LABEL_0",)), problem_type="regression")
    with pytest.raises(TinaError, match=r"one logit.*new_head=True"):
        predict(folder, PAIRS, model_labels=THREE_WAY)
    train(model=folder, dataset=built, new_head=True, max_steps=1, out=tmp_path / "a")
    assert_answers_as_a_pipeline(tmp_path / "a", predict(tmp_path / "a", PAIRS))


@pytest.mark.parametrize("kind", ["albert", "xlnet"])
def test_segment_ids_are_passed_and_saved(edited, tiny, built, tmp_path, kind):
    harden(tiny(kind), built, max_steps=1, out=tmp_path / "a")
    assert 1 in AutoTokenizer.from_pretrained(tmp_path / "a")("a", "b")["token_type_ids"]
    older = load_classifier(str(edited(kind, transformers_version="4.30.0")))
    assert 1 in older.encode(["a"], ["b"])[0][0]["token_type_ids"]


@pytest.mark.parametrize("key", ["attn_implementation", "_attn_implementation"])
def test_no_kernel_is_fetched(edited, built, monkeypatch, key):
    asked = []
    monkeypatch.setattr(transformers.modeling_utils, "kernelize", asked.append, raising=False)
    monkeypatch.setattr(transformers.modeling_utils, "lazy_import_flash_attention", asked.append)
    model = harden(edited(**{key: "kernels-community/flash-attn"}), built, max_steps=1).model
    assert not model.use_kernels
    assert not asked


def test_the_callers_logging_and_progress_bars_stay(tiny):
    logging = transformers.logging
    logging.set_verbosity_info()
    try:
        predict(tiny(), PAIRS)
        assert logging.get_verbosity() == logging.INFO
    finally:
        logging.set_verbosity_warning()
    assert logging.is_progress_bar_enabled()
    assert not huggingface_hub.utils.are_progress_bars_disabled()
    assert not logging.tqdm(range(1), file=io.StringIO()).disable


def wrong_logits(model, rows, right=Packed.__call__):
    return right(model, rows).flip(-1)


def wrong_gradients(model, rows, right=Packed.__call__):
    logits = right(model, rows)
    return 2 * logits - logits.detach()


def renamed_attribute(model, rows):
    return model.no_such_attribute


@pytest.mark.parametrize("broken", [wrong_logits, wrong_gradients, renamed_attribute])
def test_a_fast_route_that_differs_is_not_used(tiny, monkeypatch, broken):
    monkeypatch.setattr(Packed, "__call__", broken)
    checked = forward.PairLogits(load_classifier(str(tiny())), use="train")
    assert checked.route.layout == "grouped"
    assert_answers_as_a_pipeline(tiny(), predict(tiny(), PAIRS))


def test_a_model_that_padding_would_mislead_takes_its_rows_singly(edited):
    folder = edited("gpt2", pad_token_id=5)
    classifier = load_classifier(str(folder))
    classifier.tokenizer.pad_token = classifier.tokenizer.eos_token
    assert forward.PairLogits(replace(classifier)).route == forward.STOCK


def test_private_torch_names_may_go(tiny, monkeypatch):
    monkeypatch.setattr(cpu_kernels, "_product", lambda *_: torch.ops.mkldnn.no_such_operator())
    monkeypatch.setattr(torch.ops.mkldnn, "_reorder_linear_weight", None)
    assert not cpu_kernels.onednn_works.__wrapped__()
    monkeypatch.setattr(cpu_kernels, "_onednn_is_faster", bool)
    # In bf16 these rows would be scored again by another route.
    answers = predict(tiny(), PAIRS * 200, precision="fp32")
    assert_answers_as_a_pipeline(tiny(), answers.select(range(2)))


def test_frozen_layers_drop_nothing_out_on_apple_gpus(tiny):
    model = load_classifier(str(tiny())).model
    freeze(model, 1)
    assert without_dropout(model, torch.device("mps")) == [model.roberta.encoder.layer[0]]
    assert without_dropout(model, torch.device("cuda")) == []


def test_a_long_premise_is_read_no_further_than_it_is_used(tiny, monkeypatch):
    classifier = load_classifier(str(tiny("bert")))
    premise = " ".join(TEXT * 20)[:99_000]
    expected = classifier.tokenizer(premise, "A dog.", truncation=True, max_length=512)
    seen, tokenize = [], classifier.tokenize
    monkeypatch.setattr(classifier, "tokenize", lambda *a, **k: seen.append(a) or tokenize(*a, **k))
    [row], cut = classifier.encode([premise], ["A dog."])
    assert (row["input_ids"], cut) == (expected["input_ids"], 1)
    assert max(len(str(texts)) for texts in seen) < 10_000
