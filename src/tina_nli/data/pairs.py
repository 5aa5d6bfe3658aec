"""From a table's raw cells to clean pairs, with every dropped row counted."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tina_nli.data.directions import direction_named
from tina_nli.data.tables import Table
from tina_nli.errors import TinaError
from tina_nli.logic.derivation import ORIGINAL
from tina_nli.logic.labels import label_named, label_order, scheme_of, standard

logger = logging.getLogger(__name__)

MAX_SENTENCE_CHARACTERS = 100_000
_NO_LABEL = ("", "-", "-1")


@dataclass
class Pairs:
    premises: list[str]
    hypotheses: list[str]
    labels: list[str]
    """Empty for pairs read without their labels."""
    scheme: tuple[str, ...]
    skipped: dict[str, int] = field(default_factory=dict)
    directions: list[str] = field(default_factory=list)
    """For monotonicity data, the direction of each pair's context."""

    def __len__(self) -> int:
        return len(self.premises)

    def select(self, rows: Sequence[int]) -> "Pairs":
        premises, hypotheses, labels, directions = (
            [column[row] for row in rows] if column else []
            for column in (self.premises, self.hypotheses, self.labels, self.directions)
        )
        return Pairs(premises, hypotheses, labels, self.scheme, directions=directions)

    def to_dataset(self) -> Any:
        from datasets import ClassLabel, Dataset, Features, Value

        text = Value("string")
        return Dataset.from_dict(
            {
                "premise": self.premises,
                "hypothesis": self.hypotheses,
                "label": list(map(self.scheme.index, self.labels)),
            },
            Features(premise=text, hypothesis=text, label=ClassLabel(names=list(self.scheme))),
        )


def pairs_of(table: Table, order: Sequence[str] | None = None, labelled: bool = True) -> Pairs:
    """Clean a table. `order` names its integer labels."""
    columns, source = table.columns, table.source
    if labelled and "label" not in columns:
        raise TinaError(f"{source} has no column named label or gold_label. Add or rename one.")
    names = _label_names(table, order) if labelled else None
    meanings: dict[str, str | None] = {}
    pairs = Pairs([], [], [], ())
    skipped: Counter[str] = Counter()
    for row, cells in enumerate(zip(columns["premise"], columns["hypothesis"], strict=True)):
        premise, hypothesis = (cell_text(cell, source, row) for cell in cells)
        label = None
        if labelled:
            cell = cell_text(columns["label"][row], source, row)
            if cell not in meanings:
                meanings[cell] = _meaning(cell, names, f"{source}, pair {row + 1}")
            label = meanings[cell]
        if not premise or not hypothesis:
            skipped["empty sentence"] += 1
        elif labelled and label is None:
            skipped["no label"] += 1
        elif labelled and _is_derived(columns, row):
            skipped["derived by tina"] += 1
        else:
            pairs.premises.append(premise)
            pairs.hypotheses.append(hypothesis)
            if label:
                pairs.labels.append(label)
            if "direction" in columns:
                pairs.directions.append(direction_named(str(columns["direction"][row])))
    counts = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
    if not pairs:
        raise TinaError(f"{source} holds no usable pair ({counts or 'no rows'}). Check the file.")
    if skipped:
        logger.warning("%s: skipped %s of %s rows (%s).", source, skipped.total(), row + 1, counts)
    pairs.labels = standard([*pairs.labels, *(names or ())])[: len(pairs.labels)]
    found = set(standard([*pairs.labels, *(names or ())]))
    if not found.issubset(scheme_of(found)):
        raise TinaError(
            f"{source} mixes two-way and three-way labels ({', '.join(sorted(found))}). "
            "Use one scheme in each file."
        )
    if not any(pairs.directions):
        pairs.directions = []
    pairs.scheme, pairs.skipped = scheme_of(found), dict(skipped)
    return pairs


def _label_names(table: Table, order: Sequence[str] | None) -> tuple[str, ...] | None:
    own = table.label_names
    if own and all(map(label_named, own)):
        return tuple(str(label_named(name)) for name in own)
    has_numbers = any(re.fullmatch(r"\s*\d+(\.0+)?\s*", str(c)) for c in table.columns["label"])
    return label_order(order) if order and has_numbers else None


def cell_text(cell: Any, source: str, row: int) -> str:
    if isinstance(cell, float):
        cell = None if cell != cell else int(cell) if cell.is_integer() else cell
    if isinstance(cell, list | dict | bytes):
        raise TinaError(f"{source}, pair {row + 1}: expected text but found {cell!r:.60}.")
    text = "" if cell is None else str(cell).strip()
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise TinaError(
            f"{source}, pair {row + 1}: a sentence is longer than {MAX_SENTENCE_CHARACTERS:,} "
            "characters. Shorten or remove it."
        )
    return text


def _meaning(cell: str, names: tuple[str, ...] | None, place: str) -> str | None:
    cell = re.sub(r"(?<=\d)\.0+$", "", cell)
    if cell in _NO_LABEL:
        return None
    if label := label_named(cell):
        return label
    if cell.isdecimal() and names is None:
        raise TinaError(
            f"{place}: the label {cell} is a number with no name. Give the label order, "
            "as in --labels entailment,neutral,contradiction for 0, 1 and 2."
        )
    if names and cell.isdecimal() and int(cell) < len(names):
        return names[int(cell)]
    expected = f"0 to {len(names) - 1}" if names else "entailment, neutral, contradiction"
    raise TinaError(
        f"{place}: unknown label {cell!r:.60}. Expected {expected}, not_entailment, or - for none."
    )


def _is_derived(columns: dict[str, list[Any]], row: int) -> bool:
    """A built dataset's other rows would pass off rejected labels as accepted ones."""
    if "rejected" not in columns:
        return False
    rejected = str(columns["rejected"][row]).strip().lower() in ("true", "1")
    return rejected or ("rule" in columns and columns["rule"][row] != ORIGINAL)
