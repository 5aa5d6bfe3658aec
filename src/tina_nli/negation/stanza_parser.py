"""Stanza's parses as trees. Stanza is the TINA paper's parser."""

from collections.abc import Sequence
from typing import Any

from tina_nli.errors import TinaError, require
from tina_nli.negation.tree import Tree, Word
from tina_nli.negation.universal import plain_relation, promote_copulas


class StanzaParser:
    def __init__(self, lang: str) -> None:
        require("This parser", "stanza")
        import stanza

        self.lang = lang
        try:
            self.pipeline = stanza.Pipeline(
                lang,
                processors="tokenize,mwt,pos,lemma,depparse",
                download_method="reuse_resources",
                logging_level="ERROR",
            )
        except Exception as error:  # Stanza raises its HTTP client's errors and several of its own.
            raise TinaError(
                f"Stanza's {lang} models did not load ({error}). "
                f"""Install them with: python -c "import stanza; stanza.download('{lang}')\""""
            ) from error

    def __call__(self, sentences: Sequence[str]) -> list[Tree]:
        return [
            tree_of(document, self.lang) for document in self.pipeline.bulk_process(list(sentences))
        ]


def tree_of(document: Any, lang: str = "en") -> Tree:
    words, heads = _by_word(document) if lang == "en" else _by_token(document)
    promote_copulas(words, heads)
    return Tree(document.text, words).attach(heads)


def _by_token(document: Any) -> tuple[list[Word], list[int | None]]:
    """Portuguese contractions, such as "do" and "fê-lo", cannot be cut into their words."""
    words: list[Word] = []
    heads: list[int | None] = []
    for sentence in document.sentences:
        places = {
            w.id: len(words) + at for at, token in enumerate(sentence.tokens) for w in token.words
        }
        for token in sentence.tokens:
            main = next(w for w in token.words if places.get(w.head) != places[w.id])
            text, relation = (
                document.text[token.start_char : token.end_char],
                plain_relation(main.deprel),
            )
            words.append(
                Word(len(words), text, token.start_char, main.upos, relation, main.feats or "")
            )
            heads.append(places.get(main.head))
    return words, heads


def _by_word(document: Any) -> tuple[list[Word], list[int | None]]:
    words: list[Word] = []
    heads: list[int | None] = []
    for sentence in document.sentences:
        first = len(words)
        for token in sentence.tokens:
            # The words of a multi-word token, such as "don't", may lack offsets of their own.
            start = token.start_char
            for word in token.words:
                last = word is token.words[-1]
                end = token.end_char if last else min(start + len(word.text), token.end_char - 1)
                relation = plain_relation(word.deprel)
                text = document.text[start:end] or word.text
                words.append(Word(len(words), text, start, word.xpos or "", relation))
                heads.append(first + word.head - 1 if word.head else None)
                start = end
    return words, heads
