"""Every label that follows from a labelled pair."""

from dataclasses import dataclass

from tina_nli.logic.definition import Statement
from tina_nli.logic.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NONE,
    NOT_ENTAILMENT,
    PARAPHRASE,
    Target,
)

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

ORIGINAL = "original"


@dataclass(frozen=True)
class Rule:
    """If (A, B) has the label `source`, then (`premise`, `hypothesis`) has `target`."""

    source: str
    premise: Statement
    hypothesis: Statement
    target: Target
    in_paper: bool = False
    one_in: int = 1
    """The rule applies to one source pair in this many."""

    @property
    def name(self) -> str:
        return f"{self.source}:{self.premise.value},{self.hypothesis.value}"

    def allows_stronger(self, statement: Statement) -> bool:
        """Whether the label survives a sentence that says more than `statement` does."""
        if self.target == Target(CONTRADICTION):
            return True
        return self.target == Target(ENTAILMENT) and statement is self.premise


def target_of(cell: str) -> Target:
    """The target that a cell of the tables above stands for."""
    return Target(_INITIALS[cell.strip("!*")], "!" in cell)


def _rules(table: dict[str, str]) -> tuple[Rule, ...]:
    return tuple(
        Rule(source, *pattern, target_of(cell), "*" in cell)
        for source, row in table.items()
        for pattern, cell in zip(PATTERNS, row.split(), strict=True)
        if cell != "."
    )


RULES = _rules(_TABLE)
PARAPHRASE_RULES = _rules(_PARAPHRASE_TABLE)
