"""Stanza's parses as trees. Stanza is the TINA paper's parser."""

from collections.abc import Sequence
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.negation.tree import Tree, Word

_CLAUSE_LEVEL = {"nsubj", "csubj", "expl", "aux", "mark", "advcl", "parataxis", "punct"}


class StanzaParser:
    def __init__(self, lang: str) -> None:
        try:
            import stanza
        except ImportError as error:
            raise TinaError("Stanza is not installed. Run: pip install stanza") from error
        try:
            self.pipeline = stanza.Pipeline(
                lang,
                processors="tokenize,mwt,pos,lemma,depparse",
                download_method="reuse_resources",
                logging_level="ERROR",
            )
        except Exception as error:  # Stanza raises its HTTP client's errors and several of its own.
            raise TinaError(
                f"Stanza's {lang} models did not load ({error}). "
                f"""Install them with: python -c "import stanza; stanza.download('{lang}')\""""
            ) from error

    def __call__(self, sentences: Sequence[str]) -> list[Tree]:
        return [tree_of(document) for document in self.pipeline.bulk_process(list(sentences))]


def tree_of(document: Any) -> Tree:
    words: list[Word] = []
    heads: list[int | None] = []
    for sentence in document.sentences:
        first = len(words)
        for token in sentence.tokens:
            # The words of a multi-word token, such as "don't", may lack offsets of their own.
            start = token.start_char
            for word in token.words:
                last = word is token.words[-1]
                end = token.end_char if last else min(start + len(word.text), token.end_char - 1)
                relation = "relcl" if word.deprel.endswith("relcl") else word.deprel.split(":")[0]
                text = document.text[start:end] or word.text
                words.append(Word(len(words), text, start, word.xpos or "", relation))
                heads.append(first + word.head - 1 if word.head else None)
                start = end
    _promote_copulas(words, heads)
    return Tree(document.text, words).attach(heads)


def _promote_copulas(words: list[Word], heads: list[int | None]) -> None:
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
