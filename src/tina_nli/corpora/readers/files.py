"""Any supported file as a table."""

from pathlib import Path

from tina_nli.corpora.columns import PAIRS, Layout
from tina_nli.corpora.readers.delimited import delimited_rows
from tina_nli.corpora.readers.objects import table_of
from tina_nli.corpora.readers.records import json_records, xml_records
from tina_nli.corpora.readers.tables import Table, from_records, from_rows
from tina_nli.corpora.readers.text_files import check_size, format_of, read_lines
from tina_nli.corpora.readers.workbooks import workbook_rows
from tina_nli.errors import TinaError

DELIMITED = (".csv", ".tsv", ".txt", ".tab")
JSON = (".jsonl", ".ndjson", ".json")
FORMATS = (*DELIMITED, *JSON, ".parquet", ".xlsx", ".xml")


def read_table(
    path: Path, encoding: str | None = None, quoted: bool | None = None, layout: Layout = PAIRS
) -> Table:
    """Read a file. `quoted` says whether a TSV quotes its cells, where that is known."""
    kind, source = format_of(path), str(path)
    if kind in DELIMITED:
        rows = delimited_rows(read_lines(path, encoding), source, quoted, layout)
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


def _parquet(path: Path, layout: Layout) -> Table:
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
