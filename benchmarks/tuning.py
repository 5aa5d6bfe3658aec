"""Score checkpoints on the data that settings may be chosen on.

That is the Neg sets' tuning parts, and the SNLI and MNLI training pairs that `harden` holds out.
"negated" is those held-out MNLI pairs whose premise has a negation of its own.

Usage: python benchmarks/tuning.py MODEL…
"""

import json
import sys

import numpy as np

from tina_nli.augmentation.decontamination import sentence_keys
from tina_nli.corpora.source import Source
from tina_nli.models.predictors import predictor_of
from tina_nli.negation.cues import CUES
from tina_nli.scoring.benchmarks import Benchmark, load_benchmarks, results_of
from tina_nli.training.config import make_config


def tuning_sets():
    for each in load_benchmarks(map(Source, ["snli-neg", "mnli-neg", "rte-neg"])):
        yield Benchmark(each.name, each.title, each.pairs[each.groups["parts"]["tuning"]])
    for name in ("snli", "mnli"):
        pairs = Source(name).load()
        held = pairs[
            sentence_keys(pairs.premises) % 10_000 < make_config("harden").holdout * 10_000
        ]
        yield Benchmark(name, name, held)
    is_negated = np.array([bool(CUES["en"].search(text)) for text in held.premises])
    yield Benchmark("negated", "negated", held[is_negated])


def main():
    sets = list(tuning_sets())
    print(json.dumps({"rows": {each.name: len(each.pairs) for each in sets}}))
    for model in sys.argv[1:]:
        results = results_of(predictor_of(model), sets)
        figures = {name: round(100 * result.accuracy, 1) for name, result in results.items()}
        figures["rte-neg F1"] = round(100 * results["rte-neg"].macro_f1, 1)
        print(json.dumps({"model": model, **figures}), flush=True)


if __name__ == "__main__":
    main()
