"""Finding the clause that a Portuguese sentence asserts, and the place for its "não"."""

import re
from dataclasses import dataclass

from tina_nli.negation.edits import Refusal
from tina_nli.negation.portuguese import lexicon
from tina_nli.negation.tree import Tree, Word

_SUBORDINATE = ("advcl", "csubj", "relcl", "acl", "appos")
_OTHER_CLAUSES = (*_SUBORDINATE, "ccomp", "parataxis")


@dataclass
class Clause:
    tree: Tree
    head: Word
    verb: Word
    """The finite verb or auxiliary."""
    start: Word
    """The verb, or the first clitic that leans on it."""

    @property
    def before(self) -> str:
        return self.tree.lower_at(self.start.index - 1)

    @property
    def words(self) -> list[Word]:
        """The clause's own words, without those of the clauses inside it."""
        words = [self.head]
        for word in words:
            words += [
                child
                for child in word.children
                if child.relation not in _OTHER_CLAUSES and not _is_conjoined_clause(child)
            ]
        return sorted(words, key=lambda word: word.index)

    @property
    def front(self) -> list[Word]:
        return [word for word in self.words if word.index < self.start.index]

    @property
    def rest(self) -> list[Word]:
        return [word for word in self.words if word.index > self.verb.index]

    @property
    def subject(self) -> list[Word]:
        found = self.head.child("nsubj") or self.verb.child("nsubj")
        return [word for word in self.words if found in word.lineage()] if found else []

    @property
    def conjoined(self) -> list[Word]:
        return [
            child for word in self.words for child in word.children if _is_conjoined_clause(child)
        ]


def main_clause(tree: Tree) -> Clause:
    if "?" in tree.text:
        raise Refusal("question")
    head, *others = [word for word in tree.words if word.head is None]
    if any(word.tag != "PUNCT" for word in others) or re.search(
        r"\w{3}[.!] +[A-ZÀ-Ú]|;", tree.text
    ):
        raise Refusal("several sentences")
    head = _reported(head, tree) or _after_relative(head, tree) or head
    verb = finite_verb(head)
    if verb is None:
        raise Refusal("no main clause")
    if "Mood=Imp" in verb.features or "Mood=Sub" in verb.features:
        raise Refusal("command or wish")
    start = verb
    while start.index and _is_proclitic(tree.words[start.index - 1]):
        start = tree.words[start.index - 1]
    opener = tree.words[start.index - 1] if start.index else None
    if head.child("mark") or (
        opener and (opener.lower in ("que", "quem", "onde") or is_finite(opener))
    ):
        raise Refusal("unclear structure")
    if opener and opener.tag in ("DET", "ADP") and opener.lower not in lexicon.UNIVERSAL:
        raise Refusal("unclear structure")
    if (
        tree.lower_at(verb.index + 1) == "que"
        and verb.lower in ("é", "foi")
        and not head.child("nsubj")
    ):
        raise Refusal("unclear structure")
    for earlier in filter(is_finite, tree.words[: start.index]):
        if not any(word.relation in _SUBORDINATE for word in earlier.lineage()):
            raise Refusal("unclear structure")
    return Clause(tree, head, verb, start)


def is_finite(word: Word) -> bool:
    return word.tag in ("VERB", "AUX") and "VerbForm=Fin" in word.features


def finite_verb(head: Word) -> Word | None:
    helpers = [
        child for child in head.children if child.relation == "aux" and child.index < head.index
    ]
    return next(filter(is_finite, [*helpers, head]), None)


def _is_conjoined_clause(word: Word) -> bool:
    return word.relation == "conj" and finite_verb(word) is not None


def _is_proclitic(word: Word) -> bool:
    return word.lower in lexicon.CLITICS and (
        word.tag == "PRON" or word.lower in ("me", "lhe", "lhes")
    )


def _reported(head: Word, tree: Tree) -> Word | None:
    """In "Chove, disse ele", what is said."""
    if not head.lower.startswith(tuple(lexicon.REPORTING_STEMS)):
        return None
    earlier = [word for word in tree.words[: head.index] if is_finite(word)]
    said = [child for child in head.children if child.index < head.index and finite_verb(child)]
    if said and said[0].relation in ("ccomp", "parataxis"):
        return said[0]
    if earlier and tree.lower_at(head.index - 1) in ',-–—"”»':
        raise Refusal("unclear structure")
    return None


def _after_relative(head: Word, tree: Tree) -> Word | None:
    """In "O homem que chegou comprou a casa" the parser may hang both verbs on the noun."""
    verbs = list(filter(is_finite, tree.words))
    if finite_verb(head) or len(verbs) != 2 or not head.child("relcl"):
        return None
    first, last = verbs
    between = tree.words[first.index : last.index]
    if first.index < head.index or any(
        w.tag in ("CCONJ", "SCONJ") or w.lower == "que" for w in between
    ):
        return None
    main = last.head if last.relation == "aux" and last.head else last
    if main.head is None:
        return None
    main.head.children.remove(main)
    main.head, head.head, head.relation = None, main, "nsubj"
    main.children.insert(0, head)
    return main
