"""Loading pairs from any source: a catalogue name, a file, a dataset folder or a Hub id."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tina_nli.data.catalogue import CATALOGUE, Corpus, HubSplit, Split
from tina_nli.data.downloads import data_dir, hub_dataset, is_hub_id, pinned_file
from tina_nli.data.pairs import Pairs, pairs_of
from tina_nli.data.tables import FORMATS, Table, read_table, table_of
from tina_nli.data.text_files import format_of
from tina_nli.errors import TinaError
from tina_nli.names import public_name

_DEV_NAMES = ("validation", "validation_matched", "dev")


@dataclass(frozen=True)
class Source:
    """Somewhere that pairs come from. `labels` and `encoding` apply to users' own data."""

    name: str
    labels: Sequence[str] | None = None
    encoding: str | None = None

    @property
    def corpus(self) -> Corpus | None:
        return CATALOGUE.get(self.name)

    @property
    def is_file(self) -> bool:
        path = Path(self.name)
        return not self.corpus and (path.is_file() or (format_of(path) in FORMATS))

    @property
    def title(self) -> str:
        return self.corpus.title if self.corpus else public_name(self.name)

    @property
    def is_subset(self) -> bool:
        """Whether the training pairs are a local subset of the corpus."""
        train = self.corpus.splits.get("train") if self.corpus else None
        return bool(train and train.local_is_subset and data_dir())

    @property
    def splits(self) -> list[str]:
        if self.corpus:
            return [*self.corpus.splits, *(["neg"] if self.corpus.neg else [])]
        return ["train"] if self.is_file else list(self._dataset)

    @property
    def evaluation_split(self) -> str:
        if self.corpus:
            return self.corpus.evaluation_split
        return next(
            (name for name in ("validation", "test") if name in self.splits), self.splits[0]
        )

    def load(self, split: str = "train", labelled: bool = True) -> Pairs:
        if self.is_file:
            table = read_table(Path(self.name), self.encoding)
        elif self.corpus and self.corpus.neg and split == "neg":
            return Source(self.corpus.neg).load()
        else:
            split = self._split_named(split)
            if self.corpus:
                table = _catalogue_table(self.corpus.splits[split], self.name)
            else:
                table = table_of(self._dataset[split], self.name)
        return pairs_of(table, self.labels, labelled)

    def _split_named(self, split: str) -> str:
        split = "validation" if split in _DEV_NAMES and split not in self.splits else split
        if split in self.splits:
            return split
        if split == "train" and len(self.splits) == 1:
            return self.splits[0]
        raise TinaError(f"{self.name} has no split {split!r}. Choose {', '.join(self.splits)}.")

    @cached_property
    def _dataset(self) -> dict[str, Any]:
        if Path(self.name).is_dir():
            splits = dict(hub_dataset(self.name))
        elif is_hub_id(self.name):
            name, _, config = self.name.partition(":")
            splits = dict(hub_dataset(name, config or None))
        else:
            raise TinaError(
                f"{self.name} is no file, folder or known corpus. Check the path, give a Hub "
                f"dataset as OWNER/NAME, or choose from: {', '.join(CATALOGUE)}."
            )
        if dev := next((name for name in _DEV_NAMES if name in splits), None):
            splits["validation"] = splits.pop(dev)
        return splits


def load_corpus(
    name_or_path: str | Path,
    split: str = "train",
    *,
    labels: Sequence[str] | None = None,
    encoding: str | None = None,
) -> Any:
    """A `datasets.Dataset` of `premise`, `hypothesis` and `label`, without unlabelled rows.

    `labels` gives the order of integer labels, and `encoding` that of a text file.
    """
    return Source(str(name_or_path), labels, encoding).load(split).to_dataset()


def _catalogue_table(split: Split, name: str) -> Table:
    if folder := data_dir():
        path = folder / split.local_path
        if not path.is_file():
            raise TinaError(
                f"TINA_DATA_DIR is set, but there is no {path}. "
                f"Put {name} there, or unset TINA_DATA_DIR to download it."
            )
    elif isinstance(split.remote, HubSplit):
        remote = split.remote
        return table_of(hub_dataset(remote.repo, remote.config, remote.split), name)
    else:
        path = pinned_file(split.remote)
    table = read_table(path, split.encoding, quoted=False)
    table.source = name
    return table
