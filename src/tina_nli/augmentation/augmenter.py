"""Deriving new rows from labelled pairs."""

__lazy_modules__ = ["datasets"]

import logging
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute
from datasets import Dataset
from numpy.typing import NDArray

from tina_nli.augmentation.decontamination import EvaluationRows, pair_keys
from tina_nli.augmentation.kinds.drawing import DERIVED, KindRows
from tina_nli.augmentation.negated import NegatedPairs
from tina_nli.augmentation.rule_sets import DEFAULT_RULES, rule_set, teaches_kinds
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import Data, ReadOptions, Source
from tina_nli.logic.derivation import ORIGINAL, Rule
from tina_nli.logic.labels import Target
from tina_nli.outputs.records import Negator, Statistics

logger = logging.getLogger(__name__)

SCHEMA = pa.schema(
    {
        "premise": pa.string(),
        "hypothesis": pa.string(),
        "label": pa.int64(),
        "rejected": pa.bool_(),
        "rule": pa.string(),
        "source_id": pa.int64(),
    }
)
_PAIRS_PER_TABLE = 10_000
_BYTES_PER_TABLE = 1 << 23


def original_rows(pairs: Pairs) -> pa.Table:
    """The pairs alone, in the form of an augmented dataset."""
    rows = pairs.table.take(pairs.row_numbers)
    extra = {"rejected": pa.repeat(False, len(rows)), "rule": pa.repeat(ORIGINAL, len(rows))}
    table = pa.table(
        [extra[name] if name in extra else rows[name] for name in SCHEMA.names], SCHEMA
    )
    return pairs.others.beside(table, pairs.numbers("source_id"))


class Augmenter:
    """Negates a corpus's sentences once, then derives its rows under any rule set."""

    def __init__(self, pairs: Pairs, negator: Negator, held_out: Iterable[Pairs] = ()) -> None:
        self.pairs, self.negator = pairs, negator
        self._evaluation = EvaluationRows(held_out)

    def tables(self, rules: str) -> Iterator[pa.Table]:
        """The rows in source order, each original followed by what is derived from it."""
        pairs, chosen = self.pairs, rule_set(rules, self.pairs.scheme)
        if not chosen:
            yield original_rows(pairs)
            return
        texts, sides = self._negated.texts, self._negated.sides
        names = pa.array([ORIGINAL, *(rule.name for rule in chosen)])
        labels, source_ids = pairs.numbers("label"), pairs.numbers("source_id")
        sizes = pyarrow.compute.binary_length(texts).to_numpy()[sides].sum(axis=0)
        shares = np.maximum(sizes, _BYTES_PER_TABLE // _PAIRS_PER_TABLE).cumsum()
        starts = np.flatnonzero(np.diff(shares // _BYTES_PER_TABLE)) + 1
        for ids in np.split(np.arange(len(pairs)), starts):
            blocks = [_block(ids, *sides[:, ids], labels[ids], False, 0)]
            usable = ids[~self._behind_benchmark[ids]]
            for number, (rule, target) in enumerate(chosen.items(), 1):
                rows = usable[labels[usable] == pairs.scheme.index(rule.source)]
                blocks.append(self._derive(rows, rule, target, number))
            rows, premise, hypothesis, label, rejected, rule_number = np.concatenate(blocks, axis=1)
            columns = [texts.take(premise), texts.take(hypothesis), label, rejected.astype(bool)]
            table = pa.table([rows, *columns, names.take(rule_number)], DERIVED.names)
            parts = [table.cast(DERIVED)]
            if teaches_kinds(rules, self.negator.lang):
                parts.append(self._kinds.table(ids))
            table = pa.concat_tables(parts).sort_by("row")
            sources = source_ids[table["row"].to_numpy()]
            table = table.drop_columns("row").append_column("source_id", pa.array(sources))
            yield pairs.others.beside(table.cast(SCHEMA), sources)

    def rows(self, rules: str) -> Pairs:
        return Pairs(pa.concat_tables(self.tables(rules)), self.pairs.scheme)

    def statistics(self) -> Statistics:
        negated = self._negated
        originals = pair_keys(*negated.keys[negated.sides])
        return Statistics(
            pairs=len(self.pairs),
            skipped=dict(self.pairs.skipped),
            behind_benchmark=int(self._behind_benchmark.sum()),
            equal_to_benchmark=int(self._evaluation.contain(originals).sum()),
            other_language=negated.other_language.sum(),
            both_negated=negated.found[negated.sides].all(axis=0).sum(),
            both_exact=negated.exact[negated.sides].all(axis=0).sum(),
            sentences=len(negated.sentences),
            exact=negated.exact.sum(),
            stronger=(negated.found & ~negated.exact).sum(),
            refusals=dict(negated.refusals.most_common()),
        )

    @cached_property
    def _negated(self) -> NegatedPairs:
        return NegatedPairs(self.pairs, self.negator)

    @cached_property
    def _kinds(self) -> KindRows:
        return KindRows(self.pairs, self._negated, self._evaluation, ~self._behind_benchmark)

    @cached_property
    def _behind_benchmark(self) -> NDArray[np.bool_]:
        negated = self._negated
        premises, hypotheses = self._evaluation.contain(negated.keys[negated.sides])
        behind: NDArray = premises | hypotheses
        if count := behind.sum():
            logger.warning("%s pairs hold a benchmark's premise and yield no new rows.", count)
        return behind

    def _derive(self, rows: NDArray, rule: Rule, target: Target, number: int) -> NDArray:
        derived, keys = self._negated.apply(rule, rows), self._negated.keys
        leaks = self._evaluation.contain(
            pair_keys(keys[derived.premises], keys[derived.hypotheses])
        )
        label = self.pairs.scheme.index(target.label)
        return _block(*derived, label, target.rejected, number)[:, ~leaks]


def _block(*columns: object) -> NDArray:
    return np.array(np.broadcast_arrays(*columns), dtype=np.int64)  # type: ignore[arg-type]


def augment(
    data: Data,
    rules: str = DEFAULT_RULES,
    lang: str | None = None,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    parser: str = "spacy",
    grammar_model: str | None = None,
) -> Dataset:
    """The labelled training pairs of `data`, each followed by the rows that `rules` derive from it.

    Other columns pass through, and integer labels keep their order. Where `rejected` is true, the
    row does not have its label: train on the result through `prepare` and `TinaLoss`.
    """
    source = Source(data, ReadOptions(columns, labels, encoding, lang))
    pairs = source.load(source.splits.training, others=True)
    negator = Negator(lang=source.lang, parser=parser, grammar_model=str(grammar_model or "none"))
    rows = Augmenter(pairs, negator, source.held_out().values()).rows(rules)
    return pairs.others.dataset(rows.table, pairs.scheme)
