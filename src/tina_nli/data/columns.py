"""The names under which users' files hold each part of a row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tina_nli.errors import TinaError


def plain_name(cell: object) -> str:
    return re.sub(r"[\W_]+", "", str(cell).lower())


@dataclass(frozen=True)
class Layout:
    """One kind of table."""

    names: dict[str, str]
    """Each part's names in order of preference, without case, spaces or punctuation."""
    required: tuple[str, ...]
    expected: str

    def is_header(self, cells: Sequence[object]) -> bool:
        found = set(map(plain_name, cells))
        return all(found.intersection(self.names[role].split()) for role in self.required)

    def find(self, header: Sequence[object], source: str) -> dict[str, int]:
        """The position of each part that the header names."""
        if not self.is_header(header):
            cells = ", ".join(repr(str(cell)[:40]) for cell in header[:12]) or "nothing"
            raise TinaError(
                f"{source}: expected the columns {self.expected} but found {cells}. "
                "Add a header row, or rename the columns."
            )
        found = [plain_name(cell) for cell in header]
        chosen = {
            role: name
            for role, known in self.names.items()
            if (name := next((name for name in known.split() if name in found), None))
        }
        for name in chosen.values():
            if found.count(name) > 1:
                raise TinaError(
                    f"{source} has more than one column named {name}. Rename or drop one."
                )
        return {role: found.index(name) for role, name in chosen.items()}


PAIRS = Layout(
    {
        "premise": "premise sentence1 sentencea text1 texta orisentence text t",
        "hypothesis": "hypothesis sentence2 sentenceb text2 textb textpair newsentence h",
        "label": "goldlabel label labels entailmentjudgment entailment",
        "rejected": "rejected",
        "rule": "rule",
        "direction": "monotonicity genre",
    },
    ("premise", "hypothesis"),
    "premise and hypothesis (or sentence1 and sentence2, or text and hypothesis)",
)
