"""The `robust` rule set's additions: how people read a negated premise.

Logic says little about (¬A, B) and (¬A, ¬B), and a model trained on that alone learns to answer
from the pattern. People say more, because "not" denies one part of a sentence and leaves the rest
asserted. These labels are the likely readings. They do not follow from the definition.
"""

from enum import IntEnum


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
