"""The `robust` rule set: logic, and how people read a negated premise.

Logic says little about (¬A, B) and (¬A, ¬B), and a model trained on that alone learns to answer
from the pattern. People say more, because "not" denies one part of a sentence and leaves the rest
asserted. These labels are the likely readings. They do not follow from the definition.
"""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

from tina_nli.corpora.words import context_of, words_of
from tina_nli.logic.derivation import PARAPHRASE_RULES, RULES, A, B, Rule, target_of
from tina_nli.logic.labels import NONE, Target

Scope = tuple[int, int] | None


class Reading(IntEnum):
    """What the hypothesis rests on, once the premise is negated."""

    UNCLEAR = 0
    DENIED = 1
    """The part that "not" denies: "is not playing a guitar", "is making music"."""
    UNTOUCHED = 2
    """A part that stays asserted: "A man in black is not playing", "wears black"."""
    UNKNOWN = 3
    """No "not" was added, or the pair differs in one denied word. Only logic applies."""
    NARROWED = 4
    """The premise with a detail added to what is denied: "is not singing", "is singing loudly"."""
    WIDENED = 5
    """The premise with such a detail taken away."""


# For a source label and reading, the labels of (¬A, B) and (¬A, ¬B), written as in the table of
# derivations. Any other case keeps the rows that logic gives.
READINGS = {
    ("entailment", Reading.DENIED): "C E",
    ("entailment", Reading.UNTOUCHED): "E C",
    ("entailment", Reading.WIDENED): "!E N",
    ("neutral", Reading.NARROWED): "C E",
    ("contradiction", Reading.DENIED): "N N",
    ("contradiction", Reading.UNCLEAR): "N N",
    ("neutral", Reading.DENIED): "N N",
    ("neutral", Reading.UNCLEAR): "N N",
    ("neutral", Reading.UNTOUCHED): "N N",
    ("not_entailment", Reading.DENIED): "!E !E",
    ("not_entailment", Reading.UNCLEAR): "!E !E",
    ("not_entailment", Reading.UNTOUCHED): "!E !E",
}

# Rows that swap premise and hypothesis are kept for one source pair in this many.
SWAPPED_ONE_IN = 8
# ASSIN's `none` is most of the corpus, so its rows are kept for one source pair in this many.
UNRELATED_ONE_IN = 4

_WORD = re.compile(r"\w\w+")
_STEM_LETTERS = 4
_ONE_PHRASE = 2


@dataclass(frozen=True)
class ReadingRule(Rule):
    """A rule that applies only to source pairs with one of these readings."""

    readings: tuple[Reading, ...] = tuple(Reading)
    is_logic: bool = False

    @property
    def name(self) -> str:
        reading = "likely" if self.readings[1:] else self.readings[0].name.lower()
        return super().name if self.is_logic else super().name.replace(":", f"/{reading}:")


def robust_rules() -> list[Rule]:
    rules: list[Rule] = [
        ReadingRule(source, ~A, hypothesis, target_of(cell), readings=(reading,))
        for (source, reading), row in READINGS.items()
        for hypothesis, cell in zip((B, ~B), row.split(), strict=True)
    ]
    for rule in RULES:
        if rule.premise is ~A:
            left = tuple(reading for reading in Reading if (rule.source, reading) not in READINGS)
            rules.append(ReadingRule(**vars(rule), readings=left, is_logic=True))
        else:
            rules.append(rule if rule.premise is A else replace(rule, one_in=SWAPPED_ONE_IN))
    return rules


def robust_paraphrase_rules() -> list[Rule]:
    """Unrelated sentences are taken to stay unrelated, when negated or swapped."""
    likely: list[Rule] = [
        ReadingRule(NONE, *pattern, Target(NONE), one_in=UNRELATED_ONE_IN)
        for pattern in ((A, ~B), (~A, B), (~A, ~B), (B, A))
    ]
    return likely + [
        rule
        if rule.premise in (A, ~A) or (rule.hypothesis is A and rule.premise is B)
        else replace(rule, one_in=SWAPPED_ONE_IN)
        for rule in PARAPHRASE_RULES
        if rule.source != NONE
    ]


def reading_of(premise: str, denied: Scope, hypothesis: str, claim: Scope, lang: str) -> Reading:
    """Judged by the words that the two share. The scopes are those of each one's negation."""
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
