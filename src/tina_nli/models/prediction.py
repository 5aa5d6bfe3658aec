"""A model's answers beside the rows that they are for, a few thousand rows at a time."""

__lazy_modules__ = ["datasets"]

import logging
import mmap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa
from datasets import Dataset
from tqdm.auto import tqdm

from tina_nli.corpora.cleaning import (
    EMPTY_SENTENCE,
    Keep,
    others_of,
    pairs_of,
    sentences_of,
    texts_of,
)
from tina_nli.corpora.columns import PAIRS, Columns
from tina_nli.corpora.labels import Labels, read_labels
from tina_nli.corpora.others import Others, arrow_column, stacked
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.readers.tables import Table
from tina_nli.corpora.source import Data, ReadOptions, Source
from tina_nli.corpora.tasks import set_task
from tina_nli.corpora.zero_shot import BETWEEN_LABELS, TEXTS, Candidates, ZeroShot
from tina_nli.errors import TinaError
from tina_nli.models.loading import Model
from tina_nli.models.predictors import check_model, predictor_of
from tina_nli.models.running import RunOptions
from tina_nli.scoring.answers import Predictions, Predictor
from tina_nli.scoring.judging import candidate_scores, chosen_labels

logger = logging.getLogger(__name__)

ROWS_AT_A_TIME = 4096
REASON = "no_answer_reason"
SPAN, SPAN_OFFSETS = "span", "span_offsets"
_MOST_LABELS = 100


def predict(
    model: Model,
    data: Data,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    split: str | None = None,
    template: str | None = None,
    candidates: Candidates | None = None,
    multi_label: bool | None = None,
    model_labels: Sequence[str] | None = None,
    beams: int = 1,
    precision: str = "auto",
    device: str | None = None,
    batch_size: int | None = None,
    all_ranks: bool = True,
    explain: bool = False,
) -> Dataset:
    """One row for each row of `data`, in order, with the answer as `label` and each `p_LABEL`.

    The input's own label comes back as `gold_label`, and its other columns as they were. A row with
    an empty sentence has no answer, and `no_answer_reason` says so. Of a premise that is too long
    for the model, `span` is the part that decided. With a `template`, the rows are texts, and the
    labels are the `candidates`. A large result lies in a temporary file. Under a launcher every
    rank must make the call, unless `all_ranks` is false.
    """
    source = Source(data, ReadOptions(columns, labels, encoding), split)
    set_task([source], template, candidates, multi_label)
    options = RunOptions(model_labels, beams, precision, device, batch_size, all_ranks, explain)
    answers = Answers(model, source, options)
    parts = list(answers) if answers.rows <= ROWS_AT_A_TIME else _on_disk(iter(answers))
    return Others(answers.others, answers.features).dataset(stacked(parts))


@dataclass
class Answers:
    """`predict`'s rows as Arrow tables that have the same columns.

    The input is read through once first, so that a fault in its last row wastes no scoring.
    """

    model: Model
    source: Source
    options: RunOptions
    rows: int = 0
    others: dict[str, None] = field(default_factory=dict)
    features: dict[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_model(self.model)
        self._task = self.source.options.task
        self._parts = (TEXTS if self._task else PAIRS).required
        cells: dict[str, None] = {}
        self._has_labels, empty = False, 0
        for table in self._tables():
            empty += int((~sentences_of(table, self._parts)[1]).sum())
            self.rows += len(table)
            self.others |= dict.fromkeys(table.others)
            self.features |= table.features
            self._has_labels |= "label" in table.columns
            with suppress(TinaError):
                cells |= dict.fromkeys(
                    texts_of(table, "label") if len(cells) < _MOST_LABELS else ()
                )
        if empty == self.rows:
            raise TinaError(f"{self.source.name} holds no usable pair. Check the data.")
        if empty:
            logger.warning("%s of %s rows have an empty sentence, and no answer.", empty, self.rows)
        is_nli = self._has_labels and not self._task
        self._gold = self._gold_labels(list(cells), table) if is_nli else None
        self._only = [table] if len(table) == self.rows else None

    def __iter__(self) -> Iterator[pa.Table]:
        predictor = predictor_of(self.model, replace(self.options, reading=self.source.options))
        with tqdm(desc="Rows", total=self.rows, disable=bool(self._only), delay=1) as progress:
            for table in self._only or self._tables():
                yield self._answered(table, predictor)
                progress.update(len(table))

    def _tables(self) -> Iterator[Table]:
        size = max(ROWS_AT_A_TIME // len(self._task.phrases), 1) if self._task else ROWS_AT_A_TIME
        return self.source.tables(self.source.splits.predicted, size, others=True)

    def _gold_labels(self, cells: list[str], table: Table) -> dict[str, str | None] | None:
        """In the answers' own words, so that the two compare. Unknown labels stay as they were."""
        given = None if self.source.corpus else self.source.options.labels
        with suppress(*[TinaError] * (not given)):
            if 0 < len(cells) < _MOST_LABELS:
                labels = read_labels(cells, table.label_names, given, table.source, False)[0]
                return dict(zip(cells, labels, strict=True))
        return None

    def _answered(self, table: Table, predictor: Predictor) -> pa.Table:
        sentences, is_whole = sentences_of(table, self._parts)
        # A part with no whole row still needs the columns of an answer.
        usable = sentences.filter(is_whole) or pa.table([["a"]] * len(self._parts), self._parts)
        answers = (
            _of_texts(usable, predictor, self._task) if self._task else _of_pairs(usable, predictor)
        )
        answers = answers.take(pa.array(is_whole.cumsum() - 1, mask=~is_whole))
        columns = {name: each[name] for each in (sentences, answers) for name in each.column_names}
        columns[REASON] = pa.array(
            [None if each else EMPTY_SENTENCE for each in is_whole], "string"
        )
        if self._gold is not None:
            columns["gold_label"] = pa.array(
                map(self._gold.get, texts_of(table, "label")), "string"
            )
        elif self._has_labels and (task := self._task):
            cells = table.columns.get("label", [None] * len(table))
            columns["gold_label"] = _names(
                [task.names_in(c, table.label_names) for c in cells], task
            )
        elif self._has_labels:
            columns["gold_label"] = arrow_column(table.columns.get("label", [None] * len(table)))
        own = others_of(table).columns
        others = Others({name: own.get(name, pa.nulls(len(table))) for name in self.others})
        return others.beside(pa.table(columns), np.arange(len(table)))


def _of_pairs(sentences: pa.Table, predictor: Predictor) -> pa.Table:
    pairs = Pairs(sentences)
    predictions = predictor(pairs)
    columns: dict[str, object] = {"label": predictions.labels}
    if predictions.probabilities is not None:
        chances = predictions.probabilities.astype(float).round(6).T
        columns |= {f"p_{name}": p for name, p in zip(predictions.scheme, chances, strict=True)}
    if predictions.reasons:
        columns["decided_by"] = [
            "; ".join(f"{name} {pull:+.2f}" for name, pull in reasons.items())
            for reasons in predictions.reasons
        ]
    return pa.table(columns | _spans(pairs, predictions, range(len(pairs))))


def _of_texts(texts: pa.Table, predictor: Predictor, task: ZeroShot) -> pa.Table:
    pairs = pairs_of(task.pair_table(Table("texts", texts.to_pydict())), keep=Keep.TEXT)
    scores = candidate_scores(predictions := predictor(pairs), task)
    columns: dict[str, object] = {"label": _names(chosen_labels(scores, task), task)}
    columns |= {f"p_{name}": p for name, p in zip(task.names, scores.round(6).T, strict=True)}
    best = np.arange(len(scores)) * len(task.names) + scores.argmax(axis=1)
    return pa.table(columns | _spans(pairs, predictions, best.tolist()))


def _names(labels: list[list[str]], task: ZeroShot) -> pa.Array:
    if task.multi_label:
        return pa.array(labels, pa.list_(pa.string()))
    return pa.array([BETWEEN_LABELS.join(names) or None for names in labels], pa.string())


def _spans(pairs: Pairs, predictions: Predictions, rows: Sequence[int]) -> dict[str, object]:
    if predictions.spans is None:
        return {}
    places = [predictions.spans[row] or None for row in rows]
    return {
        SPAN: pa.array([predictions.deciding_text(pairs, row) for row in rows], pa.string()),
        SPAN_OFFSETS: pa.array(places, pa.list_(pa.list_(pa.int64()))),
    }


def _on_disk(tables: Iterator[pa.Table]) -> list[pa.Table]:
    """The tables, mapped from a file that has no name and goes when they do."""
    with TemporaryFile() as file:
        ends = [0]
        for table in tables:
            with pa.ipc.new_stream(file, table.schema) as stream:
                stream.write_table(table)
            ends.append(file.tell())
        file.flush()
        mapped = pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return [pa.ipc.open_stream(mapped[start:end]).read_all() for start, end in pairwise(ends)]
