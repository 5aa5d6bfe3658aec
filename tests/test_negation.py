import csv
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tina_nli import TinaError, negate
from tina_nli.negation import MAX_CHARACTERS
from tina_nli.negation.english.inflection import forms
from tina_nli.negation.spacy_parser import SpacyParser


def cases(name):
    with (Path(__file__).parent / "cases" / name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


@pytest.mark.parametrize(("kind", "sentence", "accepted"), cases("negation_en.tsv"))
def test_each_kind(kind, sentence, accepted):
    [result] = negate([sentence])
    assert (result.text or "-") in accepted.split("|")
    assert bool(result.reason) == (result.text is None) != bool(result.rule)


@pytest.mark.parametrize(("sentence", "candidate", "verdict"), cases("exactness.tsv"))
def test_exactness(sentence, candidate, verdict):
    [result] = negate([sentence])
    assert result.text != candidate or verdict == ("exact" if result.exact else "inexact")


@pytest.mark.parametrize(("sentence", "negation", "verdict"), cases("more_negation_en.tsv"))
def test_other_members_of_each_kind(sentence, negation, verdict):
    [result] = negate([sentence])
    assert (result.text or "-", result.exact) == (negation, verdict == "exact")


WORDS = sorted({word for row in cases("more_negation_en.tsv") for word in row[0].split()})
word_salad = st.lists(st.sampled_from([*WORDS, "n't", ",", "(", " ", "’s"]), max_size=9).map(
    " ".join
)
statements = st.builds(
    "{} {} {}.".format,
    st.sampled_from(["The girl", "A tall man", "She", "Our neighbour", "The dog in the yard"]),
    st.sampled_from(
        ["likes", "saw", "is holding", "has taken", "can carry", "will buy", "doesn't want"]
    ),
    st.sampled_from(["the ball", "some bread", "a red box", "it"]),
)


@settings(max_examples=400)
@given(st.text(st.characters()) | word_salad | statements)
def test_any_text_is_refused_or_changed_only_in_its_edits(text):
    [result] = negate([text])
    if result.text is None:
        assert result.reason
        return
    rebuilt = text
    for start, end, replacement in reversed(result.edits):
        rebuilt = rebuilt[:start] + replacement + rebuilt[end:]
    assert result.text == rebuilt != text
    assert all(len(text[start:end].split()) <= 3 for start, end, _ in result.edits)


@settings(max_examples=30)
@given(st.lists(word_salad | statements, max_size=12))
def test_a_batch_gives_each_sentence_its_own_answer(sentences):
    assert negate(sentences) == [negate([sentence])[0] for sentence in sentences]


@given(statements)
def test_two_exact_negations_restore_the_polarity(sentence):
    [once] = negate([sentence])
    if once.exact:
        [twice] = negate([once.text])
        restored = twice.text.replace("any bread", "some bread")
        assert twice.exact
        assert restored == sentence.replace("doesn't", "does not")
    else:
        assert sentence.endswith("doesn't want some bread.")


def test_worker_processes_keep_the_order():
    sentences = [f"The clerk opened box {number}." for number in range(500)]
    expected = [sentence.replace("opened", "did not open") for sentence in sentences]
    assert [result.text for result in negate(iter(sentences))] == expected


def test_bad_input():
    assert "longer" in negate(["word " * MAX_CHARACTERS])[0].reason
    assert negate("It rains.")[0].text == "It does not rain."
    with pytest.raises(TinaError, match="Choose from: en"):
        negate(["It rains."], lang="xx")
    with pytest.raises(TinaError, match="found None"):
        negate([None])


def test_missing_parsers_name_their_install_commands(monkeypatch):
    monkeypatch.setattr("spacy.util.is_package", lambda name: False)
    with pytest.raises(TinaError, match="python -m spacy download en_core_web_sm"):
        SpacyParser("en")
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(TinaError, match="pip install stanza"):
        negate(["It rains."], parser="stanza")


@pytest.mark.parametrize(("chance", "kept"), [(0.61, True), (0.59, False), (0.1, False)])
def test_grammar_filter_threshold(tiny, tmp_path, chance, kept):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    source = tiny("bert", ("LABEL_0", "LABEL_1"))
    model = AutoModelForSequenceClassification.from_pretrained(source)
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor([1 - chance, chance]).log()
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(source).save_pretrained(tmp_path)
    results = negate(["It rains.", "Is it?"], grammar_model=str(tmp_path))
    assert [result.reason for result in results] == [None if kept else "grammar filter", "question"]


def test_command(tina, tmp_path):
    file = tmp_path / "sentences.txt"
    file.write_bytes("\ufeffHe must go.\r\n\r\nIs it?\r\n".encode())
    lines = tina("negate", "It rains.", "--file", file).out.splitlines()
    assert lines == ["It does not rain.", "He must not go.  [not exact]", "[refused: question]"]
    assert tina("negate", "It rains.", "--json").json()[0]["rule"] == "do-support"


def test_a_tag_with_no_inflections_logs_nothing(caplog):
    assert forms("like", "IN") == ("like",)
    assert not caplog.records
