"""Paraphrases, from a model that knows only entailment: each sentence must entail the other."""

from dataclasses import replace

import numpy as np

from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.labels import ENTAILMENT, NONE, PARAPHRASE, WITH_PARAPHRASE
from tina_nli.scoring.answers import Predictions, Predictor


def asked_both_ways(pairs: Pairs, forward: Predictions, ask: Predictor) -> Predictions:
    """`forward` in ASSIN's labels. Only a pair that it calls an entailment is asked in reverse."""
    labels = [NONE if each in forward.scheme else each for each in forward.labels]
    reverse = np.zeros(len(pairs), np.float32)
    if rows := [row for row, label in enumerate(forward.labels) if label == ENTAILMENT]:
        entailed = pairs[rows]
        back = ask(Pairs.of(entailed.hypotheses, entailed.premises))
        for row, label in zip(rows, back.labels, strict=True):
            labels[row] = PARAPHRASE if label == ENTAILMENT else ENTAILMENT
        if back.probabilities is not None:
            reverse[rows] = back.probabilities[:, back.scheme.index(ENTAILMENT)]
    if (chances := forward.probabilities) is not None:
        entails = chances[:, forward.scheme.index(ENTAILMENT)]
        chances = np.stack([1 - entails, entails * (1 - reverse), entails * reverse], axis=1)
    three_way = replace(forward, labels=labels, scheme=WITH_PARAPHRASE, asked_both_ways=True)
    return replace(three_way, probabilities=chances, logits=None)
