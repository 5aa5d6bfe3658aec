"""Averaging trained weights with the starting ones, which keeps what the model knew."""

import logging
from dataclasses import dataclass

import numpy as np
import torch

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.models.classifier import Classifier
from tina_nli.models.classifying import ClassifierPredictor
from tina_nli.options import option
from tina_nli.training.rows import allow
from tina_nli.training.state import Weights

logger = logging.getLogger(__name__)

_MOST_GUARD_ROWS = 2000
_BACK_OFF = 0.7
_SMALLEST_BLEND = 0.1


@dataclass
class Blend:
    share: float
    guard_rows: int | None = None
    note: str | None = None


@torch.no_grad()
def blend_in(
    start: Classifier, trained: Weights, share: float, held_out: Pairs, guard: float | None
) -> Blend:
    """Move `start` that `share` of the way towards `trained`.

    It moves less far if the ordinary rows of `held_out` would lose more accuracy than `guard`.
    """
    rows = held_out[held_out.numbers("ordinary")]
    rows = rows[np.argsort(rows.numbers("premise_key"), kind="stable")[:_MOST_GUARD_ROWS]]
    if guard is None or not rows or start.has_new_head:
        move(start, trained, share)
        cause = "the head is new" if start.has_new_head else "no ordinary pair was held out"
        note = f"The guard checked nothing, since {cause}. The model may have got worse on them."
        return Blend(share) if guard is None else Blend(share, 0, note)
    origin = {
        name: w.cpu().clone() for name, w in start.model.named_parameters() if name in trained
    }
    before = _accuracy(start, rows)
    move(start, trained, share)
    while (after := _accuracy(start, rows)) < before - guard:
        if share <= _SMALLEST_BLEND:
            raise TinaError(
                f"Even at a blend of {share}, {len(rows):,} held-out ordinary pairs fall from "
                f"{before:.1%} to {after:.1%}, so the guard would leave the model unchanged. "
                f"Check the data's labels, lower {option('learning_rate')}, or raise "
                f"{option('guard')}."
            )
        share = round(share * _BACK_OFF, 2)
        logger.info("Held-out ordinary pairs got worse, so the blend drops to %s.", share)
        move(start, origin, 1.0)
        move(start, trained, share)
    note = (
        f"The guard checked {len(rows):,} held-out ordinary pairs: {before:.1%}, then {after:.1%}."
    )
    is_coarse = guard * len(rows) < 1
    return Blend(share, len(rows), note + " That is too few to tell a loss from noise." * is_coarse)


@torch.no_grad()
def move(classifier: Classifier, target: Weights, share: float) -> None:
    for name, weight in classifier.model.named_parameters():
        if name in target:
            weight.lerp_(target[name].to(weight.device), share)


def _accuracy(classifier: Classifier, rows: Pairs) -> float:
    answers = ClassifierPredictor(classifier)(rows).labels
    return float(allow(rows, np.array(list(map(rows.scheme.index, answers)))).mean())
