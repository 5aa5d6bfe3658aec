"""The one dependency tree that negation rules read, whichever parser made it."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Word:
    """A word with its character offsets and its tag: Penn Treebank in English, else universal.

    Relations are those of Universal Dependencies, without subtypes, except that a copula heads
    its clause (the predicate is its `obj`) and a relative clause is `relcl`.
    """

    index: int
    text: str
    start: int
    tag: str
    relation: str
    features: str = ""
    """Morphology, as in `Mood=Ind|VerbForm=Fin`."""
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)
    lower: str = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.lower = self.text.lower().replace("’", "'")

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def child(self, *relations: str) -> "Word | None":
        for child in self.children:
            if child.relation in relations:
                return child
        return None

    def lineage(self) -> "Iterator[Word]":
        """The word itself, then each word above it."""
        word: Word | None = self
        while word:
            yield word
            word = word.head

    def subtree(self) -> "list[Word]":
        words = [self]
        for word in words:
            words.extend(word.children)
        return sorted(words, key=lambda word: word.index)


@dataclass(slots=True)
class Tree:
    text: str
    words: list[Word]

    def attach(self, heads: list[int | None]) -> "Tree":
        """Link each word to the word whose index stands at its place in `heads`."""
        for word, head in zip(self.words, heads, strict=True):
            if head is not None:
                word.head = self.words[head]
                word.head.children.append(word)
        return self

    def lower_at(self, index: int) -> str:
        """The lower-case word at `index`, or nothing past either end."""
        return self.words[index].lower if 0 <= index < len(self.words) else ""

    def tag_at(self, index: int) -> str:
        return self.words[index].tag if 0 <= index < len(self.words) else ""
