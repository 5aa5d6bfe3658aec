"""Features that the paper lacks, in groups that cross-validation can weigh."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

import numpy as np

from tina_nli.features.paper import Features, both_ways, share, unit
from tina_nli.features.sentences import Sentence
from tina_nli.features.wordnet import Wordnet

_DATE = re.compile(
    r"\b(?:(?:19|20)\d\d|janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro"
    r"|novembro|dezembro|\w+(?=-feira)|sábado|domingo|ontem|hoje|amanhã|january|february|march"
    r"|april|june|july|august|september|october|november|december|\w+day)\b"
)
_MATCHED = 0.6


def facts(t: Sentence, h: Sentence, wordnet: Wordnet) -> Features:
    """Numbers, dates and names that one sentence has and the other lacks, and negation."""
    features: Features = {"negation_differs": t.negations % 2 != h.negations % 2}
    for side, own, other in both_ways(t, h):
        words = {token.text for token in other.tokens}
        numbers = {re.sub(r"\W", "", w.text) for w in own.tokens if w.is_number and not w.is_stop}
        missing = {
            "numbers": numbers - {re.sub(r"\W", "", word) for word in words},
            "dates": set(_DATE.findall(own.text)) - set(_DATE.findall(other.text)),
            "names": {w.text for w in own.tokens if w.is_name and w.is_content} - words,
        }
        features |= {f"new_{kind}_{side}": np.log1p(len(found)) for kind, found in missing.items()}
    return features


def characters(t: Sentence, h: Sentence, wordnet: Wordnet) -> Features:
    features = {}
    for size in (2, 3, 5):
        grams = ({s.text[at : at + size] for at in range(len(s.text) - size + 1)} for s in (t, h))
        for side, own, other in both_ways(*grams):
            features[f"characters_{size}_{side}"] = share(own, other)
    return features


def order(t: Sentence, h: Sentence, wordnet: Wordnet) -> Features:
    """Lengths, and the words that come in the same order."""
    lemmas = [[token.lemma for token in sentence.tokens] for sentence in (t, h)]
    common = sum(
        block.size for block in SequenceMatcher(None, lemmas[0], lemmas[1]).get_matching_blocks()
    )
    features = {"length_ratio": np.log(len(t.text) / len(h.text))}
    features["length_gap"] = abs(features["length_ratio"])
    for side, own, _ in both_ways(*lemmas):
        features |= {f"in_order_{side}": common / len(own), f"length_{side}": np.log(len(own))}
    return features


def alignment(t: Sentence, h: Sentence, wordnet: Wordnet) -> Features:
    """How well each content word is matched, by lemma, stem, synonym or vector."""
    cosines = unit(t.vectors.astype(np.float32)) @ unit(h.vectors.astype(np.float32)).T
    features: Features = {}
    for (side, own, other), nearest in zip(
        both_ways(t, h), (cosines.max(1), cosines.max(0)), strict=True
    ):
        stems = {form[:5] for token in other.tokens for form in (token.lemma, token.text)}
        entries = {token.entry for token in other.tokens}
        content = [(w, c) for w, c in zip(own.tokens, nearest, strict=True) if w.is_content]
        content = content or list(zip(own.tokens, nearest, strict=True))
        scores = np.array(
            [
                1.0
                if w.lemma[:5] in stems or w.text[:5] in stems
                else max(cosine, 0.85 * bool(entries & wordnet.synonym.get(w.entry, set())))
                for w, cosine in content
            ]
        )
        weights = np.array([word.rarity for word, _ in content]) + 1e-3
        lacking = (1 - scores) * weights
        features |= {
            f"aligned_{side}": 1 - lacking.sum() / weights.sum(),
            f"unaligned_{side}": np.log1p(lacking.sum()),
            f"worst_aligned_{side}": lacking.max(),
        }
        for tag in ("NOUN", "VERB", "ADJ"):
            lost = sum(
                w.tag == tag and s < _MATCHED for (w, _), s in zip(content, scores, strict=True)
            )
            features[f"new_{tag.lower()}s_{side}"] = np.log1p(lost)
    return features


GROUPS: dict[str, Callable[[Sentence, Sentence, Wordnet], Features]] = {
    group.__name__: group for group in (facts, characters, order, alignment)
}
