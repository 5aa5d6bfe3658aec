"""Run the NLI-XY study on models, and write its page and figures."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
import transformers
from tqdm.auto import tqdm

from tina_nli import __version__
from tina_nli.data import nli_xy
from tina_nli.data.answers import Predictions
from tina_nli.data.composition import table_of_rows
from tina_nli.data.downloads import hub_dataset
from tina_nli.data.pairs import pairs_of
from tina_nli.errors import TinaError, require
from tina_nli.evaluation.benchmarks import Benchmark, direction_groups, evaluate, result_of
from tina_nli.evaluation.comparison import correctness
from tina_nli.evaluation.page import PAGE, render_page
from tina_nli.models.loading import Classifier, check_has_head, load_classifier, load_config
from tina_nli.models.prediction import ClassifierPredictor
from tina_nli.names import distinct_names, public_name
from tina_nli.outputs import staged_folder, write_record
from tina_nli.probing import pictures
from tina_nli.probing.representations import Row, cached, identity_of
from tina_nli.probing.tasks import TASKS, run_task

_SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Study:
    data: str = nli_xy.PAPER
    benchmarks: Sequence[Benchmark] = ()
    layer: int = -1
    floor: bool = True
    bf16: bool = False
    model_labels: Sequence[str] | None = None


def probe(
    models: Sequence[str], study: Study, out: Path, overwrite: bool = False
) -> dict[str, Any]:
    require("The projection", "umap", "umap-learn")
    for model in models:
        config = load_config(model)
        check_has_head(config, model)
        if not -config.num_hidden_layers - 1 <= study.layer <= config.num_hidden_layers:
            raise TinaError(f"{model} has layers 0 to {config.num_hidden_layers}. Change --layer.")
    with staged_folder(out, overwrite) as stage:
        rows = _rows(study.data)
        reports = [
            {
                "name": name,
                **_report(
                    load_classifier(model, study.model_labels), identity_of(model), rows, study
                ),
            }
            for model, name in zip(models, distinct_names(models), strict=True)
        ]
        if study.floor:
            floor = _untrained(load_classifier(models[0], study.model_labels))
            report = _report(
                floor, f"untrained {identity_of(models[0])}", rows, replace(study, benchmarks=())
            )
            reports.append({"name": "random weights", **report})
        figures = {
            "tina_version": __version__,
            "data": public_name(study.data),
            "layer": study.layer,
            "precision": "bf16" if study.bf16 else "fp32",
            "models": reports,
        }
        (stage / "probes.json").write_text(
            json.dumps(figures, ensure_ascii=False), encoding="utf-8"
        )
        page = render_page("probes.html.jinja", figures, tasks=TASKS)
        (stage / PAGE).write_text(page, encoding="utf-8")
        write_record(stage, {"kind": "probes"})
    return figures


def _rows(data: str) -> list[Row]:
    splits = nli_xy.splits(data) if data in nli_xy.VERSIONS else _built_splits(data)
    return [row | {"split": split} for split in _SPLITS for row in splits[split]]


def _built_splits(name: str) -> dict[str, list[Row]]:
    dataset = hub_dataset(name)
    if not all(split in dataset and "x_span" in dataset[split].features for split in _SPLITS):
        raise TinaError(
            f"{name} lacks NLI-XY's features or one of the splits {', '.join(_SPLITS)}. "
            f"Pass {' or '.join(nli_xy.VERSIONS)}, or a dataset from tina build --split."
        )
    named = {key: f.names for key, f in dataset["test"].features.items() if hasattr(f, "names")}
    return {
        split: [row | {key: named[key][row[key]] for key in named} for row in dataset[split]]
        for split in _SPLITS
    }


def _untrained(classifier: Classifier) -> Classifier:
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_config(classifier.model.config)
    return replace(classifier, model=model.float())


def _report(classifier: Classifier, identity: str, rows: list[Row], study: Study) -> dict[str, Any]:
    found = cached(classifier, identity, rows, study.bf16)
    test = [at for at, row in enumerate(rows) if row["split"] == "test"]
    test_rows = [rows[at] for at in test]
    pairs = pairs_of(table_of_rows(test_rows, study.data))
    benchmark = Benchmark("nli-xy", "NLI-XY", pairs, direction_groups(pairs))
    labels = classifier.labels
    answers = Predictions([labels[at] for at in found["logits"][test].argmax(1)], labels)
    results = evaluate(ClassifierPredictor(classifier, study.bf16), study.benchmarks)
    layers = [
        {task.feature: run_task(task, vectors, rows) for task in TASKS}
        for vectors in tqdm(found["xy"], desc="Probing layers", delay=1)
    ]
    return {
        "results": results | {"nli-xy": result_of(benchmark, answers)},
        "tasks": layers[study.layer],
        "classification_token": {
            task.feature: run_task(task, found["cls"][study.layer], rows) for task in TASKS
        },
        "by_layer": {
            task.feature: [layer[task.feature]["at_max_selectivity"] for layer in layers]
            for task in TASKS
        },
        "error_maps": pictures.error_maps(test_rows, correctness(benchmark, answers)),
        "projections": {
            kind: pictures.projection(found[kind][study.layer][test], test_rows)
            for kind in ("xy", "cls")
        },
    }
