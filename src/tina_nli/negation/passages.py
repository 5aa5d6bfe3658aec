"""Negating one sentence of a passage, which rules the passage out and so is never exact."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tina_nli.negation.edits import Edit, Negation, apply_edits
from tina_nli.negation.sentences import sentence_spans


def in_passages[Extra](
    read: Callable[[Sequence[str]], list[tuple[Negation, Extra]]], lang: str, texts: Sequence[str]
) -> list[tuple[Negation, Extra]]:
    """What `read` gives for each text's first sentence that has a negation, or else its last."""
    spans = [sentence_spans(text, lang) for text in texts]
    results: dict[int, tuple[Negation, Extra]] = {}
    pending, place = list(range(len(texts))), 0
    while pending:
        sentences = [texts[at][slice(*spans[at][place])] for at in pending]
        for at, (negation, extra) in zip(pending, read(sentences), strict=True):
            if negation.text:
                negation = _placed(negation, texts[at], spans[at][place][0], len(spans[at]) == 1)
            results[at] = negation, extra
        place += 1
        pending = [at for at in pending if not results[at][0].text and place < len(spans[at])]
    return [results[at] for at in range(len(texts))]


def _placed(negation: Negation, passage: str, offset: int, is_alone: bool) -> Negation:
    edits = tuple(Edit(start + offset, end + offset, text) for start, end, text in negation.edits)
    scope = negation.scope and (negation.scope[0] + offset, negation.scope[1] + offset)
    text, exact = apply_edits(passage, edits), negation.exact and is_alone
    return replace(negation, text=text, exact=exact, edits=edits, scope=scope)
