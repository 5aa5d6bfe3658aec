"""Put capitals and Title Case into ordinary case, since the parser takes them for names."""

import re
from dataclasses import dataclass, replace

from tina_nli.negation.edits import Edit, Negation, Refusal, apply_edits
from tina_nli.negation.english import lexicon
from tina_nli.negation.english.inflection import is_english_word, parts_of_speech
from tina_nli.negation.english.titles import refuse_hidden_title

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_CAPITALS = re.compile(r"[A-Z]['A-Z]")
_SENTENCE_END = re.compile(r"""(?<!\b\w)(?<!\b[MD]R)(?<!\bMRS)(?<!\bST)[.!?]["'”)]*\s+\W*$""", re.I)
_ARTICLE = re.compile(r" (?:an?|the) ")
_FINAL_STOP = re.compile(r"[.!]\W*$")
_LOWER_CASE_SUFFIX = re.compile(r"(?<=[\w.])[-/.][a-z]+|(?<=\d)[a-z]+")  # "Red-haired", "3rd".
_UNCAPITALISED = lexicon.MINOR_WORDS | lexicon.PLACE_PREPOSITIONS | lexicon.BE
# Names that are spelled like a grammar word, and the words that give them away.
_NAMES_AFTER = {
    "us": lexicon.words("the"),
    "who": lexicon.words("the"),
    "may": lexicon.words("in on of since until by last next this from mr mrs ms"),
}
_STRESSED = lexicon.OPERATORS | lexicon.AUXILIARIES


@dataclass(frozen=True)
class Recased:
    source: str
    text: str
    is_headline: bool

    def carry_back(self, negation: Negation) -> Negation:
        if negation.rule == "do-support" and self._may_be_heading(negation.edits[-1]):
            raise Refusal("heading")
        edits = tuple(edit._replace(text=self._in_style(edit)) for edit in negation.edits)
        return replace(negation, text=apply_edits(self.source, edits), edits=edits)

    def _may_be_heading(self, verb: Edit) -> bool:
        """True for "The Clear Skies Act", where nothing shows that the edited word is a verb."""
        form = self.text[verb.start : verb.end].lower()
        return self.is_headline and not (
            (form.endswith("s") and parts_of_speech(form) == {"VERB"})
            or _WORD.findall(self.text)[0].lower() in lexicon.PRONOUNS
            or _ARTICLE.match(self.text, verb.end)
            or _FINAL_STOP.search(self.text)
        )

    def _in_style(self, edit: Edit) -> str:
        before = _WORD.findall(self.source[: edit.start])[-1:]
        onwards = _WORD.findall(self.source[edit.start :])[:1]
        is_insertion = edit.start == edit.end
        if all(map(str.isupper, before * is_insertion + onwards)):
            return edit.text.upper()
        if not self.is_headline or lexicon.BE.intersection(self.source.split()):
            return edit.text
        return _WORD.sub(
            lambda word: word[0] if word[0] in lexicon.MINOR_WORDS else word[0].capitalize(),
            edit.text,
        )


def recase(sentence: str) -> Recased | None:
    if not (_CAPITALS.search(sentence) or _may_be_headline(sentence)):
        return None
    matches = list(_WORD.finditer(sentence))
    found = [match[0] for match in matches]
    is_headline = not sentence.isupper() and _is_headline(sentence)
    hides_names = is_headline or sentence.isupper()
    edits = []
    for at, match in enumerate(matches):
        if hides_names or _is_shouted(found, at):
            opens = at == 0 or bool(_SENTENCE_END.search(sentence, 0, match.start()))
            ordinary = _in_ordinary_case(match[0], found[at - 1] if at else "", opens, is_headline)
            if len(ordinary) == len(match[0]):  # So that offsets hold in both texts.
                edits.append(Edit(*match.span(), ordinary))
    text = apply_edits(sentence, edits)
    if hides_names:
        refuse_hidden_title(sentence)
    return Recased(sentence, text, is_headline) if text != sentence else None


def _may_be_headline(sentence: str) -> bool:
    return all(
        word in _UNCAPITALISED for word in sentence.split() if word.isalpha() and word.islower()
    )


def _is_headline(sentence: str) -> bool:
    """False for "Paris is in France", whose capitals are all on names."""
    found = _WORD.findall(_LOWER_CASE_SUFFIX.sub("", sentence))
    small = {word for word in found if word.islower()}
    common = [word for word in found[1:] if word.istitle() or "'" in word[1:-1]]
    common = [word for word in common if word[0].isupper() and _is_common(word)]
    if not common or not small <= _UNCAPITALISED:
        return False
    # "No Dogs are Allowed" says something in capitals, and "No Exit is in New York" does not.
    return not small & lexicon.BE or (found[-2] in lexicon.BE and found[-1] in common)


def _is_shouted(found: list[str], at: int) -> bool:
    """Whether a word is in capitals for stress, and not because it is an acronym."""
    word = found[at]
    if not word.isupper() or not _is_common(word):
        return False
    beside = found[max(at - 1, 0) : at] + found[at + 1 : at + 2]
    return (
        word.lower() in _STRESSED
        or "'" in word
        or (len(word) > 3 and parts_of_speech(word.lower()) != {"NOUN"})
        or any(other.isupper() and len(other) > 1 and _is_common(other) for other in beside)
    )


def _is_common(word: str) -> bool:
    return is_english_word(word.lower().partition("'")[0])


def _in_ordinary_case(word: str, previous: str, opens_sentence: bool, is_headline: bool) -> str:
    lower = word.lower()
    is_acronym = is_headline and word.isupper() and len(word) > 1 and lower not in _STRESSED
    if is_acronym or previous.lower() in _NAMES_AFTER.get(lower, ()):
        return word.capitalize() if lower == "may" else word
    if opens_sentence or lower.partition("'")[0] == "i" or not _is_common(word):
        return word.capitalize()
    return lower
