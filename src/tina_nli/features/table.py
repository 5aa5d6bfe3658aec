"""Pairs as a matrix of features."""

import numpy as np
from numpy.typing import NDArray

from tina_nli.corpora.pairs import Pairs
from tina_nli.features import extended, paper
from tina_nli.features.sentences import Sentence, analyse
from tina_nli.features.settings import Settings
from tina_nli.features.wordnet import wordnet_for

VERSOR = "entailment_versor"


class FeatureTable:
    """Analyses each sentence once, whatever the pairs and settings asked for."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._sentences: dict[str, Sentence] = {}

    def __call__(self, pairs: Pairs, settings: Settings) -> tuple[NDArray, list[str]]:
        """The matrix, and the feature that each of its columns belongs to."""
        known = self._sentences
        known |= analyse(
            (s for s in pairs.premises + pairs.hypotheses if s not in known), self.lang
        )
        rows = []
        for premise, hypothesis in zip(pairs.premises, pairs.hypotheses, strict=True):
            features = self._features(known[premise], known[hypothesis], settings)
            rows.append(np.hstack(list(features.values())))
        names = [name for name, value in features.items() for _ in range(np.size(value))]
        return np.array(rows, float), names

    def _features(self, t: Sentence, h: Sentence, settings: Settings) -> paper.Features:
        features = paper.lexical(t, h, settings.lemmas, settings.drop)
        if settings.features == "lexical":
            return features
        wordnet = wordnet_for(self.lang)
        features |= paper.semantic(t, h, wordnet)
        if settings.features == "extended":
            del features[VERSOR]
            for group in extended.GROUPS.values():
                features |= group(t, h, wordnet)
        return features
