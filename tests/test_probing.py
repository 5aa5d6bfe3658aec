import json
import shutil

import pytest
import torch

from tina_nli.corpora.composed.composition import Context, Insertion, compose
from tina_nli.models.loading import load_classifier
from tina_nli.monotonicity import representations
from tina_nli.monotonicity.probes import WEIGHTS, train_probes
from tina_nli.monotonicity.tasks import TASKS, run_task

ANY = frozenset()
ROWS = list(
    compose(
        [Context("x is on a table.", "upward", ANY), Context("A girl has no x", "downward", ANY)],
        [Insertion("wooden boat", "boat", "leq", ANY), Insertion("dog", "man", "none", ANY)],
    )
)


@pytest.mark.parametrize("kind", ["bert", "roberta", "bart"])
def test_spans_decode_to_the_inserted_words(tiny, kind):
    classifier = load_classifier(str(tiny(kind)))
    tokenizer = classifier.tokenizer
    batch, masks = representations.encode_with_spans(classifier, ROWS)
    for row, ids, (x, y) in zip(ROWS, batch["input_ids"], masks, strict=True):
        assert [tokenizer.decode(ids[mask]).strip() for mask in (x, y)] == [row["x"], row["y"]]
        assert x.nonzero().max() < y.nonzero().min()


@pytest.mark.parametrize("kind", ["bert", "bart"])
def test_a_rows_vectors_do_not_depend_on_its_batch(tiny, kind):
    classifier = load_classifier(str(tiny(kind)))
    together, alone = (representations.extract(classifier, rows) for rows in (ROWS, ROWS[2:3]))
    for name in ("xy", "cls"):
        torch.testing.assert_close(together[name][:, 2], alone[name][:, 0], atol=1e-2, rtol=0)


def test_the_cache_follows_the_weights_and_the_rows(tiny, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny(), tmp_path / "model")
    classifier, calls = load_classifier(str(folder)), []
    extract = representations.extract
    monkeypatch.setattr(representations, "extract", lambda *a: calls.append(1) or extract(*a))

    def read(rows):
        representations.cached(classifier, representations.identity_of(str(folder)), rows)
        return len(calls)

    assert [read(ROWS), read(ROWS), read(ROWS[1:])] == [1, 1, 2]
    (folder / "model.safetensors").unlink()  # The loaded model still maps this file.
    shutil.copy(tiny("bert") / "model.safetensors", folder)
    assert read(ROWS) == 3


def test_batched_probes_are_the_single_ones_and_minimise_the_penalised_loss():
    torch.manual_seed(0)
    vectors = torch.randn(200, 8)
    labels = (vectors[:, :3] + torch.randn(200, 3)).argmax(1)
    batch = train_probes(vectors, labels.expand(20, -1), WEIGHTS, 3)
    single = train_probes(vectors, labels[None], WEIGHTS[6:7], 3)
    torch.testing.assert_close(batch.weights[6], single.weights[0], atol=1e-3, rtol=0)
    assert (batch.nuclear_norms().diff() < 1e-3).all()

    def loss(weights):
        inputs = torch.nn.functional.normalize(vectors) - single.centre
        fit = torch.nn.functional.cross_entropy(inputs @ weights.T + single.biases[0].T, labels)
        return fit + WEIGHTS[6] * torch.linalg.matrix_norm(weights, "nuc")

    best = single.weights[0]
    assert all(loss(best + 0.05 * torch.randn(3, 8)) > loss(best) for _ in range(20))


def test_a_probe_is_selective_only_for_what_the_vectors_hold():
    torch.manual_seed(0)
    splits, task = ("train", "validation", "test"), TASKS[0]
    rows = [
        {
            "context": str(at // 2),
            "monotonicity": task.classes[at // 2 % 2],
            "split": splits[at // 200],
        }
        for at in range(600)
    ]
    noise = torch.randn(600, 10)
    held, absent = (
        run_task(task, vectors, rows).at_max_selectivity
        for vectors in (noise + 3 * task.labels(rows)[:, None] - 1.5, noise)
    )
    assert held.accuracy > 0.95
    assert held.selectivity > 0.3 > absent.selectivity
    control = task.control_labels(rows)
    assert torch.equal(control[::2], control[1::2])


def test_the_study_and_its_page(tina, tiny, page, tmp_path):
    contexts = (f"{at} <b>dogs</b> saw x.,{('up', 'down')[at % 2]}" for at in range(20))
    (tmp_path / "c.csv").write_text("\n".join(["context,monotonicity", *contexts]))
    pairs = (f"{at} red hats,{at} hats,leq" for at in range(10))
    (tmp_path / "i.csv").write_text("\n".join(["x,y,relation", *pairs]))
    flags = ("--insertions", tmp_path / "i.csv", "--split", "--out", tmp_path / "data")
    tina("build", tmp_path / "c.csv", *flags)
    flags = ("--data", tmp_path / "data", "--on", "none", "--out", tmp_path / "study")
    assert "layers 0 to 2" in tina("probe", tiny(), *flags, "--layer", 9, fails=True).err
    figures = tina("probe", tiny(), *flags, "--json").json()
    assert figures == json.loads((tmp_path / "study/probes.json").read_text())
    model, floor = figures["models"]
    assert floor["name"] == "random weights"
    assert len(model["tasks"]["relation"]["probes"]) == 20
    assert len(model["by_layer"]["monotonicity"]) == 3
    page.goto((tmp_path / "study/index.html").as_uri())
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator("svg.chart").count() == 6
    assert page.locator("b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
