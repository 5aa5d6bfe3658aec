"""Spotting negation words in plain text, with no parse."""

import re

CUES = {
    "en": re.compile(
        r"(\b(?:not|no|never|nothing|nobody|none|nowhere|neither|nor|cannot|without)\b|n['’]t\b)",
        re.I,
    ),
    "pt": re.compile(r"\b(não|nunca|nada|ninguém|nenhuma?|nem|jamais|sem)\b", re.I),
}
