"""Portuguese negation, European and Brazilian."""

from tina_nli.negation.edits import Draft, Negation
from tina_nli.negation.portuguese.clause import main_clause
from tina_nli.negation.portuguese.rules import RULES
from tina_nli.negation.portuguese.scope import check_surroundings
from tina_nli.negation.tree import Tree


def negate(tree: Tree) -> Negation:
    clause, draft = main_clause(tree), Draft(tree)
    check_surroundings(clause, draft)
    rule = next(rule for rule in RULES if rule(clause, draft))
    return draft.finish(rule.__name__.replace("_", "-"))
