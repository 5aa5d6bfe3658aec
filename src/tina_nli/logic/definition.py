"""Definitions 3.2 to 3.4 of the TINA paper, over the joint distribution of two statements."""

from collections.abc import Mapping
from enum import Enum

from tina_nli.logic.labels import CONTRADICTION, ENTAILMENT, NEUTRAL

Joint = Mapping[tuple[bool, bool], float]
"""The probability of each (A is true, B is true)."""


class Statement(Enum):
    """A source pair's premise (A), its hypothesis (B), or the negation of either."""

    A = "A"
    B = "B"
    NOT_A = "not-A"
    NOT_B = "not-B"

    @property
    def side(self) -> int:
        """0 for the source's premise, 1 for its hypothesis."""
        return int(self.value.endswith("B"))

    @property
    def negated(self) -> bool:
        return self.value.startswith("not")

    def __invert__(self) -> "Statement":
        return Statement(self.value[-1] if self.negated else f"not-{self.value}")


def probability(joint: Joint, *statements: Statement) -> float:
    """The probability that all the statements are true."""
    return sum(
        mass
        for world, mass in joint.items()
        if all(world[statement.side] != statement.negated for statement in statements)
    )


def entails(joint: Joint, premise: Statement, hypothesis: Statement, theta: float) -> bool:
    forward = probability(joint, premise, hypothesis) / probability(joint, premise)
    backward = probability(joint, ~premise, ~hypothesis) / probability(joint, ~hypothesis)
    return forward > probability(joint, hypothesis) and forward > theta and backward > theta


def relation(joint: Joint, premise: Statement, hypothesis: Statement, theta: float) -> str:
    if entails(joint, premise, hypothesis, theta):
        return ENTAILMENT
    return CONTRADICTION if entails(joint, premise, ~hypothesis, theta) else NEUTRAL
