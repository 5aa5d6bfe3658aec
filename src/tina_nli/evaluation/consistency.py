"""A check that needs no labels: do a model's answers obey the derivation rules?"""

from collections import Counter

import numpy as np
from pydantic import BaseModel

from tina_nli.augmentation.negated import NegatedPairs
from tina_nli.augmentation.rule_sets import rule_set
from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.labels import scheme_of
from tina_nli.scoring.answers import Predictor

_EXAMPLES = 25


class Counts(BaseModel):
    checks: int
    broken: int


class BrokenRule(BaseModel):
    source: tuple[str, str]
    source_answer: str
    derived: tuple[str, str]
    expected: str
    answer: str


class Consistency(Counts):
    pairs: int
    pairs_broken: int
    by_rule: dict[str, Counts]
    examples: list[BrokenRule]


def consistency(predictor: Predictor, pairs: Pairs, negated: NegatedPairs) -> Consistency:
    """Take the model's answer on each pair as its label, and test what would follow from it."""
    first = predictor(pairs)
    scheme, given = scheme_of(first.scheme), np.array(first.labels)
    rules, texts = rule_set("closure", scheme), negated.texts.to_pylist()
    checks = [
        (int(row), rule, (texts[premise], texts[hypothesis]))
        for rule in rules
        for row, premise, hypothesis in zip(
            *negated.apply(rule, np.flatnonzero(given == rule.source)), strict=True
        )
    ]
    checks.sort(key=lambda check: check[0])
    derived = Pairs.of([c[2][0] for c in checks], [c[2][1] for c in checks], scheme=scheme)
    answers = predictor(derived).labels if checks else []
    broken = [
        (row, rule, sentences, answer)
        for (row, rule, sentences), answer in zip(checks, answers, strict=True)
        if (answer == rules[rule].label) == rules[rule].rejected
    ]
    tried, failed = (Counter(check[1].name for check in group) for group in (checks, broken))
    return Consistency(
        pairs=len(pairs),
        checks=len(checks),
        broken=len(broken),
        pairs_broken=len({row for row, *_ in broken}),
        by_rule={name: Counts(checks=tried[name], broken=failed[name]) for name in sorted(tried)},
        examples=[
            BrokenRule(
                source=(pairs.premises[row], pairs.hypotheses[row]),
                source_answer=rule.source,
                derived=sentences,
                expected="anything but " * rules[rule].rejected + rules[rule].label,
                answer=answer,
            )
            for row, rule, sentences, answer in broken[:: len(broken) // _EXAMPLES + 1]
        ],
    )
