"""A negation, and the character edits that make it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tina_nli.negation.tree import Tree, Word


class Edit(NamedTuple):
    """Put `text` in the place of the source's characters from `start` up to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Negation:
    """A sentence's negation, or with `text` None the `reason` why it has none.

    `exact` is false where `text` rules the sentence out but says more than its plain denial.
    """

    text: str | None
    exact: bool = False
    rule: str | None = None
    reason: str | None = None
    edits: tuple[Edit, ...] = ()
    scope: tuple[int, int] | None = None
    """The characters of the source that an added "not" denies; the rest is still asserted."""


class Refusal(Exception):
    """Raised by a rule, with the reason, when the sentence has no safe negation."""


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """The edits must be in order. Those that overlap are refused."""
    pieces, position = [], 0
    for start, end, text in edits:
        if start < position:
            raise Refusal("unclear structure")
        pieces += [source[position:start], text]
        position = end
    return "".join(pieces) + source[position:]


@dataclass
class Draft:
    """Collects the edits to one sentence, keeping its capitals."""

    tree: Tree
    exact: bool = True
    edits: list[Edit] = field(default_factory=list)
    scope: tuple[int, int] | None = None

    def replace(self, word: Word, text: str, through: Word | None = None) -> None:
        if word.text[0].isupper():
            text = text[0].upper() + text[1:]
        self._add(word.start, (through or word).end, text)

    def insert_after(self, word: Word, text: str) -> None:
        self._add(word.end, word.end, f" {text}")

    def insert_before(self, word: Word, text: str) -> None:
        if self._opens_sentence(word):
            self._add(word.start, word.start + 1, f"{text.capitalize()} {word.lower[0]}")
        else:
            self._add(word.start, word.start, f"{text} ")

    def delete(self, word: Word, through: Word | None = None) -> None:
        last = through or word
        if any(other.text[0].isalnum() for other in self.tree.words[: word.index]):
            self._add(self.tree.words[word.index - 1].end, last.end, "")
        elif last is self.tree.words[-1]:
            raise Refusal("no main clause")
        else:
            following = self.tree.words[last.index + 1]
            self._add(word.start, following.start, "")
            if word.text[0].isupper():
                self._add(following.start, following.start + 1, following.text[0].upper())

    def finish(self, rule: str) -> Negation:
        edits = sorted(self.edits, key=lambda edit: edit[:2])
        text = apply_edits(self.tree.text, edits)
        return Negation(text, self.exact, rule, None, tuple(edits), self.scope)

    def _opens_sentence(self, word: Word) -> bool:
        before = self.tree.text[: word.start]
        return word.text[0].isupper() and not any(map(str.isalnum, before))

    def _add(self, start: int, end: int, text: str) -> None:
        self.edits.append(Edit(start, end, text.upper() if self.tree.text.isupper() else text))
