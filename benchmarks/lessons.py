"""What each lesson buys by itself: a short run of `harden` on its rows and some original ones.

Each run is scored on held-out rows of its own lesson, and on benchmarks' tuning parts.

Usage: python benchmarks/lessons.py MODEL [STEPS]
"""

import json
import sys
from dataclasses import replace

from tuning import tuning_sets

from tina_nli.corpora.pairs import Pairs
from tina_nli.logic.lessons import KINDS, LESSONS, LOGIC, MONOTONICITY, READING, SETTLED
from tina_nli.models.classifying import ClassifierPredictor
from tina_nli.models.loading import for_training, own_classifier
from tina_nli.scoring.benchmarks import results_of
from tina_nli.training.adapters import Adapter
from tina_nli.training.blending import move, right_on
from tina_nli.training.data import RunData
from tina_nli.training.hardening import DEFAULT_DATA
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.mixing import hold_out, in_shares
from tina_nli.training.plan import make_plan

SETS = ("snli-neg", "mnli-neg", "scone", "minimal-pairs", "med", "semantoneg", "mnli-negated")
SET_ROWS, OWN_ROWS, HELD_OUT = 400, 200, 0.15


def own_accuracy(model, rows):
    return round(100 * right_on(model, rows).mean(), 1)


def figures(model, sets):
    results = results_of(ClassifierPredictor(model), sets)
    return {name: round(100 * result.accuracy, 1) for name, result in results.items()}


def main(model, steps=40):
    plan = make_plan("harden", model=model, dataset=list(DEFAULT_DATA), evaluate_on="none")
    config, data = replace(plan.config, max_steps=int(steps), epochs=None), RunData.load(plan)
    sets = [each.sample(SET_ROWS) for each in tuning_sets(SETS)]

    def start():
        return for_training(own_classifier(model, None, data.scheme))

    before = start()
    rows, held_out = hold_out(Pairs.joined(data.rows(before)), HELD_OUT)
    print(json.dumps({"lesson": "as it is", **figures(before, sets)}), flush=True)
    for lesson in (LOGIC, READING, SETTLED, MONOTONICITY, *KINDS):
        taught = in_shares(rows, {lesson: 1}, config.max_steps * config.batch_size * 3 // 4)
        originals = in_shares(rows, {"original": 1}, len(taught) // 3)
        trainer = Trainer(start(), config, start_accelerator(config, None))
        adapter, after = Adapter(trainer.fit(Pairs.joined([taught, originals]))), start()
        move(after, adapter.merged_into(after.model), config.blend)
        own = held_out[held_out.numbers("lesson") == LESSONS.index(lesson)]
        own = in_shares(own, {lesson: 1}, OWN_ROWS)
        found = {
            "rows": len(own),
            "before": own_accuracy(before, own),
            "after": own_accuracy(after, own),
        }
        print(json.dumps({"lesson": lesson, "own": found, **figures(after, sets)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
