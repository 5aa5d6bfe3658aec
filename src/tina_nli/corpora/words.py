"""Comparing sentences word by word, with no parse."""

import re
from itertools import takewhile
from operator import eq

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")


def words_of(sentence: str) -> Words:
    """The words, the same whatever the case, the tokenisation, and the choice of a or an."""
    text = sentence.casefold().replace("’", "'").replace(" n't", "n't").replace("cannot", "can not")
    return tuple("a" if word == "an" else word for word in _WORD.findall(text))


def context_of(first: Words, second: Words) -> tuple[Words, Words]:
    """The words before and after the one span in which two sentences differ."""
    start = _agreeing(first, second)
    end = _agreeing(first[start:][::-1], second[start:][::-1])
    return first[:start], first[len(first) - end :]


def _agreeing(first: Words, second: Words) -> int:
    return sum(takewhile(bool, map(eq, first, second)))
