"""Accuracy with its interval, macro-F1, and the majority baseline. All are fractions."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

CONFIDENCE = 0.95


def score(predictions: Sequence[Hashable], references: Sequence[Hashable]) -> dict[str, Any]:
    """The interval is Clopper and Pearson's. Macro-F1 averages over the references' labels."""
    from scipy.special import betaincinv

    rows = len(references)
    right = sum(a == b for a, b in zip(predictions, references, strict=True))
    tail = (1 - CONFIDENCE) / 2
    low = float(betaincinv(right, rows - right + 1, tail)) if right else 0.0
    high = float(betaincinv(right + 1, rows - right, 1 - tail)) if right < rows else 1.0
    f1_scores = f1_by_label(predictions, references).values()
    return {
        "rows": rows,
        "accuracy": right / rows,
        "interval": [low, high],
        "macro_f1": sum(f1_scores) / len(f1_scores),
        "majority": max(Counter(references).values()) / rows,
    }


def f1_by_label(
    predictions: Sequence[Hashable], references: Sequence[Hashable]
) -> dict[Any, float]:
    gold, answered = Counter(references), Counter(predictions)
    hits = Counter(a for a, b in zip(predictions, references, strict=True) if a == b)
    return {label: 2 * hits[label] / (count + answered[label]) for label, count in gold.items()}
