"""Splitting a batch into groups of similar length, so that little of it is padding."""

from collections.abc import Sequence


def length_groups(lengths: Sequence[int], group_cost: float) -> list[list[int]]:
    """The split with the fewest padded tokens, counting `group_cost` tokens for each group.

    Returns row numbers, shortest first.
    """
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    ends = [
        end
        for end in range(1, len(order) + 1)
        if end == len(order) or lengths[order[end]] > lengths[order[end - 1]]
    ]
    best: dict[int, tuple[float, int]] = {0: (0, 0)}
    for end in ends:
        width = lengths[order[end - 1]]
        best[end] = min(
            (cost + group_cost + (end - start) * width, start) for start, (cost, _) in best.items()
        )
    groups, end = [], len(order)
    while end:
        start = best[end][1]
        groups.append(order[start:end])
        end = start
    return groups[::-1]
