"""Tell whether a sentence is in another language than the one asked for."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from tina_nli.negation.english.inflection import is_english_word
from tina_nli.negation.english.lexicon import words

OTHER_LANGUAGE = "another language"

_SAMPLE_CHARACTERS = 1000
# Another language must win by this much, and by as much again for each familiar word.
_LOG_ODDS_PER_WORD = 4
# In words: how far a foreign article speaks against, and a text of names alone speaks for.
_OPENER_WEIGHT, _NAMES_WEIGHT = 3, 2
_WORD = re.compile(r"[^\W\d_ªº]+(?:['’][^\W\d_]{3,})?")
_NAME_PARTICLES = words("de da do dos das del della di du van von der den la le al el bin")
# These say nothing, since English and the Romance languages all have them.
_SHARED_WORDS = words("a as no me")
# Common in Portuguese, and in neither Spanish, Italian nor English.
_PORTUGUESE_WORDS = words(
    "não uma é em com ao aos às foi são há já também muito ele ela eles elas eu você isso pelo "
    "pela numa seu ontem hoje ninguém alguém homem mulher"
)
# Common in English, Spanish, German, French or Italian, and no words of Portuguese.
_NOT_PORTUGUESE = words(
    "the is are was were has have had not of to with from and it he she they we i you this that "
    "el los las una y con hay muy es del ist nicht und ein est les il une di che"
)
# At the start of a sentence, these would pass for an English word or name.
_GERMAN_ARTICLES = words("der das ein eine")
_FOREIGN_OPENERS = _GERMAN_ARTICLES | words(
    "el la los las un yo o os um uma ele ela eu le une il elle je nous gli er sie es ich wir de "
    "het een dat ik hij zij ze wij"
)
# The identifier takes short English and Portuguese sentences for these close or rare languages.
_LOOKALIKES = words("pcm gl ext an lij vec oc la eo vo zxx gcf gcr fy lb wa br kab")


class _Profile(NamedTuple):
    is_familiar: Callable[[str], bool]
    sure_share: float
    """With this share of familiar words the identifier is not asked, and so not loaded."""
    foreign_openers: frozenset[str] = frozenset()
    foreign_words: frozenset[str] = frozenset()


_PROFILES = {
    "en": _Profile(is_english_word, sure_share=0.75, foreign_openers=_FOREIGN_OPENERS),
    "pt": _Profile(_PORTUGUESE_WORDS.__contains__, sure_share=0.2, foreign_words=_NOT_PORTUGUESE),
}


def is_other_language(sentence: str, lang: str) -> bool:
    """True only on good evidence: a sentence too short to tell is taken to be in `lang`."""
    profile = _PROFILES[lang]
    found = _WORD.findall(sentence[:_SAMPLE_CHARACTERS])
    if not found:
        return False
    first, later = found[0].lower(), _later_common_words(found)
    opens_foreign = first in profile.foreign_openers and _opens_no_name(found)
    may_be_name = later and found[0][0].isupper() and not profile.is_familiar(first)
    counted = [word for word in later if word not in _SHARED_WORDS] or later
    if not (may_be_name or opens_foreign):
        counted = [first, *counted]
    familiar = sum(map(profile.is_familiar, counted))
    foreign = _OPENER_WEIGHT * opens_foreign + len(profile.foreign_words & {first, *later})
    if familiar >= profile.sure_share * (len(counted) + foreign):
        return False
    text = " ".join(found if opens_foreign else [first, *later])
    scores = dict(_identifier().rank(text.lower()))
    only_names = all(word.istitle() and word.isascii() for word in found)
    needed = _LOG_ODDS_PER_WORD * (1 + familiar - foreign + _NAMES_WEIGHT * only_names)
    return max(scores.values()) - scores[lang] > max(needed, 0)


def _later_common_words(found: list[str]) -> list[str]:
    """The words after the first, without names, which belong to no language."""
    capitals = [word != word.lower() for word in found] + [False]
    common = [
        word
        for at, word in enumerate(found[1:], 1)
        if not capitals[at]
        and not (word in _NAME_PARTICLES and capitals[at - 1] and capitals[at + 1])
    ]
    # In capitals and in headlines, names look like any other word.
    return [word.lower() for word in common or found[1:]]


def _opens_no_name(found: list[str]) -> bool:
    """False for "El Salvador" and "La Traviata". German capitalises every noun."""
    return len(found) > 1 and (found[1].islower() or found[0].lower() in _GERMAN_ARTICLES)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(set(identifier.labels) - _LOOKALIKES)
    return identifier
