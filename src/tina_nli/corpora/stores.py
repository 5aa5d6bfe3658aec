"""The splits of a folder or a Hub dataset, each read only when it is needed."""

__lazy_modules__ = ["datasets", "huggingface_hub"]

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import datasets
from datasets import load_from_disk
from huggingface_hub import is_offline_mode, snapshot_download

from tina_nli.corpora.columns import ColumnsMissing, Layout
from tina_nli.corpora.downloads import explained
from tina_nli.corpora.readers.files import FORMATS, read_tables
from tina_nli.corpora.readers.objects import tables_of
from tina_nli.corpora.readers.tables import Table
from tina_nli.corpora.readers.text_files import format_of
from tina_nli.corpora.splits import WHOLE, split_in
from tina_nli.errors import TinaError

Store = dict[str, Callable[[Layout], Iterator[Table]]]

_NOT_DATA = re.compile(
    r"[._].*|(readme|licen[cs]e|dataset_infos?|metadata|tina)\..*|.*\.partial", re.I
)
_SHARD = re.compile(r"-\d{5}-of-\d{5}.*")


def object_store(splits: Mapping[str, Any], source: str) -> Store:
    return {str(name): partial(tables_of, data, source) for name, data in splits.items()}


def holds_data(folder: Path) -> bool:
    is_checkpoint = (folder / "config.json").is_file()
    return folder.is_dir() and not is_checkpoint and bool(_data_files(folder))


def folder_store(
    folder: Path, config: str | None, encoding: str | None, layout: Layout, source: str
) -> Store:
    if (folder / "dataset_dict.json").is_file() or (folder / "state.json").is_file():
        return _saved_to_disk(folder, source)
    card = folder / "README.md"
    if card.is_file() and re.search(rb"^configs:", card.read_bytes(), re.M):
        return dataset_store(str(folder), config, encoding, source)
    splits: dict[str, list[Path]] = {}
    unnamed = []
    for file in _data_files(folder):
        *folders, name = file.relative_to(folder).parts
        names = (_SHARD.sub("", name.rpartition(format_of(file))[0] or name), *reversed(folders))
        if split := next(filter(None, map(split_in, names)), None):
            splits.setdefault(split, []).append(file)
        else:
            unnamed.append((re.sub(r"\W+", "_", names[0].lower(), flags=re.A), file))
    if not (splits or unnamed):
        raise TinaError(f"{source} holds no file of pairs. Use one of {', '.join(FORMATS)}.")
    if not splits:
        splits[WHOLE] = [file for _, file in unnamed]
    # Beside named splits, any other file of pairs is a split that is held out.
    for name, file in unnamed if WHOLE not in splits else ():
        with suppress(ColumnsMissing):
            next(read_tables(file, encoding, None, replace(layout, rows_at_a_time=1)))
            splits.setdefault(name, []).append(file)
    return {name: partial(_read, files, encoding, None) for name, files in splits.items()}


def dataset_store(name: str, config: str | None, encoding: str | None, source: str) -> Store:
    """A dataset whose splits `datasets` finds. Text files still go through the one reader."""

    if is_offline_mode() and not Path(name).is_dir():
        with suppress(OSError):
            cached = Path(snapshot_download(name, repo_type="dataset", local_files_only=True))
            name = str(cached) if _data_files(cached) else name
    with explained(source):
        builder = datasets.load_dataset_builder(name, config)
    if builder.name not in ("csv", "json", "text"):

        @cache
        def loaded() -> Any:
            with explained(source):
                builder.download_and_prepare()
                return builder.as_dataset()

        names = map(str, builder.config.data_files or loaded())
        return {
            n: partial(lambda n, layout: tables_of(loaded()[n], source, layout), n) for n in names
        }
    splits = {str(split): list(files) for split, files in builder.config.data_files.items()}
    if not Path(name).is_dir():
        inside = {s: [url.split("/", 5)[5] for url in urls] for s, urls in splits.items()}
        wanted = ["README.md", *(file for files in inside.values() for file in files)]
        with explained(source):
            root = Path(snapshot_download(name, repo_type="dataset", allow_patterns=wanted))
        splits = {split: [root / file for file in files] for split, files in inside.items()}
    return {
        split: partial(_read, list(map(Path, files)), encoding, builder.info.features)
        for split, files in splits.items()
    }


def _saved_to_disk(folder: Path, source: str) -> Store:

    with explained(source):
        data = load_from_disk(str(folder))
    if not isinstance(data, Mapping):
        data = {WHOLE: data}
    return object_store(data, source)


def _read(
    files: list[Path], encoding: str | None, features: Any, layout: Layout
) -> Iterator[Table]:
    """`features` are those of the dataset's card, which may name its integer labels."""
    names = list(features or ())
    place = layout.find(names, "The card").get("label") if layout.is_header(names) else None
    for file in files:
        for table in read_tables(file, encoding, None, layout):
            if place is not None:
                table.label_names = getattr(features[names[place]], "names", None)
            yield table


def _data_files(folder: Path) -> list[Path]:
    """Those under `folder`, but for any in an output or checkpoint that lies inside it."""
    found = []
    for path in sorted(folder.iterdir()):
        if _NOT_DATA.fullmatch(path.name):
            continue
        if not path.is_dir():
            found += [path] * (format_of(path) in (*FORMATS, ".arrow"))
        elif not any((path / name).is_file() for name in ("tina.json", "config.json")):
            found += _data_files(path)
    return found
