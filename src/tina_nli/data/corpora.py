"""Loading pairs from any source: a catalogue name, a file, a dataset folder or a Hub id."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tina_nli.data.catalogue import CATALOGUE, Corpus
from tina_nli.data.catalogue_files import catalogue_table
from tina_nli.data.downloads import data_dir, hub_dataset, is_hub_id
from tina_nli.data.pairs import Pairs, pairs_of
from tina_nli.data.tables import FORMATS, read_table, table_of
from tina_nli.data.text_files import format_of
from tina_nli.errors import TinaError
from tina_nli.names import public_name

_DEV_NAMES = ("validation", "validation_matched", "dev")


@dataclass(frozen=True)
class Source:
    """Somewhere that pairs come from. The other fields apply to users' own data."""

    name: str
    labels: Sequence[str] | None = None
    encoding: str | None = None
    given_lang: str | None = None

    @property
    def lang(self) -> str:
        """English, unless given, listed in the catalogue, or implied by ASSIN's file format."""
        implied = "pt" if format_of(Path(self.name)) == ".xml" else "en"
        return self.corpus.lang if self.corpus else self.given_lang or implied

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
        parts = train if isinstance(train, list) else []
        return any(part.local_is_subset and (data_dir() or not part.remote) for part in parts)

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

    @property
    def reported_splits(self) -> list[str]:
        """The splits that are scored after training on this source."""
        own = self.corpus.evaluation_split if self.corpus else "validation"
        return [split for split in (own, "neg") if split in self.splits and split != "train"]

    def load(self, split: str = "train", labelled: bool = True) -> Pairs:
        if self.is_file:
            table = read_table(Path(self.name), self.encoding)
        elif self.corpus and self.corpus.neg and split == "neg":
            return Source(self.corpus.neg).load()
        else:
            split = self._split_named(split)
            if self.corpus:
                table = catalogue_table(self.corpus, split)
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
