"""Which part of a premise its hypothesis rests on, judged by the words that they share."""

import re
from functools import cache

from tina_nli.data.contexts import context_of
from tina_nli.data.directions import words_of
from tina_nli.logic.robust import Reading

Scope = tuple[int, int] | None

_WORD = re.compile(r"\w\w+")
_STEM_LETTERS = 4
_ONE_PHRASE = 2


def reading_of(premise: str, denied: Scope, hypothesis: str, claim: Scope, lang: str) -> Reading:
    """`denied` and `claim` are the scopes of each sentence's negation."""
    if denied is None:
        return Reading.UNKNOWN
    start, end = denied
    first, second = words_of(premise), words_of(hypothesis)
    before, after = context_of(first, second)
    # Where the two agree up to the verb and then differ in one place, people follow the logic.
    agreed = before[len(words_of(premise[:start])) :]
    if not _stop_words(lang).issuperset(agreed):
        taken, added = (len(words) - len(before + after) for words in (first, second))
        if bool(taken) != bool(added):
            return Reading.WIDENED if taken else Reading.NARROWED
        if max(taken, added) <= _ONE_PHRASE:
            return Reading.UNKNOWN
    inside = _stems(premise[start:end], lang)
    outside = set(_stems(f"{premise[:start]} {premise[end:]}", lang)).difference(inside)
    claimed = set(_stems(hypothesis[slice(*claim)] if claim else hypothesis, lang))
    if inside and inside[0] in claimed:
        return Reading.DENIED
    shared = claimed.intersection(inside)
    if claim and len(claimed & outside) > 2 * len(shared):
        return Reading.UNTOUCHED
    # A few shared words may be only the setting of what is denied: "on a beach".
    takes_a_detail = shared and len(shared) < 0.6 * len(set(inside))
    return Reading.UNCLEAR if takes_a_detail else Reading.DENIED


def _stems(text: str, lang: str) -> list[str]:
    stop_words = _stop_words(lang)
    return [word[:_STEM_LETTERS] for word in _WORD.findall(text.lower()) if word not in stop_words]


@cache
def _stop_words(lang: str) -> frozenset[str]:
    from spacy.util import get_lang_class

    return frozenset(get_lang_class(lang).Defaults.stop_words)
