import csv
import io
import zipfile

import pytest
import skops.io

from tina_nli.features import paper
from tina_nli.features.sentences import analyse
from tina_nli.features.settings import CLASSIFIERS
from tina_nli.features.wordnet import Wordnet, wordnet_for


@pytest.fixture
def small_wordnet(monkeypatch):
    wordnet = Wordnet()
    wordnet.hypernym["animal", "NOUN"].add(("gato", "NOUN"))
    monkeypatch.setattr("tina_nli.features.table.wordnet_for", lambda lang: wordnet)
    return wordnet


def test_the_papers_features(small_wordnet):
    texts = "O gato preto mordeu o rapaz em Lisboa.", "O rapaz foi mordido por um animal."
    t, h = analyse(texts, "pt").values()
    lexical = paper.lexical(t, h, lemmas=True, drop="auxiliary")
    assert (lexical["overlap_t"], lexical["overlap_h"]) == (2 / 5, 2 / 3)
    assert (lexical["entities_t"], lexical["t_is_longer"], lexical["same_voice"]) == (0, 1, 0)
    semantic = paper.semantic(t, h, small_wordnet)
    assert (semantic["hypernym_t"], semantic["hypernym_h"]) == (0, 1)
    assert 0 < semantic["cosine_distance"] < 0.5
    assert sum(semantic["entailment_versor"] ** 2) == pytest.approx(1)


@pytest.mark.parametrize(
    "flags",
    [*(("--classifier", name) for name in CLASSIFIERS), ("--binary",), ("--features", "paper")],
)
def test_a_saved_baseline_answers_and_explains(tina, small_wordnet, assin_file, tmp_path, flags):
    out = tmp_path / "model"
    record = tina("baseline", "--data", assin_file, "--out", out, *flags, "--json").json()
    assert record["accuracy"] == record["cross_validation"]["accuracy"] > 0.8
    assert zipfile.is_zipfile(out / "classifier.skops")
    scores = tina("evaluate", out, "--on", assin_file, "--json").json()["pairs.xml"]
    assert scores["accuracy"] > 0.6
    assert scores.get("asked_both_ways", False) == ("--binary" in flags)
    pair = "O Rui comprou um anel novo em Braga em 1999.", "A loja do centro fechou em 1999."
    [row] = csv.DictReader(io.StringIO(tina("predict", out, *pair, "--explain").out))
    assert row["label"] == "none"
    assert row["decided_by"].split()[0] in record["feature_names"]


def test_sentences_analysed_by_workers_match_those_analysed_alone():
    texts = [f"Anna sold {count} horses in Paris." for count in range(450)]
    together = analyse(texts, "en")
    for text in texts[::150]:
        alone = analyse([text], "en")[text]
        assert (together[text].tokens, together[text].entities) == (alone.tokens, alone.entities)


def test_english_data(tina, sample, tmp_path):
    flags = ("--data", sample / "train.tsv", "--on", sample / "ordinary.tsv", "--json")
    record = tina("baseline", *flags, "--out", tmp_path / "a").json()
    assert record["accuracy"] > record["results"]["ordinary.tsv"]["majority"]
    assert "ordinary.tsv" in (tmp_path / "a/README.md").read_text()


def test_a_model_file_that_names_a_function_is_refused(tina, small_wordnet, assin_file, tmp_path):
    tina("baseline", "--data", assin_file, "--out", tmp_path / "a")
    skops.io.dump({"classifier": print}, tmp_path / "a/classifier.skops")
    assert "did not load" in tina("predict", tmp_path / "a", "a", "b", fails=True).err


def test_real_wordnet(real_data):
    wordnet = wordnet_for("pt")
    assert ("automóvel", "NOUN") in wordnet.synonym["carro", "NOUN"]
    assert ("cão", "NOUN") in wordnet.hypernym["canídeo", "NOUN"] | wordnet.hypernym[
        "animal", "NOUN"
    ]
    assert ("ano", "NOUN") in wordnet.meronym["mês", "NOUN"]


def test_reproduce_runs_the_papers_scenarios(tina, real_data, monkeypatch):
    from tina_nli.corpora.source import Source

    load = Source.load
    monkeypatch.setattr(Source, "load", lambda *given: load(*given)[:150])
    rows = tina("reproduce", "portuguese", "--json").json()
    assert [row["training_pairs"] for row in rows[:2]] == [150, 300]
    assert rows[0]["paper"]["accuracy"] == 0.835
    assert all(0.5 < row["accuracy"] < 1 for row in rows)
