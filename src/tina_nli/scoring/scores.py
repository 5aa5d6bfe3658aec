"""Accuracy with its interval, macro-F1, and the majority baseline. All are fractions."""

from collections.abc import Hashable, Sequence
from typing import Any

from pydantic import BaseModel, Field

CONFIDENCE = 0.95


def omitted_if_empty(kind: type) -> Any:
    return Field(default_factory=kind, exclude_if=lambda value: not value)


class Scores(BaseModel):
    rows: int
    accuracy: float
    interval: tuple[float, float]
    """Clopper and Pearson's, at 95%."""
    macro_f1: float
    """Over the labels that the set has."""
    majority: float
    """The accuracy of always giving the commonest label."""


class SetScores(Scores):
    """A model's scores on one set, and on each of its parts."""

    title: str
    labels_merged: bool
    """Whether the set's labels were merged to two, to compare them with the model's."""
    asked_both_ways: bool = omitted_if_empty(bool)
    """Whether a model with no label for a paraphrase was asked in both directions."""
    skipped: int
    truncated: int
    sampled_from: int = omitted_if_empty(int)
    """How many rows the set has, if only a sample of them was scored."""
    patterns: dict[str, Scores] = omitted_if_empty(dict)
    parts: dict[str, Scores] = omitted_if_empty(dict)
    directions: dict[str, Scores] = omitted_if_empty(dict)
    conditions: dict[str, Scores] = omitted_if_empty(dict)


def score(answers: Sequence[Hashable], gold: Sequence[Hashable]) -> Scores:
    from scipy.stats import binomtest

    right = sum(a == b for a, b in zip(answers, gold, strict=True))
    f1_scores = list(f1_by_label(answers, gold).values())
    return Scores(
        rows=len(gold),
        accuracy=right / len(gold),
        interval=binomtest(right, len(gold)).proportion_ci(CONFIDENCE),
        macro_f1=sum(f1_scores) / len(f1_scores),
        majority=max(map(gold.count, set(gold))) / len(gold),
    )


def f1_by_label(answers: Sequence[Hashable], gold: Sequence[Hashable]) -> dict[Any, float]:
    from sklearn.metrics import f1_score

    # As numbers, since scikit-learn sorts text many times over.
    ids = {label: number for number, label in enumerate(dict.fromkeys(gold))}
    sides = ([ids.get(label, -1) for label in side] for side in (gold, answers))
    found = f1_score(*sides, labels=list(ids.values()), average=None)
    return dict(zip(ids, found.tolist(), strict=True))
