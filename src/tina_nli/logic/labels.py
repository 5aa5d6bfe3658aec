"""Label names, and how a label in one scheme reads in another."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from tina_nli.errors import TinaError

ENTAILMENT = "entailment"
NEUTRAL = "neutral"
CONTRADICTION = "contradiction"
NOT_ENTAILMENT = "not_entailment"
NONE = "none"
PARAPHRASE = "paraphrase"

THREE_WAY = (ENTAILMENT, NEUTRAL, CONTRADICTION)
TWO_WAY = (ENTAILMENT, NOT_ENTAILMENT)
# ASSIN's. A paraphrase is entailment both ways, so here `entailment` holds one way only.
WITH_PARAPHRASE = (NONE, ENTAILMENT, PARAPHRASE)
SCHEMES = (THREE_WAY, TWO_WAY, WITH_PARAPHRASE)

_SPELLINGS = {
    ENTAILMENT: "entailment entails entailed entail e supports supported support",
    NEUTRAL: "neutral n notenoughinfo notenoughinformation nei",
    CONTRADICTION: "contradiction contradicts contradictory c refutes refuted refute",
    NOT_ENTAILMENT: "notentailment nonentailment noentailment notentailed notentails",
    NONE: "none",
    PARAPHRASE: "paraphrase",
}
_BY_SPELLING = {word: label for label, words in _SPELLINGS.items() for word in words.split()}


class Target(NamedTuple):
    """What a row teaches: that `label` holds or, if `rejected`, that it does not."""

    label: str
    rejected: bool = False


def label_named(text: str) -> str | None:
    """The label that `text` spells, whatever its case and punctuation."""
    return _BY_SPELLING.get(re.sub(r"[\W_]+", "", text.lower()))


def label_order(names: Iterable[str]) -> tuple[str, ...]:
    """Check a label order that a user gave, and return it in the standard spelling."""
    names = list(names)
    order = tuple(standard([label_named(name) or name for name in names]))
    if not is_scheme(order):
        raise TinaError(
            f"Expected the labels {' or '.join(map(','.join, SCHEMES))}, in any order, "
            f"but found {','.join(names)}. Name each label once, in the order of its id."
        )
    return order


def is_scheme(labels: Iterable[str]) -> bool:
    return sorted(labels) in map(sorted, SCHEMES)


def standard(labels: Sequence[str]) -> list[str]:
    """Where no label is a paraphrase, as in ASSIN 2, `none` is plain `not_entailment`."""
    if PARAPHRASE in labels:
        return list(labels)
    return [NOT_ENTAILMENT if label == NONE else label for label in labels]


def scheme_of(labels: Collection[str]) -> tuple[str, ...]:
    if PARAPHRASE in labels or NONE in labels:
        return WITH_PARAPHRASE
    return TWO_WAY if NOT_ENTAILMENT in labels else THREE_WAY


def two_way(label: str) -> str:
    return ENTAILMENT if label in (ENTAILMENT, PARAPHRASE) else NOT_ENTAILMENT


def restate(
    target: Target, scheme: Collection[str], source: Collection[str] = THREE_WAY
) -> Target | None:
    """Say `target`, a label of `source`, with the labels of `scheme`. None if they cannot."""
    label, rejected = target
    wanted = scheme_of(scheme)
    if PARAPHRASE in source:
        if wanted == WITH_PARAPHRASE:
            return target
        if rejected and label != NONE:
            return None
        label = two_way(label)
    if wanted == THREE_WAY:
        return (
            Target(ENTAILMENT, not rejected) if label == NOT_ENTAILMENT else Target(label, rejected)
        )
    if rejected and label not in TWO_WAY:
        return None
    entailed = (label == ENTAILMENT) != rejected
    if wanted == WITH_PARAPHRASE:
        return Target(NONE, rejected=entailed)
    return Target(ENTAILMENT if entailed else NOT_ENTAILMENT)
