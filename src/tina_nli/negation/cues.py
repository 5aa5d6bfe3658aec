"""Spotting negation words in plain text, with no parse."""

import re

CUE = re.compile(
    r"(\b(?:not|no|never|nothing|nobody|none|nowhere|neither|nor|cannot|without"
    r"|não|nunca|nada|ninguém|nenhuma?|nem|jamais)\b|n['’]t\b)",
    re.I,
)
