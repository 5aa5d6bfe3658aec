import itertools
import random
from functools import cache

import pytest

from tina_nli import TinaError
from tina_nli.augmentation.rule_sets import rule_set
from tina_nli.logic.definition import Statement, relation
from tina_nli.logic.derivation import PATTERNS, RULES
from tina_nli.logic.labels import THREE_WAY, TWO_WAY, Target, label_named, label_order, restate

E, N, C = THREE_WAY
A, B = Statement.A, Statement.B


@cache
def labels_seen(theta):
    """For each source label and pattern, the labels that sampled joint distributions give."""
    generator, seen = random.Random(0), {}
    for _ in range(4000):
        masses = [generator.gammavariate(0.3, 1) + 1e-6 for _ in range(4)]
        worlds = itertools.product((True, False), repeat=2)
        joint = {world: mass / sum(masses) for world, mass in zip(worlds, masses, strict=True)}
        label = relation(joint, A, B, theta)
        for pattern in PATTERNS:
            for source in [label] if label == E else [label, "not_entailment"]:
                seen.setdefault((source, pattern), set()).add(relation(joint, *pattern, theta))
    return seen


@pytest.mark.parametrize("theta", [0.5, 0.9])
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_says_exactly_what_follows(rule, theta):
    label, rejected = rule.target
    allowed = set(THREE_WAY) - {label} if rejected else {label}
    assert labels_seen(theta)[rule.source, (rule.premise, rule.hypothesis)] == allowed


@pytest.mark.parametrize("theta", [0.5, 0.9])
def test_nothing_follows_in_the_empty_cells(theta):
    filled = {(rule.source, (rule.premise, rule.hypothesis)) for rule in RULES}
    empty = labels_seen(theta).keys() - filled
    assert len(empty) == 6
    assert all(labels_seen(theta)[cell] == set(THREE_WAY) for cell in empty)


def test_rule_sets():
    assert sum(rule.in_paper for rule in RULES) == 10
    assert len(rule_set("closure", THREE_WAY)) == 19
    assert len(rule_set("tina", THREE_WAY)) == 9
    assert len(rule_set("tina-minus", THREE_WAY)) == 7
    assert rule_set("tina", TWO_WAY) == rule_set("tina-minus", TWO_WAY)
    assert not any(target.rejected for target in rule_set("closure", TWO_WAY).values())
    with pytest.raises(TinaError, match="closure"):
        rule_set("everything", TWO_WAY)


@pytest.mark.parametrize(
    ("target", "scheme", "expected"),
    [
        (Target(C), TWO_WAY, Target("not_entailment")),
        (Target(N), TWO_WAY, Target("not_entailment")),
        (Target(E, True), TWO_WAY, Target("not_entailment")),
        (Target(C, True), TWO_WAY, None),
        (Target("not_entailment"), THREE_WAY, Target(E, True)),
        (Target(C, True), THREE_WAY, Target(C, True)),
    ],
)
def test_restating_between_schemes(target, scheme, expected):
    assert restate(target, scheme) == expected


def test_label_spellings():
    assert label_named("ENTAILMENT ") == E
    assert label_named("non-entailment") == label_named("not entailment") == "not_entailment"
    assert label_named("LABEL_0") is None
    with pytest.raises(TinaError, match="each label once"):
        label_order(["entailment", "entailment", "neutral"])
