"""Training examples per second against `transformers.Trainer`, on a CPU or one GPU.

Every contender trains the same model on the same batches in a process of its own, and they take
turns. The Trainer gets its text already tokenised; our loop tokenises as it goes.
"""

import argparse
import json
import multiprocessing
import os
import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers
from measuring import interleaved
from transformers import Trainer as StockTrainer

from tina_nli.augmentation.augmenter import Augmenter
from tina_nli.corpora.source import Source
from tina_nli.augmentation.decontamination import EvaluationRows
from tina_nli.logic.labels import THREE_WAY
from tina_nli.models.loading import load_classifier
from tina_nli.training.config import make_config
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.rows import rows_of

XLNET_BASE = {"d_model": 768, "n_layer": 12, "n_head": 12, "d_inner": 3072}
BART_BASE = {"d_model": 768} | {
    f"{side}_{key}": size
    for side in ("encoder", "decoder")
    for key, size in (("layers", 6), ("attention_heads", 12), ("ffn_dim", 3072))
}
MEGABATCH = 50  # Batches that the Trainer's length grouping sorts together.


def isolated(work):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(work).result()


def now():
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def peak_mb():
    if torch.cuda.is_available():
        return torch.cuda.max_memory_allocated() >> 20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def save_random_model(kind, folder):
    """A base-size model with random weights and a tokenizer made from MNLI, with no download."""
    pairs = Source("mnli").load()
    empty = transformers.RobertaTokenizer(vocab={}, merges=[])
    tokenizer = empty.train_new_from_iterator(pairs.premises + pairs.hypotheses, 28_000)
    tokenizer.padding_side = "left" if kind == "xlnet" else "right"
    ids = {
        f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("pad", "bos", "eos")
    }
    shape = {"xlnet": XLNET_BASE, "bart": BART_BASE}.get(kind, {})
    transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(kind, **shape, **ids)
    ).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def ours(options, model, pairs, precision):
    config = make_config(model=model, precision=precision, batch_size=options.batch_size)
    classifier = load_classifier(model, new_head=THREE_WAY)
    rows = rows_of(Augmenter(pairs).dataset("none"), classifier.labels, EvaluationRows())
    trainer = Trainer(classifier, config, start_accelerator(config, Path()))
    size, marks = options.batch_size, []
    for step in range(options.warmup + options.steps):
        trainer.step(rows[step * size : (step + 1) * size], 2e-5)
        marks.append(now())
    return options.steps * size / (marks[-1] - marks[options.warmup - 1]), peak_mb()


def stock(options, model, pairs, precision, grouped=False):
    classifier = load_classifier(model, new_head=THREE_WAY)
    encoded = classifier.encode(pairs.premises, pairs.hypotheses)[0]
    rows = [
        {**row, "label": THREE_WAY.index(y)} for row, y in zip(encoded, pairs.labels, strict=True)
    ]
    size, marks = options.batch_size, []
    warm, timed = (
        rows[: options.warmup * size],
        rows[options.warmup * size :][: options.steps * size],
    )
    work = 1.0
    if grouped:
        # Evenly spaced batches of a sorted megabatch, credited by their share of real tokens.
        ordered = sorted(rows[: MEGABATCH * size], key=lambda row: len(row["input_ids"]))
        starts = [int((at + 0.5) * MEGABATCH / options.steps) * size for at in range(options.steps)]
        chosen = [row for start in starts for row in ordered[start : start + size]]
        tokens = [sum(len(row["input_ids"]) for row in part) for part in (chosen, timed)]
        timed, work = chosen, tokens[0] / tokens[1]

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
            bf16=precision == "bf16",
            use_cpu=not torch.cuda.is_available(),
            save_strategy="no",
            disable_tqdm=True,
        )
        StockTrainer(
            classifier.model,
            arguments,
            train_dataset=warm + timed,
            processing_class=classifier.tokenizer,
            callbacks=[Clock()],
        ).train()
    return work * len(timed) / (marks[-1] - marks[options.warmup - 1]), peak_mb()


def measure(options, model, corpus):
    pairs = Source(corpus).load()
    count = max(MEGABATCH, options.warmup + options.steps + 1) * options.batch_size
    pairs = pairs.select(random.Random(options.seed).sample(range(len(pairs)), count))
    runs = {
        "trainer": partial(stock, options, model, pairs, "fp32"),
        "ours_fp32": partial(ours, options, model, pairs, "fp32"),
        "ours": partial(ours, options, model, pairs, "auto"),
    }
    if not options.quick:
        runs |= {
            "trainer_grouped": partial(stock, options, model, pairs, "fp32", True),
            "trainer_bf16": partial(stock, options, model, pairs, "bf16"),
            "trainer_grouped_bf16": partial(stock, options, model, pairs, "bf16", True),
        }
    memory = {}

    def speed(name):
        rate, peak = isolated(runs[name])
        memory[name] = max(peak, memory.get(name, 0))
        return rate

    return interleaved({name: partial(speed, name) for name in runs}, options.rounds), memory


# Each ratio's numerator and denominator. "ours" is bf16 where the hardware has it.
RATIOS = {
    "vs_trainer": ("ours_fp32", "trainer"),
    "vs_trainer_bf16": ("ours", "trainer_bf16"),
    "defaults": ("ours", "trainer"),
    "vs_tuned": ("ours_fp32", "trainer_grouped"),
    "vs_tuned_bf16": ("ours", "trainer_grouped_bf16"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="google-bert/bert-base-cased")
    parser.add_argument("--random-weights", choices=("bert", "roberta", "xlnet", "bart", "gpt2"))
    parser.add_argument("--corpora", default="snli,mnli")
    parser.add_argument("--quick", action="store_true", help="skip the Trainer's other settings")
    parser.add_argument("--json", action="store_true")
    for flag, default in (
        ("batch-size", 32),
        ("warmup", 1),
        ("steps", 3),
        ("rounds", 2),
        ("seed", 0),
    ):
        parser.add_argument(f"--{flag}", type=int, default=default)
    options = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    figures = {}
    with TemporaryDirectory() as scratch:
        if options.random_weights:
            isolated(partial(save_random_model, options.random_weights, scratch))
        for corpus in options.corpora.split(","):
            rates, memory = measure(
                options, scratch if options.random_weights else options.model, corpus
            )
            for name, (top, bottom) in RATIOS.items():
                if bottom in rates:
                    figures.setdefault(name, {})[corpus] = round(rates[top] / rates[bottom], 2)
            figures.setdefault("per_second", {})[corpus] = {
                k: round(v, 1) for k, v in rates.items()
            }
            figures.setdefault("peak_mb", {})[corpus] = memory
    print(
        json.dumps(figures) if options.json else "\n".join(f"{k}: {v}" for k, v in figures.items())
    )


if __name__ == "__main__":
    main()
