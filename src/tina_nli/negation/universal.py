"""Trees from Universal Dependencies parses."""

from tina_nli.negation.tree import Word

_CLAUSE_LEVEL = {"nsubj", "csubj", "expl", "aux", "mark", "advcl", "parataxis", "punct"}


def plain_relation(relation: str) -> str:
    return "relcl" if relation.endswith("relcl") else relation.split(":")[0].lower()


def promote_copulas(words: list[Word], heads: list[int | None]) -> None:
    """Make each copula the head of its clause, where Universal Dependencies has the predicate."""
    for copula in [word for word in words if word.relation == "cop"]:
        predicate = heads[copula.index]
        assert predicate is not None
        clauses = {heads[word.index] for word in words if word.relation in ("cop", "nsubj")}
        for word in words:
            if heads[word.index] != predicate:
                continue
            is_clause = word.tag.startswith("V") or word.index in clauses
            if (
                word.relation in _CLAUSE_LEVEL
                or word.index < copula.index < predicate
                or (word.relation == "conj" and is_clause)
            ):
                heads[word.index] = copula.index
        heads[copula.index], copula.relation = heads[predicate], words[predicate].relation
        heads[predicate], words[predicate].relation = copula.index, "obj"
