"""Respell contractions as the parser knows them: "can 't", "do n't", "don`t" and "dont"."""

import re

from tina_nli.negation.edits import Edit
from tina_nli.negation.standins import Rewrite

_MARK = r"(?:&apos;|&#0?39;|&#x27;|&rsquo;|&#8217;|â€™|\\'|''|['’‘`´ʼ′＇\x92\ufffd])"
_SPACED_MARK = rf"\s*{_MARK}\s*"
_SAFE_STEMS = "do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|might|ai|sha"
_STEMS = f"{_SAFE_STEMS}|ca|wo"
_PRONOUNS = "i|you|he|she|it|we|they|that|there|who|what"
# A closing mark would make it a quoted letter, as in "the 'd' key".
_ENDS = rf"(?![\w-]|{_MARK})"
# "Cant" and "wont" are words too: "the cant of thieves", "as is his wont", "he is wont to".
_NOT_A_NOUN = "".join(
    rf"(?<!\b{word} )" for word in ("the", "a", "of", "his", "her", "their", "my", "is", "was")
)

# The group `mark` becomes an apostrophe, and the group `gap` goes.
_SPELLINGS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:{_STEMS})(?P<gap>\s*)n(?P<mark>{_SPACED_MARK}|\s+|\")t\b",
        rf"\b(?:{_SAFE_STEMS})(?P<gap>{_SPACED_MARK}|\s*)n(?P<mark>)t\b",
        rf"\b(?:ca|wo)(?P<gap>{_SPACED_MARK}|\s+)n(?P<mark>)t\b",
        rf"\b(?=[cw][ao]nt){_NOT_A_NOUN}(?:ca|wo)n(?P<mark>)t\b(?! (?:to|of|is|was)\b)",
        rf"\w(?P<mark>{_SPACED_MARK})(?:s|m|d|re|ve|ll){_ENDS}",
        rf"\b(?:{_PRONOUNS})(?P<mark> )(?-i:s|m|d|re|ve|ll)(?= )",
        r"\b(?:he|she|that|there)(?P<mark>)s\b",
        r"\b(?:you|they)(?P<mark>)(?:re|ve|ll|d)\b",
        r"\b(?-i:[Ii](?P<mark>)(?:m|ve))\b",
        r"\bit(?P<mark>)s(?= (?:a|an|the|not|been|too|so|my|your|no|never)\b(?!-))",
    )
]
# One quick look spares most sentences all of those.
_SUSPECT = re.compile(
    r"[’‘`´ʼ′＇\x92\ufffd™&\\]|\s'|'(?!(?:s|t|m|d|re|ve|ll)\b)|\sn\W*t\b|n\"t|\s(?:[smdt]|re|ve|ll)\b"
    r"|(?:[sdt]|[dw]o|[rv]e|ai|[ch]a)nt\b|\b(?:s?hes|th(?:at|ere)s|(?:you|they)\w+|im|ive|its)\b"
)


def respell_contractions(sentence: str) -> Rewrite | None:
    if not _SUSPECT.search(sentence.lower()):
        return None
    repairs: dict[int, Edit] = {}
    for spelling in _SPELLINGS:
        for match in spelling.finditer(sentence):
            for group, found in match.groupdict().items():
                tidy = "'" if group == "mark" else ""
                if found != tidy:
                    repairs.setdefault(match.start(group), Edit(*match.span(group), tidy))
    return Rewrite(sentence, sorted(repairs.values())) if repairs else None
