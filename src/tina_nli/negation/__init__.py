"""Sentence negation: parse in batches, then apply one language's rules to each tree."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from tqdm.auto import tqdm

from tina_nli.errors import TinaError
from tina_nli.negation import english, grammar, portuguese
from tina_nli.negation.edits import Negation, Refusal
from tina_nli.negation.language import OTHER_LANGUAGE, is_other_language
from tina_nli.negation.spacy_parser import SpacyParser
from tina_nli.negation.standins import StandIn, Tidier, stand_ins
from tina_nli.negation.stanza_parser import StanzaParser
from tina_nli.negation.tree import Tree
from tina_nli.workers import map_in_batches

__all__ = ["OTHER_LANGUAGE", "Negation", "negate", "negate_tree"]

Parser = Callable[[Sequence[str]], list[Tree]]

MAX_CHARACTERS = 2000
LANGUAGES = {"en": english.negate, "pt": portuguese.negate}
TIDIERS: dict[str, Sequence[Tidier]] = {"en": english.TIDIERS, "pt": ()}
PARSERS: dict[str, Callable[[str], Parser]] = {"spacy": SpacyParser, "stanza": StanzaParser}


def negate(
    sentences: Iterable[str] | str,
    lang: str = "en",
    parser: str = "spacy",
    *,
    grammar_model: str | None = None,
) -> list[Negation]:
    """Negate each sentence, or say why it cannot be negated.

    With `grammar_model`, a CoLA classifier, sentences that it finds unacceptable are refused.
    """
    for kind, name, known in (("language", lang, LANGUAGES), ("parser", parser, PARSERS)):
        if name not in known:
            raise TinaError(f"Unknown {kind} {name!r}. Choose from: {', '.join(known)}.")
    sentences = [sentences] if isinstance(sentences, str) else list(sentences)
    results: dict[str, Negation] = {}
    pending = []
    for sentence in dict.fromkeys(sentences):
        if reason := _unfit(sentence, lang):
            results[sentence] = Negation(None, reason=reason)
        else:
            pending.append(sentence)
    with tqdm(desc="Negating", total=len(pending), unit=" sentences", delay=1) as progress:
        work = partial(_negate_batch, lang=lang, parser=parser)
        negations = map_in_batches(work, pending, may_fork=parser == "spacy")
        for sentence, negation in zip(pending, negations, strict=True):
            results[sentence] = negation
            progress.update()
    if grammar_model not in (None, "none"):
        negated = [sentence for sentence in pending if results[sentence].text]
        verdicts = grammar.acceptable(negated, str(grammar_model))
        for sentence, passed in zip(negated, verdicts, strict=True):
            if not passed:
                results[sentence] = Negation(None, reason="grammar filter")
    return [results[sentence] for sentence in sentences]


def negate_tree(tree: Tree, lang: str = "en") -> Negation:
    try:
        return LANGUAGES[lang](tree)
    except Refusal as refusal:
        return Negation(None, reason=str(refusal))


def _unfit(sentence: str, lang: str) -> str | None:
    if not isinstance(sentence, str):
        raise TinaError(f"Expected sentences as text but found {sentence!r}. Drop or convert it.")
    if is_other_language(sentence, lang):
        return OTHER_LANGUAGE
    if len(sentence) > MAX_CHARACTERS:
        return f"longer than {MAX_CHARACTERS} characters"
    if sentence.encode(errors="replace").decode() != sentence:
        return "invalid characters"
    return None if any(map(str.isalpha, sentence)) else "no words"


def _negate_batch(sentences: Sequence[str], lang: str, parser: str) -> list[Negation]:
    results: dict[str, Negation] = {}
    tidied: dict[str, list[StandIn]] = {}
    for sentence in sentences:
        try:
            tidied[sentence] = stand_ins(sentence, TIDIERS[lang])
        except Refusal as refusal:
            results[sentence] = Negation(None, reason=str(refusal))
    texts = [steps[-1].text if steps else sentence for sentence, steps in tidied.items()]
    trees = _load(parser, lang)(texts) if texts else []
    for (sentence, steps), tree in zip(tidied.items(), trees, strict=True):
        results[sentence] = _carry_back(negate_tree(tree, lang), steps)
    return [results[sentence] for sentence in sentences]


def _carry_back(negation: Negation, steps: Sequence[StandIn]) -> Negation:
    try:
        for step in reversed(steps if negation.text else ()):
            negation = step.carry_back(negation)
    except Refusal as refusal:
        return Negation(None, reason=str(refusal))
    return negation


@cache
def _load(parser: str, lang: str) -> Parser:
    return PARSERS[parser](lang)
