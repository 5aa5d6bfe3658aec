"""The study's qualitative parts: error maps and projections."""

import warnings
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel
from torch import Tensor

from tina_nli.corpora.composed.composition import DIRECTIONS
from tina_nli.logic.labels import ENTAILMENT
from tina_nli.monotonicity.representations import Row

_POINTS = 1000


class ErrorMap(BaseModel):
    contexts: list[str]
    pairs: list[str]
    cells: list[tuple[int, int, bool]]
    """A context, a pair, and whether the answer is right."""


class Point(BaseModel):
    at: tuple[float, float]
    monotonicity: str
    relation: str


def error_maps(rows: Sequence[Row], right: Sequence[bool]) -> dict[str, ErrorMap]:
    """For the entailments of each direction."""
    maps = {}
    for direction in DIRECTIONS:
        contexts: dict[str, int] = {}
        pairs: dict[str, int] = {}
        cells = [
            (
                contexts.setdefault(row["context"], len(contexts)),
                pairs.setdefault(f"{row['x']} → {row['y']}", len(pairs)),
                is_right,
            )
            for row, is_right in zip(rows, right, strict=True)
            if (row["monotonicity"], row["label"]) == (direction, ENTAILMENT)
        ]
        maps[direction] = ErrorMap(contexts=list(contexts), pairs=list(pairs), cells=cells)
    return maps


def projection(vectors: Tensor, rows: Sequence[Row]) -> list[Point]:
    """A fixed sample of the rows, placed in the unit square by UMAP."""
    with warnings.catch_warnings(action="ignore"):
        from umap import UMAP

        chosen = np.random.default_rng(0).permutation(len(rows))[:_POINTS]
        umap = UMAP(min(15, len(chosen) - 1), metric="precomputed", init="random", random_state=0)
        sample = vectors[chosen].float()
        unit = sample / sample.norm(dim=1, keepdim=True)
        points = umap.fit_transform((1 - unit @ unit.T).clamp(min=0).numpy())
    points = (points - points.min(0)) / np.ptp(points, axis=0).clip(min=1e-9)
    return [
        Point(
            at=(round(x, 3), round(y, 3)),
            monotonicity=rows[at]["monotonicity"],
            relation=rows[at]["relation"],
        )
        for at, (x, y) in zip(chosen, points.tolist(), strict=True)
    ]
