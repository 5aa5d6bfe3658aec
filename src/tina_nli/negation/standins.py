"""A tidier text that stands in for a sentence, and the way back from its negation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from tina_nli.negation.edits import Edit, Negation, Refusal, apply_edits


class StandIn(Protocol):
    @property
    def text(self) -> str: ...

    def carry_back(self, negation: Negation) -> Negation:
        """The source's negation, from that of `text`."""


Tidier = Callable[[str], StandIn | None]
"""Gives None for a text that needs no change, and may raise a `Refusal`."""


@dataclass(frozen=True)
class Rewrite:
    """A stand-in made by `repairs`, which are in order and do not overlap."""

    source: str
    repairs: Sequence[Edit]

    @property
    def text(self) -> str:
        return apply_edits(self.source, self.repairs)

    def carry_back(self, negation: Negation) -> Negation:
        edits = tuple(
            Edit(self._in_source(start), self._in_source(end), text)
            for start, end, text in negation.edits
        )
        scope = negation.scope and (
            self._in_source(negation.scope[0]),
            self._in_source(negation.scope[1]),
        )
        return replace(negation, text=apply_edits(self.source, edits), edits=edits, scope=scope)

    def _in_source(self, position: int) -> int:
        for start, end, text in self.repairs:
            if position <= start:
                break
            if position < start + len(text):
                raise Refusal("unclear structure")
            position += end - start - len(text)
        return position


class Masking(Rewrite):
    """A rewrite whose new words are placeholders, which no negation may edit."""

    def carry_back(self, negation: Negation) -> Negation:
        carried = super().carry_back(negation)
        for edit in carried.edits:
            if any(edit.start < mask.end and mask.start < edit.end for mask in self.repairs):
                raise Refusal("unclear structure")
        return carried


def stand_ins(sentence: str, tidiers: Sequence[Tidier]) -> list[StandIn]:
    """What the tidiers make of the sentence, each working on the last one's text."""
    made = []
    for tidy in tidiers:
        if stand_in := tidy(sentence):
            made.append(stand_in)
            sentence = stand_in.text
    return made
