"""Names as users give them, and as records may show them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.options import option


def exists(name: str | Path) -> bool:
    """Unlike `Path.exists`, false for "" and for text too long to be a path."""
    return os.path.exists(name)  # noqa: PTH110


def comma_list(text: str | None) -> list[str]:
    """The items of a list written with commas. A path that exists is one item, commas or not."""
    pieces, items = (text or "").split(","), []
    while pieces:
        joined = (",".join(pieces[:end]).strip() for end in range(len(pieces), 1, -1))
        item = next(filter(exists, joined), pieces[0].strip())
        items.append(item)
        pieces = pieces[item.count(",") + 1 :]
    return list(filter(None, items))


def list_or_map(given: Any, name: str) -> list[str] | dict[str, Any] | None:
    """The option `name` as Python holds it, or from the text `a,b` or `a=x,b=y`."""
    if isinstance(given, Mapping):
        return {str(key): value for key, value in given.items()} or None
    if not isinstance(given, str):
        return list(map(str, () if given is None else given)) or None
    items = [item.strip() for item in given.split(",") if item.strip()]
    if not any("=" in item for item in items):
        return items or None
    if not all("=" in item for item in items):
        raise TinaError(f"{option(name, given)} mixes two forms. Write each item as NAME=VALUE.")
    return {key.strip(): value.strip() for key, value in (item.split("=", 1) for item in items)}


def public_name(source: str | Path) -> str:
    """A source's name for a card or record, without the folders of the machine that holds it."""
    path = Path(source)
    return path.resolve().name if exists(source) or path.is_absolute() else str(source)


def distinct(names: Sequence[str]) -> list[str]:
    """The names, numbered where two are the same."""
    return [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
