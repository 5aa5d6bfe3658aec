"""Recognising pairs that share a sentence or a context with a monotonicity benchmark."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.words import Words, context_of, words_of

# A context of fewer words, such as "A …", is found in unrelated sentences.
_FEWEST_WORDS = 2
_FEWEST_FRAME_WORDS = 3
_LONGEST_FILLER = 3


def _frames(words: Words) -> Iterator[tuple[str, str]]:
    """The letters before and after each short span of a sentence."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_FILLER, len(words)) + 1):
            if len(words) - (end - start) >= _FEWEST_FRAME_WORDS:
                yield "".join(words[:start]), "".join(words[end:])


class BenchmarkContexts:
    def __init__(self, sets: Iterable[Pairs]) -> None:
        self._sentences: set[str] = set()
        self._endings: dict[Words, set[Words]] = {}
        # NLI-XY's training contexts are MED's and HELP's sentences with any one noun taken out.
        self._frames: set[tuple[str, str]] = set()
        for pairs in sets:
            for pair in zip(pairs.premises, pairs.hypotheses, strict=True):
                first, second = map(words_of, pair)
                for words in (first, second):
                    if (letters := "".join(words)) not in self._sentences:
                        self._sentences.add(letters)
                        self._frames.update(_frames(words))
                before, after = context_of(first, second)
                if len(before + after) >= _FEWEST_WORDS:
                    self._endings.setdefault(before, set()).add(after)
        self._read = lru_cache(4096)(self._read_sentence)

    def shared_with(self, premise: str, hypothesis: str) -> bool:
        (first, first_fits), (second, second_fits) = self._read(premise), self._read(hypothesis)
        if first_fits or second_fits:
            return True
        before, after = context_of(first, second)
        if after in self._endings.get(before, ()):
            return True
        is_substitution = max(len(first), len(second)) - len(before + after) <= _LONGEST_FILLER
        # Where only a modifier differs, the noun after it is part of the slot.
        return is_substitution and any(
            ("".join(before), "".join(rest)) in self._frames for rest in (after, after[1:])
        )

    def _read_sentence(self, sentence: str) -> tuple[Words, bool]:
        """Its words, and whether it is a benchmark's sentence or a short filling of its context."""
        words = words_of(sentence)
        return words, "".join(words) in self._sentences or any(
            words[end:] in endings
            for start in range(len(words) + 1)
            if (endings := self._endings.get(words[:start]))
            for end in range(start, min(start + _LONGEST_FILLER, len(words)) + 1)
        )
