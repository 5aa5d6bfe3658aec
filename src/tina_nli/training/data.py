"""The rows that a run trains on, and the sets that it is scored on, kept apart."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tina_nli.augmentation.contexts import BenchmarkContexts
from tina_nli.augmentation.decontamination import EvaluationRows
from tina_nli.corpora.pairs import NO_LABEL, Pairs
from tina_nli.corpora.source import Source
from tina_nli.logic.labels import THREE_WAY, TWO_WAY, WITH_PARAPHRASE, scheme_of
from tina_nli.options import option
from tina_nli.scoring.benchmarks import Benchmark, benchmarks_of, distinct_sets, load_benchmarks
from tina_nli.training.plan import Plan
from tina_nli.training.rows import rows_of
from tina_nli.training.sampling import fractions_to_keep, rows_to_test
from tina_nli.training.sources import TrainingData, training_data

logger = logging.getLogger(__name__)

MONOTONICITY_BENCHMARKS = ("med", "nli-xy", "help", "monli")


@dataclass
class RunData:
    sources: list[TrainingData]
    benchmarks: list[Benchmark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, plan: Plan) -> "RunData":
        benchmarks = load_benchmarks(plan.scored or ())
        data = cls([training_data(source, plan.config.rules) for source in plan.sources])
        for each in data.sources if plan.scored is None else ():
            benchmarks += _own_sets(each) or data._test_share(each, plan.config.test_share)
        data.benchmarks, config = distinct_sets(benchmarks), plan.config
        if config.sample and config.max_steps:
            # One pair for each row is enough under any rule set, and leaves the rows varied.
            needed = math.ceil(config.max_steps * config.batch_size / (1 - config.holdout))
            sizes = [len(each.pairs) for each in data.sources]
            fractions = fractions_to_keep(sizes, needed, config.balance)
            for each, fraction in zip(data.sources, fractions, strict=True):
                each.fraction = fraction
        return data

    @property
    def scheme(self) -> tuple[str, ...]:
        """The labels of a new head."""
        found = {scheme_of(source.pairs.scheme) for source in self.sources}
        return next(scheme for scheme in (WITH_PARAPHRASE, THREE_WAY, TWO_WAY) if scheme in found)

    def rows(self, scheme: Sequence[str]) -> list[Pairs]:
        """Each source's rows, without those that would spoil a benchmark or a held-out split."""
        held_out = [pairs for source in self.sources for pairs in source.held_out]
        evaluation = EvaluationRows([*held_out, *(each.pairs for each in self.benchmarks)])
        contexts = None
        if any(source.teaches_monotonicity for source in self.sources):
            sets = (Source.of_corpus(name).load("test") for name in MONOTONICITY_BENCHMARKS)
            contexts = BenchmarkContexts(sets)
        return [_rows(source, scheme, evaluation, contexts) for source in self.sources]

    def _test_share(self, data: TrainingData, share: float) -> list[Benchmark]:
        """For a user's data that has no Dev or test split: a share of it, chosen by premise."""
        pairs, name = data.pairs, data.description.name
        if not share or data.description.corpus:
            return []
        if not (held := pairs[rows_to_test(pairs, share)]):
            self.notes.append(f"{name} is too small to hold any pairs out, so it was not scored.")
            return []
        logger.info("To train on every pair of %s, pass %s.", name, option("test_share", 0))
        self.notes.append(
            f"{len(held):,} of the {len(pairs):,} pairs of {name} were held out and only scored."
        )
        return [Benchmark(name, f"{name} (held out)", held, lang=data.description.lang)]


def _own_sets(data: TrainingData) -> list[Benchmark]:
    """The Dev and Neg sets that come with the data, where they have labels."""
    splits = data.source.splits
    held_out = dict(zip(splits.held_out, data.held_out, strict=True))
    labelled = [s for s in splits.reported if (held_out[s].numbers("label") != NO_LABEL).any()]
    return benchmarks_of(data.source, labelled, data.description.corpus)


def _rows(
    data: TrainingData,
    scheme: Sequence[str],
    evaluation: EvaluationRows,
    contexts: BenchmarkContexts | None,
) -> Pairs:
    used, is_own = data.description, not data.description.corpus
    rows = rows_of(data.rows, scheme, evaluation, not data.teaches_monotonicity, is_own)
    if dropped := len(data.rows) - len(rows):
        logger.info(
            "%s: %s rows are left out, as evaluation rows or for a label that the model lacks.",
            used.name,
            dropped,
        )
    if contexts:
        # In monotonicity data the context is the lesson, so a benchmark's is never taught.
        sides = rows.texts("premise"), rows.texts("hypothesis")
        shared = np.fromiter(map(contexts.shared_with, *sides), bool, len(rows))
        used.shared_with_benchmarks = int(shared.sum()) + dropped * data.teaches_monotonicity
        logger.info(
            "%s: %s rows in all share a benchmark's context or sentence and are left out.",
            used.name,
            used.shared_with_benchmarks,
        )
        rows = rows[~shared]
    used.rows, used.original_rows = len(rows), int(rows.numbers("original").sum())
    return rows
