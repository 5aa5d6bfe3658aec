"""A clause as the rules see it, and the tests on words that finding one needs."""

from dataclasses import dataclass, field

from tina_nli.negation.english import lexicon
from tina_nli.negation.tree import Tree, Word

FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD")


@dataclass
class Clause:
    """`front`, `subject`, `middle`, `pivot` and `rest` follow each other in the sentence."""

    tree: Tree
    front: list[Word]
    subject: list[Word]
    middle: list[Word]
    pivot: Word
    """The finite verb or, in a caption, the first word of what is said about the subject."""
    rest: list[Word]
    tense: str
    """The pivot's tag, VB for a command, or "caption" where there is no finite verb."""
    joined_verbs: list[Word] = field(default_factory=list)
    """Finite verbs that share the subject, as in "sits and reads"."""

    @property
    def predicate(self) -> Word:
        """The verb that the pivot serves as an auxiliary, or else the pivot."""
        return predicate_of(self.pivot)

    @property
    def has_auxiliary(self) -> bool:
        return self.tense != "caption" and is_auxiliary(self.tree, self.pivot)

    @property
    def adverbs(self) -> list[Word]:
        """The adverbs around the pivot, where a negation would stand."""
        following = []
        if self.has_auxiliary:
            for word in self.rest:
                if is_adverb(word):
                    following.append(word)
                elif word.lower not in ("be", "been", "have"):
                    break
        return [word for word in self.middle if is_adverb(word)] + following


def predicate_of(verb: Word) -> Word:
    return verb.head if verb.relation == "aux" and verb.head else verb


def is_adverb(word: Word) -> bool:
    return word.tag == "RB" or word.lower in lexicon.NOT


def is_noun(word: Word) -> bool:
    return word.tag.startswith("NN")


def is_auxiliary(tree: Tree, verb: Word) -> bool:
    """Whether "not" can follow the verb directly."""
    if verb.lower in lexicon.BE or verb.tag == "MD" or tree.lower_at(verb.index + 1) == "n't":
        return True
    if verb.lower not in lexicon.HAVE and verb.lower not in lexicon.DO:
        return False
    following = next((word for word in tree.words[verb.index + 1 :] if word.tag != "RB"), verb)
    if following.lower == "to":
        return False
    return (
        verb.relation == "aux"
        or tree.lower_at(verb.index + 1) in lexicon.NOT
        or following.lower in ("been", "got")
    )


def is_plural(subject: list[Word]) -> bool:
    """The number of a noun phrase, read from the words before its first modifier phrase."""
    head = None
    for position, word in enumerate(subject):
        if word.lower in lexicon.PLURAL_WORDS and subject[0].lower not in lexicon.INDEFINITES:
            return True
        if word.lower in ("and", "&") and head:
            return True
        is_participle = word.lower == "dressed" or word.lower.endswith("ing")
        if head and (word.tag in ("IN", "WP", "WDT", "TO") or is_participle):
            return head.tag.endswith("S") or _adds_a_subject(subject[position:])
        if is_noun(word):
            head = word
    return head is not None and (head.tag.endswith("S") or head.lower in lexicon.PLURAL_WORDS)


def _adds_a_subject(modifiers: list[Word]) -> bool:
    """Whether "and" brings in a second subject: "a man in red and a woman in blue"."""
    return any(
        word.lower in lexicon.PERSONS and "and" in [w.lower for w in modifiers[:position][-4:]]
        for position, word in enumerate(modifiers)
    )
