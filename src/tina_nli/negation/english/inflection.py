"""Word forms, from LemmInflect."""

__lazy_modules__ = ["lemminflect"]

from functools import lru_cache

from lemminflect import getAllLemmas, getInflection, getLemma

from tina_nli.negation.english import lexicon

_remembered = lru_cache(maxsize=50_000)


@_remembered
def known_lemma(form: str) -> str | None:
    """The base form, if the dictionary has `form` as a verb."""

    lemmas = getAllLemmas(form, "VERB").get("VERB")
    return lemmas[0] if lemmas else None


@_remembered
def noun_lemma(form: str) -> str:

    return str(min(getAllLemmas(form, "NOUN").get("NOUN", (form,)), key=len))


@_remembered
def base_form(form: str, tag: str) -> str:

    if tag in ("VB", "VBP"):
        return form
    # "Found", "saw" and "lay" are base forms too, so the tag picks the lemma.
    lemmas = getAllLemmas(form, "VERB").get("VERB") or getLemma(form, "VERB") or (form,)
    return str(next((lemma for lemma in lemmas if form in forms(lemma, tag)), lemmas[0]))


@_remembered
def forms(lemma: str, tag: str) -> tuple[str, ...]:
    """The spellings of a word under a Penn Treebank tag, commonest first."""

    # LemmInflect logs a warning for any other tag, which a wrong parse can give to a verb.
    if tag == "VBP" or not tag.startswith(("V", "N", "J", "RB", "MD")):
        return (lemma,)
    return tuple(getInflection(lemma, tag)) or (lemma,)


def can_be(form: str, tag: str) -> bool:
    return known_lemma(form) is not None and (
        known_lemma(form) == form if tag == "VBP" else form in forms(base_form(form, tag), tag)
    )


@_remembered
def parts_of_speech(form: str) -> frozenset[str]:

    return frozenset(getAllLemmas(form))


@_remembered
def is_english_word(form: str) -> bool:
    """Whether the lower-case `form` is a common word of English, and so no mere name."""
    return form in lexicon.FUNCTION_WORDS or bool(parts_of_speech(form))


def is_countable(noun: str) -> bool:
    """The dictionary lists a noun that can be a mass among its own plurals."""
    return "NOUN" in parts_of_speech(noun) and noun not in forms(noun, "NNS")
