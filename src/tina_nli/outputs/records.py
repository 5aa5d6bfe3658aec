"""`tina.json`: how a folder was made, and which of its files belong to it."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from tina_nli import __version__
from tina_nli.errors import TinaError
from tina_nli.scoring.scores import Scores, SetScores, omitted_if_empty
from tina_nli.staging import replace_text

RECORD = "tina.json"
LOGS = "logs"
FORMAT_VERSION = 2

Setting = str | int | float | bool | list[str] | dict[str, str | int | float | None] | None


class Record(BaseModel):
    format_version: int = FORMAT_VERSION
    kind: str
    name: str = ""
    tina_version: str = __version__
    files: list[str] = omitted_if_empty(list)
    logs: list[str] = omitted_if_empty(list)
    """A tracker's files, which belong to the folder but are not published."""

    def as_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


class ReportRecord(Record):
    kind: Literal["audit", "probes"]


class ConfigRecord(BaseModel):
    """One config of a dataset: its files and its number of rows, by split."""

    files: dict[str, list[str]]
    rows: dict[str, int]
    by_rule: dict[str, int] = omitted_if_empty(dict)


class BuiltRecord(Record):
    source: str
    in_catalogue: bool
    default_config: str
    configs: dict[str, ConfigRecord]


class ComposedRecord(BuiltRecord):
    kind: Literal["composed"] = "composed"


class Negator(BaseModel, frozen=True):
    lang: str = "en"
    parser: str = "spacy"
    grammar_model: str = "none"


class Statistics(BaseModel):
    """Counts of a source's pairs, then of its distinct sentences."""

    pairs: int
    skipped: dict[str, int]
    behind_benchmark: int
    equal_to_benchmark: int
    other_language: int = 0
    both_negated: int
    both_exact: int
    sentences: int
    exact: int
    stronger: int
    refusals: dict[str, int]

    def in_words(self) -> str:
        return not_negated(self.pairs - self.both_negated, self.pairs, self.refusals)


def not_negated(count: int, pairs: int, refusals: dict[str, int]) -> str:
    reasons = ", ".join(f"{reason} ({sentences:,})" for reason, sentences in refusals.items())
    said = f"{count:,} of {pairs:,} pairs have a sentence that could not be negated"
    return f"{said}. The reasons, by sentence: {reasons}." if count else f"{said}."


class DatasetRecord(BuiltRecord):
    kind: Literal["dataset"] = "dataset"
    subset: bool
    labels: list[str]
    other_columns: list[str] = omitted_if_empty(list)
    negator: Negator
    statistics: Statistics


class DataUsed(BaseModel):
    name: str
    corpus: str | None
    subset: bool
    rows: int = 0


class RowsUsed(DataUsed):
    lang: str
    original_rows: int = 0
    sampled_from: int = omitted_if_empty(int)
    """How many pairs the source has, if rows were derived from only a sample of them."""
    shared_with_benchmarks: int = omitted_if_empty(int)


class Training(BaseModel):
    steps: int
    seconds: float
    hardware: str
    precision: str
    max_length: int
    truncated: int
    holdout_accuracies: list[float]
    blend: float = 1.0
    guard_rows: int | None = None
    """How many held-out rows the guard checked, if it was asked to."""
    guard_note: str = omitted_if_empty(str)
    """What it found."""
    lessons: dict[str, int] = omitted_if_empty(dict)
    """How many of the rows that the steps drew from teach each lesson."""


class ModelRecord(Record):
    kind: Literal["model"] = "model"
    base_model: str
    base_revision: str | None
    labels: list[str]
    data: list[RowsUsed]
    settings: dict[str, Setting]
    training: Training
    before: dict[str, SetScores] = omitted_if_empty(dict)
    results: dict[str, SetScores] = {}
    verdicts: list[str] = omitted_if_empty(list)
    """Where `results` are clearly worse than `before`, clearly better, or level."""
    notes: list[str] = omitted_if_empty(list)
    """What became of the data's rows."""
    adapter_only: bool = omitted_if_empty(bool)
    """Whether the folder holds an adapter in place of whole weights."""
    loaded_as: str = omitted_if_empty(str)
    """The path in the card's examples, where that is more than the name."""
    licence: str = omitted_if_empty(str)
    base_datasets: list[str] = omitted_if_empty(list)
    """What the starting model's own card says that it was trained on."""


class CrossValidation(Scores):
    folds: int
    f1: dict[str, float]


class BaselineRecord(Record):
    kind: Literal["baseline"] = "baseline"
    accuracy: float | None
    macro_f1: float | None
    labels: list[str]
    settings: dict[str, Setting]
    parser_model: str
    feature_names: list[str]
    data: list[DataUsed]
    cross_validation: CrossValidation | None
    results: dict[str, SetScores]


AnyRecord = DatasetRecord | ComposedRecord | ModelRecord | BaselineRecord | ReportRecord


def write_record(folder: Path, record: Record) -> None:
    """Save `record`, with the list of the files that `folder` now holds."""
    files = files_in(folder)
    record.logs = [name for name in files if name.startswith(f"{LOGS}/")]
    record.files = [name for name in files if name not in (*record.logs, RECORD)]
    replace_text(folder / RECORD, record.as_json())


def read_record(folder: Path) -> AnyRecord:
    path = folder / RECORD
    if not path.is_file():
        raise TinaError(f"{folder} has no {RECORD}. Pass a folder that tina wrote.")
    try:
        stored = json.loads(path.read_bytes())
        check_format(stored["format_version"], folder)
        if stored["format_version"] == 1:
            stored = _from_format_1(stored, folder)
        return TypeAdapter(Annotated[AnyRecord, Field(discriminator="kind")]).validate_python(
            stored
        )
    except (json.JSONDecodeError, UnicodeError, ValidationError, KeyError, TypeError) as error:
        raise TinaError(
            f"{path} is damaged, or is not a record that tina wrote. "
            "Restore it, or move it away and make the folder again."
        ) from error


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise TinaError(
            f"{path} has format {version}, but this release reads up to {FORMAT_VERSION}. "
            "Upgrade tina-nli."
        )


def files_in(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _from_format_1(stored: Any, folder: Path) -> Any:
    """It marked composed datasets with a flag, and did not list a tracker's files."""
    if stored.get("composed"):
        stored["kind"] = "composed"
    if stored.get("settings", {}).get("log_with"):
        stored["logs"] = [f"{LOGS}/tina/{name}" for name in files_in(folder / LOGS / "tina")]
    return stored
