"""The direction of a pair's context: whether a wider or a narrower phrase keeps it true."""

import re
from functools import lru_cache

from tina_nli.corpora.words import words_of

UPWARD, DOWNWARD, NEITHER = "upward", "downward", "non-monotone"

_NAMED = re.compile(r"^(up|down)(?:ward)?$|(up|down|non)(?:ward)?[_ -]?monoton")
_OPERATOR = re.compile(r"\b(?:(no|every|all|any|neither|never|each|(?<!a )few)|some)\b", re.I)


@lru_cache(1024)
def direction_named(cell: str) -> str:
    """The direction that a cell names, as in `down` or `crowd:upward_monotone`, or nothing."""
    found = _NAMED.search(cell.strip().lower())
    return {"up": UPWARD, "down": DOWNWARD, "non": NEITHER}[found[1] or found[2]] if found else ""


def direction_by_operator(premise: str, hypothesis: str) -> str:
    """For HELP's test file, which names none: that of the first quantifier in both sentences."""
    shared = set(words_of(hypothesis))
    found = next((m for m in _OPERATOR.finditer(premise) if m[0].lower() in shared), None)
    return DOWNWARD if found and found[1] else UPWARD
