"""The one reader: any supported file as the columns of its pairs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tina_nli.data.columns import PAIRS, Layout, plain_name
from tina_nli.data.delimited import HEADER_SEARCH_ROWS, delimited_rows
from tina_nli.data.records import json_records, xml_records
from tina_nli.data.text_files import check_size, format_of, read_lines
from tina_nli.data.workbooks import workbook_rows
from tina_nli.errors import TinaError

FORMATS = (
    ".csv",
    ".tsv",
    ".txt",
    ".tab",
    ".jsonl",
    ".ndjson",
    ".json",
    ".parquet",
    ".xlsx",
    ".xml",
)


@dataclass
class Table:
    """Cells as the source holds them, by the part of the pair that they give."""

    source: str
    columns: dict[str, list[Any]]
    label_names: Sequence[str] | None = None
    """What the source itself says its integer labels mean."""


def read_table(
    path: Path, encoding: str | None = None, quoted: bool | None = None, layout: Layout = PAIRS
) -> Table:
    """Read a file. `quoted` says whether a TSV quotes its cells, where that is known."""
    kind = format_of(path)
    if kind not in FORMATS:
        raise TinaError(f"{path} is in no format that tina reads. Use one of {', '.join(FORMATS)}.")
    if kind == ".parquet":
        return _parquet(path, layout)
    if kind == ".xlsx":
        return _from_rows(workbook_rows(path, layout), str(path), layout, ragged=True)
    if kind == ".xml":
        return _from_records(xml_records(path, encoding), str(path), layout)
    lines = read_lines(path, encoding)
    if "json" in kind:
        return _from_records(json_records(lines, str(path)), str(path), layout)
    return _from_rows(delimited_rows(lines, str(path), quoted, layout), str(path), layout)


def table_of(dataset: Any, source: str, layout: Layout = PAIRS) -> Table:
    """The pairs of a `datasets.Dataset`."""
    names = dataset.column_names
    chosen = {role: names[at] for role, at in layout.find(names, source).items()}
    cells = dataset.select_columns(list(chosen.values())).with_format("arrow")[:]
    columns = {role: cells[name].to_pylist() for role, name in chosen.items()}
    classes = {
        role: getattr(dataset.features[name], "names", None) for role, name in chosen.items()
    }
    if names := classes.get("direction"):
        columns["direction"] = [None if at is None else names[at] for at in columns["direction"]]
    return Table(source, columns, classes.get("label"))


def _parquet(path: Path, layout: Layout) -> Table:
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
    return table_of(Dataset(cells, fingerprint="file"), str(path), layout)


def _from_records(
    records: Iterable[tuple[str, dict[str, Any]]], source: str, layout: Layout
) -> Table:
    columns: dict[str, list[Any]] = {}
    keys_by_shape: dict[tuple[str, ...], dict[str, str]] = {}
    for count, (place, record) in enumerate(records):
        shape = tuple(record)
        if shape not in keys_by_shape:
            found = layout.find(shape, f"{source}, {place}")
            keys_by_shape[shape] = {role: shape[at] for role, at in found.items()}
            columns |= {role: [None] * count for role in found if role not in columns}
        for role, cells in columns.items():
            cells.append(record.get(keys_by_shape[shape].get(role, "")))
    return Table(source, columns or {role: [] for role in layout.names})


def _from_rows(
    rows: Iterable[Sequence[Any]], source: str, layout: Layout, ragged: bool = False
) -> Table:
    numbered = ((number, row) for number, row in enumerate(rows, 1) if _width(row))
    skipped: list[Sequence[Any]] = []
    for number, header in numbered:
        skipped.append(header)
        if layout.is_header(header) or number > HEADER_SEARCH_ROWS:
            break
    header = skipped[-1] if skipped and layout.is_header(skipped[-1]) else next(iter(skipped), ())
    positions = layout.find(header, source)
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
