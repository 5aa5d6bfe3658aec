"""Rows of Excel files."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from tina_nli.corpora.columns import Layout
from tina_nli.corpora.readers.tables import HEADER_SEARCH_ROWS
from tina_nli.corpora.readers.text_files import check_size
from tina_nli.errors import TinaError, require


def workbook_rows(path: Path, layout: Layout) -> Iterator[Sequence[Any]]:
    require("Reading Excel files", "openpyxl")
    try:
        yield from _rows(path, layout)
    except TinaError:
        raise
    except Exception as error:  # A damaged file raises zipfile's, zlib's and XML parsers' errors.
        raise TinaError(
            f"{path} could not be read as an Excel workbook: {error}. Save or copy it again."
        ) from error


def _rows(path: Path, layout: Layout) -> Iterator[Sequence[Any]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), path)
        sheets = (name for name in archive.namelist() if "worksheets/" in name)
        has_merges = any(b"mergeCell " in archive.read(name) for name in sheets)
    with (
        closing(load_workbook(path, read_only=True, data_only=True)) as book,
        # The quick, read-only mode does not tell which cells are merged.
        closing(load_workbook(path, read_only=not has_merges)) as as_typed,
    ):
        chosen = _sheet_with_pairs(book, layout, path)
        typed = as_typed[chosen.title]
        if not has_merges:
            typed.reset_dimensions()
        # A sentence that starts with "=" is stored as a formula that has no value.
        rows = [
            [
                text if value in (None, "#NAME?") else value
                for value, text in zip([*values, *[None] * len(texts)], texts, strict=False)
            ]
            for values, texts in zip(chosen.values, typed.values, strict=False)
        ]
        for merged in typed.merged_cells.ranges if has_merges else ():
            first, *below = rows[merged.min_row - 1 : merged.max_row] or [[]]
            for row in below:
                row[merged.min_col - 1] = first[merged.min_col - 1]
    yield from rows


def _sheet_with_pairs(book: Any, layout: Layout, path: Path) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    sheets = [
        sheet
        for sheet in book.worksheets
        if any(map(layout.is_header, sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True)))
    ]
    if len(sheets) > 1:
        titles = ", ".join(sheet.title for sheet in sheets)
        raise TinaError(f"{path} has pairs on several sheets ({titles}). Save each on its own.")
    return (sheets or book.worksheets)[0]
