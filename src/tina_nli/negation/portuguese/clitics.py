"""Moving a clitic pronoun: "não" draws it in front of the verb."""

import re

from tina_nli.negation.edits import Refusal

_ATTACHED = re.compile(
    r"(\w+)-(me|te|se|lhes?|nos|vos|[ln]?[oa]s?)((?:-(?:me|te|lhes?|nos|vos))?)"
    r"(?:-(ei|ás|á|emos|eis|ão|ias?|íamos|íeis|iam))?"
)
_FUTURE = re.compile(r"(\w+r)(ei|ás|á|emos|eis|ão|ias?|íamos|íeis|iam)")
_NASAL = ("m", "ão", "õe")
_OBJECTS = ("o", "a", "os", "as")


def bare_verb(word: str) -> str:
    """deu-lhe → deu, realizar-se-á → realizará. Any other word stays."""
    found = _ATTACHED.fullmatch(word)
    return found[1] + (found[4] or "") if found and found[2][:2] not in ("lo", "la") else word


def proclitic_form(verb: str) -> str:
    """demitiu-se → se demitiu, far-se-á → se fará, viram-no → o viram."""
    found = _ATTACHED.fullmatch(verb)
    if not found:
        if "-" in verb and not verb.endswith("-de"):
            raise Refusal("unclear clitic")
        return verb
    stem, clitic, second, ending = found.groups()
    is_nasal = stem.endswith(_NASAL)
    # In "fê-lo" the verb has lost a letter, and "viram-nos" is both "us" and "them".
    if (clitic[0] == "l" and clitic[1] != "h") or (clitic == "nos" and is_nasal):
        raise Refusal("unclear clitic")
    if clitic in ("no", "na", "nas"):
        clitic = clitic[1:]
    if clitic == "nos" and stem.endswith("mo"):
        stem += "s"
    return f"{clitic}{second.replace('-', ' ')} {stem}{ending or ''}"


def enclitic_form(clitic: str, verb: str, features: str) -> str:
    """The reverse, which is right in both variants where nothing draws the clitic forward."""
    is_future = "Tense=Fut" in features or "Mood=Cnd" in features
    if clitic in _OBJECTS:
        if is_future or verb.endswith(("r", "s", "z")):
            raise Refusal("unclear clitic")
        clitic = "n" * verb.endswith(_NASAL) + clitic
    if is_future and (found := _FUTURE.fullmatch(verb)):
        return f"{found[1]}-{clitic}-{found[2]}"
    return f"{verb[:-1] if clitic == 'nos' and verb.endswith('mos') else verb}-{clitic}"
