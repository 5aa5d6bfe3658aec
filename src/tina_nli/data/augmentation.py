"""Deriving new rows from labelled pairs."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from datasets import ClassLabel, Dataset, Features, Value
from datasets.fingerprint import generate_random_fingerprint
from numpy.typing import NDArray

from tina_nli.data.decontamination import EvaluationRows, Keys, pair_keys, sentence_keys
from tina_nli.data.pairs import Pairs, pairs_of
from tina_nli.data.readings import Scope, reading_of
from tina_nli.data.tables import table_of
from tina_nli.logic.definition import Statement
from tina_nli.logic.derivation import ORIGINAL, Rule, rule_set
from tina_nli.logic.labels import Target
from tina_nli.logic.robust import Reading
from tina_nli.names import public_name
from tina_nli.negation import negate

logger = logging.getLogger(__name__)

_PAIRS_PER_TABLE = 10_000


@dataclass(frozen=True)
class NegatorSettings:
    lang: str = "en"
    parser: str = "spacy"
    grammar_model: str | None = None

    def public(self) -> dict[str, str]:
        grammar_model = public_name(self.grammar_model or "none")
        return {"lang": self.lang, "parser": self.parser, "grammar_model": grammar_model}


@dataclass
class _Negations:
    """What is known of each distinct sentence. Sentence i's negation is text number `count + i`."""

    texts: pa.Array
    keys: Keys
    found: NDArray[np.bool_]
    exact: NDArray[np.bool_]
    scopes: list[Scope]
    refusals: Counter[str]


def features(scheme: Sequence[str]) -> Features:
    return Features(
        premise=Value("string"),
        hypothesis=Value("string"),
        label=ClassLabel(names=list(scheme)),
        rejected=Value("bool"),
        rule=Value("string"),
        source_id=Value("int64"),
    )


class Augmenter:
    """Negates a corpus's sentences once, then derives its rows under any rule set."""

    def __init__(
        self,
        pairs: Pairs,
        negator: NegatorSettings | None = None,
        evaluation_sets: Iterable[Pairs] = (),
    ) -> None:
        self.pairs, self.negator = pairs, negator or NegatorSettings()
        numbers: dict[str, int] = {}
        self._sides = np.array(
            [
                [numbers.setdefault(sentence, len(numbers)) for sentence in side]
                for side in (pairs.premises, pairs.hypotheses)
            ]
        )
        self._sentences = list(numbers)
        self._texts = pa.array(self._sentences, pa.large_string())
        self._keys = sentence_keys(self._sentences)
        self._labels = np.array(list(map(pairs.scheme.index, pairs.labels)))
        self._evaluation = EvaluationRows(evaluation_sets)
        self._behind_benchmark = self._evaluation.contain(self._keys)[self._sides].any(axis=0)

    def tables(self, rules: str) -> Iterator[pa.Table]:
        """The rows in source order, each original followed by what is derived from it."""
        chosen = rule_set(rules, self.pairs.scheme)
        texts = self._negations.texts if chosen else self._texts
        names = pa.array([ORIGINAL, *(rule.name for rule in chosen)])
        schema = features(self.pairs.scheme).arrow_schema
        for start in range(0, len(self.pairs), _PAIRS_PER_TABLE):
            ids = np.arange(start, min(start + _PAIRS_PER_TABLE, len(self.pairs)))
            blocks = [_block(ids, *self._sides[:, ids], self._labels[ids], False, 0)]
            for number, (rule, target) in enumerate(chosen.items(), 1):
                blocks.append(self._derive(ids, rule, target, number))
            rows = np.concatenate(blocks, axis=1)
            ids, premise, hypothesis, label, rejected, rule_number = rows[
                :, np.argsort(rows[0], kind="stable")
            ]
            columns = [texts.take(premise), texts.take(hypothesis), label, rejected.astype(bool)]
            yield pa.table([*columns, names.take(rule_number), ids], schema.names).cast(schema)

    def dataset(self, rules: str) -> Dataset:
        table = pa.concat_tables(self.tables(rules))
        return Dataset(table, fingerprint=generate_random_fingerprint())

    def statistics(self) -> dict[str, Any]:
        negations = self._negations
        originals = pair_keys(*self._keys[self._sides])
        return {
            "pairs": len(self.pairs),
            "skipped": self.pairs.skipped,
            "behind_benchmark": int(self._behind_benchmark.sum()),
            "equal_to_benchmark": int(self._evaluation.contain(originals).sum()),
            "both_negated": int(negations.found[self._sides].all(axis=0).sum()),
            "both_exact": int(negations.exact[self._sides].all(axis=0).sum()),
            "sentences": len(self._sentences),
            "exact": int(negations.exact.sum()),
            "stronger": int((negations.found & ~negations.exact).sum()),
            "refusals": dict(sorted(negations.refusals.items(), key=lambda item: -item[1])),
        }

    @cached_property
    def _negations(self) -> _Negations:
        if held_back := self._behind_benchmark.sum():
            logger.warning("%s pairs hold a benchmark's premise and yield no new rows.", held_back)
        settings = self.negator
        results = negate(
            self._sentences, settings.lang, settings.parser, grammar_model=settings.grammar_model
        )
        negated = [result.text or "" for result in results]
        return _Negations(
            pa.concat_arrays([self._texts, pa.array(negated, pa.large_string())]),
            np.concatenate([self._keys, sentence_keys(negated)]),
            np.array([result.text is not None for result in results]),
            np.array([result.exact for result in results]),
            [result.scope for result in results],
            Counter(result.reason for result in results if result.reason),
        )

    @cached_property
    def _readings(self) -> NDArray:
        texts, scopes, lang = self._sentences, self._negations.scopes, self.negator.lang
        sides = self._sides.T.tolist()
        return np.array(
            [reading_of(texts[a], scopes[a], texts[b], scopes[b], lang) for a, b in sides]
        )

    def _derive(self, ids: NDArray, rule: Rule, target: Target, number: int) -> NDArray:
        scheme, negations = self.pairs.scheme, self._negations
        keep = (self._labels[ids] == scheme.index(rule.source)) & ~self._behind_benchmark[ids]
        if rule.one_in > 1:  # By content, since corpora list their labels in regular patterns.
            keep &= self._keys[self._sides[1, ids]] % rule.one_in == 0
        if len(rule.readings) < len(Reading):
            keep &= np.isin(self._readings[ids], rule.readings)
        for statement in (rule.premise, rule.hypothesis):
            if statement.negated:
                usable = negations.found if rule.allows_stronger(statement) else negations.exact
                keep &= usable[self._sides[statement.side, ids]]
        premise, hypothesis = self._text_of(rule.premise, ids), self._text_of(rule.hypothesis, ids)
        keys = pair_keys(negations.keys[premise], negations.keys[hypothesis])
        keep &= ~self._evaluation.contain(keys)
        label = scheme.index(target.label)
        return _block(ids, premise, hypothesis, label, target.rejected, number)[:, keep]

    def _text_of(self, statement: Statement, ids: NDArray) -> NDArray:
        return self._sides[statement.side, ids] + statement.negated * len(self._sentences)


def _block(*columns: Any) -> NDArray:
    return np.array(np.broadcast_arrays(*columns), dtype=np.int64)


def augment(
    dataset: Dataset,
    rules: str = "closure",
    lang: str = "en",
    *,
    parser: str = "spacy",
    grammar_model: str | None = None,
    labels: Sequence[str] | None = None,
) -> Dataset:
    """The dataset's labelled pairs, with the rows that `rules` derive from them.

    `labels` gives the order of integer labels that have no names of their own.
    """
    pairs = pairs_of(table_of(dataset, "the dataset"), labels)
    return Augmenter(pairs, NegatorSettings(lang, parser, grammar_model)).dataset(rules)
