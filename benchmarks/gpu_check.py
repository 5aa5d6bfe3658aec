"""Does it all work on this device? With random weights and no network, in under ten minutes.

It trains, stops, resumes and predicts in fp32 and bf16, compares each result with the stock
computation, and runs the speed benchmarks. With no GPU it does the same on tiny models.
"""

import argparse
import json
import os
import signal
import sys
import traceback
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

os.environ["HF_HUB_OFFLINE"] = "1"

import numpy as np
import predict_speed
import torch
import train_speed
import workloads

import tina_nli
from tina_nli.corpora.sample import SAMPLE
from tina_nli.models.devices import best_device
from tina_nli.models.forward import WHOLE_BATCH, PairLogits
from tina_nli.models.loading import load_classifier
from tina_nli.training.loop import Trainer

ON_CPU = best_device().type == "cpu"
WEIGHTS = "tiny" if ON_CPU else "random"
# Shares of the largest expected value.
TOLERANCES = {"fp32": 2e-3, "bf16": 0.2}


def distance(found, expected):
    return float(abs(found - expected).max() / abs(expected).max())


def against_the_stock_pass(folder, precision, _scratch):
    classifier = load_classifier(folder)
    model, bf16 = classifier.model.to(best_device()), precision == "bf16"
    parts = [
        workloads.pairs_for(each, 4, classifier.tokenizer, WEIGHTS) for each in workloads.LENGTHS
    ]
    rows = [
        row for pairs in parts for row in classifier.encode(pairs.premises, pairs.hypotheses)[0]
    ]

    def results(forward):
        logits = forward(rows)
        found = torch.autograd.grad(logits[:, 0].sum(), model.parameters(), materialize_grads=True)
        return logits.detach(), torch.cat([each.flatten() for each in found])

    expected = results(PairLogits(classifier, route=WHOLE_BATCH))
    live, fixed = (PairLogits(classifier, bf16, use) for use in ("train", "score many"))
    assert live.packed and fixed.packed, "A fast route failed its own check."
    with torch.no_grad():
        scored = fixed(rows)
    return max(*map(distance, results(live), expected), distance(scored, expected[0]))


@contextmanager
def steps_watched(stop_at=None):
    """A step that waits for the GPU is an error. Step `stop_at` gets a Ctrl-C."""
    step = Trainer.step

    def watched(trainer, *arguments):
        if trainer.progress.step == stop_at:
            signal.raise_signal(signal.SIGINT)
        # The first steps allocate, and compile kernels.
        is_strict = torch.cuda.is_available() and trainer.progress.step == 2
        if is_strict:
            torch.cuda.set_sync_debug_mode("error")
        try:
            step(trainer, *arguments)
        finally:
            if is_strict:
                torch.cuda.set_sync_debug_mode("default")

    with patch.object(Trainer, "step", watched):
        yield


def resumed_against_unbroken(recipe):
    def check(folder, precision, scratch):
        settings = {
            "model": folder,
            "dataset": SAMPLE / "train.tsv",
            "rules": "none",
            "guard": None,
        }
        settings |= {"max_steps": 14, "epochs": 9, "holdout": 0, "precision": precision}
        with steps_watched():
            tina_nli.train(recipe, out=scratch / "whole", **settings)
        with steps_watched(stop_at=3), suppress(KeyboardInterrupt):
            tina_nli.train(recipe, out=scratch / "broken", **settings)
        tina_nli.train(recipe, out=scratch / "broken", resume=True, **settings)
        start, whole, broken = (
            np.array(tina_nli.predict(each, SAMPLE / "train.tsv", precision=precision)["p_neutral"])
            for each in (folder, scratch / "whole", scratch / "broken")
        )
        assert distance(start, whole) > 0, "Training changed nothing."
        return distance(broken, whole)

    return check


CHECKS = {
    "logits and gradients": against_the_stock_pass,
    "full training, resumed": resumed_against_unbroken(None),
    "adapter training, resumed": resumed_against_unbroken("harden"),
}


def checked(name, precision):
    """Each check's figures. One that breaks does not hide the others."""
    with TemporaryDirectory() as scratch:
        folder = workloads.saved_model(name, WEIGHTS, Path(scratch, "model"))
        for title, check in CHECKS.items():
            try:
                found = check(folder, precision, Path(scratch, title))
            except Exception:
                traceback.print_exc()
                found = None
            is_ok = found is not None and found <= TOLERANCES[precision]
            figures = {"check": title, "model": name, "precision": precision}
            yield figures | {"distance": found, "ok": is_ok}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", default="xsmall,minilm,modernbert")
    parser.add_argument("--no-speed", action="store_true", help="leave out the speed benchmarks")
    options = parser.parse_args()
    print(json.dumps(workloads.machine() | {"weights": WEIGHTS}), flush=True)
    failures = 0
    for name, precision in product(options.models.split(","), TOLERANCES):
        for figures in checked(name, precision):
            failures += not figures["ok"]
            print(json.dumps(figures), flush=True)
    if not options.no_speed:
        flags = ["--weights", WEIGHTS, "--rounds", "1"]
        flags += ["--steps", "2", "--models", "base"] * ON_CPU
        predict_speed.main([*flags, "--peers", "torch"])
        train_speed.main(flags)
    print(f"{failures or 'No'} checks failed on {workloads.machine()['device']}.")
    return failures


if __name__ == "__main__":
    sys.exit(main())
