"""Training a task's 40 probes as one batch, against a loop over them, at NLI-XY's size."""

import json

import torch
from measuring import interleaved, seconds_of

from tina_nli.monotonicity.probes import WEIGHTS, train_probes


def main():
    torch.manual_seed(0)
    vectors, penalties = torch.randn(2894, 1536), WEIGHTS.repeat(2)
    labels = torch.randint(3, (len(penalties), len(vectors)))

    def loop():
        for row, penalty in zip(labels, penalties, strict=True):
            train_probes(vectors, row[None], penalty[None], 3)

    seconds = interleaved(
        {
            "loop": lambda: seconds_of(loop),
            "batch": lambda: seconds_of(lambda: train_probes(vectors, labels, penalties, 3)),
        },
        rounds=2,
    )
    print(json.dumps({"seconds": seconds, "ratio": seconds["loop"] / seconds["batch"]}))


if __name__ == "__main__":
    main()
