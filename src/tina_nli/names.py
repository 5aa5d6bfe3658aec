"""Names as users give them, and as records may show them."""

from collections.abc import Sequence
from pathlib import Path


def comma_list(text: str | None) -> list[str]:
    """The items of a list written with commas. A path that exists is one item, commas or not."""
    if text and Path(text).exists():
        return [text]
    return [item.strip() for item in (text or "").split(",") if item.strip()]


def public_name(source: str | Path) -> str:
    """A source's name for a card or record, without the folders of the machine that holds it."""
    path = Path(source)
    return path.resolve().name if path.exists() else str(source)


def distinct_names(sources: Sequence[str]) -> list[str]:
    """Public names, numbered where two are the same."""
    names = [public_name(source) for source in sources]
    return [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
