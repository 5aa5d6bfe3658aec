"""spaCy's parses as trees."""

from collections.abc import Sequence
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.negation.portuguese.clitics import bare_verb
from tina_nli.negation.tree import Tree, Word
from tina_nli.negation.universal import plain_relation, promote_copulas

MODELS = {"en": "en_core_web_sm", "pt": "pt_core_news_md"}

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


def load_pipeline(lang: str, **choices: Any) -> Any:
    import spacy
    from thinc.api import NumpyOps

    if lang not in MODELS:
        raise TinaError(f"Unknown language {lang!r}. Choose from: {', '.join(MODELS)}.")
    model = MODELS[lang]
    if not spacy.util.is_package(model):
        raise TinaError(
            f"The parser model {model} is not installed. "
            f"Install it with: python -m spacy download {model}"
        )
    nlp = spacy.load(model, **choices)
    # NumPy's matrix product is about twice as fast as the one that spaCy bundles.
    for name in {"tok2vec", "ner"}.intersection(nlp.pipe_names):
        for layer in nlp.get_pipe(name).model.walk():
            layer.ops = NumpyOps(use_blis=False)
    return nlp


class SpacyParser:
    def __init__(self, lang: str) -> None:
        self.is_english = lang == "en"
        tagger = "tagger" if self.is_english else "morphologizer"
        self.nlp = load_pipeline(lang, enable=["tok2vec", tagger, "parser"])

    def __call__(self, sentences: Sequence[str]) -> list[Tree]:
        # The model reads stray spaces as words, and knows the straight apostrophe best.
        tidy = [" ".join(text.replace("’", "'").split()) for text in sentences]
        tokenised = list(map(self.nlp.make_doc, tidy))
        plain = tokenised if self.is_english else map(_without_enclitics, tokenised)
        documents = self.nlp.pipe(plain, batch_size=64)
        return [
            _tree(text, tokens, document, self.is_english)
            for text, tokens, document in zip(sentences, tokenised, documents, strict=True)
        ]


def _without_enclitics(tokens: Any) -> Any:
    """The model knows "deu", and takes "deu-lhe" for a noun or a name."""
    words = [bare_verb(token.text) for token in tokens]
    return type(tokens)(tokens.vocab, words, [bool(token.whitespace_) for token in tokens])


def _tree(text: str, tokens: Any, document: Any, is_english: bool) -> Tree:
    words: list[Word] = []
    heads: list[int | None] = []
    end = 0
    for index, token in enumerate(document):
        start = end
        while text[start].isspace():
            start += 1
        end = start + len(tokens[index])
        relation, head = token.dep_, token.head.i
        if is_english:
            grammar = token.tag_, _FROM_CLEARNLP.get(relation, relation), ""
        else:
            grammar = token.pos_, plain_relation(relation), str(token.morph)
        words.append(Word(index, text[start:end], start, *grammar))
        heads.append(None if head == index else head)
    if not is_english:
        promote_copulas(words, heads)
    return Tree(text, words).attach(heads)
