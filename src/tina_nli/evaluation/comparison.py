"""Where a model goes wrong on a benchmark, and whether two models really differ."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel

from tina_nli.logic.labels import scheme_of
from tina_nli.scoring.answers import Predictions
from tina_nli.scoring.benchmarks import Benchmark
from tina_nli.scoring.judging import Judged

ERRORS = 50
_MOST_CONFUSED = 12
_WORSE, _BETTER, _LEVEL = "Clearly worse", "Clearly better", "Level"
CLEAR = 0.05
"""The p-value under which a difference is called clear."""

Confusion = dict[str, dict[str, int]]
"""For each gold label, how often each answer was given."""


class WrongAnswer(BaseModel):
    premise: str
    span: str | None = None
    """The part of a long premise that decided."""
    hypothesis: str | None
    """None for a zero-shot text."""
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


def confusion(benchmark: Benchmark, judged: Judged) -> Confusion:
    """Empty for a task whose labels are too many, or several to a text."""
    task, counts = benchmark.task, Counter(zip(judged.gold, judged.answers, strict=True))
    names = task.names if task else scheme_of({*judged.gold, *judged.answers})
    if len(names) > _MOST_CONFUSED or (task and task.multi_label):
        return {}
    return {truth: {answer: counts[truth, answer] for answer in names} for truth in names}


def confident_errors(
    benchmark: Benchmark, predictions: Predictions, judged: Judged
) -> list[WrongAnswer]:
    pairs, task, patterns = benchmark.pairs, benchmark.task, benchmark.groups.get("patterns", {})
    wrong = [item for item, right in enumerate(judged.right) if not right]
    wrong.sort(key=lambda item: -(judged.confidence[item] or 0))
    return [
        WrongAnswer(
            premise=pairs.premises[row],
            span=predictions.deciding_text(pairs, row),
            hypothesis=None if task else pairs.hypotheses[row],
            lang=benchmark.lang,
            label=judged.gold[item] if task else pairs.labels[row],
            answer=judged.answers[item] if task else predictions.labels[row],
            confidence=judged.confidence[item],
            pattern=next((name for name, rows in patterns.items() if row in rows), None),
        )
        for item, row in ((item, judged.rows[item]) for item in wrong[:ERRORS])
    ]


def paired_test(
    first: Sequence[bool], second: Sequence[bool], units: Sequence[Sequence[int]]
) -> tuple[float, float]:
    """The difference in accuracy, and its p-value.

    This is an exact sign-flip test on units of rows, which for single rows is McNemar's.
    """
    gains = np.array([sum(int(second[row]) - int(first[row]) for row in unit) for unit in units])
    chances = np.ones(1)
    for size in np.abs(gains[gains != 0]):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    p_value = chances[np.abs(totals) >= abs(gains.sum())].sum()
    return float(gains.sum() / len(first)), min(float(p_value), 1.0)


def in_words(changes: Mapping[str, tuple[float, float]]) -> list[str]:
    """Each set's difference and p-value, sorted into clear losses, clear gains and the others."""
    verdicts: dict[str, list[str]] = {_WORSE: [], _BETTER: [], _LEVEL: []}
    for title, (difference, p_value) in changes.items():
        way = _BETTER if difference > 0 else _WORSE
        verdicts[way if p_value < CLEAR else _LEVEL].append(f"{title} ({100 * difference:+.1f})")
    return [f"{verdict} on: {'; '.join(sets)}." for verdict, sets in verdicts.items() if sets]
