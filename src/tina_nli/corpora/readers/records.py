"""Records of JSON and XML files, each with its place in the file."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from defusedxml import DefusedXmlException, ElementTree

from tina_nli.corpora.readers.objects import records_of_columns
from tina_nli.corpora.readers.tables import Record
from tina_nli.corpora.readers.text_files import Lines, opened
from tina_nli.errors import TinaError
from tina_nli.options import option

Records = Iterator[tuple[str, Record]]


def json_records(path: Path, encoding: str | None) -> Records:
    """One object on each line, or one document: an array of objects, or an object of columns."""
    lines = Lines(path, encoding, limited=False)
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    first = list(islice(numbered, 2))
    opening = first[0][1].strip() if first else ""
    if len(first) == 1 or opening.startswith("[") or opening == "{":
        text = "".join(line for _, line in chain(first, numbered))
        yield from _in_document(_parsed(text.rstrip(), path), path)
        return
    for number, line in chain(first, numbered):
        yield f"line {number}", _record(_parsed(line, path, number), f"{path}, line {number}")


def _parsed(text: str, path: Path, line: int | None = None) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise TinaError(
            f"{path}, line {line or getattr(error, 'lineno', 1)}: {error}. "
            "Expected a JSON object per line, or an array."
        ) from error


def _in_document(value: object, path: Path) -> Records:
    if isinstance(value, dict) and len(value) == 1:
        [value] = value.values()
    if isinstance(value, dict):
        yield from records_of_columns(value, str(path))
        return
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"pair {number}", _record(record, f"{path}, pair {number}")


def _record(value: object, place: str) -> Record:
    if not isinstance(value, dict):
        raise TinaError(f"{place}: expected an object for each pair.")
    return value


def xml_records(path: Path, encoding: str | None) -> Records:
    """ASSIN's layout: the attributes and child elements of each <pair>."""
    number = 0
    with opened(path, encoding) as file:
        try:
            for _, element in ElementTree.iterparse(file):
                if _name(element.tag).lower() == "pair":
                    children = {_name(child.tag): "".join(child.itertext()) for child in element}
                    if len(children) < len(element):
                        raise TinaError(f"{path}, pair {number + 1} repeats an element. Keep one.")
                    yield f"pair {(number := number + 1)}", element.attrib | children
                    element.clear()
        except DefusedXmlException as error:
            raise TinaError(f"{path} declares XML entities. Write their text out.") from error
        except ElementTree.ParseError as error:
            raise TinaError(
                f"{path} is not well-formed XML: {error}. Write & as &amp; and < as &lt;, "
                f"and if it is not UTF-8, name its {option('encoding')}."
            ) from error


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
