"""Each source's rows, without those that would spoil a benchmark."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tina_nli.data.contexts import BenchmarkContexts
from tina_nli.data.corpora import Source
from tina_nli.data.decontamination import EvaluationRows
from tina_nli.evaluation.benchmarks import Benchmark
from tina_nli.jobs.training_data import TrainingData
from tina_nli.training.rows import Rows, rows_of

logger = logging.getLogger(__name__)

MONOTONICITY_BENCHMARKS = ("med", "nli-xy", "help", "monli")


def training_rows(
    sources: Sequence[TrainingData], scheme: Sequence[str], benchmarks: Sequence[Benchmark] = ()
) -> list[Rows]:
    held_back = [*benchmarks, *(each for source in sources for each in source.benchmarks)]
    evaluation = EvaluationRows(benchmark.pairs for benchmark in held_back)
    parts = [rows_of(source.dataset, scheme, evaluation) for source in sources]
    for source, part in zip(sources, parts, strict=True):
        if dropped := len(source.dataset) - len(part):
            logger.info(
                "%s: %s rows are left out, as evaluation rows or for a label that the model lacks.",
                source.description["name"],
                dropped,
            )
    if not any(source.teaches_monotonicity for source in sources):
        return parts
    contexts = BenchmarkContexts(Source(name).load("test") for name in MONOTONICITY_BENCHMARKS)
    return [_apart(source, part, contexts) for source, part in zip(sources, parts, strict=True)]


def _apart(source: TrainingData, rows: Rows, contexts: BenchmarkContexts) -> Rows:
    """In monotonicity data the context is the lesson, so a benchmark's is never taught."""
    shared = np.fromiter(map(contexts.shared_with, *rows.texts()), bool, len(rows))
    # Counted from the source's size, since `rows` already lacks the benchmarks' own pairs.
    count = int(shared.sum()) + (len(source.dataset) - len(rows)) * source.teaches_monotonicity
    source.description["shared_with_benchmarks"] = count
    logger.info(
        "%s: %s rows in all share a benchmark's context or sentence and are left out.",
        source.description["name"],
        count,
    )
    return replace(rows, ordinary=rows.ordinary & (not source.teaches_monotonicity))[~shared]
