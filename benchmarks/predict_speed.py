"""Pairs a second against a PyTorch loop, ONNX Runtime and OpenVINO, all sorted by length.

In Python, each is loaded and warm. With --commands, `tina predict` is also timed whole against a
script for the fastest peer, whose model is already exported.
"""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import peers
import workloads
from measuring import TINA, interleaved, run_command, seconds_of

from tina_nli.models.devices import best_device
from tina_nli.models.predictors import predictor_of


def compare(folder, ours, theirs, length, options):
    size, classifier = workloads.batch_size(length), ours.classifier
    pairs = workloads.pairs_for(length, size * options.steps, classifier.tokenizer, options.weights)
    work = {
        name: partial(run, pairs.premises, pairs.hypotheses, size) for name, run in theirs.items()
    }
    work["tina"] = lambda: list(map(classifier.labels.index, ours(pairs).labels))
    answers = {}

    def timed(name):
        return seconds_of(lambda: answers.update({name: np.array(work[name]())}))

    seconds = interleaved({name: partial(timed, name) for name in work}, options.rounds)
    fastest = min(theirs, key=seconds.get)
    figures = {
        "per_second": {name: round(len(pairs) / each, 1) for name, each in seconds.items()},
        "ratio": round(seconds[fastest] / seconds["tina"], 2),
        "same_label": {name: float((answers[name] == answers["tina"]).mean()) for name in theirs},
    }
    for count in options.commands if length == "short" else ():
        file = Path(folder, "pairs.jsonl")
        workloads.pairs_for(length, count, None, options.weights).to_dataset().to_json(file)
        figures[f"commands on {count} pairs"] = {
            fastest: run_command(sys.executable, peers.__file__, fastest, folder, file, size),
            "tina": run_command(TINA, "predict", folder, "--file", file),
        }
    return figures


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    workloads.add_flags(parser, "xsmall,base,minilm,modernbert")
    parser.add_argument("--commands", type=int, nargs="*", default=(), metavar="PAIRS")
    parser.add_argument("--peers", default=",".join(peers.available(best_device())))
    options = parser.parse_args(argv)
    for name in options.models.split(","):
        with TemporaryDirectory() as scratch:
            folder = workloads.saved_model(name, options.weights, scratch)
            if options.peers != "torch":
                peers.export(folder)
            ours = predictor_of(folder)
            theirs = {peer: peers.load(peer, folder) for peer in options.peers.split(",")}
            warm = workloads.pairs_for("short", 64, None, options.weights)
            ours(warm)
            for run in theirs.values():
                run(warm.premises, warm.hypotheses, 32)
            for length in options.lengths.split(","):
                figures = compare(folder, ours, theirs, length, options)
                title = {"predict": name, "length": length, **workloads.machine()}
                print(json.dumps(title | figures), flush=True)


if __name__ == "__main__":
    main()
