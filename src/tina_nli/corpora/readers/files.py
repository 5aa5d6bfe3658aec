"""Any supported file as a table."""

from collections.abc import Iterator
from pathlib import Path

from tina_nli.corpora.columns import PAIRS, Layout
from tina_nli.corpora.readers.delimited import delimited_rows
from tina_nli.corpora.readers.objects import tables_of
from tina_nli.corpora.readers.records import json_records, xml_records
from tina_nli.corpora.readers.tables import Table, from_records, from_rows, joined
from tina_nli.corpora.readers.text_files import Lines, check_size, format_of
from tina_nli.corpora.readers.workbooks import workbook_rows
from tina_nli.errors import TinaError

DELIMITED = (".csv", ".tsv", ".txt", ".tab")
JSON = (".jsonl", ".ndjson", ".json")
FORMATS = (*DELIMITED, *JSON, ".parquet", ".xlsx", ".xml")


def read_table(
    path: Path, encoding: str | None = None, quoted: bool | None = None, layout: Layout = PAIRS
) -> Table:
    return joined(list(read_tables(path, encoding, quoted, layout)), str(path))


def read_tables(
    path: Path, encoding: str | None, quoted: bool | None, layout: Layout
) -> Iterator[Table]:
    """Read a file. `quoted` says whether a TSV quotes its cells, where that is known."""
    kind, source = format_of(path), str(path)
    if kind in DELIMITED:
        rows = delimited_rows(Lines(path, encoding), source, quoted, layout)
        return from_rows(rows, source, layout)
    if kind in JSON:
        return from_records(json_records(path, encoding), source, layout)
    if kind == ".xml":
        return from_records(xml_records(path, encoding), source, layout)
    if kind == ".xlsx":
        return from_rows(workbook_rows(path, layout), source, layout, ragged=True)
    if kind == ".parquet":
        return _parquet(path, layout)
    raise TinaError(f"{path} is in no format that tina reads. Use one of {', '.join(FORMATS)}.")


def _parquet(path: Path, layout: Layout) -> Iterator[Table]:
    import pyarrow.parquet
    from datasets import Dataset

    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), path)
        size = layout.rows_at_a_time if file.metadata.num_rows else None
        parts = map(pyarrow.table, file.iter_batches(size)) if size else [file.read()]
        for number, part in enumerate(parts):
            [table] = tables_of(Dataset(part, fingerprint="file"), str(path), layout)
            table.start = number * (size or 0)
            yield table
    except (OSError, pyarrow.ArrowException) as error:
        raise TinaError(f"{path} could not be read as Parquet: {error}") from error
