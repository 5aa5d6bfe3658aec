"""Training rows a second against `transformers.Trainer`, on a CPU or one GPU.

The Trainer gets its rows already tokenised and sorted by length, a fused optimiser, and bf16 where
the hardware has it. Our loop gets the same rows in random order and tokenises as it goes.

`harden` is that recipe's step, in which a quarter of the rows also go through the teacher. It is
set against the Trainer with and without PEFT, all without dropout. `full` is plain fine-tuning.
"""

import argparse
import json
import sys
import time
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import peft
import torch
import transformers
import workloads
from measuring import interleaved

from tina_nli.augmentation.augmenter import original_rows
from tina_nli.augmentation.decontamination import EvaluationRows
from tina_nli.corpora.pairs import Pairs
from tina_nli.models.loading import load_classifier
from tina_nli.training.config import make_config
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.rows import rows_of

WARM_UP = 2


def now():
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def ours(folder, pairs, size, job):
    config = make_config("harden" if job == "harden" else None, batch_size=size)
    classifier = load_classifier(folder)
    rows = Pairs(original_rows(pairs), pairs.scheme)
    table = rows_of(rows, classifier.labels, EvaluationRows()).table.drop_columns("ordinary")
    rows = replace(rows, table=table.append_column("ordinary", [np.arange(len(rows)) % 4 == 0]))
    trainer, marks = Trainer(classifier, config, start_accelerator(config)), []
    for start in range(0, len(rows), size):
        trainer.step(rows[start : start + size], 2e-5)
        marks.append(now())
    return (len(marks) - WARM_UP) * size / (marks[-1] - marks[WARM_UP - 1])


def stock(folder, pairs, size, job, with_peft=False):
    classifier, marks = load_classifier(folder), []
    encoded, model = classifier.encode(pairs.premises, pairs.hypotheses)[0], classifier.model
    rows = [
        {**row, "label": classifier.labels.index(label)}
        for row, label in zip(encoded, pairs.labels, strict=True)
    ]
    rows[WARM_UP * size :] = sorted(rows[WARM_UP * size :], key=lambda row: -len(row["input_ids"]))
    for part in model.modules() if job == "harden" else ():
        if isinstance(part, torch.nn.Dropout):
            part.p = 0.0
    if with_peft:
        adapter = peft.LoraConfig(task_type="SEQ_CLS", r=16, target_modules="all-linear")
        model = peft.get_peft_model(model, adapter)

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, *_, **__):
            marks.append(now())

    with TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
        arguments = transformers.TrainingArguments(
            scratch,
            num_train_epochs=1,
            per_device_train_batch_size=size,
            train_sampling_strategy="sequential",
            optim="adamw_torch_fused",
            bf16=workloads.machine()["precision"] == "bf16",
            use_cpu=not torch.accelerator.is_available(),
            save_strategy="no",
            disable_tqdm=True,
        )
        given = {"processing_class": classifier.tokenizer, "callbacks": [Clock()]}
        transformers.Trainer(model, arguments, train_dataset=rows, **given).train()
    return (len(marks) - WARM_UP) * size / (marks[-1] - marks[WARM_UP - 1])


def compare(folder, job, length, options):
    size, tokenizer = workloads.batch_size(length), load_classifier(folder).tokenizer
    pairs = workloads.pairs_for(
        length, size * (WARM_UP + options.steps), tokenizer, options.weights
    )
    runs = {"tina": ours, "trainer": stock}
    runs |= {"trainer with PEFT": partial(stock, with_peft=True)} if job == "harden" else {}
    work = {name: partial(run, folder, pairs, size, job) for name, run in runs.items()}
    rates = interleaved(work, options.rounds)
    return {
        "per_second": {name: round(rate, 1) for name, rate in rates.items()},
        "ratio": round(rates.pop("tina") / max(rates.values()), 2),
    }


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    workloads.add_flags(parser, "xsmall,base,bert")
    parser.add_argument("--jobs", default="harden,full")
    options = parser.parse_args(argv)
    for name in options.models.split(","):
        with TemporaryDirectory() as scratch:
            folder = workloads.saved_model(name, options.weights, scratch)
            for job in options.jobs.split(","):
                for length in options.lengths.split(","):
                    title = {"train": name, "job": job, "length": length, **workloads.machine()}
                    print(json.dumps(title | compare(folder, job, length, options)), flush=True)


if __name__ == "__main__":
    main()
