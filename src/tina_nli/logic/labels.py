"""Label names, and how a label in one scheme reads in another."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tina_nli.errors import TinaError

ENTAILMENT = "entailment"
NEUTRAL = "neutral"
CONTRADICTION = "contradiction"
NOT_ENTAILMENT = "not_entailment"

THREE_WAY = (ENTAILMENT, NEUTRAL, CONTRADICTION)
TWO_WAY = (ENTAILMENT, NOT_ENTAILMENT)

_SPELLINGS = {
    ENTAILMENT: "entailment entails entailed entail",
    NEUTRAL: "neutral",
    CONTRADICTION: "contradiction contradicts contradictory",
    NOT_ENTAILMENT: "notentailment nonentailment noentailment notentailed notentails",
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
    order = tuple(label_named(name) or name for name in names)
    if sorted(order) not in (sorted(THREE_WAY), sorted(TWO_WAY)):
        raise TinaError(
            f"Expected the labels {','.join(THREE_WAY)} or {','.join(TWO_WAY)}, in any order, "
            f"but found {','.join(names)}. Name each label once, in the order of its id."
        )
    return order


def scheme_of(labels: Collection[str]) -> tuple[str, ...]:
    return TWO_WAY if NOT_ENTAILMENT in labels else THREE_WAY


def restate(target: Target, scheme: Collection[str]) -> Target | None:
    """Say `target` with the labels of `scheme`. None if those labels cannot say it."""
    label, rejected = target
    if NOT_ENTAILMENT not in scheme:
        return Target(ENTAILMENT, not rejected) if label == NOT_ENTAILMENT else target
    if rejected and label not in TWO_WAY:
        return None
    entailed = (label == ENTAILMENT) != rejected
    return Target(ENTAILMENT if entailed else NOT_ENTAILMENT)
