"""NLI-XY from its authors' contexts and insertions, as in the paper or with its faults repaired."""

import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tina_nli.corpora.composed import composition
from tina_nli.corpora.composed.composition import UNRELATED, Context, Insertion, Row
from tina_nli.corpora.downloads import file_of
from tina_nli.corpora.origins import pinned
from tina_nli.corpora.readers.tables import Table
from tina_nli.corpora.words import words_of

PAPER, CLEAN = VERSIONS = ("nli-xy", "nli-xy-clean")

Parts = dict[str, tuple[list[Context], list[Insertion]]]

_FOLDERS = {"train": "train", "validation": "dev", "test": "test"}
# The source lists each of these as X ⊑ Y.
_BACKWARDS = {("person", "man"), ("dog", "hound"), ("plant", "tree")}
_NOT_RELATED = {("gun", "woman")}


def splits(version: str) -> dict[str, list[Row]]:
    parts = source_parts() if version == PAPER else _repaired(source_parts())
    return {
        split: list(composition.compose(*parts[split], repair=version == CLEAN))
        for split in _FOLDERS
    }


def table(version: str, split: str) -> Table:
    return composition.table_of_rows(splits(version)[split], version)


def source_parts() -> Parts:
    archive = zipfile.ZipFile(file_of(pinned("nli-xy/nli_xy_small.zip")))
    with archive, TemporaryDirectory() as scratch:

        def unpacked(folder: str, name: str) -> Path:
            return Path(archive.extract(f"nli_xy_small/{folder}/{name}.tsv", scratch))

        return {
            split: (
                composition.read_contexts(unpacked(folder, "contexts")),
                composition.read_insertions(unpacked(folder, "insertions")),
            )
            for split, folder in _FOLDERS.items()
        }


def _repaired(parts: Parts) -> Parts:
    """Each context and each pair stands once, in the last split that has it."""
    labelled = {(words_of(c.text), c.direction) for contexts, _ in parts.values() for c in contexts}
    directions = Counter(words for words, _ in labelled)
    seen: set[object] = {words for words, count in directions.items() if count > 1}

    def is_new(key: object) -> bool:
        known = key in seen
        seen.add(key)
        return not known

    return {
        split: (
            [context for context in contexts if is_new(words_of(context.text))],
            [_corrected(pair) for pair in insertions if is_new(frozenset(pair[:2]))],
        )
        for split, (contexts, insertions) in reversed(parts.items())
    }


def _corrected(pair: Insertion) -> Insertion:
    if pair[:2] in _BACKWARDS:
        return pair._replace(x=pair.y, y=pair.x)
    return pair._replace(relation=UNRELATED) if pair[:2] in _NOT_RELATED else pair
