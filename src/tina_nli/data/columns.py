"""The names under which users' files hold each part of a pair."""

import re
from collections.abc import Sequence

from tina_nli.errors import TinaError

# In order of preference, without case, spaces or punctuation.
_NAMES = {
    "premise": ("premise", "sentence1", "sentencea", "text1", "texta", "text", "t"),
    "hypothesis": ("hypothesis", "sentence2", "sentenceb", "text2", "textb", "textpair", "h"),
    "label": ("goldlabel", "label", "labels", "entailmentjudgment", "entailment"),
    "rejected": ("rejected",),
    "rule": ("rule",),
}


def plain_name(cell: object) -> str:
    return re.sub(r"[\W_]+", "", str(cell).lower())


def is_header(cells: Sequence[object]) -> bool:
    names = set(map(plain_name, cells))
    return all(names.intersection(_NAMES[role]) for role in ("premise", "hypothesis"))


def find_columns(header: Sequence[object], source: str) -> dict[str, int]:
    """The position of each part that the header names. Premise and hypothesis must be there."""
    if not is_header(header):
        found = ", ".join(repr(str(cell)[:40]) for cell in header[:12]) or "nothing"
        raise TinaError(
            f"{source}: expected the columns premise and hypothesis (or sentence1 and sentence2, "
            f"or text and hypothesis) but found {found}. Add a header row, or rename the columns."
        )
    names = [plain_name(cell) for cell in header]
    chosen = {
        role: name
        for role, known in _NAMES.items()
        if (name := next((name for name in known if name in names), None))
    }
    for name in chosen.values():
        if names.count(name) > 1:
            raise TinaError(f"{source} has more than one column named {name}. Rename or drop one.")
    return {role: names.index(name) for role, name in chosen.items()}
