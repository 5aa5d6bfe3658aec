"""The English rules. Each edits the draft and returns True, or leaves it for the next one."""

from collections.abc import Callable

from tina_nli.negation.edits import Draft, Refusal
from tina_nli.negation.english import lexicon
from tina_nli.negation.english.clause import Clause, is_noun, is_plural
from tina_nli.negation.english.inflection import base_form, forms, known_lemma
from tina_nli.negation.english.polarity import lift_negation, make_positive, put_under_negation
from tina_nli.negation.english.scope import check_subject
from tina_nli.negation.tree import Word

_UNCLEAR = ("only", "just", "and", "or")  # After "not".
_DO_FOR_TENSE = {"VB": "do"} | {tense: word for word, tense in lexicon.DO.items()}


def negative_subject(clause: Clause, draft: Draft) -> bool:
    """Nobody called. → Somebody called."""
    if not clause.subject or clause.subject[0].lower not in {*lexicon.NEGATIVE_TO_POSITIVE, "not"}:
        return False
    first = clause.subject[0]
    _refuse_second_operator(clause)
    if first.lower != "not":
        if first.lower == "none" and (clause.tense == "VBZ" or clause.pivot.lower == "was"):
            draft.replace(first, "at least one")
            lift_negation(clause, draft, first)
        else:
            make_positive(clause, draft, first)
    elif clause.tree.lower_at(first.index + 1) in lexicon.TAKES_NOT:
        draft.delete(first)
    else:
        raise Refusal("quantified subject")
    return True


def existential_subject(clause: Clause, draft: Draft) -> bool:
    """Some birds swim. → No birds swim."""
    if not clause.subject or clause.subject[0].lower not in lexicon.POSITIVE_TO_NEGATIVE:
        return False
    first = clause.subject[0]
    _refuse_second_operator(clause)
    following = [word.lower for word in clause.subject[1:]]
    if clause.tree.tag_at(first.index + 1) == "CD" or "and" in following[:2]:
        raise Refusal("quantified subject")
    if clause.pivot.lower in lexicon.POSSIBILITY_MODALS or "others" in (
        w.lower for w in clause.rest
    ):
        raise Refusal("quantifier with unclear scope")
    stands_alone = first.lower == "some" and following[:1] in ([], ["of"])
    draft.replace(first, "none" if stands_alone else lexicon.POSITIVE_TO_NEGATIVE[first.lower])
    put_under_negation(clause, draft)
    return True


def universal_subject(clause: Clause, draft: Draft) -> bool:
    """All the guests left. → Not all the guests left."""
    if not clause.subject or clause.subject[0].lower not in lexicon.TAKES_NOT | {"each"}:
        return False
    first = clause.subject[0]
    _refuse_second_operator(clause)
    following = clause.subject[1:3]
    is_cleft = first.lower == "all" and any(word.tag in ("PRP", "WDT") for word in following[:1])
    if is_cleft or clause.pivot.lower in lexicon.POSSIBILITY_MODALS:
        raise Refusal("quantifier with unclear scope")
    if first.lower == "each":
        before_noun = following and following[0].lower != "of"
        draft.replace(first, "not every" if before_noun else "not every one")
    else:
        draft.insert_before(first, "not")
    return True


def plain_subject(clause: Clause, draft: Draft) -> bool:
    """The rules below negate the verb, which only a subject without a quantifier allows."""
    check_subject(clause, draft)
    return False


def frequency_adverb(clause: Clause, draft: Draft) -> bool:
    """He never eats meat. ↔ He sometimes eats meat."""
    adverbs = {word.lower: word for word in clause.adverbs}
    adverb = next((adverbs[name] for name in lexicon.FREQUENCIES if name in adverbs), None)
    if adverb is None:
        return False
    if lexicon.NOT & adverbs.keys() or clause.pivot.lower in lexicon.POSSIBILITY_MODALS:
        raise Refusal("quantifier with unclear scope")
    if adverb.lower == "never":
        is_habit = clause.tense in ("VBZ", "VBP") and clause.pivot.lower not in lexicon.HAVE
        if is_habit:
            draft.replace(adverb, "sometimes")
        else:
            draft.delete(adverb)
        lift_negation(clause, draft, adverb)
    elif adverb.lower in ("rarely", "seldom"):
        draft.replace(adverb, "often")
        draft.exact = False
        lift_negation(clause, draft, adverb)
    else:
        draft.replace(adverb, "never")
        put_under_negation(clause, draft)
    return True


def continuation(clause: Clause, draft: Draft) -> bool:
    """She still works here. ↔ She no longer works here."""
    tree = clause.tree
    negated = any(word.lower in lexicon.NOT for word in clause.adverbs)
    for word in (clause.subject + clause.middle)[-2:] + clause.rest[:2]:
        if word.lower == "no" and tree.lower_at(word.index + 1) == "longer":
            draft.replace(word, "still", through=tree.words[word.index + 1])
            lift_negation(clause, draft, word)
            return True
        if word.lower == "still" and word in clause.adverbs and word is not tree.words[-1]:
            if negated or clause.pivot.lower in lexicon.POSSIBILITY_MODALS:
                raise Refusal("quantifier with unclear scope")
            if tree.tag_at(word.index + 1) != ".":
                draft.replace(word, "no longer")
                put_under_negation(clause, draft)
                return True
    return False


def remove_not(clause: Clause, draft: Draft) -> bool:
    """She didn't buy any bread. → She bought some bread."""
    tree, pivot = clause.tree, clause.pivot
    negation = next((word for word in clause.adverbs if word.lower in lexicon.NOT), None)
    if negation is None:
        return False
    following = tree.lower_at(negation.index + 1)
    if pivot.lower in (*lexicon.POSSIBILITY_MODALS, "ai", "need") or following in _UNCLEAR:
        raise Refusal("negation with unclear scope")
    needs_negation = pivot.lower in ("can", "ca", "could") and following in lexicon.AFTER_CANNOT
    if needs_negation or following in ("budge", "dare", "necessarily"):
        raise Refusal("wording that needs the negation")
    for adverb in clause.adverbs:
        if adverb.index < negation.index and adverb.lower in lexicon.WEAK_ADVERBS:
            raise Refusal("weak adverb")
        if adverb.index < negation.index and adverb.lower in lexicon.MOSTLY_ADVERBS:
            draft.exact = False
    verb = clause.predicate
    if clause.tense == "caption":
        draft.replace(negation, "are" if is_plural(clause.subject) else "is")
    elif pivot.lower in lexicon.DO and verb is not pivot and negation.index == pivot.index + 1:
        draft.delete(pivot, through=negation)
        tense = lexicon.DO[pivot.lower]
        if tense == "VBP" and [word.lower for word in clause.subject] in (["he"], ["she"], ["it"]):
            tense = "VBZ"  # "He don't care".
        for bare in _with_bare_conjuncts(verb):
            inflected = forms(bare.lower, tense)[0]
            if inflected != bare.lower:
                draft.replace(bare, inflected)
    elif pivot.lower in lexicon.CLIPPED_MODALS:
        draft.replace(pivot, lexicon.CLIPPED_MODALS[pivot.lower], through=negation)
    else:
        draft.delete(negation)
    if any(word.lower == "and" and word.head is verb for word in clause.rest):
        draft.exact = False  # "Is not eating and sleeping" may deny the first verb alone.
    lift_negation(clause, draft, negation)
    return True


def negative_complement(clause: Clause, draft: Draft) -> bool:
    """She has no money. → She has some money."""
    for word in clause.rest:
        if word.lower in ("neither", "nor"):
            raise Refusal("negation with unclear scope")
        if word.lower in lexicon.NEGATIVE_TO_POSITIVE:
            previous = clause.tree.words[word.index - 1]
            if previous not in (clause.pivot, clause.predicate, *clause.adverbs):
                return False
            if clause.pivot.lower in lexicon.POSSIBILITY_MODALS or clause.tense == "caption":
                raise Refusal("negation with unclear scope")
            make_positive(clause, draft, word)
            return True
    return False


def possibility(clause: Clause, draft: Draft) -> bool:
    """She might win. → She cannot win."""
    if clause.pivot.lower not in lexicon.POSSIBILITY_MODALS:
        return False
    if clause.tree.lower_at(clause.pivot.index + 1) in ("well", "as", "or", "very", "also"):
        raise Refusal("modal idiom")
    draft.replace(clause.pivot, lexicon.POSSIBILITY_MODALS[clause.pivot.lower])
    put_under_negation(clause, draft)
    return True


def caption(clause: Clause, draft: Draft) -> bool:
    """A boy riding a horse. → A boy is not riding a horse."""
    if clause.tense != "caption":
        return False
    first = (clause.middle or [clause.pivot])[0]
    copula = "are not" if is_plural(clause.subject) else "is not"
    commas = [word for word in clause.subject if word.lower == ","]
    if commas == clause.subject[-1:]:
        draft.delete(commas[0])
    draft.insert_before(first, copula)
    put_under_negation(clause, draft)
    return True


def auxiliary(clause: Clause, draft: Draft) -> bool:
    """The bank has given its answer. → The bank has not given its answer."""
    if not clause.has_auxiliary:
        return False
    tree, last = clause.tree, clause.pivot
    if tree.lower_at(last.index + 1) in ("better", "rather") and last.lower in (
        "'d",
        "had",
        "would",
    ):
        raise Refusal("modal idiom")
    while last.lower != "can" and tree.lower_at(last.index + 1) in lexicon.OUTSCOPING_ADVERBS:
        last = tree.words[last.index + 1]
    following = tree.words[last.index + 1 :][:2]
    if clause.subject and clause.subject[0].lower == "there" and _is_bare_noun(following):
        draft.insert_after(last, "no")
    elif last.lower == "can":
        draft.replace(last, "cannot")
    else:
        draft.insert_after(last, "not")
    for adverb in clause.adverbs:
        if adverb.lower == "already":
            draft.replace(adverb, "yet")
        elif adverb in clause.middle and adverb.lower in lexicon.WEAK_ADVERBS:
            raise Refusal("weak adverb")
        elif adverb in clause.middle and adverb.lower in lexicon.MOSTLY_ADVERBS:
            draft.exact = False
    if _floating_quantifier(clause):
        draft.exact = False
    put_under_negation(clause, draft)
    return True


def do_support(clause: Clause, draft: Draft) -> bool:
    """She uses ropes. → She does not use ropes."""
    is_pointing = clause.tree.lower_at(clause.pivot.index - 1) in ("there", "here") and (
        known_lemma(clause.pivot.lower) in ("go", "come")
    )
    if is_pointing or clause.pivot.lower == "let" or not clause.pivot.text[0].isalpha():
        raise Refusal("no main clause")
    tense = clause.tense
    if clause.pivot.lower == "be" and tense != "VB":
        raise Refusal("unclear structure")
    opens_singular = clause.subject and clause.subject[0].lower in ("a", "an", "he", "she")
    if tense == "VBP" and opens_singular and not {"of", "and"} & {w.lower for w in clause.subject}:
        tense = "VBZ"  # The source's own slip, "a man walk", need not be repeated.
    inside = [word for word in clause.middle if word.lower not in lexicon.OUTSCOPING_ADVERBS]
    first = _floating_quantifier(clause) or (inside or [clause.pivot])[0]
    draft.insert_before(first, f"{_DO_FOR_TENSE[tense]} not")
    for verb in (clause.pivot, *clause.joined_verbs):
        base = base_form(verb.lower, clause.tense)
        if base == verb.lower and (clause.tense == "VBZ" or known_lemma(base) is None):
            raise Refusal("unknown verb")
        if base != verb.lower:
            draft.replace(verb, base)
    if not clause.rest and clause.tree.text.islower() and clause.front:
        raise Refusal("disfluent speech")
    for adverb in inside:
        if adverb.lower == "already":
            draft.replace(adverb, "yet")
    put_under_negation(clause, draft)
    return True


RULES: tuple[Callable[[Clause, Draft], bool], ...] = (
    negative_subject,
    existential_subject,
    universal_subject,
    plain_subject,
    frequency_adverb,
    continuation,
    remove_not,
    negative_complement,
    possibility,
    caption,
    auxiliary,
    do_support,
)


def _refuse_second_operator(clause: Clause) -> None:
    """A quantified subject is not rewritten above another negation: "Some birds do not swim"."""
    words = clause.adverbs + clause.rest[:2]
    if any(word.lower in lexicon.NEGATIVES | lexicon.STANCE_ADVERBS for word in words):
        raise Refusal("quantifier with unclear scope")


def _with_bare_conjuncts(verb: Word) -> list[Word]:
    verbs = [verb]
    for bare in verbs:
        verbs += [
            child
            for child in bare.children
            if child.relation == "conj" and child.tag == "VB" and not child.child("aux", "nsubj")
        ]
    return verbs


def _is_bare_noun(words: list[Word]) -> bool:
    if not words or words[0].lower in lexicon.NOT_AFTER_NO:
        return False
    return is_noun(words[0]) or (words[0].tag == "JJ" and is_noun(words[-1]))


def _floating_quantifier(clause: Clause) -> Word | None:
    """The "all" of "they all left"."""
    floats = len(clause.subject) > 1 and clause.subject[-1].lower in ("all", "both", "each")
    return clause.subject[-1] if floats else None
