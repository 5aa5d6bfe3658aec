"""Rows for a user's own trainer."""

__lazy_modules__ = ["datasets"]

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from datasets import Dataset

from tina_nli.corpora.cleaning import Keep
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.others import Others
from tina_nli.corpora.pairs import NO_LABEL
from tina_nli.corpora.source import Data, ReadOptions, Source
from tina_nli.models.heads import labels_of
from tina_nli.models.loading import Model, config_of
from tina_nli.training.loss import allowed_labels
from tina_nli.training.rows import restated


def prepare(
    rows: Data,
    model: Model,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    model_labels: Sequence[str] | None = None,
) -> Dataset:
    """`rows` as `premise`, `hypothesis` and `labels`, to train `model` on with `TinaLoss`.

    `labels` is a mask of the labels that the row allows, matched to the model's logits by name.
    It holds both `label` and `rejected`, so a trainer can neither drop nor misread them. A row
    that the model's labels cannot state, such as "not a contradiction" with two, allows all.
    """
    scheme = labels_of(config_of(model), "The model", model_labels)
    source = Source(rows, ReadOptions(columns, labels, encoding))
    pairs = source.load(source.splits.training, Keep.TARGETS)
    ids, rejected = restated(pairs, scheme)
    allowed = allowed_labels(ids.clip(0), rejected, len(scheme)).numpy()
    allowed[ids == NO_LABEL] = True
    starts = np.arange(len(pairs) + 1) * len(scheme)
    masks = pa.ListArray.from_arrays(starts, allowed.astype(np.int64).ravel())
    table = pairs.table.select(["premise", "hypothesis"]).append_column("labels", masks)
    return Others().dataset(table)
