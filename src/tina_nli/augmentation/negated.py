"""Pairs with their sentences negated, and the one place where a rule is applied to them."""

import logging
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tina_nli.augmentation.decontamination import sentence_keys
from tina_nli.augmentation.robust import Reading, ReadingRule, reading_of
from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.derivation import Rule
from tina_nli.negation import LANGUAGES, OTHER_LANGUAGE, negate
from tina_nli.options import option
from tina_nli.outputs.records import Negator

logger = logging.getLogger(__name__)


class Derived(NamedTuple):
    """The source rows that a rule applies to, and the numbers of the two texts that it gives."""

    rows: NDArray[np.int64]
    premises: NDArray[np.int64]
    hypotheses: NDArray[np.int64]


class NegatedPairs:
    """Each distinct sentence has a number, and its negation that number plus their count."""

    def __init__(self, pairs: Pairs, negator: Negator) -> None:
        numbers: dict[str, int] = {}
        self.sides = np.array(
            [
                [numbers.setdefault(sentence, len(numbers)) for sentence in side]
                for side in (pairs.premises, pairs.hypotheses)
            ]
        )
        self.sentences, self.lang = list(numbers), negator.lang
        results = negate(
            self.sentences, negator.lang, negator.parser, grammar_model=negator.grammar_model
        )
        texts = self.sentences + [result.text or "" for result in results]
        self.texts, self.keys = pa.array(texts, pa.large_string()), sentence_keys(texts)
        self.found = np.array([result.text is not None for result in results])
        self.exact = np.array([result.exact for result in results])
        self.refusals = Counter(result.reason for result in results if result.reason)
        self._scopes = [result.scope for result in results]
        is_foreign = np.array([result.reason == OTHER_LANGUAGE for result in results])
        self.other_language = is_foreign[self.sides].any(axis=0)
        warn_of_other_languages(int(self.other_language.sum()), len(pairs), self.lang)

    def apply(self, rule: Rule, rows: NDArray[np.int64]) -> Derived:
        """`rows` are source pairs that have the rule's label."""
        keep = ~self.other_language[rows]
        if rule.one_in > 1:  # By content, since corpora list their labels in regular patterns.
            keep &= self.keys[self.sides[1, rows]] % rule.one_in == 0
        if isinstance(rule, ReadingRule) and len(rule.readings) < len(Reading):
            keep &= np.isin(self._readings[rows], rule.readings)
        statements = (rule.premise, rule.hypothesis)
        for statement in statements:
            if statement.negated:
                usable = self.found if rule.allows_stronger(statement) else self.exact
                keep &= usable[self.sides[statement.side, rows]]
        rows = rows[keep]
        premises, hypotheses = (
            self.sides[each.side, rows] + each.negated * len(self.sentences) for each in statements
        )
        return Derived(rows, premises, hypotheses)

    @cached_property
    def _readings(self) -> NDArray:
        texts, scopes = self.sentences, self._scopes
        sides = self.sides.T.tolist()
        return np.array(
            [reading_of(texts[a], scopes[a], texts[b], scopes[b], self.lang) for a, b in sides]
        )


def warn_of_other_languages(count: int, pairs: int, lang: str) -> None:
    if count:
        others = " or ".join(option("lang", other) for other in LANGUAGES if other != lang)
        logger.warning(
            f"{count:,} of {pairs:,} pairs are in another language than {lang}, so no row is "
            f"derived from them. Pass {others} if that is theirs, with one language in each source."
        )
