"""Resolve `--dataset` to augmented rows, building them when needed."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

from tina_nli.data.augmentation import NegatorSettings
from tina_nli.data.builder import Material, builder_for
from tina_nli.data.catalogue import CATALOGUE, PUBLISHED
from tina_nli.data.corpora import Source
from tina_nli.data.downloads import data_dir, hub_dataset, is_hub_id
from tina_nli.errors import TinaError
from tina_nli.evaluation.benchmarks import Benchmark, benchmark_of
from tina_nli.logic.derivation import NO_RULES, ORIGINAL
from tina_nli.names import public_name
from tina_nli.outputs import RECORD, check_format, read_record

logger = logging.getLogger(__name__)


@dataclass
class TrainingData:
    dataset: Any
    benchmarks: list[Benchmark]
    """The Dev and Neg sets that come with the data."""
    description: dict[str, Any]
    teaches_monotonicity: bool = False


def training_data(source: Source, rules: str) -> TrainingData:
    name, record = source.name, _build_record(source)
    if record and not record.get("composed"):
        return _from_build(source, rules, record)
    if name in PUBLISHED and not Path(name).exists():
        source = Source(PUBLISHED[name])
        logger.info("Building %s from %s.", name, source.name)
    material = Material(source, NegatorSettings(source.lang))
    # Monotonicity data holds the contrasts that it teaches, so nothing is derived from it.
    teaches_monotonicity = bool(material.train.directions)
    if rules == NO_RULES or teaches_monotonicity:
        dataset = material.augmenter.dataset(NO_RULES)
    else:
        builder = builder_for(source)(config_name=rules, material=material)
        builder.download_and_prepare()
        dataset = builder.as_dataset("train")
    description = {
        "name": name if name in PUBLISHED else source.title,
        "corpus": source.name if source.corpus else None,
        "subset": source.is_subset,
        "lang": source.lang,
    }
    benchmarks = [benchmark_of(source, split) for split in source.reported_splits]
    return TrainingData(dataset, benchmarks, description, teaches_monotonicity)


def _build_record(source: Source) -> dict[str, Any] | None:
    """The record of a dataset that `tina build` wrote, in a folder or on the Hub."""
    folder = Path(source.name)
    if source.corpus or source.is_file:
        return None
    if folder.is_dir():
        return read_record(folder) if (folder / RECORD).is_file() else None
    if not is_hub_id(source.name) or (source.name in PUBLISHED and data_dir()):
        return None
    try:
        path = hf_hub_download(source.name.partition(":")[0], RECORD, repo_type="dataset")
    except (EntryNotFoundError, HfHubHTTPError):
        return None
    record: dict[str, Any] = json.loads(Path(path).read_bytes())
    check_format(record["format_version"], Path(source.name))
    return record


def _from_build(source: Source, rules: str, record: dict[str, Any]) -> TrainingData:
    if record["kind"] != "dataset":
        raise TinaError(f"{source.name} holds a checkpoint. Pass it as --model.")
    if rules not in (*record["configs"], NO_RULES):
        raise TinaError(f"{source.name} has no config {rules}. Choose another --rules, or rebuild.")
    name = source.name if Path(source.name).is_dir() else source.name.partition(":")[0]
    dataset = hub_dataset(name, "tina-minus" if rules == NO_RULES else rules, "train")
    if rules == NO_RULES:
        dataset = dataset.filter(
            lambda names: [rule == ORIGINAL for rule in names], input_columns="rule", batched=True
        )
    splits = record["configs"][record["default_config"]]["files"]
    benchmarks = [benchmark_of(source, split) for split in splits if split != "train"]
    corpus = record["source"] if record["in_catalogue"] else None
    if corpus:
        for benchmark in benchmarks:
            is_neg = benchmark.name.endswith("-neg")
            benchmark.name = f"{corpus}-neg" if is_neg else corpus
            ending = "-Neg" if is_neg else " Dev" * ("validation" in splits)
            benchmark.title = CATALOGUE[corpus].title + ending
    description = {
        "name": record["name"] if record["name"] in PUBLISHED else public_name(source.name),
        "corpus": corpus,
        "subset": record["subset"],
        "lang": record["negator"]["lang"],
    }
    return TrainingData(dataset, benchmarks, description)
