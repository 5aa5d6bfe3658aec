"""A classifier's answers on pairs."""

import logging
from collections.abc import Iterator

import numpy as np
import torch
from tqdm.auto import tqdm

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.models.classifier import Classifier
from tina_nli.models.devices import best_device, token_batches
from tina_nli.models.forward import PairLogits, evaluating
from tina_nli.scoring.answers import Predictions

logger = logging.getLogger(__name__)

_PAIRS_AT_A_TIME = 8192
_CHARACTERS_AT_A_TIME = 1 << 21


class ClassifierPredictor:
    def __init__(self, classifier: Classifier, bf16: bool = False) -> None:
        if not classifier.is_borrowed:
            classifier.model.to(best_device())
        self.classifier, self.forward = classifier, PairLogits(classifier, bf16)

    @torch.no_grad()
    def __call__(self, pairs: Pairs) -> Predictions:
        classifier, device = self.classifier, self.classifier.model.device
        probabilities = np.empty((len(pairs), len(classifier.labels)), np.float32)
        truncated = 0
        with (
            evaluating(classifier.model),
            tqdm(desc="Predicting", total=len(pairs), unit=" pairs", delay=1) as progress,
        ):
            for part in parts_of(pairs):
                rows, cut = classifier.encode(pairs.premises[part], pairs.hypotheses[part])
                truncated += cut
                for batch in token_batches([len(row["input_ids"]) for row in rows], device):
                    logits = self.forward([rows[at] for at in batch])
                    probabilities[part][batch] = logits.softmax(-1).cpu().numpy()
                    progress.update(len(batch))
        if not np.isfinite(probabilities).all():
            raise TinaError("The model's logits are not numbers. Its weights are damaged.")
        if truncated:
            logger.warning("%s pairs were cut to %s tokens.", truncated, classifier.max_length)
        labels = [classifier.labels[best] for best in probabilities.argmax(axis=1)]
        return Predictions(labels, classifier.labels, probabilities, truncated)


def parts_of(pairs: Pairs) -> Iterator[slice]:
    """Runs of rows that are small enough to tokenise at once."""
    start = characters = 0
    for row, sides in enumerate(zip(pairs.premises, pairs.hypotheses, strict=True), 1):
        characters += sum(map(len, sides))
        is_full = row - start == _PAIRS_AT_A_TIME or characters > _CHARACTERS_AT_A_TIME
        if is_full or row == len(pairs):
            yield slice(start, row)
            start, characters = row, 0
