"""Pairs per second against a batched `transformers.pipeline`, both in float32.

The commands are timed whole, start-up included, against a script that runs the pipeline.
"""

import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"


def peer():
    from transformers import pipeline

    classify = pipeline("text-classification", MODEL, batch_size=32, truncation=True)
    return lambda rows: classify([{"text": row["t"], "text_pair": row["h"]} for row in rows])


def sample_of(corpus, count):
    from tina_nli.corpora.source import Source

    pairs = Source(corpus).load()
    pairs = pairs.select(random.Random(0).sample(range(len(pairs)), count))
    columns = zip(pairs.premises, pairs.hypotheses, pairs.labels, strict=True)
    return pairs, [{"t": t, "h": h, "label": label} for t, h, label in columns]


def main():
    from measuring import TINA, interleaved, run_command, seconds_of

    from tina_nli.models.prediction import load_predictor

    theirs, ours = peer(), load_predictor(MODEL)
    for corpus in ("snli", "mnli"):
        pairs, rows = sample_of(corpus, 256)
        seconds = interleaved(
            {
                "pipeline": lambda rows=rows: seconds_of(lambda: theirs(rows)),
                "ours": lambda pairs=pairs: seconds_of(lambda: ours(pairs)),
            },
            rounds=3,
        )
        rates = {name: round(len(rows) / value) for name, value in seconds.items()}
        ratio = round(seconds["pipeline"] / seconds["ours"], 1)
        print(json.dumps({"corpus": corpus, "per_second": rates, "ratio": ratio}), flush=True)
    with TemporaryDirectory() as scratch:
        for count in (10, 1500):
            file = Path(scratch, "pairs.json")
            file.write_text(json.dumps(sample_of("snli", count)[1]))
            figures = {
                "pipeline": run_command(sys.executable, __file__, file),
                "tina predict": run_command(TINA, "predict", MODEL, "--file", file),
                "tina evaluate": run_command(TINA, "evaluate", MODEL, "--on", file),
            }
            print(json.dumps({"pairs": count, **figures}), flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        peer()(json.loads(Path(sys.argv[1]).read_text()))
    else:
        main()
