"""Sentence negation: parse in batches, then apply one language's rules to each tree."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from threadpoolctl import ThreadpoolController
from tqdm.auto import tqdm

from tina_nli.errors import TinaError
from tina_nli.negation import english, grammar, portuguese
from tina_nli.negation.edits import Negation, Refusal
from tina_nli.negation.spacy_parser import SpacyParser
from tina_nli.negation.stanza_parser import StanzaParser
from tina_nli.negation.tree import Tree

__all__ = ["Negation", "negate", "negate_tree"]

Parser = Callable[[Sequence[str]], list[Tree]]

MAX_CHARACTERS = 2000
LANGUAGES = {"en": english.negate, "pt": portuguese.negate}
PARSERS: dict[str, Callable[[str], Parser]] = {"spacy": SpacyParser, "stanza": StanzaParser}
_BATCH_SIZE = 64
_SENTENCES_PER_WORKER = 200
_MAX_WORKERS = 8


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
        if reason := _unfit(sentence):
            results[sentence] = Negation(None, reason=reason)
        else:
            pending.append(sentence)
    with tqdm(desc="Negating", total=len(pending), unit=" sentences", delay=1) as progress:
        negations = _negate_all(pending, lang, parser)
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


def _unfit(sentence: str) -> str | None:
    if not isinstance(sentence, str):
        raise TinaError(f"Expected sentences as text but found {sentence!r}. Drop or convert it.")
    if len(sentence) > MAX_CHARACTERS:
        return f"longer than {MAX_CHARACTERS} characters"
    if sentence.encode(errors="replace").decode() != sentence:
        return "invalid characters"
    return None if any(map(str.isalpha, sentence)) else "no words"


def _negate_all(sentences: list[str], lang: str, parser: str) -> Iterator[Negation]:
    batches = [sentences[at : at + _BATCH_SIZE] for at in range(0, len(sentences), _BATCH_SIZE)]
    work = partial(_negate_batch, lang=lang, parser=parser)
    workers = _worker_count(len(sentences)) if parser == "spacy" else 1
    if workers < 2:
        for batch in batches:
            yield from work(batch)
        return
    work(sentences[:1])  # Loads the model once, before the workers inherit it.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"))
    try:
        for negations in pool.map(work, batches):
            yield from negations
    finally:
        pool.shutdown(cancel_futures=True)


def _worker_count(sentences: int) -> int:
    # Without fork, each worker would run the user's script again.
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), sentences // _SENTENCES_PER_WORKER, _MAX_WORKERS)


def _negate_batch(sentences: Sequence[str], lang: str, parser: str) -> list[Negation]:
    parse, thread_pools = _load(parser, lang)
    with thread_pools.limit(limits=1, user_api="blas"):
        return [negate_tree(tree, lang) for tree in parse(sentences)]


@cache
def _load(parser: str, lang: str) -> tuple[Parser, ThreadpoolController]:
    return PARSERS[parser](lang), ThreadpoolController()
