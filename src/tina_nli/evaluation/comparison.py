"""Where a model goes wrong on a benchmark, and whether two models really differ."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tina_nli.data.answers import Predictions
from tina_nli.evaluation.benchmarks import Benchmark, comparable
from tina_nli.logic.labels import scheme_of

_ERRORS = 50


def confusion(benchmark: Benchmark, predictions: Predictions) -> dict[str, dict[str, int]]:
    """For each gold label, how often each answer was given."""
    answers, gold = comparable(benchmark.pairs, predictions)
    counts, scheme = Counter(zip(gold, answers, strict=True)), scheme_of({*gold, *answers})
    return {truth: {answer: counts[truth, answer] for answer in scheme} for truth in scheme}


def correctness(benchmark: Benchmark, predictions: Predictions) -> list[bool]:
    return [a == b for a, b in zip(*comparable(benchmark.pairs, predictions), strict=True)]


def confident_errors(benchmark: Benchmark, predictions: Predictions) -> list[dict[str, Any]]:
    pairs, chances = benchmark.pairs, predictions.probabilities
    confidence = chances.max(axis=1).tolist() if chances is not None else [None] * len(pairs)
    patterns = benchmark.groups.get("patterns", {})
    wrong = [row for row, right in enumerate(correctness(benchmark, predictions)) if not right]
    return [
        {
            "premise": pairs.premises[row],
            "hypothesis": pairs.hypotheses[row],
            "lang": benchmark.lang,
            "label": pairs.labels[row],
            "answer": predictions.labels[row],
            "confidence": confidence[row],
            "pattern": next((name for name, rows in patterns.items() if row in rows), None),
        }
        for row in sorted(wrong, key=lambda row: -(confidence[row] or 0))[:_ERRORS]
    ]


def paired_test(first: Sequence[bool], second: Sequence[bool], cluster: int = 1) -> dict[str, Any]:
    """An exact sign-flip test on each run of `cluster` rows, which for single rows is McNemar's.

    The rows of a Neg triplet share their sentences, so they count as one observation.
    """
    import numpy as np

    gains = (np.array(second, int) - np.array(first, int)).reshape(-1, cluster).sum(axis=1)
    chances = np.ones(1)
    for size in np.abs(gains[gains != 0]):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    p_value = chances[np.abs(totals) >= abs(gains.sum())].sum()
    return {"difference": float(gains.sum() / len(first)), "p_value": min(float(p_value), 1.0)}
