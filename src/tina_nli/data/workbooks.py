"""Rows of Excel files."""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tina_nli.data.columns import Layout
from tina_nli.data.delimited import HEADER_SEARCH_ROWS
from tina_nli.data.text_files import check_size
from tina_nli.errors import TinaError, require


def workbook_rows(path: Path, layout: Layout) -> Iterator[Sequence[Any]]:
    require("Reading Excel files", "openpyxl")
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), path)
        book = load_workbook(path, read_only=True, data_only=True)
        as_typed = load_workbook(path, read_only=True)
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise TinaError(f"{path} could not be read as an Excel workbook: {error}") from error
    try:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        sheets = [
            sheet
            for sheet in book.worksheets
            if any(
                map(layout.is_header, sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True))
            )
        ]
        if len(sheets) > 1:
            titles = ", ".join(sheet.title for sheet in sheets)
            raise TinaError(f"{path} has pairs on several sheets ({titles}). Save each on its own.")
        chosen = (sheets or book.worksheets)[0]
        typed = as_typed[chosen.title]
        typed.reset_dimensions()
        # A sentence that starts with "=" is stored as a formula that has no value.
        for values, texts in zip(chosen.values, typed.values, strict=True):
            pairs = zip(values, texts, strict=True)
            yield [text if value in (None, "#NAME?") else value for value, text in pairs]
    finally:
        book.close()
        as_typed.close()
