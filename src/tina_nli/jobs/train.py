"""Train a checkpoint, evaluate what was saved, and write its card."""

import logging
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from tina_nli import __version__
from tina_nli.data.corpora import Source
from tina_nli.errors import TinaError
from tina_nli.evaluation.benchmarks import Benchmark, evaluate, load_benchmarks
from tina_nli.hub.cards import CARD, model_card
from tina_nli.jobs.training_data import TrainingData, training_data
from tina_nli.jobs.training_rows import training_rows
from tina_nli.logic.labels import THREE_WAY, TWO_WAY, WITH_PARAPHRASE, scheme_of
from tina_nli.models.loading import Classifier, load_classifier, load_config, revision_of
from tina_nli.models.prediction import ClassifierPredictor
from tina_nli.names import comma_list, public_name
from tina_nli.outputs import check_free, staged_folder, work_folder, write_record
from tina_nli.training.blending import blend_in
from tina_nli.training.config import TrainConfig
from tina_nli.training.launch import start_accelerator
from tina_nli.training.loop import Trainer
from tina_nli.training.rows import Rows, mix
from tina_nli.training.state import Progress, read_progress

logger = logging.getLogger(__name__)

# A run may continue under other values of these, since its weights do not depend on them.
_FREE_TO_CHANGE = ("micro_batch_size", "save_every", "log_with", "evaluate_before")
# These act once training has ended, so they are free to change until then.
_AFTER_TRAINING = ("blend", "guard")


def train(
    config: TrainConfig, out: Path, *, resume: bool = False, overwrite: bool = False
) -> dict[str, Any] | None:
    """Run `config` into `out`. The main rank gets the run's record, and the others None."""
    check_free(out, overwrite)
    load_config(config.model)  # A mistyped name should not wait for a dataset to build.
    work = work_folder(out)
    state = work / "state.safetensors"
    if resume and not state.is_file():
        raise TinaError(f"There is no unfinished run at {work}. Drop --resume to start one.")
    accelerator = start_accelerator(config, work / "logs")
    with accelerator.main_process_first():
        sources, benchmarks = _load_data(config)
        torch.manual_seed(config.seed)
        classifier = _starting_model(config, sources)
        parts = training_rows(sources, classifier.labels, benchmarks)
    rows, held_out = mix(parts, config)
    if not rows or (config.holdout and not held_out and config.guard is None):
        raise TinaError(
            f"{config.dataset} leaves {len(rows)} rows to train on and {len(held_out)} held out, "
            "once evaluation rows are set aside. Use more data, or another --holdout."
        )

    progress = _progress(config, rows, state, restart=overwrite and not resume)
    trainer = Trainer(classifier, config, accelerator, progress)
    settings = _public_settings(config, sources)
    accelerator.init_trackers("tina", {k: v for k, v in settings.items() if v is not None})
    try:
        weights = trainer.fit(rows, held_out, state)
    finally:
        for tracker in accelerator.trackers:
            tracker.finish()
    is_main = accelerator.is_main_process
    record: dict[str, Any] = {
        "kind": "model",
        "name": out.resolve().name,
        "tina_version": __version__,
        "base_model": public_name(config.model),
        "base_revision": revision_of(config.model),
        "labels": list(classifier.labels),
        "data": [
            {**source.description, "rows": len(part), "original_rows": int(part.original.sum())}
            for source, part in zip(sources, parts, strict=True)
        ],
        "settings": settings,
        "training": _training_record(trainer),
    }
    accelerator.wait_for_everyone()
    accelerator.free_memory()
    del trainer, classifier
    if not is_main:
        return None

    with staged_folder(out, overwrite) as stage:
        torch.manual_seed(config.seed)
        start = _starting_model(config, sources)
        if config.evaluate_before and not start.has_new_head:
            record["before"] = evaluate(ClassifierPredictor(start), benchmarks)
        ordinary = held_out[held_out.ordinary]
        record["training"]["blend"] = blend_in(start, weights, config.blend, ordinary, config.guard)
        start.model.save_pretrained(stage)
        start.tokenizer.save_pretrained(stage)
        del start, weights
        saved = load_classifier(str(stage), max_length=config.max_length)
        record["results"] = evaluate(ClassifierPredictor(saved), benchmarks)
        (stage / CARD).write_text(model_card(record), encoding="utf-8")
        write_record(stage, record)
    if (work / "logs").is_dir():
        (work / "logs").rename(out / "logs")
    shutil.rmtree(work, ignore_errors=True)
    return record


def differing_settings(config: TrainConfig, record: dict[str, Any]) -> set[str]:
    """The settings in which a finished run differs from `config`, its data's name aside."""
    wanted = asdict(config) | {"model": public_name(config.model)}
    ignored = {*_FREE_TO_CHANGE, "dataset", "evaluate_on"}
    return {key for key, value in record["settings"].items() if wanted[key] != value} - ignored


def _load_data(config: TrainConfig) -> tuple[list[TrainingData], list[Benchmark]]:
    labels = comma_list(config.labels)
    chosen = [] if config.evaluate_on == "none" else comma_list(config.evaluate_on)
    benchmarks = load_benchmarks(chosen, labels, config.encoding)
    sources = [
        training_data(Source(name, labels, config.encoding, config.lang), config.rules)
        for name in comma_list(config.dataset)
    ]
    if config.evaluate_on is None:
        benchmarks = [benchmark for source in sources for benchmark in source.benchmarks]
    return sources, benchmarks


def _starting_model(config: TrainConfig, sources: list[TrainingData]) -> Classifier:
    schemes = {scheme_of(source.dataset.features["label"].names) for source in sources}
    head = next(scheme for scheme in (WITH_PARAPHRASE, THREE_WAY, TWO_WAY) if scheme in schemes)
    order = comma_list(config.model_labels)
    return load_classifier(config.model, order, head, config.max_length, not config.new_head)


def _progress(config: TrainConfig, rows: Rows, state: Path, restart: bool) -> Progress:
    """Continue an unfinished run of the same settings and data, and never discard one unasked."""
    free = (*_FREE_TO_CHANGE, *_AFTER_TRAINING)
    identity = {key: value for key, value in asdict(config).items() if key not in free}
    identity["rows"] = rows.digest()
    if not state.is_file():
        return Progress(identity)
    saved = read_progress(state)
    changed = [key for key, value in saved.identity.items() if identity.get(key, value) != value]
    if not changed:
        logger.info("Resuming from step %s.", saved.step)
        return saved
    if restart:
        return Progress(identity)
    raise TinaError(
        f"{state.parent} holds an unfinished run that differs in: {', '.join(changed)}. "
        "Restore those to continue it, choose another --out, or pass --overwrite to discard it."
    )


def _public_settings(config: TrainConfig, sources: list[TrainingData]) -> dict[str, Any]:
    return asdict(config) | {
        "model": public_name(config.model),
        "dataset": ",".join(source.description["name"] for source in sources),
        "evaluate_on": ",".join(map(public_name, comma_list(config.evaluate_on))) or None,
    }


def _training_record(trainer: Trainer) -> dict[str, Any]:
    accelerator, progress = trainer.accelerator, trainer.progress
    hardware = f"{accelerator.num_processes * torch.get_num_threads()} CPU threads"
    if accelerator.device.type != "cpu":
        is_cuda = accelerator.device.type == "cuda"
        device = torch.cuda.get_device_name() if is_cuda else accelerator.device.type
        hardware = f"{accelerator.num_processes} × {device}"
    return {
        "steps": progress.step,
        "seconds": round(progress.seconds, 1),
        "hardware": hardware,
        "precision": trainer.precision,
        "max_length": trainer.classifier.max_length,
        "truncated": progress.truncated,
        "holdout_accuracies": progress.holdout_accuracies,
    }
