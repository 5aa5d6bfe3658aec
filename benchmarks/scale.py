"""Time and peak memory of a command as its input grows.

The pairs are SNLI's with words swapped, so that sentences really differ. As in SNLI, each premise
has three hypotheses. The model is tiny and random, so that what grows is the toolkit's own work.

Usage: python benchmarks/scale.py build|harden|predict [PAIRS…]
"""

import json
import os
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import workloads
from measuring import TINA, run_command

from tina_nli.corpora.source import Source

SIZES = {
    "build": (450, 45_000, 550_000),
    "harden": (45_000, 550_000),
    "predict": (200_000, 2_000_000),
}
PLACES = ["barn", "bridge", "cafe", "canal", "castle", "church", "dock", "farm", "gate", "hotel"]
PLACES += ["lake", "market", "museum", "pier", "school", "shop", "station", "tent", "tower", "wall"]
LOOKS = ["busy", "distant", "famous", "grey", "huge", "modern", "narrow", "old", "quiet", "small"]


def varied(sentence, generator):
    link, look, place = map(generator.choice, (["near", "by", "behind", "at"], LOOKS, PLACES))
    return f"{sentence.rstrip('. ')} {link} the {look} {place}."


def write_pairs(path, count):
    snli, generator = Source("snli").load(), random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            row = number % len(snli)
            if number % 3 == 0:
                premise = varied(snli.premises[row], generator)
            hypothesis = varied(snli.hypotheses[row], generator)
            print(json.dumps({"t": premise, "h": hypothesis, "label": snli.labels[row]}), file=file)


def main(command, *counts):
    for count in map(int, counts or SIZES[command]):
        with TemporaryDirectory() as scratch:
            source, out = Path(scratch, "pairs.jsonl"), Path(scratch, "out")
            write_pairs(source, count)
            model = workloads.saved_model("xsmall", "tiny", Path(scratch, "model"))
            os.environ["HF_DATASETS_CACHE"] = f"{scratch}/cache"
            flags = {
                "build": (source, "--out", out),
                "harden": (model, "--data", source, "--out", out),
                "predict": (model, "--file", source),
            }
            figures = run_command(TINA, command, *flags[command])
            print(json.dumps({"command": command, "pairs": count, **figures}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
