"""Sentence negation: parse in batches, then apply one language's rules to each tree."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from tqdm.auto import tqdm

from tina_nli.errors import TinaError
from tina_nli.negation import english, grammar, portuguese
from tina_nli.negation.edits import Negation, Refusal
from tina_nli.negation.language import OTHER_LANGUAGE, is_other_language
from tina_nli.negation.passages import in_passages
from tina_nli.negation.spacy_parser import SpacyParser
from tina_nli.negation.standins import StandIn, Tidier, stand_ins
from tina_nli.negation.stanza_parser import StanzaParser
from tina_nli.negation.tree import Tree
from tina_nli.workers import map_in_batches

__all__ = ["OTHER_LANGUAGE", "Negation", "negate", "negate_tree", "read_sentences"]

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
    passages: bool = False,
) -> list[Negation]:
    """Negate each sentence, or say why it cannot be negated.

    With `grammar_model`, a CoLA classifier, sentences that it finds unacceptable are refused.
    With `passages`, a text of several sentences has the first that allows it negated.
    """
    sentences = [sentences] if isinstance(sentences, str) else list(sentences)
    read = read_sentences(sentences, lang, parser, grammar_model, passages)
    return [negation for negation, _ in read]


def read_sentences[Description](
    texts: Sequence[str],
    lang: str = "en",
    parser: str = "spacy",
    grammar_model: str | None = None,
    passages: bool = False,
    describe: Callable[[Tree], Description] | None = None,
) -> list[tuple[Negation, Description | None]]:
    """Each text's negation, and what `describe` finds in the same parse."""
    for kind, name, known in (("language", lang, LANGUAGES), ("parser", parser, PARSERS)):
        if name not in known:
            raise TinaError(f"Unknown {kind} {name!r}. Choose from: {', '.join(known)}.")
    results: dict[str, tuple[Negation, Description | None]] = {}
    pending = []
    for text in dict.fromkeys(texts):
        if reason := _unfit(text, lang):
            results[text] = Negation(None, reason=reason), None
        else:
            pending.append(text)
    with tqdm(desc="Negating", total=len(pending), unit=" sentences", delay=1) as progress:
        work = partial(_read_batch, lang=lang, parser=parser, describe=describe)
        work = partial(in_passages, work, lang) if passages else work
        for text, result in zip(
            pending, map_in_batches(work, pending, parser == "spacy"), strict=True
        ):
            results[text] = result
            progress.update()
    if grammar_model not in (None, "none"):
        negated = [text for text in pending if results[text][0].text]
        verdicts = grammar.acceptable(negated, str(grammar_model))
        for text, passed in zip(negated, verdicts, strict=True):
            if not passed:
                results[text] = Negation(None, reason="grammar filter"), None
    return [results[text] for text in texts]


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


def _read_batch[Description](
    sentences: Sequence[str], lang: str, parser: str, describe: Callable[[Tree], Description] | None
) -> list[tuple[Negation, Description | None]]:
    results: dict[str, tuple[Negation, Description | None]] = {}
    tidied: dict[str, list[StandIn]] = {}
    for sentence in sentences:
        try:
            tidied[sentence] = stand_ins(sentence, TIDIERS[lang])
        except Refusal as refusal:
            results[sentence] = Negation(None, reason=str(refusal)), None
    texts = [steps[-1].text if steps else sentence for sentence, steps in tidied.items()]
    trees = _load(parser, lang)(texts) if texts else []
    for (sentence, steps), tree in zip(tidied.items(), trees, strict=True):
        negation = _carry_back(negate_tree(tree, lang), steps)
        # A stand-in's tree has words that the sentence lacks.
        is_readable = negation.text and not steps
        results[sentence] = negation, describe(tree) if describe and is_readable else None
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
