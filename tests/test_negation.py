import csv
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tina_nli import TinaError, load_corpus, negate
from tina_nli.negation import MAX_CHARACTERS, OTHER_LANGUAGE
from tina_nli.negation.english.inflection import forms
from tina_nli.negation.language import is_other_language
from tina_nli.negation.spacy_parser import SpacyParser


def cases(name):
    with (Path(__file__).parent / "cases" / name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


@pytest.mark.parametrize(("kind", "sentence", "accepted"), cases("negation_en.tsv"))
def test_each_kind(kind, sentence, accepted):
    [result] = negate([sentence])
    assert (result.text or "-") in accepted.split("|")
    assert bool(result.reason) == (result.text is None) != bool(result.rule)


# Where a case's candidate is not what the rules give, they must give this exact negation.
INSTEAD_OF = {
    "None of the guests left.": "Not all the guests left.",
    "He did not leave or I stayed.": "He did not leave and I did not stay.",
    "Some birds do not swim.": "No birds swim.",
    "She might not win.": "She cannot win.",
    "Many people did not come.": "Not many people came.",
}


@pytest.mark.parametrize(("sentence", "candidate", "verdict"), cases("exactness.tsv"))
def test_exactness(sentence, candidate, verdict):
    [result] = negate([sentence])
    if candidate in INSTEAD_OF:
        assert verdict != "exact"
        assert (result.text, result.exact) == (INSTEAD_OF[candidate], True)
    else:
        assert (result.text, "exact" if result.exact else "inexact") == (candidate, verdict)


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


@given(statements, st.sampled_from(["n 't", " n't", "n ' t", "n’t", "n`t", "nt"]))
def test_spelling_and_capitals_do_not_change_the_answer(sentence, contraction):
    untidy = sentence.replace("n't", contraction)
    tidy, respelled, shouted = negate([sentence, untidy, untidy.upper()])
    assert (respelled.text, respelled.exact) == (tidy.text, tidy.exact)
    assert (shouted.text, shouted.exact) == (tidy.text and tidy.text.upper(), tidy.exact)


def test_the_scope_counts_the_source_s_characters():
    sentence = "Never Say Die ' s director likes tea, but I do not."
    [result] = negate([sentence])
    assert sentence[slice(*result.scope)] == "likes tea"


def test_a_title_s_placeholder_is_never_inflected():
    assert negate(["was doesn't She All"])[0].reason == "unclear structure"


# Their words are mostly those of the language asked for, or names that look like them.
MISTAKEN = {
    "en": {
        "Juan come pan.",
        "Pedro Almodóvar directed Todo sobre mi madre.",
        "Tolstoy wrote Война и мир.",
    },
    "pt": {
        "Das Kind isst Obst.",
        "Marco vive a Roma.",
        "José María Aznar met Jacques Chirac.",
        "Luiz Inácio Lula da Silva visited São Paulo.",
        "Pedro Almodóvar directed Todo sobre mi madre.",
        "Maria ate tacos al pastor.",
    },
}


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_languages_mixed_in_one_call(lang):
    languages, sentences = zip(*cases("languages.tsv"), strict=True)
    wrong = {
        sentence
        for language, sentence, result in zip(
            languages, sentences, negate(sentences, lang), strict=True
        )
        if (result.reason == OTHER_LANGUAGE) == (language == lang)
    }
    assert wrong <= MISTAKEN[lang]


@pytest.mark.parametrize(
    "text",
    [
        "¿Dónde está la estación de tren?",
        "Es regnet heute. Wir bleiben zu Hause.",
        "Les enfants mangent des fruits dans le jardin. " * 60,
        "Los niños comen fruta \ud800 en el jardín.",
    ],
    ids=["question", "passage", "too long", "invalid"],
)
@pytest.mark.parametrize("lang", ["en", "pt"])
def test_another_language_is_the_first_reason(text, lang):
    [result] = negate([text], lang)
    assert (result.text, result.reason) == (None, OTHER_LANGUAGE)


@pytest.mark.parametrize(
    ("corpus", "language"), [("snli", "en"), ("mnli", "en"), ("rte", "en"), ("assin-pt", "pt")]
)
def test_languages_of_real_corpora(real_data, corpus, language):
    sentences = load_corpus(corpus)[:2000]["hypothesis"]
    for lang in ("en", "pt"):
        wrong = sum(is_other_language(text, lang) == (lang == language) for text in sentences)
        assert wrong / len(sentences) < (0.002 if lang == language else 0.01)


def test_plain_english_does_not_load_the_language_identifier():
    script = (
        "import sys, tina_nli; tina_nli.negate(['Tom ran.', 'A dog barks at José.']);"
        "print('py3langid' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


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
