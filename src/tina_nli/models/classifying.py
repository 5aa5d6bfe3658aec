"""A classifier's answers on pairs."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm.auto import tqdm

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.models.classifier import Classifier, Encoded
from tina_nli.models.devices import has_native_bf16, side_by_side, token_batches
from tina_nli.models.fast.packing import Stem
from tina_nli.models.forward import PairLogits, evaluating
from tina_nli.models.passages import PassageReader
from tina_nli.models.running import RunOptions
from tina_nli.scoring.answers import Predictions

logger = logging.getLogger(__name__)

_PAIRS_AT_A_TIME = 8192
_CHARACTERS_AT_A_TIME = 1 << 21
# Less text than this is scored sooner than the weights are copied or cast.
_MANY_CHARACTERS = 8000
# A call is close if its two best logits are nearer than this, or than bf16 is seen to move them.
_CLOSE_CALL, _SAFETY, _FEWEST_RESCORED = 0.1, 1.5, 4

Known = dict[bytes, tuple[NDArray[np.float32], ...]]
"""For a row's tokens, each model's logits."""


class ClassifierPredictor:
    """It may copy the weights, so make another once they change."""

    def __init__(self, classifier: Classifier, options: RunOptions | None = None) -> None:
        self.options = options or RunOptions()
        model = self.options.placed(classifier.model, classifier.is_borrowed)
        self.classifier = replace(classifier, model=model)

    def __call__(self, pairs: Pairs) -> Predictions:
        return answers_together([self], pairs)[0]

    @cached_property
    def for_few(self) -> PairLogits:
        return PairLogits(self.classifier, self.options.precision == "bf16")

    @cached_property
    def for_many(self) -> PairLogits:
        precision, model = self.options.precision, self.classifier.model
        suits_bf16 = model.dtype == torch.float32 and has_native_bf16(model.device)
        bf16 = precision == "bf16" or (precision == "auto" and suits_bf16)
        return PairLogits(self.classifier, bf16, "score many")

    def settle_close_calls(self, rows: list[Encoded], logits: NDArray[np.float32]) -> None:
        """Score again in fp32 each row whose label bf16 may have changed."""
        best = np.sort(logits, axis=1)
        leads, is_settled = best[:, -1] - best[:, -2], np.zeros(len(rows), bool)
        margin, moves = max(_CLOSE_CALL, np.sort(leads)[:_FEWEST_RESCORED].max()), []
        while len(close := np.flatnonzero(~(leads > margin) & ~is_settled)):
            [exact] = _logits([self.for_few], [rows[at] for at in close], self.options.batch_size)
            moves += np.ptp(exact - logits[close], axis=1).tolist()
            logits[close], is_settled[close] = exact, True
            margin = max(margin, _SAFETY * np.quantile(moves, 0.98))


@torch.no_grad()
def answers_together(
    predictors: Sequence[ClassifierPredictor],
    pairs: Pairs,
    shared_layers: int = 0,
    known: Known | None = None,
) -> list[Predictions]:
    """The answers of models that read text alike, and whose lowest `shared_layers` are the same.

    Each distinct row is scored once, unless it is in `known`, to which the others are added.
    """
    first, cut = predictors[0].classifier, 0
    pairs, spans = PassageReader(first).shortened(pairs)
    is_many = sum(map(len, chain(pairs.premises, pairs.hypotheses))) >= _MANY_CHARACTERS
    forwards = [each.for_many if is_many else each.for_few for each in predictors]
    stem, parts = Stem(shared_layers), []
    with ExitStack() as stack:
        for forward in forwards:
            stack.enter_context(evaluating(forward.model))
            if forward.packed:
                forward.packed.stem = stem
        progress = stack.enter_context(
            tqdm(desc="Predicting", total=len(pairs), unit=" pairs", delay=1, leave=False)
        )

        def scored(rows: list[Encoded]) -> list[NDArray[np.float32]]:
            found = _logits(forwards, rows, predictors[0].options.batch_size, progress)
            for predictor, forward, logits in zip(predictors, forwards, found, strict=True):
                if forward.bf16 and predictor.options.precision == "auto":
                    predictor.settle_close_calls(rows, logits)
            return found

        for part in parts_of(pairs):
            rows, count = first.encode(pairs.premises[part], pairs.hypotheses[part])
            cut += count
            parts.append(_recalled(rows, {} if known is None else known, scored))
            progress.update(part.stop - progress.n)
    if cut:
        logger.warning("%s pairs were cut to %s tokens.", cut, first.max_length)
    found = (_predictions(np.concatenate(each), first) for each in zip(*parts, strict=True))
    return [replace(each, truncated=cut, spans=spans) for each in found]


def _recalled(
    rows: list[Encoded], known: Known, score: Callable[[list[Encoded]], list[NDArray[np.float32]]]
) -> list[NDArray[np.float32]]:
    keys = [np.array(row["input_ids"], np.int32).tobytes() for row in rows]
    if new := {key: row for key, row in zip(keys, rows, strict=True) if key not in known}:
        known.update(zip(new, zip(*score(list(new.values())), strict=True), strict=True))
    return [np.stack(each) for each in zip(*map(known.__getitem__, keys), strict=True)]


def _logits(
    forwards: Sequence[PairLogits],
    rows: list[Encoded],
    most_rows: int | None,
    bar: tqdm | None = None,
) -> list[NDArray[np.float32]]:
    @torch.no_grad()
    def run(batch: list[int]) -> list[torch.Tensor]:
        chosen = [rows[at] for at in batch]
        return [forward(chosen) for forward in forwards]

    device, found = forwards[0].model.device, []
    batches = list(token_batches([len(row["input_ids"]) for row in rows], device, most_rows))
    may_overlap = device.type == "cpu" and all(forward.packed for forward in forwards)
    with side_by_side(len(batches) if may_overlap else 1) as mapped:
        for batch, logits in zip(batches, mapped(run, batches), strict=True):
            found.append(logits)
            if bar is not None:
                bar.update(len(batch))
    order = np.concatenate(batches)
    # Fetched once, so that a GPU works on one batch while the next is laid out.
    return [torch.cat(each).cpu().numpy()[np.argsort(order)] for each in zip(*found, strict=True)]


def _predictions(logits: NDArray[np.float32], classifier: Classifier) -> Predictions:
    if not np.isfinite(logits).all():
        raise TinaError("The model's logits are not numbers. Its weights are damaged.")
    labels = [classifier.labels[best] for best in logits.argmax(axis=1)]
    chances = torch.from_numpy(logits).softmax(1).numpy()
    return Predictions(labels, classifier.labels, chances, logits=logits)


def parts_of(pairs: Pairs) -> Iterator[slice]:
    """Runs of rows that are small enough to tokenise at once."""
    start = characters = 0
    for row, sides in enumerate(zip(pairs.premises, pairs.hypotheses, strict=True), 1):
        characters += sum(map(len, sides))
        is_full = row - start == _PAIRS_AT_A_TIME or characters > _CHARACTERS_AT_A_TIME
        if is_full or row == len(pairs):
            yield slice(start, row)
            start, characters = row, 0
