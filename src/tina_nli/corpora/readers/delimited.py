"""Rows of CSV and TSV files."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from tina_nli.corpora.columns import Layout
from tina_nli.corpora.readers.tables import HEADER_SEARCH_ROWS
from tina_nli.corpora.readers.text_files import MAX_LINE_CHARACTERS, Lines
from tina_nli.errors import TinaError

_DELIMITERS = "\t,;|"


def delimited_rows(
    file: Lines, source: str, quoted: bool | None, layout: Layout
) -> Iterator[list[str]]:
    """Every row, split on the delimiter that gives the file a header."""
    delimiter, start = _find_header(list(islice(file, HEADER_SEARCH_ROWS)), layout)
    yield from ([] for _ in range(start))
    if delimiter == "\t" and quoted is None:
        quoted = _is_quoted_tsv(islice(file, start, None))
    lines = islice(file, start, None)
    if delimiter == "\t" and not quoted:
        yield from (line.rstrip("\r\n").split("\t") for line in lines)
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise TinaError(
            f"{source}, line {start + reader.line_num}: {error}. A cell that starts with a quote "
            'mark must end with one, and those inside it must be doubled ("").'
        ) from error


def _find_header(lines: list[str], layout: Layout) -> tuple[str, int]:
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            if layout.is_header(line.split(delimiter)):
                return delimiter, number
    # With no known header: the delimiter that cuts the first rows alike.
    starts = [line[: csv.field_size_limit()] for line in lines]
    for delimiter in _DELIMITERS:
        rows = (next(csv.reader([line], delimiter=delimiter)) for line in starts)
        widths = [len(row) for row in rows if row]
        if widths and widths[0] > 1 and (delimiter == "\t" or len(set(widths)) == 1):
            return delimiter, 0
    return ",", 0


_QUOTED = r'"(?:[^"]++|"")*+"'
_TSV_CELL = re.compile(rf'({_QUOTED}|[^"\t\r\n]*+)(?:\t|\r\n?|\n|\Z)')


def _is_quoted_tsv(lines: Iterator[str]) -> bool:
    """Tell a spreadsheet's TSV from a corpus's, in which a quote mark is part of the text.

    A spreadsheet quotes every cell that holds a quote mark, and quotes a plain cell only
    if it quotes the header too.
    """
    header = next(lines, "")
    if header.startswith('"'):
        return True
    needed, row, marks = False, "", 0
    for line in lines:
        row, marks = row + line, marks + line.count('"')
        if marks % 2 and len(row) <= MAX_LINE_CHARACTERS:
            continue
        position = 0
        while marks and position < len(row):
            if (cell := _TSV_CELL.match(row, position)) is None:
                return False
            position, inner = cell.end(), cell[1][1:-1]
            if cell[1].startswith('"'):
                if "\n" in inner and inner.count("\t") >= max(header.count("\t") - 1, 1):
                    return False  # It would swallow rows.
                needed = needed or any(mark in inner for mark in '",;\t\r\n')
        row, marks = "", 0
    return needed and not row
