"""The features of the paper's Table 4. T is the premise and H the hypothesis."""

from collections.abc import Collection, Iterator, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tina_nli.features.sentences import Sentence
from tina_nli.features.wordnet import Entry, Wordnet

Features = dict[str, Any]
"""A number or a vector under each name."""


def share(items: Set[Any], others: Collection[Any]) -> float:
    """How much of `items` is among `others`. All of nothing is."""
    return sum(item in others for item in items) / len(items) if items else 1.0


def both_ways(t: Any, h: Any) -> Iterator[tuple[str, Any, Any]]:
    yield "t", t, h
    yield "h", h, t


def lexical(t: Sentence, h: Sentence, lemmas: bool, drop: str) -> Features:
    """`drop` is `stop` words, `auxiliary` (function) words, or `none`."""
    words = [
        {
            token.lemma if lemmas else token.text
            for token in sentence.tokens
            if not (
                (drop == "stop" and token.is_stop) or (drop == "auxiliary" and not token.is_content)
            )
        }
        for sentence in (t, h)
    ]
    return {
        **{f"overlap_{side}": share(own, other) for side, own, other in both_ways(*words)},
        **{f"entities_{side}": share(a.entities, b.entities) for side, a, b in both_ways(t, h)},
        "t_is_longer": len(t.tokens) > len(h.tokens),
        "same_tense": t.tense == h.tense,
        "same_voice": t.is_passive == h.is_passive,
    }


def semantic(t: Sentence, h: Sentence, wordnet: Wordnet) -> Features:
    features: Features = {}
    for side, own, other in both_ways(unmatched(t, h), unmatched(h, t)):
        for name, related in vars(wordnet).items():
            found = sum(not other.isdisjoint(related.get(entry, ())) for entry in own)
            features[f"{name}_{side}"] = found / max(len(own), 1)
    first, second = (sentence.vectors.mean(0, dtype=np.float32) for sentence in (t, h))
    features["cosine_distance"] = (1 - unit(first) @ unit(second)) / 2
    features["entailment_versor"] = unit(first - second)
    return features


def unmatched(sentence: Sentence, other: Sentence) -> set[Entry]:
    """The content words that `other` lacks, names aside."""
    known = {token.lemma for token in other.tokens}
    return {
        w.entry for w in sentence.tokens if w.is_content and not w.is_name and w.lemma not in known
    }


def unit(vectors: NDArray) -> NDArray:
    scaled: NDArray = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled
