"""How much of each source, and of each lesson, a run trains on."""

from collections.abc import Mapping, Sequence

import numpy as np

from tina_nli.augmentation.decontamination import pair_keys
from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.lessons import LESSONS, MONOTONICITY
from tina_nli.training.config import TrainConfig
from tina_nli.training.sampling import fractions_by_weight

_SHUFFLER = np.uint64(0xD6E8FEB86659FD93)


def hold_out(rows: Pairs, share: float) -> tuple[Pairs, Pairs]:
    """Split by source premise, the same way whatever the seed."""
    held = (rows.numbers("premise_key") % 10_000) < share * 10_000
    return rows[~held], rows[held]


def mix(
    parts: Sequence[Pairs], config: TrainConfig, fractions: Sequence[float] | None = None
) -> tuple[Pairs, Pairs]:
    """Several sources' rows as those to train on, and those held out."""
    parts = balanced(parts, config.originals, fractions) if config.balance and any(parts) else parts
    rows, held_out = hold_out(Pairs.joined(parts), config.holdout)
    if isinstance(config.shares, dict):
        needed = (config.max_steps or 0) * config.batch_size or len(rows)
        rows = in_shares(rows, config.shares, needed)
    return rows, held_out


def in_shares(rows: Pairs, shares: Mapping[str, float], needed: int) -> Pairs:
    """`needed` rows, with each lesson in its share as far as it has rows. Too few are all kept."""
    lessons = rows.numbers("lesson")
    weights = [shares.get(name, 0) for name in LESSONS]
    sizes = np.bincount(lessons, minlength=len(LESSONS))
    counts = np.ceil(sizes * fractions_by_weight(sizes.tolist(), weights, needed)).astype(int)
    # A sentence's rows contrast, so they stay together, and with the pair that they come from.
    # Each kind of frame draws on other sentences.
    streams = np.where(lessons < LESSONS.index(MONOTONICITY), 0, lessons)
    draws = pair_keys(rows.numbers("premise_key"), streams.astype(np.uint64)) * _SHUFFLER
    order = np.argsort(draws, kind="stable")
    kept = [order[lessons[order] == lesson][:count] for lesson, count in enumerate(counts)]
    return rows[np.sort(np.concatenate(kept))]


def balanced(
    parts: Sequence[Pairs], originals: float = 1.0, fractions: Sequence[float] | None = None
) -> list[Pairs]:
    """Thin the parts until their sizes go by the square roots of their sources' sizes.

    Ordinary rows are kept `originals` times as often as that. `fractions` says how much of its
    source each part is.
    """
    sampled = np.array(fractions or [1.0] * len(parts))
    sizes = np.array([len(part) or np.inf for part in parts])
    room = sizes * sampled / np.where(sampled < 1, originals**2, 1)
    shares = (room.min() / (sizes * sampled)) ** 0.5

    def thinned(part: Pairs, share: float) -> Pairs:
        weights = np.where(part.numbers("ordinary"), originals, 1)
        # The high bits, because the low ones choose what is held out.
        return part[(part.numbers("premise_key") >> 40) < 2**24 * share * weights]

    return list(map(thinned, parts, shares))
