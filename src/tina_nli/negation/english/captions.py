"""Find the pivot where the parse shows no main verb, as it often does not in a caption."""

from tina_nli.negation.english import lexicon
from tina_nli.negation.english.clause import FINITE_TAGS, is_noun, is_plural
from tina_nli.negation.english.inflection import can_be, known_lemma, parts_of_speech
from tina_nli.negation.tree import Tree, Word

_AFTER_A_VERB = ("DT", "IN", "RP", "RB", "TO", "PRP", "PRP$", "CD")
_INSIDE_A_NOUN_PHRASE = ("NN", "NNP", "JJ", "VBN", "VBG", "HYPH", "RB")


def hidden_verb(tree: Tree, before: int) -> tuple[Word, str] | None:
    """The first word that is a present-tense verb although the tagger took it for a noun."""
    for word in _opening_phrase(tree)[1:before]:
        previous = tree.words[word.index - 1]
        if previous.tag == "RB" and word.index > 1:
            previous = tree.words[word.index - 2]
        if word.tag not in ("NN", "NNS", "VB") or not _ends_noun_phrase(tree, previous):
            continue
        if _in_compound(tree, word):
            continue
        following = tree.tag_at(word.index + 1)
        if tree.lower_at(word.index + 1) == "of" or following in (*FINITE_TAGS, "POS"):
            continue
        is_action = known_lemma(word.lower) in lexicon.ACTION_VERBS
        plural = is_plural(tree.words[: word.index])
        if not plural and can_be(word.lower, "VBZ"):
            # A plural noun cannot close a phrase that "a" opened.
            if _opened_by_singular(tree, previous) and (is_action or following[:2] != "NN"):
                return word, "VBZ"
            if previous.tag == "NNS" and following == "IN":  # "A boy in goggles surfaces at".
                return word, "VBZ"
            if (
                is_action
                and following in (*_AFTER_A_VERB, ".", "")
                and (word.index > 1 or following)
            ):
                return word, "VBZ"
        elif word.tag != "NNS" and can_be(word.lower, "VBP"):
            after_plural = previous.tag == "NNS" and (is_action or following in _AFTER_A_VERB)
            if after_plural or (plural and is_action and following in _AFTER_A_VERB):
                return word, "VBP"
    return None


def last_resort_verb(tree: Tree) -> tuple[Word, str] | None:
    """Weaker signs of a missed verb, for a sentence that is no caption either."""
    for word in _opening_phrase(tree)[1:]:
        previous = tree.words[word.index - 1]
        if not word.text.islower() or _in_compound(tree, word):
            continue
        if not (_ends_noun_phrase(tree, previous) or previous.relation == "nsubj"):
            continue
        takes_object = tree.tag_at(word.index + 1) in ("DT", "PRP", "PRP$", "CD", "NNP")
        if not (takes_object or parts_of_speech(word.lower) == {"VERB"}):
            continue
        plural = is_plural(tree.words[: word.index])
        for tense in ("VBP" if plural else "VBZ", "VBD"):
            if can_be(word.lower, tense) and not (tense == "VBD" and word.tag == "VBN"):
                return word, tense
    return None


def caption_pivot(tree: Tree) -> Word | None:
    """Where "is" belongs in a noun phrase that describes a scene."""
    words = _opening_phrase(tree)
    first_noun = next((w for w in words if _ends_noun_phrase(tree, w, opening=True)), None)
    if first_noun is None or words[0].tag in ("EX", "IN", "CC", "TO", "RB", "VBG", "VB"):
        return None
    later = [word for word in words[first_noun.index + 1 :] if not _in_compound(tree, word)]
    participles = [word for word in later if _is_participle(tree, word)]
    actions = [word for word in participles if word.lower not in lexicon.DESCRIPTIVE_PARTICIPLES]
    if participles:
        pivot = next((word for word in actions if word.tag == "VBG"), (actions or participles)[0])
        before = words[: pivot.index]
        if any(word.tag in ("VBZ", "VBP", "MD", "``") for word in before):
            return None
        # After a comma, a participle trails a title or the fragment of a longer sentence.
        if before[-1].lower == "," and not any(word.lower in lexicon.ACTORS for word in before):
            return None
        if _may_be_past_tense(tree, first_noun, pivot):
            return None
        return pivot if _describes_the_subject(before, pivot) else None
    # Only a scene's subject is placed by a bare preposition; a title's is merely narrowed.
    is_scene = words[0].lower in lexicon.INDEFINITES or first_noun.lower in lexicon.ACTORS
    if not (is_scene or (words[0].text.isalpha() and words[0].tag == "CD")):
        return None
    if any(word.tag.startswith("V") or word.tag == "MD" for word in later):
        return None
    places = [word for word in later if word.lower in lexicon.PLACE_PREPOSITIONS]
    # "In" often dresses the subject: "a man in a red coat at a table".
    place = next((word for word in places if word.lower != "in"), places[-1] if places else None)
    return place if place and _describes_the_subject(words[: place.index], place) else None


def _may_be_past_tense(tree: Tree, noun: Word, participle: Word) -> bool:
    """True for "The dog barked at the cat", which is no caption whatever the tagger says."""
    if tree.lower_at(0) != "the" or participle.index != noun.index + 1:
        return False
    is_passive = tree.lower_at(participle.index + 1) == "by"
    is_state = participle.lower in lexicon.STATE_PARTICIPLES
    return can_be(participle.lower, "VBD") and not (is_passive or is_state)


def _describes_the_subject(before: list[Word], pivot: Word) -> bool:
    """False where the pivot may describe a later noun: "a street with people walking"."""
    link = next((word for word in before[1:] if word.tag == "IN"), None)
    if link is None:
        return True
    if not pivot.lower.endswith("ing") and any(word.lower == "with" for word in before):
        return pivot.lower in lexicon.STATE_PARTICIPLES
    head = {word.lower for word in before[: link.index]}
    later_actor = any(word.lower in lexicon.ACTORS for word in before[link.index :])
    return not later_actor or bool(head & (lexicon.ACTORS | lexicon.GROUPS))


def _ends_noun_phrase(tree: Tree, word: Word, opening: bool = False) -> bool:
    """Whether the word is a noun, or is used as one: "a girl in blue", "a human"."""
    if is_noun(word) or word.tag == "PRP" or word.lower in lexicon.ACTORS - {"another"}:
        return True
    if word.lower in lexicon.COLOURS:
        return not opening and tree.lower_at(word.index - 1) in ("in", "and")
    if word.tag != "JJ":
        return False
    # "A young daredevil leaps": a word that can be a noun, between an adjective and an action.
    before_action = known_lemma(tree.lower_at(word.index + 1)) in lexicon.ACTION_VERBS
    kinds = parts_of_speech(word.lower)
    return "ADJ" not in kinds or ("NOUN" in kinds and before_action)


def _opening_phrase(tree: Tree) -> list[Word]:
    """The words before any subordinate or relative clause."""
    for word in tree.words[1:]:
        if word.lower in lexicon.SUBORDINATORS or word.tag in ("WP", "WDT", "WP$", "WRB", ":"):
            return tree.words[: word.index]
    return tree.words


def _is_participle(tree: Tree, word: Word) -> bool:
    previous = tree.words[word.index - 1]
    if previous.tag in ("DT", "IN", "CC", "TO", "PRP$", "POS", "CD") or previous.tag[:1] == "V":
        return False
    if previous.tag == "JJ" and not _ends_noun_phrase(tree, previous):
        return False
    following = tree.tag_at(word.index + 1)
    if word.tag in ("VBN", "VBD"):
        return following in ("IN", "RP", "RB", "TO", ".", "")
    if word.tag == "VBG":
        return word.relation not in ("amod", "compound") or previous.index < 2
    is_action = word.lower.endswith("ing") and known_lemma(word.lower) in lexicon.ACTION_VERBS
    return (
        is_action
        and _ends_noun_phrase(tree, previous)
        and (following[:2] != "NN" or previous.index < 2)
    )


def _in_compound(tree: Tree, word: Word) -> bool:
    return "-" in (tree.text[word.start - 1 : word.start], tree.text[word.end : word.end + 1])


def _opened_by_singular(tree: Tree, noun: Word) -> bool:
    for word in reversed(tree.words[: noun.index + 1]):
        if word.lower in lexicon.INDEFINITES:
            return True
        if word.lower in ("few", "couple", "dozen") or word.tag not in _INSIDE_A_NOUN_PHRASE:
            return False
    return False
