"""A check that needs no labels: do a model's answers obey the derivation rules?"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tina_nli.data.answers import Predictor
from tina_nli.data.pairs import Pairs
from tina_nli.logic.definition import Statement
from tina_nli.logic.derivation import Rule, rule_set
from tina_nli.logic.labels import scheme_of
from tina_nli.negation import Negation

_EXAMPLES = 25


def consistency(
    predictor: Predictor, pairs: Pairs, negations: Mapping[str, Negation]
) -> dict[str, Any]:
    """Take the model's answer on each pair as its label, and test what would follow from it."""
    first = predictor(pairs)
    rules = rule_set("closure", scheme_of(first.scheme))
    checks = [
        (row, rule, sentences)
        for row, source in enumerate(zip(pairs.premises, pairs.hypotheses, strict=True))
        for rule in rules
        if rule.source == first.labels[row] and (sentences := _derived(rule, source, negations))
    ]
    derived = replace(
        pairs, premises=[c[2][0] for c in checks], hypotheses=[c[2][1] for c in checks]
    )
    answers = predictor(derived).labels if checks else []
    broken = [
        (row, rule, sentences, answer)
        for (row, rule, sentences), answer in zip(checks, answers, strict=True)
        if (answer == rules[rule].label) == rules[rule].rejected
    ]
    tried, failed = (Counter(check[1].name for check in group) for group in (checks, broken))
    return {
        "pairs": len(pairs),
        "checks": len(checks),
        "broken": len(broken),
        "pairs_broken": len({row for row, *_ in broken}),
        "by_rule": {
            name: {"checks": tried[name], "broken": failed[name]} for name in sorted(tried)
        },
        "examples": [
            {
                "source": [pairs.premises[row], pairs.hypotheses[row]],
                "source_answer": rule.source,
                "derived": sentences,
                "expected": "anything but " * rules[rule].rejected + rules[rule].label,
                "answer": answer,
            }
            for row, rule, sentences, answer in broken[:: len(broken) // _EXAMPLES + 1]
        ],
    }


def _derived(
    rule: Rule, source: tuple[str, str], negations: Mapping[str, Negation]
) -> list[str] | None:
    def sentence(statement: Statement) -> str | None:
        if not statement.negated:
            return source[statement.side]
        negation = negations[source[statement.side]]
        return negation.text if negation.exact or rule.allows_stronger(statement) else None

    premise, hypothesis = sentence(rule.premise), sentence(rule.hypothesis)
    return [premise, hypothesis] if premise and hypothesis else None
