"""Averaging trained weights with the starting ones, which keeps what the model knew."""

import logging
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.logic.lessons import LESSONS, NEGATED
from tina_nli.models.classifier import Classifier
from tina_nli.models.classifying import ClassifierPredictor
from tina_nli.options import option
from tina_nli.training.rows import allow
from tina_nli.training.state import Weights

logger = logging.getLogger(__name__)

_MOST_ROWS = {"ordinary": 2000, "negated": 1000}
# Fewer negated pairs than this say nothing by themselves, and are watched with the others.
_FEWEST_NEGATED = 200
_BACK_OFF = 0.1
_SMALLEST_BLEND = 0.1


@dataclass
class Blend:
    share: float
    guard_rows: int | None = None
    note: str = ""


@torch.no_grad()
def blend_in(
    start: Classifier, trained: Weights, share: float, held_out: Pairs, guard: float | None
) -> Blend:
    """Move `start` that `share` of the way towards `trained`.

    It moves less far if the ordinary or the naturally negated pairs of `held_out` would lose more
    accuracy than `guard`.
    """
    watched = _watched(held_out)
    if guard is None or not watched or start.has_new_head:
        move(start, trained, share)
        cause = "the head is new" if start.has_new_head else "no ordinary pair was held out"
        note = f"The guard checked nothing, since {cause}. The model may have got worse on them."
        return Blend(share) if guard is None else Blend(share, 0, note)
    origin = {
        name: w.cpu().clone() for name, w in start.model.named_parameters() if name in trained
    }
    before = {name: right_on(start, rows) for name, rows in watched.items()}
    while True:
        move(start, trained, share)
        checks = [
            _Check(name, before[name], right_on(start, rows)) for name, rows in watched.items()
        ]
        if not (failed := [check for check in checks if check.loss > guard]):
            break
        if share <= _SMALLEST_BLEND:
            raise TinaError(
                f"Even at a blend of {share}, the guard finds a loss on {failed[0]}, so it would "
                f"leave the model unchanged. Check the data's labels, lower "
                f"{option('learning_rate')}, or raise {option('guard')}."
            )
        share = max(round(share - _BACK_OFF, 2), _SMALLEST_BLEND)
        logger.info("The guard checked %s, so the blend drops to %s.", failed[0], share)
        move(start, origin, 1.0)
    count = sum(map(len, watched.values()))
    note = f"The guard checked {'; and '.join(map(str, checks))}."
    is_coarse = guard * count < 1
    return Blend(share, count, note + " That is too few to tell a loss from noise." * is_coarse)


@dataclass
class _Check:
    name: str
    before: NDArray[np.bool_]
    after: NDArray[np.bool_]

    @property
    def loss(self) -> float:
        return int(self.before.sum() - self.after.sum()) / len(self.before)

    def __str__(self) -> str:
        # Twice the standard error of a paired difference.
        noise = 200 * (self.before != self.after).sum() ** 0.5 / len(self.before)
        return (
            f"{len(self.before):,} held-out {self.name} pairs: {self.before.mean():.1%}, "
            f"then {self.after.mean():.1%} (noise is about {noise:.1f} points)"
        )


def _watched(held_out: Pairs) -> dict[str, Pairs]:
    rows = held_out[held_out.numbers("ordinary")]
    rows = rows[np.argsort(rows.numbers("premise_key"), kind="stable")]
    is_negated = rows.numbers("lesson") == LESSONS.index(NEGATED)
    is_negated &= is_negated.sum() >= _FEWEST_NEGATED
    groups = {"ordinary": rows[~is_negated], "negated": rows[is_negated]}
    return {name: group[: _MOST_ROWS[name]] for name, group in groups.items() if group}


@torch.no_grad()
def move(classifier: Classifier, target: Weights, share: float) -> None:
    for name, weight in classifier.model.named_parameters():
        if name in target:
            weight.lerp_(target[name].to(weight.device), share)


def right_on(classifier: Classifier, rows: Pairs) -> NDArray[np.bool_]:
    answers = ClassifierPredictor(classifier)(rows).labels
    return allow(rows, np.array(list(map(rows.scheme.index, answers))))
