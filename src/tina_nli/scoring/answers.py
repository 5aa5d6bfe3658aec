"""What any kind of model gives for a set of pairs."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tina_nli.corpora.pairs import Pairs


@dataclass
class Predictions:
    labels: list[str]
    """The model's answer for each pair, in its own label scheme."""
    scheme: tuple[str, ...]
    probabilities: NDArray[np.float32] | None = None
    """One column for each label of `scheme`."""
    truncated: int = 0
    reasons: list[dict[str, float]] | None = None
    """For each pair, the features that did most for its answer."""
    logits: NDArray[np.float32] | None = None
    spans: list[list[tuple[int, int]]] | None = None
    """For each pair, the parts of its premise that decided. None of them, if it was read whole."""
    asked_both_ways: bool = False
    """Whether a paraphrase stands for an entailment in each direction."""
    were_saved: bool = False
    """Whether they come from a file, which cannot be asked about other pairs."""

    def deciding_text(self, pairs: Pairs, row: int) -> str | None:
        spans = self.spans[row] if self.spans else None
        return " ".join(pairs.premises[row][start:end] for start, end in spans) if spans else None


class Predictor(Protocol):
    def __call__(self, pairs: Pairs) -> Predictions: ...
