"""Every label that follows from a labelled pair, and the rule sets drawn from them."""

from dataclasses import dataclass, replace

from tina_nli.errors import TinaError
from tina_nli.logic.definition import Statement
from tina_nli.logic.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NONE,
    NOT_ENTAILMENT,
    PARAPHRASE,
    Target,
    restate,
)
from tina_nli.logic.robust import READINGS, SWAPPED_ONE_IN, UNRELATED_ONE_IN, Reading

A, B = Statement.A, Statement.B
PATTERNS = ((A, ~B), (~A, B), (~A, ~B), (B, A), (B, ~A), (~B, A), (~B, ~A))

# One column per pattern. "!" rejects the label, "*" marks the paper's ten rules, "." is nothing.
_TABLE = {
    ENTAILMENT: "     C*  !E*  !C  !C  !E  C*  E*",
    CONTRADICTION: "  E*  !C*  !E  C*  E*  !C  !E",
    NEUTRAL: "        N*  .    .   !C  !E  !C  !E",
    NOT_ENTAILMENT: " !C  .    .   .   .   !C  !E*",
}
# The same for ASSIN's labels, read from the table above in both directions. "0" is `none`.
_PARAPHRASE_TABLE = {
    ENTAILMENT: "     0*  0*   0   0   0   0*  E*",
    PARAPHRASE: "     0*  0*   P*  P   0   0*  P*",
    NONE: "           .   .    !P  !P  .   .   0*",
}
_INITIALS = {"E": ENTAILMENT, "N": NEUTRAL, "C": CONTRADICTION, "P": PARAPHRASE, "0": NONE}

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
        reading = "/likely" if self.readings[1:] else f"/{self.readings[0].name.lower()}"
        reading = "" if self.is_logic else reading
        return f"{self.source}{reading}:{self.premise.value},{self.hypothesis.value}"

    def allows_stronger(self, statement: Statement) -> bool:
        """Whether the label survives a sentence that says more than `statement` does."""
        if self.target == Target(CONTRADICTION):
            return True
        return self.target == Target(ENTAILMENT) and statement is self.premise


def _target(cell: str) -> Target:
    return Target(_INITIALS[cell.strip("!*")], "!" in cell)


def _rules(table: dict[str, str]) -> tuple[Rule, ...]:
    return tuple(
        Rule(source, *pattern, _target(cell), "*" in cell)
        for source, row in table.items()
        for pattern, cell in zip(PATTERNS, row.split(), strict=True)
        if cell != "."
    )


RULES = _rules(_TABLE)
PARAPHRASE_RULES = _rules(_PARAPHRASE_TABLE)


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


def _robust_paraphrase_rules() -> list[Rule]:
    """Unrelated sentences are taken to stay unrelated, when negated or swapped."""
    likely = [
        Rule(NONE, *pattern, Target(NONE), one_in=UNRELATED_ONE_IN, is_logic=False)
        for pattern in ((A, ~B), (~A, B), (~A, ~B), (B, A))
    ]
    return likely + [
        rule
        if rule.premise in (A, ~A) or (rule.hypothesis is A and rule.premise is B)
        else replace(rule, one_in=SWAPPED_ONE_IN)
        for rule in PARAPHRASE_RULES
        if rule.source != NONE
    ]


def rule_set(name: str, scheme: tuple[str, ...]) -> dict[Rule, Target]:
    """The rules of a set that apply to data labelled in `scheme`, each with its target there."""
    if name == NO_RULES:
        return {}
    if name not in RULE_SETS:
        raise TinaError(f"Unknown rule set {name!r}. Choose {', '.join(RULE_SETS)} or {NO_RULES}.")
    if PARAPHRASE in scheme:
        rules = _robust_paraphrase_rules() if name == "robust" else PARAPHRASE_RULES
    else:
        rules = _robust_rules() if name == "robust" else RULES
    return {
        rule: target
        for rule in rules
        if rule.source in scheme
        and (target := restate(rule.target, scheme, scheme))
        and (rule.in_paper or not name.startswith("tina"))
        and not (target.rejected and name == "tina-minus")
    }
