"""Choosing between "a" and "an". Importing `inflect` for this would cost every command a second."""

import re

_VOWEL_SOUND = re.compile(
    r"(?i:(?!uni(?![dmn])|u[bcfgklrstv][aeiou]|ukr|unanim|eu|ewe|once|one\b)[aeiou]"
    r"|hour|honest|honou?r|heir|8|1[18](?:,?\d{3})*(?!\d))"
)
_SPELT_OUT = re.compile(r"[A-Z]{1,3}(?![A-Za-z])|[B-DF-HJ-NP-TV-Z]{2}|[a-z](?![a-z])")


def article_for(phrase: str) -> str:
    if _SPELT_OUT.match(phrase):
        return "an" if phrase[0].upper() in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(phrase) else "a"
