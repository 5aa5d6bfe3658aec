"""Split a sentence into the clauses that it asserts."""

import re

from tina_nli.negation.edits import Refusal
from tina_nli.negation.english import lexicon
from tina_nli.negation.english.captions import caption_pivot, hidden_verb, last_resort_verb
from tina_nli.negation.english.clause import (
    FINITE_TAGS,
    Clause,
    is_adverb,
    is_auxiliary,
    is_noun,
    is_plural,
    predicate_of,
)
from tina_nli.negation.english.inflection import base_form, can_be, parts_of_speech
from tina_nli.negation.tree import Tree, Word

_WH_TAGS = ("WDT", "WP", "WP$", "WRB")
_NEXT_SENTENCE = re.compile(r"""["'”’)]*\s+["'“‘(]*[A-ZÀ-Þ\d]""")
_ASIDES = {("you", "know"), ("i", "mean"), ("you", "see")}


def check_statement(tree: Tree) -> None:
    """Refuse text that is not one statement."""
    for word in tree.words:
        if word.text in (".", "!", "?") and _NEXT_SENTENCE.match(tree.text, word.end):
            raise Refusal("more than one sentence")
    if "?" in tree.text or (tree.lower_at(0) == "who" and tree.tag_at(1) in FINITE_TAGS):
        raise Refusal("question")
    if any(word.lower in lexicon.FILLERS and not word.text.isupper() for word in tree.words):
        raise Refusal("disfluent speech")
    unpunctuated = tree.text.lstrip()[0].islower() and not {".", ","} & set(tree.text)
    if unpunctuated and sum(word.tag in FINITE_TAGS for word in tree.words) > 2:
        raise Refusal("disfluent speech")


def asserted_clauses(tree: Tree) -> list[Clause]:
    """The main clause, then any clauses coordinated with it or set beside it."""
    finite = [word for word in tree.words if _is_finite(tree, word)]
    verbs = [verb for verb in finite if _is_asserted(tree, verb)]
    verbs = [verb for verb in verbs if not _is_attribution(tree, verb)]
    following = next((verb for verb in finite if verbs and verb.index > verbs[0].index), None)
    if following and _is_inside_subject(tree, verbs[0], following, following in verbs):
        verbs = [following, *(verb for verb in verbs if verb.index > following.index)]
    unopened = _first_unopened(tree, finite)
    if unopened and (not verbs or unopened.index < verbs[0].index):
        verbs.insert(0, unopened)
    tenses = {verb: _tense(tree, verb) for verb in verbs}
    first = verbs[0] if verbs else None
    if first is None or not _has_subject(first) or _follows_a_break(tree, first):
        hidden = hidden_verb(tree, first.index if first else len(tree.words))
        if hidden:
            verbs.insert(0, hidden[0])
            tenses[hidden[0]] = hidden[1]
    if not verbs or _follows_a_caption(tree, verbs[0]):
        pivot = caption_pivot(tree)
        found = (pivot, "caption") if pivot else last_resort_verb(tree)
        if found is None or (verbs and found[0].index >= verbs[0].index):
            raise Refusal("no main clause")
        verbs.insert(0, found[0])
        tenses[found[0]] = found[1]

    # "Before they get injured they are separated", where the parser missed the first word.
    opens_clause = (
        tree.lower_at(int(tree.tag_at(0) == "CC")) in lexicon.SUBORDINATORS
        and verbs[0] in finite[:-1][:1]
    )
    if opens_clause and not any(w.tag in (",", "VBG") for w in tree.words[: verbs[0].index]):
        raise Refusal("unclear structure")

    clauses = [_clause(tree, verbs[0], tenses[verbs[0]], 0)]
    for verb in verbs[1:]:
        last = clauses[-1]
        if verb not in last.rest:
            continue
        if _shares_negation(last, verb, tenses[verb]):
            last.joined_verbs.append(verb)
            continue
        start = _start_of_later_clause(tree, last, verb)
        last.rest = [word for word in last.rest if word.index < start]
        clauses.append(_clause(tree, verb, tenses[verb], start))
    return clauses


def _is_inside_subject(tree: Tree, first: Word, second: Word, is_asserted: bool) -> bool:
    """Whether nothing links two main verbs, so that the first is a noun or a participle."""
    between = tree.words[first.index + 1 : second.index]
    if any(word.tag in ("CC", ",", ":", "PRP", *_WH_TAGS) for word in between):
        return False
    if (first.tag, second.tag) == ("VBZ", "VBP") and all(map(is_adverb, between)):
        return not is_auxiliary(tree, first)  # "Audit reports continually show".
    if not is_asserted:
        is_participle = first.tag == "VBD" and tree.tag_at(first.index + 1) == "IN"
        openers = lexicon.SUBORDINATORS | {"that", "("}
        if not is_participle or second.tag == "VB" or openers & {w.lower for w in between}:
            return False
    subject = predicate_of(second).child("nsubj")
    has_own_subject = subject is not None and subject.subtree()[0].index > first.index
    return not has_own_subject and not is_auxiliary(tree, first) and second.tag != "VBD"


def _first_unopened(tree: Tree, finite: list[Word]) -> Word | None:
    """Where the parse has failed, pair each "who" or "because" with the next verb, by order."""
    open_clauses = 0
    for word in tree.words:
        opens = word.lower in lexicon.SUBORDINATORS or word.lower in ("that", "(", "let")
        is_preposition = word.lower in lexicon.ALSO_PREPOSITIONS and word.relation in (
            "prep",
            "case",
        )
        if word.tag in _WH_TAGS or (opens and word.tag != "DT" and not is_preposition):
            open_clauses += 1
        elif word in finite:
            if open_clauses:
                open_clauses -= 1
            elif word.index and (is_auxiliary(tree, word) or word.tag == "VBZ"):
                follows_pronoun = tree.tag_at(word.index - 1) in ("PRP", "CC")
                doubtful = not is_auxiliary(tree, word) and word.relation in ("relcl", "compound")
                return None if follows_pronoun or doubtful or _is_attribution(tree, word) else word
            else:
                break
    return None


def _is_finite(tree: Tree, word: Word) -> bool:
    if word.tag not in (*FINITE_TAGS, "VB", "VBN") or tree.lower_at(word.index - 1) == "to":
        return False
    is_modifier = word.relation in ("amod", "compound") and tree.tag_at(word.index + 1)[:2] == "NN"
    if is_modifier and not (word.tag == "VBZ" and parts_of_speech(word.lower) <= {"VERB", "AUX"}):
        return False
    if word.tag == "MD" and tree.lower_at(word.index - 1) in ("of", "the", "his", "her", "free"):
        return False  # "Strength of will".
    if word.lower in lexicon.STATE_PARTICIPLES and tree.tag_at(word.index + 1) in ("IN", "RP"):
        return False
    if (word.tag, tree.lower_at(word.index + 1), tree.tag_at(word.index + 2)) == (
        "VBD",
        "and",
        "VBG",
    ):
        return False  # "A worker crouched and working".
    predicate = predicate_of(word)
    if any(aux.relation == "aux" and aux.index < word.index for aux in predicate.children):
        return False
    if word.tag in FINITE_TAGS:
        # "He was tried and convicted": a participle that looks like a past tense.
        shares_auxiliary = word.relation == "conj" and word.head and word.head.tag == "VBN"
        return not (shares_auxiliary and word.tag == "VBD" and not word.child("obj", "nsubj"))
    if word.tag == "VBN":
        return _has_subject(word) and bool(word.child("obj", "ccomp")) and can_be(word.lower, "VBD")
    return (_has_subject(word) and word.relation in ("root", "conj")) or _is_command(tree, word)


def _is_command(tree: Tree, verb: Word) -> bool:
    opens = all(word.tag in ("RB", "UH", "CC", "``", ",") for word in tree.words[: verb.index])
    is_verb = opens and can_be(verb.lower, "VBP") and not tree.text.islower()
    return is_verb and predicate_of(verb).tag == "VB" and not _has_subject(verb)


def _has_subject(verb: Word) -> bool:
    return bool(predicate_of(verb).child("nsubj", "csubj", "expl") or verb.child("nsubj"))


def _is_asserted(tree: Tree, verb: Word) -> bool:
    """False for a verb in a subordinate, relative or bracketed clause."""
    before = tree.text[: verb.start]
    if before.count("(") > before.count(")"):
        return False
    for node in predicate_of(verb).lineage():
        if _is_introduced(node):
            return False
        if node.head is None:
            break
        if node.relation in ("relcl", "acl", "csubj"):
            # With neither "who" nor a subject, it is a main verb that the parser misplaced.
            misplaced = node is predicate_of(verb) and not _has_subject(verb)
            return misplaced and verb.tag != "VBD" and _is_asserted(tree, node.head)
        complement = node.relation in ("ccomp", "xcomp") and node.index > node.head.index
        if complement and not _is_inverted_attribution(tree, node.head):
            return False
    return True


def _is_introduced(predicate: Word) -> bool:
    """Whether a word such as "because", "that" or "who" opens the predicate's clause."""
    for child in predicate.children:
        if child.index > predicate.index:
            break
        if child.relation == "mark" and child.lower not in ("so", "for", "to"):
            return True
        if child.relation in ("csubj", "advcl", "ccomp", "parataxis", "punct"):
            continue
        for word in (child, *child.children):
            is_free_relative = word is not child and child.tag.startswith("V")
            if word.tag in _WH_TAGS and not is_free_relative and not child.child("relcl"):
                return True
    return False


def _is_inverted_attribution(tree: Tree, verb: Word) -> bool:
    return verb.relation == "parataxis" and tree.lower_at(verb.index + 1) == ","


def _is_attribution(tree: Tree, verb: Word) -> bool:
    """Whether the verb only names the source of the claim, as in "…, police said"."""
    predicate = predicate_of(verb)
    if (tree.lower_at(verb.index - 1), verb.lower) in _ASIDES:
        in_speech = tree.text.lstrip()[0].islower()
        return (
            in_speech or predicate.relation == "parataxis" or tree.lower_at(verb.index + 1) == ","
        )
    if base_form(predicate.lower, predicate.tag) not in lexicon.SPEECH_VERBS:
        return False
    if tree.lower_at(verb.index - 1) == "," and tree.tag_at(verb.index + 1) == "NNP":
        is_quoted = any(word.tag in ("``", "''") for word in tree.words[verb.index :][:6])
        claim = predicate.child("ccomp")
        return is_quoted or claim is None or claim.index < verb.index
    claim_before = any(
        child.relation in ("ccomp", "advcl") and child.index < verb.index and _is_claim(child)
        for child in predicate.children
    )
    claim_after = any(
        child.relation in ("ccomp", "xcomp") and child.index > verb.index
        for child in predicate.children
    )
    return not claim_after and (claim_before or predicate.relation == "parataxis")


def _is_claim(predicate: Word) -> bool:
    return _has_subject(predicate) and not _is_introduced(predicate)


def _follows_a_break(tree: Tree, verb: Word) -> bool:
    """Whether the verb comes after "and" or "while", so that an earlier one was likely missed."""
    if any(word.lower in ("as", "while") for word in tree.words[1 : verb.index]):
        return True
    return tree.lower_at(verb.index - 1) in lexicon.COORDINATORS or (
        predicate_of(verb).relation != "root" and not is_auxiliary(tree, verb)
    )


def _follows_a_caption(tree: Tree, verb: Word) -> bool:
    """Whether the first finite verb only continues a phrase: "A man smiling and a dog barks"."""
    predicate = predicate_of(verb)
    if predicate.relation == "conj" and predicate.head and predicate.head.tag == "VBG":
        return predicate.head.relation == "root"
    return tree.lower_at(verb.index - 1) in ("and", "but") and verb.index > 1


def _tense(tree: Tree, verb: Word) -> str:
    if verb.tag in ("VBZ", "MD"):
        return verb.tag
    if verb.tag in ("VBD", "VBN"):
        return "VBZ" if can_be(verb.lower, "VBZ") else "VBD"
    if _is_command(tree, verb):
        return "VB"
    # "The judge put": a present tense would have ended in -s.
    subject = verb.child("nsubj")
    singular = subject and subject.tag != "PRP" and not is_plural(subject.subtree())
    return "VBD" if singular and can_be(verb.lower, "VBD") else "VBP"


def _clause(tree: Tree, pivot: Word, tense: str, start: int) -> Clause:
    before = tree.words[start : pivot.index]
    end = len(before)
    while end and is_adverb(before[end - 1]) and before[end - 1].lower not in lexicon.PLACE_ADVERBS:
        if end == 1 and before[0].text.istitle() and not parts_of_speech(before[0].lower):
            break  # A name that the tagger took for an adverb.
        end -= 1
    predicate = predicate_of(pivot)
    head = predicate.child("expl") or predicate.child("nsubj", "csubj") or pivot.child("nsubj")
    first = 0
    if head and tense != "caption":
        first = max(head.subtree()[0].index - start, 0)
        if head.index > pivot.index:
            opens_with_noun = before and (before[0].tag in ("DT", "JJ") or is_noun(before[0]))
            first = 0 if opens_with_noun and start == 0 and pivot.relation == "aux" else end
        # The parser took a noun inside the subject for the whole: "A man in a [hat] runs".
        opening = before[:first]
        if opening and (opening[0].tag in ("DT", "CD") or is_noun(opening[0])):
            if opening[-1].lower != "," and first < end and head.tag not in ("PRP", "EX"):
                first = 0
    while first < end and before[first].tag in ("CC", "``", ",", ":", "UH", "-LRB-", "NFP", "''"):
        first += 1
    rest = tree.words[pivot.index + 1 :]
    return Clause(tree, before[:first], before[first:end], before[end:], pivot, rest, tense)


def _shares_negation(clause: Clause, verb: Word, tense: str) -> bool:
    """Whether one "does not" can cover this verb too: "does not sit and read"."""
    tree = clause.tree
    if tense != clause.tense or clause.has_auxiliary or is_auxiliary(tree, verb):
        return False
    link = verb.index - 1
    while tree.tag_at(link) == "RB" and tree.lower_at(link) not in lexicon.NEGATIVES:
        link -= 1
    return tree.lower_at(link) in ("and", "or") and tree.lower_at(link - 1) != ","


def _start_of_later_clause(tree: Tree, previous: Clause, verb: Word) -> int:
    predicate = predicate_of(verb)
    own = [
        child.subtree()[0].index
        for child in predicate.children
        if child.relation in ("nsubj", "expl", "advmod", "prep", "obl")
        and previous.pivot.index < child.subtree()[0].index < verb.index
    ]
    start = min([*own, verb.index])
    while start - 1 > previous.pivot.index and (
        tree.lower_at(start - 1) in lexicon.COORDINATORS or tree.tag_at(start - 1) in (",", ":")
    ):
        start -= 1
    return start
