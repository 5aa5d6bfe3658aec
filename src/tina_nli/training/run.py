"""A run from start to end: read, train, blend, score, write."""

import shutil
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tina_nli.errors import TinaError
from tina_nli.logic.lessons import LESSONS
from tina_nli.models.classifier import Classifier
from tina_nli.models.loading import config_of, for_training, is_name, name_of, own_classifier
from tina_nli.options import option
from tina_nli.outputs.folders import STATE, Output
from tina_nli.outputs.records import LOGS, ModelRecord, Training
from tina_nli.pretrained import revision_of
from tina_nli.training.data import RunData
from tina_nli.training.finishing import finish
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.mixing import mix
from tina_nli.training.plan import Plan, make_plan
from tina_nli.training.result import Trained
from tina_nli.training.resuming import Resumption


def train(
    recipe: str | Path | None = None,
    *,
    out: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    **settings: Any,
) -> Trained | None:
    """Fine-tune with a recipe's settings and `settings`, which are the flags of `tina train`.

    `model`, `dataset` and `evaluate_on` may be objects. With `out`, the result is written there,
    and a stopped run continues. Under a launcher, ranks other than the main one get None.
    """
    return run_plan(make_plan(recipe, **settings), out, resume, overwrite)


def run_plan(
    plan: Plan, out: str | Path | None = None, resume: bool = False, overwrite: bool = False
) -> Trained | None:
    config_of(plan.model)  # A mistyped name should not wait for a dataset to build.
    output = None if out is None else Output(out, overwrite, plan.reads)
    accelerator = start_accelerator(plan.config, output.work / LOGS if output else None)
    claim = output.claimed() if output and accelerator.is_main_process else nullcontext()
    with claim, torch.random.fork_rng([accelerator.device] * (accelerator.device.type == "cuda")):
        resumption = Resumption(output.work / STATE if output else None, resume, overwrite)
        trained = _train(plan, accelerator, resumption)
        if trained and output:
            trained.record.name = output.path.name
            with output.staged() as stage:
                if (output.work / LOGS).is_dir():
                    shutil.copytree(output.work / LOGS, stage / LOGS)
                trained.write(stage, output.path.name)
            output.discard_work()
    return trained


def _train(plan: Plan, accelerator: Any, resumption: Resumption) -> Trained | None:
    with accelerator.main_process_first():
        plan = resumption.adjusted(plan)
        config, data = plan.config, RunData.load(plan)
        classifier = for_training(_starting_model(plan, data.scheme))
        parts = data.rows(classifier)
    rows, held_out = mix(parts, config, [source.fraction for source in data.sources])
    if not rows or (config.holdout and not held_out and config.guard is None):
        raise TinaError(
            f"{config.dataset} leaves {len(rows)} rows to train on and {len(held_out)} held out, "
            f"once evaluation rows are set aside. Use more data, or another {option('holdout')}."
            + "".join(f"\n{note}" for note in data.notes)
        )
    progress = resumption.progress(plan, classifier, parts, rows)
    trainer = Trainer(classifier, config, accelerator, progress, resumption.state)
    settings = plan.public_settings([source.description.name for source in data.sources])
    accelerator.init_trackers("tina", {k: str(v) for k, v in settings.items() if v is not None})
    try:
        weights = trainer.fit(rows, held_out)
    finally:
        for tracker in accelerator.trackers:
            tracker.finish()
    record = _record(plan, data, trainer)
    counts = np.bincount(rows.numbers("lesson")).tolist()
    record.training.lessons = {name: n for name, n in zip(LESSONS, counts, strict=False) if n}
    accelerator.wait_for_everyone()
    accelerator.free_memory()
    del trainer, classifier
    if not accelerator.is_main_process:
        return None

    return finish(
        partial(_starting_model, plan, data.scheme), weights, held_out, data, config, record
    )


def _starting_model(plan: Plan, scheme: tuple[str, ...]) -> Classifier:
    config = plan.config
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(config.seed)
        return own_classifier(
            plan.model, config.model_labels, scheme, config.max_length, not config.new_head
        )


def _record(plan: Plan, data: RunData, trainer: Trainer) -> ModelRecord:
    accelerator, progress = trainer.accelerator, trainer.progress
    threads = accelerator.num_processes * torch.get_num_threads()
    hardware = f"{threads} CPU thread" + "s" * (threads > 1)
    if (device := accelerator.device.type) != "cpu":
        device = torch.cuda.get_device_name() if device == "cuda" else device
        hardware = f"{accelerator.num_processes} × {device}"
    used = [source.description for source in data.sources]
    return ModelRecord(
        name=f"{Path(name_of(plan.model)).name}-tina",
        base_model=name_of(plan.model),
        base_revision=revision_of(str(plan.model)) if is_name(plan.model) else None,
        labels=list(trainer.classifier.labels),
        data=used,
        settings=plan.public_settings([each.name for each in used]),
        training=Training(
            steps=progress.step,
            seconds=round(progress.seconds, 1),
            hardware=hardware,
            precision=trainer.precision,
            max_length=trainer.classifier.max_length,
            truncated=progress.truncated,
            holdout_accuracies=progress.holdout_accuracies,
        ),
    )
