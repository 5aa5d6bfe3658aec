"""Somewhere that pairs come from: a catalogue name, a file, a folder, a Hub id or an object."""

__lazy_modules__ = ["datasets", "pandas"]

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict
from pandas import DataFrame

from tina_nli.corpora import stores
from tina_nli.corpora.catalogue import CATALOGUE, Corpus
from tina_nli.corpora.catalogue_files import catalogue_tables
from tina_nli.corpora.cleaning import Keep, pairs_of
from tina_nli.corpora.columns import PAIRS, Columns, Layout, layout_of
from tina_nli.corpora.downloads import data_dir, is_hub_id
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.readers.files import FORMATS, read_tables
from tina_nli.corpora.readers.objects import is_dataset, is_frame
from tina_nli.corpora.readers.tables import Table, joined
from tina_nli.corpora.readers.text_files import format_of
from tina_nli.corpora.splits import NEG, TRAIN, WHOLE, Splits
from tina_nli.corpora.zero_shot import TEXTS, ZeroShot
from tina_nli.errors import TinaError
from tina_nli.names import comma_list, exists, public_name

type Data = str | Path | Dataset | DatasetDict | DataFrame | Sequence[Any] | Mapping[str, Any]

IN_CATALOGUE = "catalogue:"


@dataclass(frozen=True)
class ReadOptions:
    """How to read a user's own data. The catalogue's corpora need none of it."""

    columns: Columns | None = None
    labels: Labels | None = None
    encoding: str | None = None
    lang: str | None = None
    task: ZeroShot | None = None
    """With one, the rows are texts, from which it makes the pairs."""

    def layout(self, others: bool = False) -> Layout:
        return layout_of(TEXTS if self.task else PAIRS, self.columns, others)


class Source:
    """A name may end in `:CONFIG` and in `@SPLIT`. `title` names data that is in memory."""

    def __init__(
        self,
        data: Data,
        options: ReadOptions | None = None,
        split: str | None = None,
        title: str = "data",
    ) -> None:
        self.options, self.split = options or ReadOptions(), split
        self.name, self.title = title, title
        self.corpus: Corpus | None = None
        self.path: Path | None = None
        self.config: str | None = None
        self.in_memory: Any = None
        if isinstance(data, Path):
            self.name, self.title, self.path = str(data), public_name(data), data
        elif isinstance(data, str):
            self._locate(data)
        elif data is None:
            raise TinaError("No data was given. Pass a name, a path, a Dataset or a DataFrame.")
        else:
            self.in_memory = data

    @classmethod
    def of_corpus(cls, name: str) -> "Source":
        """The catalogue's corpus, whatever the working folder holds."""
        return cls(IN_CATALOGUE + name)

    def _locate(self, name: str) -> None:
        if not name.strip():
            raise TinaError("The data's name is empty. Give a path, a corpus or a Hub dataset.")
        if "@" in name and not exists(name) and format_of(Path(name)) not in FORMATS:
            name, _, self.split = name.rpartition("@")
        self.name = name.removeprefix(IN_CATALOGUE)
        self.corpus = CATALOGUE.get(self.name)
        if name in CATALOGUE and stores.holds_data(Path(name)):
            raise TinaError(
                f"{name} is both a folder here and a corpus of the catalogue. "
                f"Write ./{name} for the folder, or {IN_CATALOGUE}{name} for the corpus."
            )
        if self.corpus:
            self.title = self.corpus.title
            return
        place, _, config = name.rpartition(":")
        if not exists(name) and (exists(place) or is_hub_id(place)):
            self.name, self.config = place, config
        if exists(self.name) or format_of(Path(self.name)) in FORMATS:
            self.path = Path(self.name)
        self.title = public_name(self.name) + f":{self.config}" * bool(self.config)

    @property
    def is_on_hub(self) -> bool:
        return self.in_memory is None and not (self.corpus or self.path) and is_hub_id(self.name)

    @property
    def lang(self) -> str:
        """English, unless given, listed in the catalogue, or implied by ASSIN's file format."""
        implied = "pt" if format_of(Path(self.name)) == ".xml" else "en"
        return self.corpus.lang if self.corpus else self.options.lang or implied

    @property
    def is_subset(self) -> bool:
        """Whether the training pairs are a local subset of the corpus."""
        train = self.corpus.splits.get(TRAIN) if self.corpus else None
        parts = train if isinstance(train, list) else []
        return any(part.local_is_subset and (data_dir() or not part.remote) for part in parts)

    @cached_property
    def splits(self) -> Splits:
        headline = self.corpus.evaluation_split if self.corpus else None
        return Splits(self.name, list(self._store), self.split, headline)

    def load(
        self, split: str | Sequence[str] = TRAIN, keep: Keep = Keep.LABELLED, others: bool = False
    ) -> Pairs:
        """The pairs of one split, or of several together. `others` keeps the other columns."""
        names = self.splits.resolve(split) if isinstance(split, str) else split
        tables = list(self.tables(names, None, others))
        is_whole = self.corpus or WHOLE in names
        name = (
            (self.title if self.corpus else self.name)
            if is_whole
            else f"{self.name}@{'+'.join(names)}"
        )
        table, task = joined(tables, name), self.options.task
        table = task.pair_table(table, keep is not Keep.TEXT) if task else table
        return pairs_of(table, None if self.corpus or task else self.options.labels, keep)

    def tables(self, splits: Sequence[str], size: int | None, others: bool) -> Iterator[Table]:
        """The raw rows, at most `size` at a time."""
        options = ReadOptions() if self.corpus else self.options
        layout = replace(options.layout(others), rows_at_a_time=size)
        for split in splits:
            yield from self._store[split](layout)

    def held_out(self, others: bool = False) -> dict[str, Pairs]:
        """The pairs that training must not see, labelled or not."""
        keep = Keep.LABELLED if self.corpus else Keep.ANY_LABEL
        return {name: self.load(name, keep, others) for name in self.splits.held_out}

    @cached_property
    def _store(self) -> stores.Store:
        data, path, encoding = self.in_memory, self.path, self.options.encoding
        if corpus := self.corpus:
            store: stores.Store = {s: partial(catalogue_tables, corpus, s) for s in corpus.splits}
            return store | (
                {NEG: Source.of_corpus(corpus.neg)._store["test"]} if corpus.neg else {}
            )
        if data is not None:
            return stores.object_store(data if has_splits(data) else {WHOLE: data}, self.name)
        if path and path.is_dir():
            return stores.folder_store(
                path, self.config, encoding, self.options.layout(), self.name
            )
        if path:
            return {WHOLE: partial(read_tables, path, encoding, None)}
        if self.is_on_hub:
            return stores.dataset_store(self.name, self.config, encoding, self.name)
        raise TinaError(
            f"{self.name} is no file, folder or known corpus. Check the path, give a Hub "
            f"dataset as OWNER/NAME, or choose from: {', '.join(CATALOGUE)}."
        )


def has_splits(data: object) -> bool:
    """Whether `data` is a DatasetDict, or a dict of tables like one."""
    return isinstance(data, Mapping) and bool(data) and all(map(_is_table, data.values()))


def sources_of(data: Any, options: ReadOptions, split: str | None = None) -> list[Source]:
    """One source, a list of them, or names with commas between them."""
    is_list = isinstance(data, list | tuple) and all(
        isinstance(item, str | Path) or _is_table(item) or has_splits(item) for item in data
    )
    items = [
        each
        for item in (data if is_list else [data])
        for each in (comma_list(item) or [""] if isinstance(item, str) else [item])
    ]
    titles = ["data"] if len(items) == 1 else [f"data-{at + 1}" for at in range(len(items))]
    return [Source(item, options, split, title) for item, title in zip(items, titles, strict=True)]


def _is_table(data: Any) -> bool:
    is_records = isinstance(data, list) and bool(data) and isinstance(data[0], Mapping)
    return is_records or is_dataset(data) or is_frame(data)


def load_corpus(
    data: Data,
    split: str = TRAIN,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
) -> Dataset:
    """The labelled pairs of `data`, as `premise`, `hypothesis`, `label` and its other columns.

    `columns` names the columns, as in `{"premise": "evidence"}`. `labels` is the order of integer
    labels, or a map such as `{"supported": "entailment"}`. `encoding` is that of a text file.
    """
    source = Source(data, ReadOptions(columns, labels, encoding))
    return source.load(source.split or split, others=True).to_dataset()
