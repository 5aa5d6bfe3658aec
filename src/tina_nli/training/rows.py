"""Training rows, with their labels restated for one model."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
from numpy.typing import NDArray

from tina_nli.data.decontamination import EvaluationRows, pair_keys, sentence_keys
from tina_nli.logic.derivation import ORIGINAL
from tina_nli.logic.labels import Target, label_named, restate
from tina_nli.negation.cues import CUES
from tina_nli.training.config import TrainConfig


@dataclass
class Rows:
    """Columns of equal length. The sentences stay in Arrow, and `places` points into them."""

    sentences: pa.Table
    places: NDArray[np.int64]
    labels: NDArray[np.int64]
    rejected: NDArray[np.bool_]
    original: NDArray[np.bool_]
    ordinary: NDArray[np.bool_]
    """Original rows of a kind that the starting model is expected to get right."""
    premise_keys: NDArray[np.uint64]
    """The key of the source pair's premise, which keeps related rows together."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: Any) -> "Rows":
        columns = {name: cells[chosen] for name, cells in vars(self).items() if name != "sentences"}
        return replace(self, **columns)

    def texts(self) -> tuple[list[str], list[str]]:
        # Cell by cell, because `take` would first join a large table's chunks.
        premises, hypotheses = (
            [column[place].as_py() for place in self.places.tolist()]
            for column in self.sentences.columns
        )
        return premises, hypotheses

    def allow(self, answers: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which answers are a row's accepted label, or other than its rejected one."""
        return np.asarray((answers == self.labels) != self.rejected)

    def hold_out(self, share: float) -> tuple["Rows", "Rows"]:
        """Split by source premise, the same way whatever the seed."""
        held = (self.premise_keys % 10_000) < share * 10_000
        return self[~held], self[held]

    def naturally_negated(self) -> "Rows":
        """The ordinary rows whose premise has an English negation of its own."""
        originals = self[self.ordinary]
        return originals[
            np.array([bool(CUES["en"].search(text)) for text in originals.texts()[0]], bool)
        ]

    def digest(self) -> str:
        checksum = 0
        for column in self.sentences.columns:
            for chunk in column.chunks:
                checksum = zlib.crc32("".join(chunk.to_pylist()).encode(), checksum)
        columns = (self.places, self.labels, self.rejected)
        return hashlib.sha256(b"%d" % checksum + b"".join(c.tobytes() for c in columns)).hexdigest()


def rows_of(dataset: Any, scheme: Sequence[str], evaluation: EvaluationRows) -> Rows:
    """An augmented dataset's rows for a model with the logits `scheme`.

    Left out: rows that those labels cannot state, evaluation rows, and rows derived from a pair
    that shares its premise with one.
    """
    table = dataset.with_format("arrow")[:]
    names = [label_named(name) or name for name in dataset.features["label"].names]
    targets = [
        [restate(Target(name, rejected), scheme, names) for rejected in (False, True)]
        for name in names
    ]
    label_for = np.array([[scheme.index(t.label) if t else -1 for t in pair] for pair in targets])
    rejected_for = np.array([[bool(t and t.rejected) for t in pair] for pair in targets])
    cell = table["label"].to_numpy(), table["rejected"].to_numpy().astype(int)

    sentences = table.select(["premise", "hypothesis"])
    premises, hypotheses = (_keys(column) for column in sentences.columns)
    original = pyarrow.compute.equal(table["rule"], ORIGINAL).to_numpy()
    sources, source_of = np.unique(table["source_id"].to_numpy(), return_inverse=True)
    source_premises = np.zeros(len(sources), np.uint64)
    source_premises[source_of[original]] = premises[original]
    premise_keys = source_premises[source_of]

    leaks = evaluation.contain(pair_keys(premises, hypotheses))
    leaks |= ~original & evaluation.contain(premise_keys)
    rows = Rows(
        sentences,
        np.arange(len(table)),
        label_for[cell],
        rejected_for[cell],
        original,
        original,
        premise_keys,
    )
    return rows[(rows.labels >= 0) & (cell[0] >= 0) & ~leaks]


def mix(parts: Sequence[Rows], config: TrainConfig) -> tuple[Rows, Rows]:
    """Several sources' rows as those to train on, and those held out."""
    rows = _join(balanced(parts, config.originals) if config.balance and any(parts) else parts)
    return rows.hold_out(config.holdout)


def balanced(parts: Sequence[Rows], originals: float = 1.0) -> list[Rows]:
    """Thin each part to the geometric mean of its size and the smallest part's.

    Ordinary rows are kept `originals` times as often as that.
    """
    smallest = min(len(part) for part in parts if len(part))

    def thinned(part: Rows) -> Rows:
        share = (smallest / max(len(part), 1)) ** 0.5 * np.where(part.ordinary, originals, 1)
        # The high bits, because the low ones choose what is held out.
        return part[(part.premise_keys >> 40) < 2**24 * share]

    return list(map(thinned, parts))


def _join(parts: Sequence[Rows]) -> Rows:
    offsets = np.cumsum([0, *(len(part.sentences) for part in parts)])
    moved = [
        replace(part, places=part.places + at) for part, at in zip(parts, offsets, strict=False)
    ]
    columns = {
        name: np.concatenate([vars(part)[name] for part in moved])
        for name in vars(parts[0])
        if name != "sentences"
    }
    return Rows(pa.concat_tables([part.sentences for part in parts]), **columns)


def _keys(column: pa.ChunkedArray) -> NDArray[np.uint64]:
    # A sentence recurs in the rows around it, so each chunk's distinct ones are hashed once.
    encoded = (chunk.dictionary_encode() for chunk in column.chunks)
    return np.concatenate(
        [sentence_keys(chunk.dictionary.to_pylist())[chunk.indices.to_numpy()] for chunk in encoded]
    )
