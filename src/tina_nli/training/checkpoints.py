"""A saved checkpoint in its other form, and its card written again from its weights."""

import shutil
from pathlib import Path

from huggingface_hub import ModelCard, hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors.torch import load_file, save_file

from tina_nli.corpora.catalogue import CATALOGUE
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.source import IN_CATALOGUE, Data, ReadOptions
from tina_nli.errors import TinaError
from tina_nli.hub.cards import CARD, card_of, write_card_and_record
from tina_nli.models.heads import has_head
from tina_nli.models.loading import load_classifier
from tina_nli.options import option
from tina_nli.outputs.folders import written
from tina_nli.outputs.records import RECORD, ModelRecord, read_record
from tina_nli.pretrained import ADAPTER_CONFIG, ADAPTER_WEIGHTS, load_config
from tina_nli.scoring.benchmarks import load_benchmarks, sets_of
from tina_nli.staging import replace_text
from tina_nli.training.adapters import FOLDER, scaled
from tina_nli.training.before_and_after import score_into
from tina_nli.training.result import save_whole


def export(
    checkpoint: str | Path,
    out: str | Path,
    *,
    adapter: bool = False,
    blend: float | None = None,
    overwrite: bool = False,
) -> ModelRecord:
    """Write a checkpoint to `out` as whole weights or, with `adapter`, as its adapter alone.

    That adapter is in half precision, and is pinned to its base model's revision. The card keeps
    the checkpoint's figures, unless `blend` gives the adapter another strength than its run did.
    """
    folder = Path(checkpoint)
    record = _record_of(folder)
    source = folder if record.adapter_only else folder / FOLDER
    has_adapter = (source / ADAPTER_WEIGHTS).is_file()
    if adapter and not (has_adapter and record.base_revision):
        cause = "did not start from a Hub model" if has_adapter else "was trained with no adapter"
        raise TinaError(f"{folder} {cause}, so it needs whole weights. Drop {option('adapter')}.")
    if blend is not None and not (adapter and 0 < blend <= 1):
        raise TinaError(
            f"{option('blend')} takes a share above 0 and up to 1, with {option('adapter')}."
        )
    scale = _blend_again(record, blend) if blend else 1.0
    with written(out, overwrite, [folder]) as (stage, path):
        if not adapter:
            classifier = load_classifier(str(folder), record.labels)
            save_whole(classifier.model, classifier.tokenizer, stage)
        if has_adapter:
            _copy_adapter(source, stage if adapter else stage / FOLDER, halved=adapter, scale=scale)
        record.name, record.loaded_as, record.adapter_only = path.name, "", adapter
        write_card_and_record(stage, record)
    return record


def card(
    checkpoint: str | Path,
    on: Data | None = None,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    licence: str | None = None,
) -> ModelRecord:
    """Score a checkpoint on whole sets, and replace its card and its record's figures.

    `on` is by default the sets that the card has, and "none" keeps their figures as they are. A
    starting model from the Hub is scored too, and gives the card its licence unless you do.
    """
    folder = Path(checkpoint)
    record = _record_of(folder)
    if on is None and (not record.results or record.results.keys() - CATALOGUE.keys()):
        raise TinaError(f"Name the sets to score {folder} on, in {option('on')}.")
    on = [IN_CATALOGUE + name for name in record.results] if on is None else on
    sets = load_benchmarks(sets_of(on, ReadOptions(columns, labels, encoding)))
    base, revision = record.base_model, record.base_revision
    if revision:
        _read_base_card(record, revision)
    record.licence = licence or record.licence
    if sets:
        kept_head = revision and not record.settings.get("new_head")
        is_compared = kept_head and has_head(load_config(base, revision))
        start = load_classifier(base, record.labels, revision=revision) if is_compared else None
        record.before, record.results = {}, {}
        score_into(record, start, load_classifier(str(folder), record.labels), sets)
        record.settings |= {"evaluate_rows": 0, "evaluate_on": ",".join(record.results)}
    is_below = not folder.is_absolute() and ".." not in folder.parts and len(folder.parts) > 1
    record.loaded_as = folder.as_posix() if is_below else ""
    # The record keeps its list of files, so that others in the folder are never published.
    replace_text(folder / CARD, card_of(record))
    replace_text(folder / RECORD, record.as_json())
    return record


def _record_of(folder: Path) -> ModelRecord:
    if not isinstance(record := read_record(folder), ModelRecord):
        raise TinaError(f"{folder} holds no checkpoint. Pass a folder from tina train or harden.")
    return record


def _blend_again(record: ModelRecord, blend: float) -> float:
    """Drop from the record what no longer holds, and return the factor for the adapter."""
    scale = blend / record.training.blend
    if scale != 1:
        training = record.training
        training.blend, training.guard_rows, training.guard_note = blend, None, ""
        record.settings |= {"blend": blend, "guard": None}
        record.before, record.results, record.verdicts = {}, {}, []
    return scale


def _copy_adapter(source: Path, target: Path, halved: bool, scale: float) -> None:
    target.mkdir(exist_ok=True)
    shutil.copyfile(source / ADAPTER_CONFIG, target / ADAPTER_CONFIG)
    weights = scaled(load_file(source / ADAPTER_WEIGHTS), scale)
    weights = {name: weight.half() if halved else weight for name, weight in weights.items()}
    save_file(weights, target / ADAPTER_WEIGHTS, {"format": "pt"})


def _read_base_card(record: ModelRecord, revision: str) -> None:
    try:
        path = hf_hub_download(record.base_model, CARD, revision=revision)
    except EntryNotFoundError:
        return
    stated = ModelCard.load(path, ignore_metadata_errors=True).data
    datasets = stated.get("datasets") or []
    record.base_datasets = [datasets] if isinstance(datasets, str) else list(map(str, datasets))
    if isinstance(licence := stated.get("license"), str):
        record.licence = record.licence or licence
