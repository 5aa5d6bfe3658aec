"""Labelling pairs with a classifier or a text-to-text model."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm.auto import tqdm

from tina_nli.data.answers import Predictions, Predictor
from tina_nli.data.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.features.baseline import Baseline, is_baseline
from tina_nli.models.forward import PairLogits
from tina_nli.models.loading import Classifier, load_classifier, load_config

logger = logging.getLogger(__name__)

_PAIRS_AT_A_TIME = 8192
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def token_batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Row numbers from shortest to longest, in batches of about the same number of tokens."""
    budget = _BATCH_TOKENS.get(device.type, _BATCH_TOKENS["cuda"])
    batch: list[int] = []
    tokens = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and tokens + lengths[row] > budget:
            yield batch
            batch, tokens = [], 0
        batch.append(row)
        tokens += lengths[row]
    if batch:
        yield batch


class ClassifierPredictor:
    def __init__(self, classifier: Classifier, bf16: bool = False) -> None:
        self.classifier, self.bf16 = classifier, bf16

    @torch.no_grad()
    def __call__(self, pairs: Pairs) -> Predictions:
        classifier, device = self.classifier, best_device()
        forward = PairLogits(classifier, self.bf16).to(device).eval()
        probabilities = np.empty((len(pairs), len(classifier.labels)), np.float32)
        truncated = 0
        with tqdm(desc="Predicting", total=len(pairs), unit=" pairs", delay=1) as progress:
            for start in range(0, len(pairs), _PAIRS_AT_A_TIME):
                part = slice(start, start + _PAIRS_AT_A_TIME)
                rows, cut = classifier.encode(pairs.premises[part], pairs.hypotheses[part])
                truncated += cut
                for batch in token_batches([len(row["input_ids"]) for row in rows], device):
                    logits = forward([rows[at] for at in batch])
                    probabilities[part][batch] = logits.softmax(-1).cpu().numpy()
                    progress.update(len(batch))
        if truncated:
            logger.warning("%s pairs were cut to %s tokens.", truncated, classifier.max_length)
        labels = [classifier.labels[best] for best in probabilities.argmax(axis=1)]
        return Predictions(labels, classifier.labels, probabilities, truncated)


def check_model(name: str) -> None:
    if not is_baseline(name):
        load_config(name)


def load_predictor(
    name: str, order: Sequence[str] | None = None, beams: int = 1, bf16: bool = False
) -> Predictor:
    if is_baseline(name):
        return Baseline.load(Path(name))
    if "T5ForConditionalGeneration" in (load_config(name).architectures or ()):
        from tina_nli.models.text_to_text import TextToTextPredictor

        return TextToTextPredictor(name, beams, bf16)
    if beams != 1:
        raise TinaError(f"{name} is a classifier, which has no beams. Drop --beams.")
    return ClassifierPredictor(load_classifier(name, order), bf16)
