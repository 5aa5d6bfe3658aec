"""A model's answers beside the rows that they are for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from tina_nli.corpora.cleaning import EMPTY_SENTENCE, Keep, pairs_of, texts_of
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels, read_labels
from tina_nli.corpora.others import Others, arrow_column
from tina_nli.corpora.readers.tables import Table
from tina_nli.corpora.source import Data, ReadOptions, Source
from tina_nli.errors import TinaError
from tina_nli.features.model import Baseline
from tina_nli.models.loading import Model
from tina_nli.models.predictors import RunOptions, predictor_of
from tina_nli.options import option
from tina_nli.scoring.answers import Predictions

if TYPE_CHECKING:
    from datasets import Dataset


@dataclass
class Answered:
    table: pa.Table
    others: Others


def predict(
    model: Model,
    data: Data,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    split: str | None = None,
    model_labels: Sequence[str] | None = None,
    beams: int = 1,
    precision: str = "fp32",
    explain: bool = False,
) -> "Dataset":
    """One row for each row of `data`, in order, with the answer as `label` and each `p_LABEL`.

    The input's own label comes back as `gold_label`, and its other columns as they were. A row
    with an empty sentence has no answer, and `no_answer_reason` says so.
    """
    source = Source(data, ReadOptions(columns, labels, encoding), split)
    answered = answer(model, source, RunOptions(model_labels, beams, precision), explain)
    return answered.others.dataset(answered.table)


def answer(model: Model, source: Source, options: RunOptions, explain: bool = False) -> Answered:
    """`predict`'s rows in Arrow, which spares a command the import of `datasets`."""
    table = source.table(source.splits.predicted, others=True)
    pairs = pairs_of(table, keep=Keep.TEXT)
    gold = _gold_labels(table, None if source.corpus else source.options.labels)
    predictor = predictor_of(model, options)
    if isinstance(predictor, Baseline):
        predictions = predictor(pairs, explain)
    elif explain:
        raise TinaError(
            f"Only a model from tina baseline has features to show. Drop {option('explain')}."
        )
    else:
        predictions = predictor(pairs)

    places = np.full(len(table), -1)
    places[pairs.numbers("source_id")] = np.arange(len(pairs))
    answers = _columns(predictions).take(pa.array(places, mask=places < 0))
    columns = {side: pa.array(texts_of(table, side)) for side in ("premise", "hypothesis")}
    columns |= dict(zip(answers.column_names, answers.columns, strict=True))
    if pairs.skipped:
        columns["no_answer_reason"] = pa.array(
            [EMPTY_SENTENCE if at < 0 else None for at in places]
        )
    if gold is not None:
        columns["gold_label"] = gold
    return Answered(pairs.others.beside(pa.table(columns), np.arange(len(table))), pairs.others)


def _columns(predictions: Predictions) -> pa.Table:
    columns: dict[str, object] = {"label": predictions.labels}
    if predictions.probabilities is not None:
        chances = predictions.probabilities.astype(float).round(6).T
        columns |= {f"p_{name}": p for name, p in zip(predictions.scheme, chances, strict=True)}
    if predictions.reasons:
        columns["decided_by"] = [
            "; ".join(f"{name} {pull:+.2f}" for name, pull in reasons.items())
            for reasons in predictions.reasons
        ]
    return pa.table(columns)


def _gold_labels(table: Table, given: Labels | None) -> pa.Array | None:
    """In the answers' own words, so that the two compare. Unknown labels stay as they were."""
    if "label" not in table.columns:
        return None
    with suppress(*[TinaError] * (not given)):
        found = read_labels(texts_of(table, "label"), table.label_names, given, table.source)[0]
        return pa.array(found, pa.string())
    return arrow_column(table.columns["label"])
