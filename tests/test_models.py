import itertools
from unittest.mock import Mock

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import ARCHITECTURES

from tina_nli import TinaError, tina_loss
from tina_nli.corpora.source import Source
from tina_nli.logic.labels import THREE_WAY
from tina_nli.models.fast import cpu_kernels, packing
from tina_nli.models.fast.cpu_kernels import FastCpuKernels
from tina_nli.models.fast.grouping import length_groups
from tina_nli.models.forward import WHOLE_BATCH, PairLogits, Route
from tina_nli.models.loading import load_classifier
from tina_nli.training.adapters import add_adapter


def logits_and_gradients(model, compute):
    model.zero_grad(set_to_none=False)
    logits = compute()
    labels = torch.arange(len(logits))
    tina_loss(logits, labels % 3, labels % 2 == 0).backward()
    gradients = {n: w.grad.cpu().clone() for n, w in model.named_parameters() if w.grad is not None}
    return logits.cpu(), gradients


def varied_pairs(sample, mixed):
    """Long enough to pass a tiny model's window and its linear buckets."""
    pairs = Source(sample / "train.tsv").load()[::5]
    if mixed:
        return [
            text * (1 + 2 * (at % 7)) for at, text in enumerate(pairs.premises)
        ], pairs.hypotheses
    return [pairs.premises[at % 2] * 5 for at in range(len(pairs))], ["A dog."] * len(pairs)


PACKED = ("bert", "roberta", "xlm-roberta", "deberta-v2", "modernbert")
no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=no_gpu)])
@pytest.mark.parametrize(("mixed", "rank"), [(True, 0), (False, 0), (True, 4)])
@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_the_fast_route_gives_the_padded_logits_and_gradients(
    tiny, sample, monkeypatch, kind, mixed, rank, device
):
    monkeypatch.setattr(cpu_kernels, "_onednn_is_faster", cpu_kernels.onednn_works)
    classifier = load_classifier(str(tiny(kind, None)), new_head=THREE_WAY)
    model, texts = classifier.model, varied_pairs(sample, mixed)
    if rank:
        add_adapter(model, rank)
        for name, weight in model.named_parameters():
            torch.nn.init.normal_(weight, std=0.05) if "lora_B" in name else None
    model.to(device).train()
    padded = classifier.tokenizer(*texts, padding=True, return_tensors="pt")
    rows, _ = classifier.encode(*texts)
    expected = logits_and_gradients(model, lambda: model(**padded.to(device)).logits)
    fastest = PairLogits(classifier, use="train")
    assert fastest.route.layout == ("packed" if kind in PACKED else "grouped")
    for forward in (fastest, PairLogits(classifier, route=WHOLE_BATCH)):
        found = logits_and_gradients(model, lambda forward=forward: forward(rows))
        torch.testing.assert_close(found, expected, atol=2e-5, rtol=1e-4)
    low_precision = PairLogits(classifier, bf16=True, use="train")
    assert low_precision.bf16 == (kind != "deberta")
    found = logits_and_gradients(model, lambda: low_precision(rows))
    torch.testing.assert_close(found, expected, atol=0.2, rtol=0)


@pytest.mark.parametrize("kind", ARCHITECTURES)
@torch.no_grad()
def test_every_route_traces_each_rows_own_states(tiny, sample, kind):
    classifier = load_classifier(str(tiny(kind, None)), new_head=THREE_WAY)
    rows, _ = classifier.encode(*varied_pairs(sample, mixed=True))
    expected = PairLogits(classifier, route=Route("single"))(rows, traced=True)
    assert len(expected[1]) == sum(len(row["input_ids"]) for row in rows)
    for settings in ({"route": WHOLE_BATCH}, {"use": "score"}, {"use": "score many"}):
        found = PairLogits(classifier, **settings)(rows, traced=True)
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("onednn", [True, False])
@pytest.mark.parametrize("mixed", [True, False])
@pytest.mark.parametrize("kind", [*PACKED, "modernbert-cls"])
@torch.no_grad()
def test_fixed_weights_give_the_padded_logits(tiny, sample, kind, mixed, onednn):
    classifier = load_classifier(str(tiny(kind.removesuffix("-cls"))))
    if kind.endswith("cls"):
        classifier.model.config.classifier_pooling = "cls"
    rows, _ = classifier.encode(*varied_pairs(sample, mixed))
    expected = PairLogits(classifier, route=WHOLE_BATCH)(rows)
    assert PairLogits(classifier, use="score many").route.layout == "fixed"
    route = Route("fixed", onednn and cpu_kernels.onednn_works())
    for bf16, tolerance in ((False, 2e-5), (True, 0.2)):
        found = PairLogits(classifier, bf16, route=route)(rows)
        torch.testing.assert_close(found, expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize("is_amd", [True, False])
@pytest.mark.parametrize("kind", PACKED)
@torch.no_grad()
def test_either_kind_of_attention_gives_the_logits_in_bf16(tiny, monkeypatch, kind, is_amd):
    classifier = load_classifier(str(tiny(kind)))
    premises = [f"a {who} is on a boat . " * 12 for who in ("man", "dog", "woman")]
    rows = classifier.encode(premises * 3, ["a dog"] * 9)[0]
    expected = PairLogits(classifier, route=WHOLE_BATCH)(rows)
    monkeypatch.setattr(cpu_kernels, "_onednn_is_faster", lambda: is_amd)
    monkeypatch.setattr(packing, "_plain_attention", plain := Mock(wraps=packing._plain_attention))
    found = PairLogits(classifier, True, route=Route("fixed"))(rows)
    assert plain.called == is_amd
    torch.testing.assert_close(found, expected, atol=0.1, rtol=0)


@pytest.mark.parametrize("kind", PACKED)
def test_a_packed_pass_never_reads_from_the_device(tiny, sample, kind):
    """Tensors on the meta device hold no values, so any read of one fails."""
    classifier = load_classifier(str(tiny(kind, dropout=0.1)))
    rows, _ = classifier.encode(*varied_pairs(sample, mixed=True))
    classifier.model.to("meta").train()
    logits = PairLogits(classifier, route=Route("packed"))(rows)
    logits.sum().backward()
    assert logits.shape == (len(rows), 3)


def test_fast_dropout_has_the_right_rate_scale_and_seed():
    def draw(seed):
        torch.manual_seed(seed)
        with FastCpuKernels():
            return torch.nn.Dropout(0.1)(torch.ones(200_001))

    assert (draw(0) == 0).float().mean() == pytest.approx(0.1, abs=0.003)
    assert draw(0).max() == pytest.approx(1 / 0.9)
    assert draw(0).equal(draw(0))
    assert not draw(0).equal(draw(1))


@given(st.lists(st.integers(1, 60), min_size=1, max_size=7), st.integers(0, 50))
def test_length_groups_are_the_cheapest_split(lengths, cost):
    def total(groups):
        return sum(cost + len(group) * max(group) for group in groups)

    groups = length_groups(lengths, cost)
    assert sorted(itertools.chain(*groups)) == list(range(len(lengths)))
    ordered, places = sorted(lengths), range(1, len(lengths))
    splits = (c for size in range(len(lengths)) for c in itertools.combinations(places, size))
    best = min(total(ordered[a:b] for a, b in itertools.pairwise([0, *c, None])) for c in splits)
    assert total([lengths[at] for at in group] for group in groups) == best


@pytest.mark.parametrize(("kind", "special"), [("bert", "[SEP]"), ("bart", "</s>")])
def test_special_tokens_in_a_sentence_stay_text(tiny, kind, special):
    classifier = load_classifier(str(tiny(kind)))
    (plain, literal), _ = classifier.encode(["a b", f"a {special} b"], ["c", "c"])
    separator = classifier.tokenizer.sep_token_id
    assert literal["input_ids"].count(separator) == plain["input_ids"].count(separator)


def test_labels_are_known_by_name(tiny):
    unnamed = str(tiny("bert", ("LABEL_0", "LABEL_1", "LABEL_2")))
    with pytest.raises(TinaError, match="model_labels="):
        load_classifier(unnamed, new_head=THREE_WAY)
    assert load_classifier(unnamed, order=THREE_WAY[::-1]).labels == THREE_WAY[::-1]
    with pytest.raises(TinaError, match="Drop `model_labels`"):
        load_classifier(str(tiny()), order=THREE_WAY)
    with pytest.raises(TinaError, match="no NLI head"):
        load_classifier(str(tiny("bert", None)))
    with pytest.raises(TinaError, match="did not load"):
        load_classifier("nobody/nothing")


def test_half_precision_checkpoints_load_as_float32(tiny, tmp_path):
    classifier = load_classifier(str(tiny()))
    classifier.model.half().save_pretrained(tmp_path)
    classifier.tokenizer.save_pretrained(tmp_path)
    assert load_classifier(str(tmp_path)).model.dtype == torch.float32


def test_predict_counts_cut_pairs_and_writes_no_formula(tina, tiny):
    result = tina("predict", tiny(), "=SUM(A1)", "dog " * 900)
    assert "1 pairs were cut to 510 tokens" in result.err
    assert result.out.splitlines()[1].startswith("'=SUM(A1),dog")
