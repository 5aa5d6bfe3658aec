"""Every label that follows from a labelled pair, and the rule sets drawn from them."""

from dataclasses import dataclass, replace

from tina_nli.errors import TinaError
from tina_nli.logic.definition import Statement
from tina_nli.logic.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
    Target,
    restate,
)
from tina_nli.logic.robust import READINGS, SWAPPED_ONE_IN, Reading

A, B = Statement.A, Statement.B
PATTERNS = ((A, ~B), (~A, B), (~A, ~B), (B, A), (B, ~A), (~B, A), (~B, ~A))

# One column per pattern. "!" rejects the label, "*" marks the paper's ten rules, "." is nothing.
_TABLE = {
    ENTAILMENT: "     C*  !E*  !C  !C  !E  C*  E*",
    CONTRADICTION: "  E*  !C*  !E  C*  E*  !C  !E",
    NEUTRAL: "        N*  .    .   !C  !E  !C  !E",
    NOT_ENTAILMENT: " !C  .    .   .   .   !C  !E*",
}
_INITIALS = {"E": ENTAILMENT, "N": NEUTRAL, "C": CONTRADICTION}

RULE_SETS = ("robust", "closure", "tina", "tina-minus")
DEFAULT_RULES = "robust"
NO_RULES = "none"
ORIGINAL = "original"


@dataclass(frozen=True)
class Rule:
    """If (A, B) has the label `source`, then (`premise`, `hypothesis`) has `target`."""

    source: str
    premise: Statement
    hypothesis: Statement
    target: Target
    in_paper: bool = False
    readings: tuple[Reading, ...] = tuple(Reading)
    """The rule applies only to source pairs with one of these readings."""
    one_in: int = 1
    """The rule applies to one source pair in this many."""
    is_logic: bool = True

    @property
    def name(self) -> str:
        reading = "" if self.is_logic else f"/{self.readings[0].name.lower()}"
        return f"{self.source}{reading}:{self.premise.value},{self.hypothesis.value}"

    def allows_stronger(self, statement: Statement) -> bool:
        """Whether the label survives a sentence that says more than `statement` does."""
        if self.target == Target(CONTRADICTION):
            return True
        return self.target == Target(ENTAILMENT) and statement is self.premise


def _target(cell: str) -> Target:
    return Target(_INITIALS[cell.strip("!*")], "!" in cell)


RULES = tuple(
    Rule(source, *pattern, _target(cell), "*" in cell)
    for source, row in _TABLE.items()
    for pattern, cell in zip(PATTERNS, row.split(), strict=True)
    if cell != "."
)


def _robust_rules() -> list[Rule]:
    rules = [
        Rule(source, ~A, hypothesis, _target(cell), readings=(reading,), is_logic=False)
        for (source, reading), row in READINGS.items()
        for hypothesis, cell in zip((B, ~B), row.split(), strict=True)
    ]
    for rule in RULES:
        if rule.premise is ~A:
            left = tuple(reading for reading in Reading if (rule.source, reading) not in READINGS)
            rules.append(replace(rule, readings=left))
        else:
            rules.append(rule if rule.premise is A else replace(rule, one_in=SWAPPED_ONE_IN))
    return rules


def rule_set(name: str, scheme: tuple[str, ...]) -> dict[Rule, Target]:
    """The rules of a set that apply to data labelled in `scheme`, each with its target there."""
    if name == NO_RULES:
        return {}
    if name not in RULE_SETS:
        raise TinaError(f"Unknown rule set {name!r}. Choose {', '.join(RULE_SETS)} or {NO_RULES}.")
    return {
        rule: target
        for rule in (_robust_rules() if name == "robust" else RULES)
        if rule.source in scheme
        and (target := restate(rule.target, scheme))
        and (rule.in_paper or not name.startswith("tina"))
        and not (target.rejected and name == "tina-minus")
    }
