"""The one reader: any supported file as the columns of its pairs."""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tina_nli.data.columns import find_columns, is_header, plain_name
from tina_nli.data.delimited import HEADER_SEARCH_ROWS, delimited_rows
from tina_nli.data.text_files import check_size, format_of, read_lines
from tina_nli.errors import TinaError

FORMATS = (".csv", ".tsv", ".txt", ".tab", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx")


@dataclass
class Table:
    """Cells as the source holds them, by the part of the pair that they give."""

    source: str
    columns: dict[str, list[Any]]
    label_names: Sequence[str] | None = None
    """What the source itself says its integer labels mean."""


def read_table(path: Path, encoding: str | None = None, quoted: bool | None = None) -> Table:
    """Read a file. `quoted` says whether a TSV quotes its cells, where that is known."""
    kind = format_of(path)
    if kind not in FORMATS:
        raise TinaError(f"{path} is in no format that tina reads. Use one of {', '.join(FORMATS)}.")
    if kind == ".parquet":
        return _parquet(path)
    if kind == ".xlsx":
        return _from_rows(_workbook_rows(path), str(path), ragged=True)
    lines = read_lines(path, encoding)
    if "json" in kind:
        return _json(lines, str(path))
    return _from_rows(delimited_rows(lines, str(path), quoted), str(path))


def table_of(dataset: Any, source: str) -> Table:
    """The pairs of a `datasets.Dataset`."""
    names = dataset.column_names
    chosen = {role: names[at] for role, at in find_columns(names, source).items()}
    cells = dataset.select_columns(list(chosen.values())).with_format("arrow")[:]
    columns = {role: cells[name].to_pylist() for role, name in chosen.items()}
    return Table(source, columns, getattr(dataset.features.get(chosen.get("label")), "names", None))


def _parquet(path: Path) -> Table:
    import pyarrow
    import pyarrow.parquet
    from datasets import Dataset

    try:
        file = pyarrow.parquet.ParquetFile(path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), path)
        cells = file.read()
    except (OSError, pyarrow.ArrowException) as error:
        raise TinaError(f"{path} could not be read as Parquet: {error}") from error
    return table_of(Dataset(cells, fingerprint="file"), str(path))


def _workbook_rows(path: Path) -> Iterator[Sequence[Any]]:
    try:
        from openpyxl import load_workbook
    except ImportError as error:
        raise TinaError("Reading Excel files needs openpyxl. Run: pip install openpyxl") from error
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
            if any(map(is_header, sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True)))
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


def _json(lines: list[str], source: str) -> Table:
    is_array = next((line.lstrip() for line in lines if line.strip()), "").startswith("[")
    columns: dict[str, list[Any]] = {}
    keys_by_shape: dict[tuple[str, ...], dict[str, str]] = {}
    count = 0
    for number, text in enumerate(["".join(lines)] if is_array else lines, 1):
        if not text.strip():
            continue
        try:
            value = json.loads(text)
        except (json.JSONDecodeError, RecursionError) as error:
            raise TinaError(
                f"{source}, line {number}: {error}. Expected a JSON object per line, or an array."
            ) from error
        for record in value if is_array else [value]:
            if not isinstance(record, dict):
                raise TinaError(f"{source}, line {number}: expected an object for each pair.")
            shape = tuple(record)
            if shape not in keys_by_shape:
                found = find_columns(shape, f"{source}, line {number}")
                keys_by_shape[shape] = {role: shape[at] for role, at in found.items()}
                columns |= {role: [None] * count for role in found if role not in columns}
            for role, cells in columns.items():
                cells.append(record.get(keys_by_shape[shape].get(role)))
            count += 1
    return Table(source, columns or {"premise": [], "hypothesis": [], "label": []})


def _from_rows(rows: Iterable[Sequence[Any]], source: str, ragged: bool = False) -> Table:
    numbered = ((number, row) for number, row in enumerate(rows, 1) if _width(row))
    skipped: list[Sequence[Any]] = []
    for number, header in numbered:
        skipped.append(header)
        if is_header(header) or number > HEADER_SEARCH_ROWS:
            break
    header = skipped[-1] if skipped and is_header(skipped[-1]) else next(iter(skipped), ())
    positions = find_columns(header, source)
    width = _width(header)
    # In GLUE's files the gold label comes last, after one annotator's label or after five.
    label_is_last = positions.get("label") == width - 1 and re.fullmatch(
        r"label\d", plain_name(header[width - 2])
    )
    columns: dict[str, list[Any]] = {role: [] for role in positions}
    for number, row in numbered:
        if list(row) == list(header):
            continue
        if label_is_last:
            positions["label"] = len(row) - 1 if len(row) < width else max(_width(row), width) - 1
        elif not ragged and _width(row) > max(width, len(header)):
            raise TinaError(
                f"{source}, row {number}: {_width(row)} cells under a header of {width}. "
                "Put quote marks around any cell that holds the delimiter."
            )
        for role, position in positions.items():
            columns[role].append(row[position] if position < len(row) else None)
    return Table(source, columns)


def _width(row: Sequence[Any]) -> int:
    """The number of cells up to the last that holds something."""
    width = len(row)
    while width and (row[width - 1] is None or not str(row[width - 1]).strip()):
        width -= 1
    return width
