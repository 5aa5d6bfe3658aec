"""Hide titles and names, such as "No Time for Lunch", whose words are no logic of the sentence."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from tina_nli.negation.edits import Edit, Refusal
from tina_nli.negation.english import lexicon
from tina_nli.negation.english.inflection import (
    can_be,
    is_english_word,
    known_lemma,
    parts_of_speech,
)
from tina_nli.negation.standins import Masking

_LONGEST_TITLE = 9  # Words.
_UNCLEAR = "title or quantifier"
_NAME = "Casablanca"
_NOUN_OR_ADJECTIVE = "special"

_TOKEN = re.compile(r"\w+(?:['-]\w+)*|\S")
_QUOTED = re.compile(r"""(?<![\w'`])(?:``|''|["“‘'`*_«])\s?(\w.*?)\s?(?:''|["”’'*_»])(?![\w'])""")
_COMPOUND = re.compile(
    r"(?<![\w-])(?:(?:no|not|never|all|none|nothing)(?!-one\b)(?:-\w+)+|(?P<number>no\. ?\d+))",
    re.I,
)
_INNER_CAPITAL = re.compile(r"(?<=\s)[A-Z][a-z]*(?:'[a-z]+)?\b")
_BEFORE_AN_OPENING = frozenset(".!?:;\"“‘'`([—–-*•")
_ABBREVIATIONS = lexicon.words("dr mr mrs ms st")
# With a capital inside a sentence, each of these can only be part of a title.
_TITLE_WORDS = lexicon.OPERATORS | lexicon.AUXILIARIES | lexicon.words("me you it we us he she")
_DETERMINERS = lexicon.words("no some all every each any many most few several only")
# Common nouns that take a capital outside titles too: "All Member States agreed".
_KINDS_OF_MEMBER = lexicon.words(
    "member members state states party parties minister ministers president presidents senator "
    "senators democrat democrats republican republicans conservative conservatives liberal "
    "liberals catholic catholics protestant protestants marine marines governor governors"
)
_DONE_TO_WORKS = lexicon.words(
    "watch read sing direct write review stream love like recommend quote hum play star perform "
    "record compose call name title entitle"
)
_TITLE_OPENERS = lexicon.words(
    "no none some all every never nobody nothing nowhere somebody someone something everybody "
    "everyone everything"
)
_TITLE_LINKS = lexicon.words("for like about")
_WORKS = lexicon.words(
    "film movie novel novella book song single album band comedy drama thriller musical sitcom "
    "series episode documentary memoir poem opera ballad title bestseller magazine sequel "
    "charity slogan motto western play show hit story game programme program brand company holiday "
    "classic masterpiece flop success"
)
_SAID_OF_WORKS = re.compile(
    r"\b(?:(?:written|directed|sung|composed|recorded|published|produced) by|starr(?:ed|ing)|"
    r"stars (?-i:[A-Z])\w*|premiered|grossed|topped the charts?|"
    r"(?:an|the) (?:oscar|grammy|emmy)|oscars|grammys|emmys|box office|"
    r"(?:was|were) (?:released|published|filmed) in \d{4}|albums?)\b",
    re.I,
)
_CALLED_A_WORK = re.compile(
    rf"\b(?:is|was|are|were|remains|became) (?:an?|the|my|his|her|their|\w+'s) "
    rf"(?:(?!(?:in|on|at|of|for|to|with)\b)[\w'-]+ ){{0,4}}(?:{'|'.join(sorted(_WORKS))})\b",
    re.I,
)


def hide_titles(sentence: str) -> Masking | None:
    spans = [*_quoted_titles(sentence), *_capitalised_titles(sentence)]
    masks = [Edit(start, end, _NAME) for start, end in spans]
    for match in _COMPOUND.finditer(sentence):
        mask = _NAME if match["number"] else _NOUN_OR_ADJECTIVE
        masks.append(Edit(*match.span(), mask if match.start() else mask.capitalize()))
    outermost: list[Edit] = []
    for edit in sorted(masks, key=lambda edit: (edit.start, -edit.end)):
        if not outermost or edit.start >= outermost[-1].end:
            outermost.append(edit)
    if not outermost or sentence[: outermost[0].start].strip():
        refuse_possible_title(sentence)
    return Masking(sentence, outermost) if outermost else None


def refuse_possible_title(sentence: str) -> None:
    """Where no capitals mark a title, only what is said of it shows it: "Nobody is a 2021 film"."""
    first = _TOKEN.match(sentence.lstrip())
    if first is None or first[0].lower() not in _TITLE_OPENERS:
        return
    found = _CALLED_A_WORK.search(sentence) or _SAID_OF_WORKS.search(sentence)
    # A long way off, it is more likely said of something else.
    if found and len(sentence[: found.start()].split()) <= _LONGEST_TITLE:
        raise Refusal(_UNCLEAR)


def refuse_hidden_title(sentence: str) -> None:
    """In a text of capitals or a headline, a title looks like the words around it."""
    refuse_possible_title(sentence)
    tokens = [*_TOKEN.findall(sentence.lower()), "", ""]
    for at, token in enumerate(tokens):
        if token not in _TITLE_OPENERS:
            continue
        follows_cue = at > 0 and _introduces_a_work(tokens[at - 1]) and tokens[at + 2].isalpha()
        if follows_cue or _TITLE_LINKS.intersection(tokens[at + 1 : at + 3]):
            raise Refusal(_UNCLEAR)


def _quoted_titles(sentence: str) -> Iterator[tuple[int, int]]:
    """Quotations that serve as a noun, unlike the speech in '"No one came," he said'."""
    for match in _QUOTED.finditer(sentence):
        inside = match[1]
        before = _TOKEN.findall(sentence[: match.start()])
        after = _TOKEN.findall(sentence[match.end() :])
        is_speech = inside.endswith((",", "?", "!")) or len(inside.split()) > _LONGEST_TITLE
        if is_speech or not any(map(_is_operator, _TOKEN.findall(inside))):
            continue
        if before:
            is_named = inside[0].isupper() and before[-1].isalpha() and not _is_speech(before[-1])
            is_noun = is_named or _introduces_a_work(before[-1])
        else:
            is_noun = bool(after) and after[0].islower() and not any(map(_is_speech, after[:3]))
            is_noun = is_noun or after[:1] == ["("] or after[:2] in ([",", "a"], [",", "which"])
        if is_noun:
            # A full stop inside the closing mark ends the sentence too.
            yield match.start(), match.end(1) - 1 if inside.endswith(".") else match.end()


def _capitalised_titles(sentence: str) -> Iterator[tuple[int, int]]:
    capitalised = _INNER_CAPITAL.findall(sentence)
    first = _TOKEN.search(sentence)
    if not capitalised or not any(map(_marks_a_title, [*capitalised, first[0] if first else ""])):
        return
    matches = list(_TOKEN.finditer(sentence))
    tokens = [match[0] for match in matches]
    for start, end in _capitalised_runs(tokens):
        if _is_title(tokens, start, end):
            last = matches[end - 1]
            yield matches[start].start(), last.end() - 2 * last[0].endswith("'s")


def _capitalised_runs(tokens: list[str]) -> Iterator[tuple[int, int]]:
    """Each run of capitalised words, with the small words that a title has between them."""
    at = 0
    while at < len(tokens):
        start, end = at, at + 1
        if tokens[at][0].isupper() and tokens[at].partition("'")[0] != "I":
            for ahead in range(at + 1, len(tokens)):
                token = tokens[ahead]
                if token[0].isupper():
                    end = ahead + 1
                elif token not in lexicon.MINOR_WORDS and not _is_abbreviation(tokens, ahead):
                    break
            yield start, end
        at = end


def _is_title(tokens: list[str], start: int, end: int) -> bool:
    run = tokens[start:end]
    following = tokens[end] if end < len(tokens) else ""
    if any(_marks_a_title(word) for word in run[1:] if word[0].isupper()):
        return True
    if not _is_operator(run[0]):
        # "It Happened One Night".
        is_clause = len(run) > 2 and run[1].istitle() and known_lemma(run[1].lower()) is not None
        return is_clause and _marks_a_title(run[0]) and run[0].lower() in lexicon.PRONOUNS
    opens = start == 0 or tokens[start - 1] in _BEFORE_AN_OPENING
    if len(run) == 1:
        is_stressed = run[0].lower() in lexicon.NOT | {"never"} or "'" in run[0]
        is_determiner = run[0].lower() in _DETERMINERS and following.isalpha()
        if opens or is_stressed or is_determiner or following == ",":
            return False
        raise Refusal(_UNCLEAR)  # "She watched Nobody."
    if not opens:
        return True
    is_whole = (run[-1].endswith("'s") and run[1] != "of") or _ends_a_subject(tokens[end:])
    return is_whole and _is_opening_title(run, tokens[end:])


def _is_opening_title(run: list[str], rest: list[str]) -> bool:
    """Tell "No Doubt is a band" from "No Americans died" and "All Member States agreed"."""
    opener, *others = [word.removesuffix("'s") for word in run]
    names = list(takewhile(_is_capitalised, dropwhile(str.islower, others)))
    if others in (["I"], ["One"]):
        return False
    is_plural = names[-1].endswith("s")
    if opener in ("All", "Some") and is_plural and "of" not in others:
        if rest and can_be(rest[0], "VBZ"):
            return True  # A quantifier would have a plural verb.
    if opener.lower() not in _DETERMINERS and _is_common_word(others[0]):
        return True  # "Never Say Die".
    # The last name is the noun, unless it is singular: "New Yorkers", but "About Eve".
    telling = names[-1:] if is_plural else names
    if not any(map(_is_common_word, telling)) or names[-1].lower() in _KINDS_OF_MEMBER:
        return opener == "Nowhere"
    if _CALLED_A_WORK.match(" ".join(rest)) or _SAID_OF_WORKS.search(" ".join(rest[:4])):
        return True
    if others[:2] == ["of", "the"] or (others[0] in ("in", "at", "from") and opener != "All"):
        return False  # "Some of the Greek Islands", "Nobody in the Senate".
    raise Refusal(_UNCLEAR)


def _ends_a_subject(rest: list[str]) -> bool:
    """False where the capitals only describe a noun: "Some White House reports were"."""
    first, second = [*rest, "", ""][:2]
    if first in lexicon.AUXILIARIES or not first.isalpha() or parts_of_speech(first) == {"ADV"}:
        return True
    if can_be(first, "VBD") or "AUX" in parts_of_speech(first):
        return True
    precedes_verb = second in lexicon.AUXILIARIES or can_be(second, "VBD")
    return (can_be(first, "VBZ") or can_be(first, "VBP")) and not precedes_verb


def _is_capitalised(word: str) -> bool:
    return word[0].isupper()


def _is_common_word(word: str) -> bool:
    return word.istitle() and is_english_word(word.lower())


def _is_abbreviation(tokens: list[str], at: int) -> bool:
    return tokens[at] == "." and tokens[at - 1].lower() in _ABBREVIATIONS


def _is_operator(word: str) -> bool:
    return word.lower().removesuffix("'s") in lexicon.OPERATORS or word.lower().endswith("n't")


def _introduces_a_work(word: str) -> bool:
    return word in _WORKS or known_lemma(word) in _DONE_TO_WORKS


def _marks_a_title(word: str) -> bool:
    is_acronym = word.isupper()
    return not is_acronym and (word.lower() in _TITLE_WORDS or _is_operator(word))


def _is_speech(word: str) -> bool:
    return known_lemma(word.lower()) in lexicon.SPEECH_VERBS - {"write", "recall", "show"}
