"""Checks on what would stay outside a negation's scope."""

from tina_nli.negation.edits import Draft, Refusal
from tina_nli.negation.english import lexicon
from tina_nli.negation.english.clause import FINITE_TAGS, Clause, is_noun
from tina_nli.negation.tree import Word


def check_surroundings(clause: Clause, draft: Draft) -> None:
    """Refuse, or mark the draft as stronger, for words that outscope any negation."""
    tree = clause.tree
    if tree.lower_at(0) in ("maybe", "perhaps", "possibly"):
        raise Refusal("weak adverb")
    if tree.lower_at(0) in ("here", "there") and clause.front and len(clause.rest) < 2:
        raise Refusal("no main clause")  # "Here we are."
    for word in _outside_subclauses(clause):
        if word.lower in lexicon.WEAK_ADVERBS or word.lower in lexicon.EXISTENTIALS:
            raise Refusal("weak adverb" if word.tag == "RB" else "quantifier with unclear scope")
        if word.lower == "times" and tree.lower_at(word.index - 1) == "at":
            raise Refusal("weak adverb")
        if word.lower in lexicon.NEGATIVES or word.lower in ("only", "let"):
            raise Refusal("unclear structure")
        if word.lower == "either" and tree.lower_at(word.index + 1) != "way":
            raise Refusal("alternatives")
        if word.lower in lexicon.STANCE_ADVERBS | lexicon.MOSTLY_ADVERBS | {
            "every",
            "each",
            "most",
        }:
            draft.exact = False
    for word in clause.adverbs:
        if word.lower in lexicon.NEAR_NEGATIVES | lexicon.FOCUS_ADVERBS:
            raise Refusal("focus word")
        if word.lower in ("maybe", "perhaps", "possibly", "potentially"):
            raise Refusal("weak adverb")
        if word.lower in lexicon.STANCE_ADVERBS:
            draft.exact = False
    for word in clause.front + clause.rest:
        is_aside = word.lower in ("maybe", "perhaps") and tree.tag_at(word.index + 1) in (".", "")
        if is_aside:
            raise Refusal("weak adverb")
        is_condition = word.lower in lexicon.CONDITIONS and tree.lower_at(word.index - 1) != "as"
        if is_condition and word.head and word.head.relation != "ccomp":
            draft.exact = False
        if word.lower in lexicon.CONCESSIONS or _adds_a_claim(clause, word):
            draft.exact = False
    # A link in front joins this clause to an earlier one that the parser missed.
    links = [word for word in clause.front[2:] if word.lower in ("and", "but", ";")]
    after_comma = any(tree.lower_at(link.index - 1) == "," for link in links)
    if links and (after_comma or clause.front[-1].lower != "," or links[-1].lower != "and"):
        draft.exact = False
    if clause.pivot.lower in lexicon.NECESSITY_MODALS or clause.tense == "VB":
        draft.exact = False


def check_subject(clause: Clause, draft: Draft) -> None:
    """A negated verb denies the sentence only if the subject picks out the same things."""
    if not clause.subject:
        if clause.tense != "VB":
            raise Refusal("no subject before the verb")
        return
    first = clause.subject[0]
    opens_aside = first.tag in ("IN", "TO") and first.relation in ("prep", "case")
    opens_aside |= first.tag == "RB" and clause.tree.lower_at(first.index + 1) in lexicon.FACING
    if clause.tense != "caption" and (
        opens_aside or (first.tag, clause.tree.tag_at(1)) == ("VBN", "IN")
    ):
        raise Refusal("no subject before the verb")
    determiners = subject_determiners(clause)
    words = [word.lower for word in determiners]
    is_definite = words[0] in ("the", "these", "those") or determiners[0].tag == "PRP$"
    is_name = [word.tag for word in determiners[1:2]] == ["NNP"] and determiners[0].tag == "NNP"
    if any(word in lexicon.MAJORITIES for word in words[:2]) and words[:2] != ["the", "most"]:
        draft.exact = False
    elif words[0] in lexicon.AMOUNT_BOUNDS and _is_counted(clause):
        raise Refusal("quantified subject")
    elif not (is_definite or is_name):
        quantifiers = lexicon.VAGUE_AMOUNTS | lexicon.TAKES_NOT | {*lexicon.POSITIVE_TO_NEGATIVE}
        if quantifiers.intersection(words) or words[:2] == ["a", "number"]:
            raise Refusal("quantified subject")
        is_bare = words[0] not in lexicon.INDEFINITES and determiners[0].tag != "CD"
        if is_bare and any(word.lower in lexicon.EXISTENTIALS for word in clause.subject):
            raise Refusal("quantified subject")
    following = clause.tree.lower_at(determiners[-1].index + 1)
    if following in ("or", "nor") or _joins_a_quantifier(clause):
        raise Refusal("quantified subject")


def subject_determiners(clause: Clause) -> list[Word]:
    """The subject's words up to the end of its first run of nouns."""
    for position, word in enumerate(clause.subject[:-1]):
        if (is_noun(word) or word.tag == "PRP") and not is_noun(clause.subject[position + 1]):
            return clause.subject[: position + 1]
    return clause.subject


def _adds_a_claim(clause: Clause, word: Word) -> bool:
    """Whether the word opens a further claim that the parse did not set apart."""
    if word.index < clause.pivot.index:
        return False
    after_comma = clause.tree.lower_at(word.index - 1) == ","
    before_verb = clause.tree.tag_at(word.index + 1) in FINITE_TAGS
    joins = word.lower == "while" or (word.lower == "and" and before_verb)
    return word.lower in ("but", ";") or (after_comma and joins)


def _is_counted(clause: Clause) -> bool:
    """False for "little girls", true for "about 20 girls", "more girls" and "little hope"."""
    first, *others = clause.subject
    if first.lower == "little":
        return not others or others[0].lower in ("of", "evidence", "progress", "attention", "hope")
    return True


def _joins_a_quantifier(clause: Clause) -> bool:
    words = [word.lower for word in subject_determiners(clause)]
    after = [word.lower for word in clause.subject[len(words) :][:2]]
    return after[:1] == ["and"] and bool({"no", "all", "every"}.intersection(after))


def _outside_subclauses(clause: Clause) -> list[Word]:
    """The words before the subject that belong to the main clause itself."""
    return [
        word
        for word in clause.front
        if not any(
            node.relation in ("advcl", "relcl", "acl") and node in clause.front
            for node in word.lineage()
        )
        and not (word.lower == "no" and clause.tree.lower_at(word.index + 1) == ",")
    ]
