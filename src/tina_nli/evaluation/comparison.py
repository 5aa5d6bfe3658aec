"""Where a model goes wrong on a benchmark, and whether two models really differ."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from tina_nli.logic.labels import scheme_of
from tina_nli.scoring.answers import Predictions
from tina_nli.scoring.benchmarks import Benchmark, comparable

_ERRORS = 50

Confusion = dict[str, dict[str, int]]
"""For each gold label, how often each answer was given."""


class WrongAnswer(BaseModel):
    premise: str
    hypothesis: str
    lang: str
    label: str
    answer: str
    confidence: float | None
    pattern: str | None


class Comparison(BaseModel):
    first: str
    second: str
    set: str
    difference: float
    """The second model's accuracy minus the first's."""
    p_value: float


def confusion(benchmark: Benchmark, predictions: Predictions) -> Confusion:
    answers, gold = comparable(benchmark.pairs, predictions)
    counts, scheme = Counter(zip(gold, answers, strict=True)), scheme_of({*gold, *answers})
    return {truth: {answer: counts[truth, answer] for answer in scheme} for truth in scheme}


def correctness(benchmark: Benchmark, predictions: Predictions) -> list[bool]:
    return [a == b for a, b in zip(*comparable(benchmark.pairs, predictions), strict=True)]


def confident_errors(benchmark: Benchmark, predictions: Predictions) -> list[WrongAnswer]:
    pairs, chances = benchmark.pairs, predictions.probabilities
    confidence = chances.max(axis=1).tolist() if chances is not None else [None] * len(pairs)
    patterns = benchmark.groups.get("patterns", {})
    wrong = [row for row, right in enumerate(correctness(benchmark, predictions)) if not right]
    return [
        WrongAnswer(
            premise=pairs.premises[row],
            hypothesis=pairs.hypotheses[row],
            lang=benchmark.lang,
            label=pairs.labels[row],
            answer=predictions.labels[row],
            confidence=confidence[row],
            pattern=next((name for name, rows in patterns.items() if row in rows), None),
        )
        for row in sorted(wrong, key=lambda row: -(confidence[row] or 0))[:_ERRORS]
    ]


def paired_test(
    first: Sequence[bool], second: Sequence[bool], cluster: int = 1
) -> tuple[float, float]:
    """The difference in accuracy, and its p-value.

    This is an exact sign-flip test on each run of `cluster` rows, which for single rows is
    McNemar's. The rows of a Neg triplet share their sentences, so they count as one observation.
    """
    gains = (np.array(second, int) - np.array(first, int)).reshape(-1, cluster).sum(axis=1)
    chances = np.ones(1)
    for size in np.abs(gains[gains != 0]):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    p_value = chances[np.abs(totals) >= abs(gains.sum())].sum()
    return float(gains.sum() / len(first)), min(float(p_value), 1.0)
