"""Time and peak memory of `tina build` as the input grows.

The pairs are SNLI's with words swapped, so that sentences really differ. As in SNLI, each premise
has three hypotheses.

Usage: python benchmarks/build_scale.py [PAIRS…]
"""

import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import TINA, run_command

from tina_nli.corpora.source import Source
from tina_nli.outputs import read_record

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


def main():
    for count in map(int, sys.argv[1:] or (450, 45_000, 550_000)):
        with TemporaryDirectory() as scratch:
            source, out = Path(scratch, "pairs.jsonl"), Path(scratch, "out")
            write_pairs(source, count)
            figures = run_command(TINA, "build", source, "--out", out)
            sentences = read_record(out)["statistics"]["sentences"]
            print(json.dumps({"pairs": count, "sentences": sentences, **figures}), flush=True)


if __name__ == "__main__":
    main()
