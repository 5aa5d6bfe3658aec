"""Averaging trained weights with the starting ones, which keeps what the model knew."""

import logging

import numpy as np
import torch

from tina_nli.data.pairs import Pairs
from tina_nli.models.loading import Classifier
from tina_nli.models.prediction import ClassifierPredictor
from tina_nli.training.rows import Rows
from tina_nli.training.state import Weights

logger = logging.getLogger(__name__)

_MOST_GUARD_ROWS = 2000
_BACK_OFF = 0.7
_SMALLEST_BLEND = 0.1


@torch.no_grad()
def blend_in(
    start: Classifier, trained: Weights, blend: float, ordinary: Rows, guard: float | None
) -> float:
    """Move `start` towards `trained`, and return how far.

    That is `blend` of the way, or less if `ordinary` rows would lose more accuracy than `guard`.
    """
    ordinary = ordinary[np.argsort(ordinary.premise_keys, kind="stable")[:_MOST_GUARD_ROWS]]
    if guard is None or not ordinary or start.has_new_head:
        _move(start, trained, blend)
        return blend
    origin = {name: weight.cpu().clone() for name, weight in start.model.named_parameters()}
    floor = _accuracy(start, ordinary) - guard
    _move(start, trained, blend)
    while blend and _accuracy(start, ordinary) < floor:
        blend = round(blend * _BACK_OFF, 2) if blend > _SMALLEST_BLEND else 0.0
        logger.info("Held-out ordinary pairs got worse, so the blend drops to %s.", blend)
        _move(start, origin, 1.0)
        _move(start, trained, blend)
    return blend


def _move(classifier: Classifier, target: Weights, share: float) -> None:
    for name, weight in classifier.model.named_parameters():
        weight.lerp_(target[name].to(weight.device), share)


def _accuracy(classifier: Classifier, rows: Rows) -> float:
    answers = ClassifierPredictor(classifier)(Pairs(*rows.texts(), [], classifier.labels)).labels
    return float(rows.allow(np.array(list(map(classifier.labels.index, answers)))).mean())
