"""The rules, in order. Each edits the draft and returns True, or returns False to pass."""

from collections.abc import Callable, Mapping

from tina_nli.negation.edits import Draft, Refusal
from tina_nli.negation.portuguese import lexicon
from tina_nli.negation.portuguese.clause import Clause
from tina_nli.negation.portuguese.clitics import enclitic_form, proclitic_form
from tina_nli.negation.portuguese.scope import check_subject
from tina_nli.negation.tree import Word


def negative_subject(clause: Clause, draft: Draft) -> bool:
    """Ninguém telefonou → Alguém telefonou."""
    word = _opening(clause)
    if not word or word.lower not in lexicon.TO_POSITIVE:
        return False
    _check_single(clause, word)
    draft.replace(word, lexicon.TO_POSITIVE[word.lower])
    _drop_concord(clause, draft)
    return True


def indefinite_subject(clause: Clause, draft: Draft) -> bool:
    """Alguém viu algo → Ninguém viu nada."""
    word = _opening(clause)
    if not word or word.lower not in lexicon.TO_NEGATIVE:
        return False
    _check_single(clause, word)
    draft.replace(word, lexicon.TO_NEGATIVE[word.lower])
    _add_concord(clause, draft)
    return True


def universal_subject(clause: Clause, draft: Draft) -> bool:
    """Todos saíram ↔ Nem todos saíram."""
    word = _opening(clause)
    if word and word.index and clause.tree.lower_at(word.index - 1) == "nem":
        word = clause.tree.words[word.index - 1]
    is_denied = word is not None and word.lower == "nem"
    if not word or clause.tree.lower_at(word.index + is_denied) not in lexicon.UNIVERSAL:
        return False
    _check_single(clause, word)
    if is_denied:
        draft.delete(word)
    else:
        draft.insert_before(word, "nem")
    return True


def remove_negation(clause: Clause, draft: Draft) -> bool:
    """não fez → fez, ainda não partiu → já partiu, já não chove → ainda chove."""
    check_subject(clause, draft)
    if clause.before != "não":
        return False
    negation = clause.tree.words[clause.start.index - 1]
    following = clause.tree.lower_at(clause.verb.index + 1)
    if following in ("mais", "muito", "tão", "assim", "nem") or "mas sim" in clause.tree.text:
        raise Refusal("negation with unclear scope")
    _drop_concord(clause, draft)
    phase = {"ainda": "já", "já": "ainda"}.get(clause.tree.lower_at(negation.index - 1))
    if phase:
        draft.replace(clause.tree.words[negation.index - 1], phase, through=negation)
    elif clause.start is clause.verb:
        draft.delete(negation)
    elif clause.start.index + 1 == clause.verb.index:
        verb = enclitic_form(clause.start.lower, clause.verb.lower, clause.verb.features)
        draft.replace(negation, verb, through=clause.verb)
    else:
        raise Refusal("unclear clitic")
    return True


def time_adverb(clause: Clause, draft: Draft) -> bool:
    """já ↔ ainda não, ainda ↔ já não, nunca → já, sempre ↔ nem sempre."""
    if clause.before not in ("já", "ainda", "sempre", *lexicon.NEVER):
        return False
    word = clause.tree.words[clause.start.index - 1]
    is_past = "Tense=Past" in clause.verb.features or clause.verb.lower.endswith("ram")
    if word.lower in lexicon.NEVER:
        if not is_past or clause.tree.lower_at(word.index - 1) in ("quase", "ainda"):
            raise Refusal("negation with unclear scope")
        _drop_concord(clause, draft)
        draft.replace(word, "já")
    elif word.lower == "sempre":
        if clause.tree.lower_at(word.index - 1) == "nem":
            draft.delete(clause.tree.words[word.index - 1])
        else:
            draft.insert_before(word, "nem")
    elif word.lower == "ainda" and is_past:
        raise Refusal("focus word")  # With a past tense it means "also".
    else:
        _check_positive(clause)
        _add_concord(clause, draft)
        draft.replace(word, "ainda não" if word.lower == "já" else "já não")
    return True


def add_negation(clause: Clause, draft: Draft) -> bool:
    """aprovou → não aprovou, demitiu-se → não se demitiu."""
    _check_positive(clause)
    tree, verb = clause.tree, clause.verb
    if {"já", "ainda"} & {tree.lower_at(verb.index + 1), *(word.lower for word in clause.front)}:
        raise Refusal("adverb with wide scope")
    _add_concord(clause, draft)
    moved = proclitic_form(verb.lower)
    if moved == verb.lower:
        draft.insert_before(clause.start, "não")
    else:
        draft.replace(verb, f"não {moved}")
    draft.scope = verb.start, clause.words[-1].end
    return True


RULES: tuple[Callable[[Clause, Draft], bool], ...] = (
    negative_subject,
    indefinite_subject,
    universal_subject,
    remove_negation,
    time_adverb,
    add_negation,
)


def _opening(clause: Clause) -> Word | None:
    """The first word of a subject that stands before its verb."""
    subject = clause.subject
    return subject[0] if subject and subject[0].index < clause.start.index else None


def _check_single(clause: Clause, word: Word) -> None:
    others = {each.lower for each in clause.front if each is not word}
    if others & {*lexicon.NEGATIVE, "já", "ainda", "mais"}:
        raise Refusal("negation with unclear scope")


def _check_positive(clause: Clause) -> None:
    if any(word.lower in lexicon.NEGATIVE for word in clause.words):
        raise Refusal("negation with unclear scope")


def _add_concord(clause: Clause, draft: Draft) -> None:
    if any(word.lower in ("alguns", "algumas") for word in clause.rest):
        raise Refusal("quantifier with unclear scope")
    _swap(clause, draft, lexicon.TO_NEGATIVE)


def _drop_concord(clause: Clause, draft: Draft) -> None:
    stranded = (lexicon.NEGATIVE | lexicon.NEEDS_NEGATION).difference(lexicon.TO_POSITIVE)
    later = {word.lower for word in clause.tree.words[clause.verb.index :]}
    elsewhere = later.difference(word.lower for word in clause.rest)
    is_unlicensed = elsewhere & lexicon.TO_POSITIVE.keys() and not later & {"não", "sem"}
    if (
        later & {"nem", *lexicon.TO_NEGATIVE}
        or is_unlicensed
        or any(word.lower in stranded for word in clause.rest)
    ):
        raise Refusal("negation with unclear scope")
    _swap(clause, draft, lexicon.TO_POSITIVE)


def _swap(clause: Clause, draft: Draft, counterparts: Mapping[str, str]) -> None:
    for word in clause.rest:
        # "Nada" is also "swims", and "algo" also "somewhat".
        if word.lower in counterparts and word.tag != "VERB":
            if word.relation == "advmod" or clause.tree.lower_at(word.index - 1) == "sem":
                raise Refusal("quantifier with unclear scope")
            draft.replace(word, counterparts[word.lower])
