"""What the cells of a user's label column mean."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.logic.labels import (
    ENTAILMENT,
    NONE,
    NOT_ENTAILMENT,
    SCHEMES,
    THREE_WAY,
    label_named,
    scheme_of,
    standard,
)
from tina_nli.names import list_or_map
from tina_nli.options import option

Labels = Sequence[str] | Mapping[Any, str | None]
"""The order of integer labels, or a map from the user's labels to this package's."""

_NO_LABEL = ("", "-", "-1", "hidden")
_YES, _NO = ("true", "yes", "y", "1"), ("false", "no", "n", "0", "-1")


def read_labels(
    cells: Sequence[str],
    own_names: Sequence[str] | None,
    given: Labels | None,
    source: str,
    one_for_each_row: bool = True,
) -> tuple[list[str | None], tuple[str, ...]]:
    """Each cell's label or None, and the scheme. `own_names` are those of a ClassLabel."""
    keys = {cell: _key(cell) for cell in dict.fromkeys(cells)}
    found = list(dict.fromkeys(keys.values()))
    known = _known(found, own_names, list_or_map(given, "labels"), source)
    meanings: dict[str, str | None] = {}
    for cell, key in keys.items():
        meanings[cell] = known[key] if key in known else label_named(key)
        if not meanings[cell] and key not in (*known, *_NO_LABEL):
            place = source + f", pair {cells.index(cell) + 1}" * one_for_each_row
            raise TinaError(f"{place}: {_unknown(cell, found, own_names, known)}")
    # Ids stay as they came, as far as each has a label of its own.
    numbered = [known.get(str(number)) for number in range(len(known))]
    labels = list(dict.fromkeys(filter(None, [*numbered, *meanings.values()])))
    spelt = dict(zip(labels, standard(labels), strict=True))
    scheme = scheme_of(set(spelt.values()))
    if not set(spelt.values()).issubset(scheme):
        raise TinaError(
            f"{source} mixes two-way and three-way labels ({', '.join(sorted(labels))}). "
            "Use one scheme in each file."
        )
    order = dict.fromkeys([*(spelt[label] for label in numbered if label), *scheme])
    return [spelt.get(meanings[cell] or "") for cell in cells], tuple(order)


def _key(cell: str) -> str:
    return re.sub(r"(?<=\d)\.0+$", "", cell.strip().casefold()).removeprefix("+")


def _known(
    found: list[str],
    own_names: Sequence[str] | None,
    given: list[str] | dict[str, Any] | None,
    source: str,
) -> dict[str, str | None]:
    """The meanings that the user or the source states, by cell."""
    by_name = {}
    if isinstance(given, dict):
        by_name = {_key(name): _checked(label, may_skip=True) for name, label in given.items()}
    numbers = [key for key in found if re.fullmatch(r"-?\d+", key)]
    if own_names:
        own = {
            str(number): by_name.get(key, label_named(key))
            for number, key in enumerate(map(_key, own_names))
            if key in (*by_name, *_NO_LABEL) or label_named(key)
        }
        if len(own) == len(own_names) or not isinstance(given, list):
            return by_name | own
    if not isinstance(given, list):
        return by_name
    order = [_checked(label) for label in given]
    if len(set(order)) < len(order):
        raise TinaError(f"{option('labels', given)} repeats a label. Name each label once.")
    if "-1" in numbers and len(numbers) == len(order) and not own_names:
        guess = dict(zip(sorted(numbers, key=int, reverse=True), given, strict=True))
        skip = {"-1": "-"} | {str(number): label for number, label in enumerate(given)}
        raise TinaError(
            f"{source} has the labels {', '.join(numbers)}, and -1 could be a label or mark a row "
            f"with none. Say which, as in {option('labels', guess)} or {option('labels', skip)}."
        )
    return {str(at): label for at, label in enumerate(order)} if set(numbers) - {"-1"} else {}


def _checked(name: object, may_skip: bool = False) -> str | None:
    if may_skip and name in (None, "", "-"):
        return None
    if label := label_named(str(name)):
        return label
    names = dict.fromkeys(label for scheme in SCHEMES for label in scheme)
    raise TinaError(f"Unknown label {name!r} in {option('labels')}. Use {', '.join(names)}.")


def _unknown(
    cell: str, found: list[str], own_names: Sequence[str] | None, known: Mapping[str, object]
) -> str:
    """The cause, and the option that would read this column."""
    if _key(cell).isdecimal() and not own_names and not known:
        numbers = sorted(int(key) for key in found if key.isdecimal())
        order = [ENTAILMENT, NOT_ENTAILMENT] if numbers[-1] < 2 else list(THREE_WAY)
        example = order if numbers[-1] < 3 else dict(zip(map(str, numbers), order, strict=False))
        return (
            f"the label {cell} is a number with no name. Give the label order, from 0 up, "
            f"as in {option('labels', example)}."
        )
    names = list(map(_key, own_names)) if own_names else found
    strange = [name for name in names if name not in _NO_LABEL[:2] and label_named(name) != NONE]
    if set(strange).issubset(_YES + _NO):
        guess = {name: ENTAILMENT if name in _YES else NOT_ENTAILMENT for name in strange}
    else:
        guess = {name[:30]: "LABEL" for name in strange if not label_named(name)}
    return (
        f"unknown label {cell!r:.60}. Say which of {', '.join(THREE_WAY)} or {NOT_ENTAILMENT} "
        f"each one means, or - to skip it, as in {option('labels', dict([*guess.items()][:6]))}."
    )
