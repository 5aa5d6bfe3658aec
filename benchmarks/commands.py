"""Time and peak memory of each command and public function, on small and large inputs.

Model commands run a tiny random model, so that what is timed is the toolkit's own work. The pairs
are MNLI's. Run from the repository's root.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import TINA, run_command

from tina_nli import load_corpus

sys.path.append("tests")
from tiny_models import save_tiny_model

SIZES = (100, 20_000)
FUNCTIONS = {
    "load_corpus": "tina_nli.load_corpus(sys.argv[1])",
    "augment": "tina_nli.augment(tina_nli.load_corpus(sys.argv[1]), 'closure')",
    "negate": "tina_nli.negate(tina_nli.load_corpus(sys.argv[1])['premise'])",
}


def commands(model, file, out):
    for name, call in FUNCTIONS.items():
        yield name, (sys.executable, "-c", f"import sys, tina_nli; {call}", file)
    data, short = out / "data", ("--max-steps", 20)
    yield "build", (TINA, "build", file, "--out", data)
    yield "train", (TINA, "train", "--model", model, "--dataset", data, *short, "--out", out / "a")
    yield "harden", (TINA, "harden", model, "--data", data, *short, "--out", out / "b")
    yield "evaluate", (TINA, "evaluate", model, "--on", file)
    yield "predict", (TINA, "predict", model, "--file", file)
    yield "audit", (TINA, "audit", model, "--on", file, "--data", file, "--out", out / "c")
    yield "baseline", (TINA, "baseline", "--data", file, "--out", out / "d")


def main():
    for name, command in (
        ("--help", (TINA, "--help")),
        ("import", (sys.executable, "-c", "import tina_nli")),
    ):
        print(json.dumps({"command": name, **run_command(*command)}), flush=True)
    pairs = load_corpus("mnli").shuffle(seed=1)
    with TemporaryDirectory() as scratch:
        labels = ("entailment", "neutral", "contradiction")
        model = save_tiny_model(Path(scratch, "model"), "bert", labels)
        for size in map(int, sys.argv[1:] or SIZES):
            file = Path(scratch, f"{size}.parquet")
            pairs.select(range(size)).to_parquet(file)
            for name, command in commands(model, file, Path(scratch, str(size))):
                figures = {"command": name, "pairs": size, **run_command(*command)}
                print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
