"""Words that change when a negation comes to stand over them, or leaves."""

from tina_nli.articles import article_for
from tina_nli.negation.edits import Draft, Refusal
from tina_nli.negation.english import lexicon
from tina_nli.negation.english.clause import Clause
from tina_nli.negation.english.inflection import is_countable
from tina_nli.negation.tree import Word


def in_scope(clause: Clause) -> list[Word]:
    """The words after the pivot, up to the first clause or aside that negation leaves alone."""
    words = []
    for word in clause.rest:
        opens_clause = word.tag in ("WDT", "WP", "WP$") or (
            word.lower in lexicon.SUBORDINATORS and word.relation in ("mark", "advmod")
        )
        if opens_clause or word.lower in (";", ":", "(", "--", "but", "while"):
            break
        if word.lower == "," and clause.tree.tag_at(word.index + 1) in ("VBG", "IN", "CC", "DT"):
            break
        words.append(word)
    return words


def put_under_negation(clause: Clause, draft: Draft) -> None:
    """Here "some" becomes "any", "already" becomes "yet", and a closing "too" becomes "either"."""
    tree, words = clause.tree, in_scope(clause)
    if not draft.edits or draft.edits[0].start >= (clause.subject or [clause.pivot])[-1].end:
        draft.scope = clause.pivot.start, (words or [clause.pivot])[-1].end
    for word in words:
        if word.lower in lexicon.SOME_TO_ANY and _is_plain_indefinite(clause, word):
            draft.replace(word, lexicon.SOME_TO_ANY[word.lower])
        elif word.lower in lexicon.ANY_TO_SOME and _is_in_own_clause(clause, word):
            draft.exact = False  # Free choice: "can take any" turns into "cannot take any".
        elif word.lower == "already" and word not in clause.adverbs and _closes(clause, word):
            draft.replace(word, "yet")
        elif word.lower == "too" and _closes(clause, word):
            draft.replace(word, "either")
        elif word.lower in ("sometimes", "occasionally") and _is_in_own_clause(clause, word):
            draft.replace(word, "ever")
        elif (
            word.lower in ("few", "several", "plenty") and word.index <= clause.predicate.index + 2
        ) or (word.lower == "little" and word.index == clause.pivot.index + 1 and word.tag == "JJ"):
            raise Refusal("quantifier with unclear scope")
        elif word.lower == "yet" and tree.lower_at(word.index + 1) == "to":
            raise Refusal("modal idiom")
        elif word.lower == "anymore" or (word.lower == "not" and _trails_pronoun(clause, word)):
            raise Refusal("negation with unclear scope")
        elif word.lower == "times" and tree.lower_at(word.index - 1) == "at":
            raise Refusal("weak adverb")


def lift_negation(clause: Clause, draft: Draft, negation: Word) -> None:
    """Rewrite the words that only the removed `negation` allowed."""
    tree = clause.tree
    for word in clause.rest:
        if word.index <= negation.index:
            continue
        following = tree.lower_at(word.index + 1)
        if word.lower in lexicon.NEGATIVES and _is_in_own_clause(clause, word):
            raise Refusal("more than one negation")
        if word.lower in ("nor", "until", "anymore", "whatsoever", "even", "but", "except") or (
            word.lower == "any" and following in ("more", "longer")
        ):
            raise Refusal("wording that needs the negation")
        if word.lower == "long" and tree.lower_at(word.index - 1) in ("take", "last", "stay"):
            draft.replace(word, "a long time")
        elif word.lower in lexicon.ANY_TO_SOME:
            draft.replace(word, lexicon.ANY_TO_SOME[word.lower])
        elif word.lower == "at" and following == "all" and tree.tag_at(word.index + 2)[:2] != "NN":
            draft.delete(word, through=tree.words[word.index + 1])
        elif word.lower == "ever":
            draft.delete(word)
        elif word.lower == "yet" and word.tag == "RB":
            draft.replace(word, "already")
        elif word.lower == "either" and _closes(clause, word):
            draft.replace(word, "too")
        elif word.lower == "much" and tree.tag_at(word.index - 1)[:1] == "V":
            draft.replace(word, "a lot of" if tree.tag_at(word.index + 1) == "NN" else "a lot")
        elif word.lower in lexicon.SOME_TO_ANY or word.lower in lexicon.EXISTENTIALS - {"many"}:
            # "Did not see some birds" and "saw some birds" can both be true.
            if word in in_scope(clause) and _is_in_own_clause(clause, word):
                raise Refusal("quantifier with unclear scope")


def make_positive(clause: Clause, draft: Draft, negative: Word) -> None:
    """Here "no" becomes "some", "nothing" becomes "something"."""
    tree = clause.tree
    following = tree.lower_at(negative.index + 1)
    if negative.lower == "no" and following == "one":
        draft.replace(negative, "someone", through=tree.words[negative.index + 1])
    elif negative.lower == "no" and following == "-" and tree.lower_at(negative.index + 2) == "one":
        draft.replace(negative, "someone", through=tree.words[negative.index + 2])
    elif following in lexicon.FIXED_AFTER_NO or tree.tag_at(negative.index + 1) in ("JJR", "RBR"):
        raise Refusal("wording that needs the negation")
    elif negative.lower == "no" and _precedes_one_countable(negative):
        draft.replace(negative, article_for(tree.words[negative.index + 1].text))
    elif negative.lower == "no" and _opens_predicate(clause, negative):
        raise Refusal("idiom")  # "It is no secret" has no "some".
    else:
        draft.replace(negative, lexicon.NEGATIVE_TO_POSITIVE[negative.lower])
    lift_negation(clause, draft, negative)


def _precedes_one_countable(determiner: Word) -> bool:
    noun = determiner.head
    if noun is None or noun.tag != "NN" or noun.index < determiner.index:
        return False
    return noun.lower in lexicon.ACTORS or is_countable(noun.lower)


def _opens_predicate(clause: Clause, word: Word) -> bool:
    follows_copula = clause.tree.lower_at(word.index - 1) in lexicon.BE | {"be", "been"}
    return follows_copula and all(other.lower != "there" for other in clause.front + clause.subject)


def _is_plain_indefinite(clause: Clause, word: Word) -> bool:
    """False for "some 200 people", "some of which" and the like."""
    following = clause.tree.tag_at(word.index + 1)
    return following not in ("CD", "$") and _is_in_own_clause(clause, word)


def _is_in_own_clause(clause: Clause, word: Word) -> bool:
    """Whether no other finite verb's clause holds the word."""
    for node in word.lineage():
        if node is clause.predicate or node in clause.joined_verbs:
            return True
        if node.relation in ("relcl", "ccomp") or (node.child("mark") and node.child("nsubj")):
            return node.index <= clause.pivot.index
    return True


def _trails_pronoun(clause: Clause, word: Word) -> bool:
    """The old word order of "I kid you not"."""
    return clause.tree.tag_at(word.index - 1) == "PRP" and _closes(clause, word)


def _closes(clause: Clause, word: Word) -> bool:
    return clause.tree.tag_at(word.index + 1) in (".", ",", "")
