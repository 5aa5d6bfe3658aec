"""spaCy's parses as trees."""

from collections.abc import Sequence
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.negation.tree import Tree, Word

MODELS = {"en": "en_core_web_sm"}

_FROM_CLEARNLP = {
    "ROOT": "root",
    "acomp": "obj",
    "attr": "obj",
    "auxpass": "aux",
    "csubjpass": "csubj",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "neg": "advmod",
    "nsubjpass": "nsubj",
    "pcomp": "acl",
    "predet": "det",
}


class SpacyParser:
    def __init__(self, lang: str) -> None:
        import spacy
        from thinc.api import NumpyOps

        model = MODELS[lang]
        if not spacy.util.is_package(model):
            raise TinaError(
                f"The parser model {model} is not installed. "
                f"Install it with: python -m spacy download {model}"
            )
        self.nlp: Any = spacy.load(model, enable=["tok2vec", "tagger", "parser"])
        # NumPy's matrix product is about twice as fast as the one that spaCy bundles.
        for layer in self.nlp.get_pipe("tok2vec").model.walk():
            layer.ops = NumpyOps(use_blis=False)

    def __call__(self, sentences: Sequence[str]) -> list[Tree]:
        # The model reads stray spaces as words, and knows the straight apostrophe best.
        tidy = [" ".join(text.replace("’", "'").split()) for text in sentences]
        documents = self.nlp.pipe(tidy, batch_size=64)
        return [_tree(text, document) for text, document in zip(sentences, documents, strict=True)]


def _tree(text: str, document: Any) -> Tree:
    words: list[Word] = []
    heads: list[int | None] = []
    end = 0
    for index, token in enumerate(document):
        start = end
        while text[start].isspace():
            start += 1
        end = start + len(token)
        relation, head = token.dep_, token.head.i
        relation = _FROM_CLEARNLP.get(relation, relation)
        words.append(Word(index, text[start:end], start, token.tag_, relation))
        heads.append(None if head == index else head)
    return Tree(text, words).attach(heads)
