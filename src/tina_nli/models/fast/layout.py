"""A batch as one run of real tokens, and as the groups of like length that attention works on."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tina_nli.models.classifier import Encoded
from tina_nli.models.devices import moved
from tina_nli.models.fast.grouping import length_groups

# What one more group costs attention on a CPU, in padded tokens.
_GROUP_COST = 64
# Above this many tokens for each length, groups of one length cost less than any padding.
_TOKENS_PER_LENGTH = 100
# CPU kernels are compiled and cached for each shape, so few shapes save time and memory.
_TOKEN_MULTIPLE = 16


class Group(NamedTuple):
    rows: int
    width: int
    is_token: Tensor | None
    """Which of its (rows, 1, 1, width) places hold a token, or None if all do."""


class Layout:
    """Rows are sorted by length. All of it is worked out on the host, so a GPU never waits."""

    def __init__(self, rows: Sequence[Encoded], device: torch.device) -> None:
        order = sorted(range(len(rows)), key=lambda at: len(rows[at]["input_ids"]))
        rows = [rows[at] for at in order]
        lengths = np.array([len(row["input_ids"]) for row in rows])
        starts, self.tokens = lengths.cumsum() - lengths, int(lengths.sum())
        self.size, self.width = self.tokens + -self.tokens % _TOKEN_MULTIPLE, int(lengths[-1])

        run = np.zeros((3, self.size), np.int64)
        run[0, : self.tokens] = list(chain.from_iterable(row["input_ids"] for row in rows))
        if "token_type_ids" in rows[0]:
            run[1, : self.tokens] = list(chain.from_iterable(row["token_type_ids"] for row in rows))
        run[2, : self.tokens] = np.arange(self.tokens) - starts.repeat(lengths)
        self.ids, self.types, self.positions = moved(run, device)
        self._order, self._lengths = np.array(order), lengths
        self.first_tokens, self.unsorted = moved(np.stack([starts, np.argsort(order)]), device)

        masks = [np.arange(g[-1]) < np.array(g)[:, None] for g in _groups(lengths.tolist(), device)]
        self.groups = [
            Group(
                len(mask), mask.shape[1], None if mask.all() else moved(mask[:, None, None], device)
            )
            for mask in masks
        ]
        self.shared: dict[str, list[Tensor]] = {}
        """What one layer has worked out for this batch, and later ones use too."""
        self._to_groups = self._to_run = None
        is_token = np.concatenate([mask.ravel() for mask in masks])
        if not is_token.all():
            self._to_groups = moved(is_token.cumsum() - 1, device)
            to_run = np.pad(np.flatnonzero(is_token), (0, self.size - self.tokens))
            self._to_run = moved(to_run, device)

    def grouped(self, run: Tensor) -> list[Tensor]:
        """(tokens, …) as (rows, width, …) for each group."""
        run = (
            run[: self.tokens] if self._to_groups is None else run.index_select(0, self._to_groups)
        )
        parts = run.split([group.rows * group.width for group in self.groups])
        return [part.unflatten(0, g[:2]) for part, g in zip(parts, self.groups, strict=True)]

    def in_given_order(self, run: Tensor) -> Tensor:
        """The run's real tokens, with the rows as they came."""
        places = np.argsort(self._order.repeat(self._lengths), kind="stable")
        return run.index_select(0, moved(places, run.device))

    def run_of(self, parts: Sequence[Tensor]) -> Tensor:
        """The reverse of `grouped`."""
        flat = [part.flatten(0, 1) for part in parts]
        if self._to_run is not None:
            return torch.cat(flat).index_select(0, self._to_run)
        return torch.cat([*flat, flat[0].new_zeros(self.size - self.tokens, *flat[0].shape[1:])])


def _groups(lengths: list[int], device: torch.device) -> list[list[int]]:
    # On a GPU a further kernel launch costs more than the padding that it saves.
    if device.type != "cpu":
        return [lengths]
    if sum(lengths) >= _TOKENS_PER_LENGTH * len(set(lengths)):
        return [list(group) for _, group in groupby(lengths)]
    return [[lengths[at] for at in group] for group in length_groups(lengths, _GROUP_COST)]
