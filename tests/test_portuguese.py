import itertools

import pandas as pd
import pytest
from datasets import Dataset, load_dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from stanza.utils.conll import CoNLL
from test_negation import cases

from tina_nli import TinaError, augment, evaluate, load_corpus, negate
from tina_nli.corpora.source import Source
from tina_nli.logic.derivation import PARAPHRASE_RULES
from tina_nli.logic.labels import THREE_WAY, TWO_WAY, WITH_PARAPHRASE, Target, restate
from tina_nli.negation import negate_tree
from tina_nli.negation.stanza_parser import tree_of


@pytest.mark.parametrize(("kind", "sentence", "accepted"), cases("negation_pt.tsv"))
def test_each_kind(kind, sentence, accepted):
    assert (negate([sentence], "pt")[0].text or "-") in accepted.split("|")


@pytest.mark.parametrize(("sentence", "negation", "verdict"), cases("more_negation_pt.tsv"))
def test_other_members_of_each_kind(sentence, negation, verdict):
    [result] = negate([sentence], "pt")
    assert (result.text or "-", result.exact) == (negation, verdict == "exact")


WORDS = sorted({word for row in cases("more_negation_pt.tsv") for word in row[0].split()})


@settings(max_examples=200)
@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)))
def test_any_text_is_changed_or_refused_with_a_reason(text):
    [result] = negate([text], "pt")
    assert result.text != text
    assert bool(result.text) != bool(result.reason)


def test_gold_trees_give_what_spacy_gives(real_data):
    blocks = (real_data / "ud/pt_bosque-ud-dev.conllu").read_text("utf-8").strip().split("\n\n")
    documents = (CoNLL.conll2doc(input_str=f"{b}\n\n", reconstruct_text=True) for b in blocks)
    trees = [tree_of(document, "pt") for document in documents]
    gold = [negate_tree(tree, "pt") for tree in trees]
    parsed = negate([tree.text for tree in trees], "pt")
    both = [(a.text, b.text) for a, b in zip(gold, parsed, strict=True) if a.text and b.text]
    assert len(both) > 600
    assert sum(a == b for a, b in both) / len(both) > 0.93


@pytest.mark.parametrize("rule", PARAPHRASE_RULES, ids=lambda rule: rule.name)
def test_paraphrase_rules_hold_in_every_set_of_worlds(rule):
    def label(worlds, first, second):
        a, b = ({w for w in worlds if w[s.side] != s.negated} for s in (first, second))
        return "paraphrase" if a == b else "entailment" if a < b else "none"

    everything = list(itertools.product((True, False), repeat=2))
    tried = 0
    for size in (2, 3, 4):
        for worlds in itertools.combinations(everything, size):
            both_open = all(len({world[side] for world in worlds}) == 2 for side in (0, 1))
            if both_open and label(worlds, *map(type(rule.premise), "AB")) == rule.source:
                found = label(worlds, rule.premise, rule.hypothesis)
                assert (found == rule.target.label) != rule.target.rejected
                tried += 1
    assert tried


@pytest.mark.parametrize(
    ("target", "source", "scheme", "expected"),
    [
        (Target("paraphrase"), WITH_PARAPHRASE, THREE_WAY, Target("entailment")),
        (Target("none"), WITH_PARAPHRASE, THREE_WAY, Target("entailment", True)),
        (Target("none"), WITH_PARAPHRASE, TWO_WAY, Target("not_entailment")),
        (Target("paraphrase", True), WITH_PARAPHRASE, TWO_WAY, None),
        (Target("entailment"), THREE_WAY, WITH_PARAPHRASE, Target("none", True)),
        (Target("contradiction"), THREE_WAY, WITH_PARAPHRASE, Target("none")),
    ],
)
def test_restating(target, source, scheme, expected):
    assert restate(target, scheme, source) == expected


def test_a_paraphrase_is_entailment_both_ways():
    a, b = "O governo aprovou a lei.", "A lei foi aprovada pelo governo."
    data = augment(
        Dataset.from_dict({"t": [a], "h": [b], "label": ["Paraphrase"]}), "closure", "pt"
    )
    labels = {(r["premise"], r["hypothesis"]): WITH_PARAPHRASE[r["label"]] for r in data}
    not_a, not_b = a.replace("aprovou", "não aprovou"), b.replace("foi", "não foi")
    assert labels[b, a] == labels[not_a, not_b] == "paraphrase"
    assert labels[not_a, b] == labels[a, not_b] == "none"


def test_an_xml_file_is_built_and_trained_on_as_portuguese(tina, assin_file, tiny, tmp_path):
    tina("build", assin_file, "--out", tmp_path / "data")
    rows = load_dataset(str(tmp_path / "data"), "closure", split="train")
    assert any(" não " in premise for premise in rows["premise"])
    assert any(rows["rejected"])
    test = tmp_path / "test.csv"
    test.write_text("t,h,label\nChove.,Cai chuva.,Paraphrase\nChove.,Neva.,None\n")
    flags = ("train", "--model", tiny(), "--dataset", assin_file, "--evaluate-on", test)
    flags += ("--max-steps", 1, "--json")
    kept = tina(*flags, "--out", tmp_path / "a").json()
    assert "paraphrase" not in kept["labels"]
    assert not kept["results"]["test.csv"]["labels_merged"]
    replaced = tina(*flags, "--new-head", "--out", tmp_path / "b").json()
    assert tuple(replaced["labels"]) == WITH_PARAPHRASE
    assert not replaced["results"]["test.csv"]["labels_merged"]


def test_a_model_with_no_paraphrase_label_is_asked_both_ways(tmp_path):
    def by_words(premises, hypotheses):
        holds = (
            set(b.split()) <= set(a.split()) for a, b in zip(premises, hypotheses, strict=True)
        )
        return ["entailment" if each else "neutral" for each in holds]

    rows = pd.DataFrame(
        [("a b", "b a", "paraphrase"), ("a b", "a", "entailment"), ("a", "a b", "none")] * 2
        + [("c d", "c", "paraphrase"), ("c d", "d c", "entailment")],
        columns=["premise", "hypothesis", "label"],
    )
    [asked] = evaluate(by_words, rows).values()
    assert (asked.accuracy, asked.labels_merged, asked.asked_both_ways) == (0.75, False, True)
    saved = rows.assign(prediction=by_words(rows.premise, rows.hypothesis))
    saved.to_csv(tmp_path / "answers.csv", index=False)
    [read] = evaluate(tmp_path / "answers.csv", rows).values()
    assert (read.accuracy, read.labels_merged) == (1, True)


def test_negating_both_sides_of_an_entailment_rules_out_only_a_paraphrase():
    a, b = "O governo aprovou ontem a lei.", "O governo aprovou a lei."
    pairs = {"t": [a, "Chove."], "h": [b, "Cai chuva."], "label": ["Entailment", "Paraphrase"]}
    data = augment(Dataset.from_dict(pairs), "robust", "pt")
    [row] = [each for each in data if each["rule"] == "entailment:not-A,not-B"]
    assert (WITH_PARAPHRASE[row["label"]], row["rejected"]) == ("paraphrase", True)


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "a.xml").write_text('<!DOCTYPE c [<!ENTITY a "aa">]><c><pair><t>&a;</t></pair></c>')
    with pytest.raises(TinaError, match="entities"):
        load_corpus(tmp_path / "a.xml")


@pytest.mark.parametrize(
    ("name", "split", "counts"),
    [
        ("assin-pt", "train", [2046, 729, 225]),
        ("assin-pt", "test", [1386, 481, 133]),
        ("assin-br", "train", [2331, 529, 140]),
        ("assin2", "test", [1224, 1224]),
    ],
)
def test_real_label_counts(real_data, name, split, counts):
    pairs = Source(name).load(split)
    assert list(map(pairs.labels.count, pairs.scheme)) == counts


def test_the_negation_set_edits_test_pairs(real_data):
    neg, test = Source("assin-pt").load("neg"), Source("assin-pt").load("test")
    sources = set(zip(neg.premises[1::3], neg.hypotheses[::3], strict=True))
    assert len(neg) == 3 * len(sources) == 300
    assert sources <= set(zip(test.premises, test.hypotheses, strict=True))
    assert not set(neg.premises[::3]) & set(test.premises)
