"""Records of JSON and XML files, each with its place in the file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from defusedxml import DefusedXmlException, ElementTree

from tina_nli.data.text_files import opened
from tina_nli.errors import TinaError

Records = Iterator[tuple[str, dict[str, Any]]]


def json_records(lines: list[str], source: str) -> Records:
    is_array = next((line.lstrip() for line in lines if line.strip()), "").startswith("[")
    for number, text in enumerate(["".join(lines)] if is_array else lines, 1):
        if not text.strip():
            continue
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise TinaError(
                f"{source}, line {number}: {error}. Expected a JSON object per line, or an array."
            ) from error
        for record in value if is_array else [value]:
            if not isinstance(record, dict):
                raise TinaError(f"{source}, line {number}: expected an object for each pair.")
            yield f"line {number}", record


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
                "and if it is not UTF-8, name its --encoding."
            ) from error


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
