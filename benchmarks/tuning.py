"""Train once, and score several blends on the data that settings may be chosen on.

That is the Neg sets' tuning parts and held-out original training rows. "negated" is those held-out
rows whose premise has a negation of its own.

Usage: python benchmarks/tuning.py [SETTING=VALUE…]     (over the harden recipe)
"""

import json
import sys
from pathlib import Path

import numpy as np

from tina_nli.corpora.source import Source
from tina_nli.corpora.pairs import Pairs
from tina_nli.scoring.benchmarks import Benchmark, evaluate, load_benchmarks
from tina_nli.jobs.training_data import training_data
from tina_nli.jobs.training_rows import training_rows
from tina_nli.logic.labels import ENTAILMENT, NOT_ENTAILMENT, TWO_WAY
from tina_nli.models.fast.cpu_kernels import has_native_bf16
from tina_nli.models.loading import load_classifier
from tina_nli.models.prediction import ClassifierPredictor, best_device
from tina_nli.training.blending import blend_in
from tina_nli.training.config import make_config
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.rows import mix


def held_out_set(name, rows, labels, most):
    rows = rows[np.argsort(rows.premise_keys, kind="stable")[:most]]
    return Benchmark(name, name, Pairs(*rows.texts(), [labels[at] for at in rows.labels], labels))


def main():
    settings = {"dataset": "snli,mnli,rte", **dict(word.split("=") for word in sys.argv[1:])}
    blends = [float(blend) for blend in settings.pop("blends", "1,0.7").split(",")]
    config = make_config("harden", **settings)
    classifier = load_classifier(config.model)
    names = config.dataset.split(",")
    sources = [training_data(Source(name), config.rules) for name in names]
    parts = training_rows(sources, classifier.labels)
    sets = [
        Benchmark(each.name, each.title, each.pairs.select(each.groups["parts"]["tuning"]))
        for each in load_benchmarks(["snli-neg", "mnli-neg", "rte-neg"])
    ]
    for name, part in zip(("snli", "mnli"), parts, strict=False):
        held = part.hold_out(config.holdout)[1]
        held = held[held.original]
        sets.append(held_out_set(name, held, classifier.labels, 800))
    sets.append(held_out_set("negated", held.naturally_negated(), classifier.labels, 400))

    unseen = {
        name: part.hold_out(config.holdout)[1][:600]
        for name, source, part in zip(names, sources, parts, strict=True)
        if source.teaches_monotonicity
    }
    for name, rows in unseen.items():
        labels = [NOT_ENTAILMENT if rejected else ENTAILMENT for rejected in rows.rejected]
        sets.append(Benchmark(name, name, Pairs(*rows.texts(), labels, TWO_WAY)))

    weights = dict(classifier.model.state_dict())
    if any(blends):
        rows = mix(parts, config)[0]
        weights = Trainer(classifier, config, start_accelerator(config, Path())).fit(rows)
    for blend in blends:
        model = load_classifier(config.model)
        blend_in(model, weights, blend, held[:0], None)
        results = evaluate(ClassifierPredictor(model, has_native_bf16(best_device())), sets)
        figures = {name: round(100 * result["accuracy"], 1) for name, result in results.items()}
        figures["rte-neg F1"] = round(100 * results["rte-neg"]["macro_f1"], 1)
        print(json.dumps({**settings, "blend": blend, **figures}), flush=True)


if __name__ == "__main__":
    main()
