"""Checks on what would stay outside a negation's scope."""

from tina_nli.negation.edits import Draft, Refusal
from tina_nli.negation.portuguese import lexicon
from tina_nli.negation.portuguese.clause import Clause


def check_surroundings(clause: Clause, draft: Draft) -> None:
    """Refuse, or mark the draft as stronger, for words that outscope any negation."""
    front = {word.lower for word in clause.front}
    everywhere = {word.lower for word in clause.words}
    following = clause.tree.lower_at(clause.verb.index + 1)
    if (
        front & lexicon.FOCUS
        or following in lexicon.FOCUS
        or clause.before in ("até", "mal", "pouco")
    ):
        raise Refusal("focus word")
    if (front | {following}) & lexicon.WEAK_ADVERBS or "talvez" in everywhere:
        raise Refusal("adverb with wide scope")
    links = {
        word.lower
        for child in clause.head.children
        if child.relation == "advcl"
        for word in child.subtree()[:2]
        if word.relation == "mark" or word.tag == "SCONJ"
    }
    if links & lexicon.CONDITIONAL or (
        clause.tree.lower_at(0) in lexicon.CONDITIONAL and clause.start.index
    ):
        raise Refusal("conditional")
    joiners = {
        word.lower for each in clause.conjoined for word in each.children if word.relation == "cc"
    }
    if "ou" in joiners:
        raise Refusal("alternatives")
    has_second_claim = clause.conjoined or (
        {"mas", "pois", "porque"} & {w.lower for w in clause.tree.words[1:]}
    )
    if (
        has_second_claim
        or front & lexicon.STRONG_ADVERBS
        or clause.verb.lower in lexicon.OBLIGATION
    ):
        draft.exact = False


def check_subject(clause: Clause, draft: Draft) -> None:
    """For a negation that goes on the verb."""
    subject = [word.lower for word in clause.subject]
    opening = [word.lower for word in clause.front[:3]]
    if lexicon.OTHER_QUANTIFIERS.intersection(subject[:3] + opening) or subject[:2] in (
        ["mais", "de"],
        ["cerca", "de"],
    ):
        raise Refusal("quantifier with unclear scope")
    front = {word.lower for word in clause.front}
    if front & {*lexicon.TO_NEGATIVE, *lexicon.TO_POSITIVE, "nem"}:
        raise Refusal("quantifier with unclear scope")
    # "A e B não vieram" says that neither came.
    if front & lexicon.UNIVERSAL or any(
        word.relation == "conj" and word.head and word.head.relation == "nsubj"
        for word in clause.subject
    ):
        draft.exact = False
