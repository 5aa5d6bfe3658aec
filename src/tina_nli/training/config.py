"""The settings of a run. One checked dataclass serves as recipe and as command-line flags."""

from dataclasses import fields
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ConfigDict, Field, NonNegativeFloat, ValidationError
from pydantic.dataclasses import dataclass

from tina_nli.augmentation.rule_sets import DEFAULT_RULES, NO_RULES, RULE_SETS
from tina_nli.errors import TinaError
from tina_nli.logic.lessons import LESSONS
from tina_nli.names import list_or_map
from tina_nli.options import option

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


def _setting(default: Any, description: str, **bounds: Any) -> Any:
    return Field(default, description=description, **bounds)


@dataclass(frozen=True, config=ConfigDict(extra="forbid", allow_inf_nan=False))
class TrainConfig:
    model: str = _setting(DEFAULT_MODEL, "checkpoint folder or Hub id to start from")
    dataset: str = _setting(
        "tina/snli-aug", "built folder, Hub id, file or catalogue name; several with commas"
    )
    rules: Literal[(*RULE_SETS, NO_RULES)] = _setting(  # type: ignore[valid-type]
        DEFAULT_RULES, "rule set; none is the plain baseline"
    )
    seed: int = _setting(0, "seed of the row order, dropout and a new head", ge=0, lt=2**32)
    epochs: int | None = _setting(None, "most passes over the data; 1 unless steps are given", ge=1)
    max_steps: int | None = _setting(None, "most steps to train for", ge=1)
    batch_size: int = _setting(32, "rows in a step, over all devices together", ge=1)
    micro_batch_size: int | None = _setting(None, "most rows on one device at a time", ge=1)
    learning_rate: float = _setting(2e-5, "AdamW's peak learning rate", gt=0)
    weight_decay: float = _setting(0.0, "AdamW's decay, on weight matrices only", ge=0)
    warmup: float = _setting(0.06, "share of the steps that warm up; then linear decay", ge=0, lt=1)
    max_grad_norm: float = _setting(1.0, "gradient norm to clip to", gt=0)
    max_length: int = _setting(
        512,
        "most tokens in a pair; of a longer premise, the sentences that bear on the claim are kept",
        ge=8,
    )
    precision: Literal["auto", "fp32", "bf16"] = _setting(
        "auto", "auto takes the launcher's, or else bf16 where the hardware has it"
    )
    freeze_layers: int | None = _setting(
        None, "keep the embeddings and this many of the lowest layers fixed", ge=0
    )
    adapter_rank: int = _setting(
        0, "train a low-rank adapter of this rank; 0 trains the weights themselves", ge=0
    )
    dropout: bool = _setting(True, "train with the model's own dropout")
    distil: float = _setting(
        0.0, "share of an original row's loss that copies the starting model", ge=0, le=1
    )
    temperature: float = _setting(
        1.0, "softens the starting model's answers on original rows", gt=0
    )
    distil_states: float = _setting(
        0.0, "with distil, weight of keeping a corpus row's token states as they started", ge=0
    )
    distil_rejected: bool = _setting(
        False, "copy the starting model's choice among the labels that a rejected row allows"
    )
    blend: float = _setting(
        1.0, "share of the trained weights when averaged with the starting ones", gt=0, le=1
    )
    guard: float | None = _setting(
        None,
        "most accuracy that held-out original rows, plain or negated, may lose; lowers the blend",
        ge=0,
        le=1,
    )
    sample: bool = _setting(False, "derive rows from only as many pairs as the steps can use")
    balance: bool = _setting(False, "thin large datasets, so shares go by the root of their sizes")
    originals: float = _setting(
        1.0, "with balance, how many times as often an original row is kept as a derived one", ge=1
    )
    shares: str | dict[str, NonNegativeFloat] | None = _setting(
        None, "weight of each lesson among the rows, on top of the recipe's, as in notes=10,scope=0"
    )
    holdout: float = _setting(
        0.0, "share of source premises held out to choose the best epoch", ge=0, lt=1
    )
    evaluate_on: str | None = _setting(
        None, "sets to report, with commas, or none; by default the data's Dev and Neg"
    )
    suite: bool = _setting(False, "with an English corpus of the catalogue, report the whole suite")
    test_share: float = _setting(
        0.0, "share to hold out and report, of your data that has no Dev or test split", ge=0, lt=1
    )
    evaluate_rows: int = _setting(0, "most rows of each set to score; 0 scores them all", ge=0)
    evaluate_before: bool = _setting(False, "score the starting model too, for comparison")
    save_every: int = _setting(500, "steps between saves of the state that resumes a run", ge=1)
    log_with: str | None = _setting(None, "Accelerate tracker, such as tensorboard or wandb")
    columns: str | dict[str, str | int] | None = _setting(
        None, "your columns, as in premise=evidence,hypothesis=claim"
    )
    labels: str | list[str] | dict[str, str | None] | None = _setting(
        None, "order of your integer labels, or a map such as true=entailment,false=not_entailment"
    )
    template: str | None = _setting(None, 'train on texts, as in "The customer wants {}."')
    candidates: str | list[str] | dict[str, str] | None = _setting(
        None, "with a template, the labels as a,b or as NAME=WORDS; by default those in the data"
    )
    multi_label: bool | None = _setting(
        None, "score each label by itself; by default if a text has several"
    )
    model_labels: str | list[str] | None = _setting(None, "order of a checkpoint's unnamed labels")
    new_head: bool = _setting(False, "replace the checkpoint's head with one for the data's labels")
    encoding: str | None = _setting(None, "encoding of a text file that is not UTF-8")
    lang: str | None = _setting(None, "language of your own files: en, or pt (the default for XML)")


def recipe_names() -> list[str]:
    names = (entry.name for entry in files("tina_nli.recipes").iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def make_config(recipe: str | Path | None = None, **overrides: Any) -> TrainConfig:
    """A recipe's settings, given by name or path, with `overrides` on top."""
    stated = _read_recipe(str(recipe)) if recipe else {}
    settings = {**stated, **overrides}
    if settings.get("shares"):
        settings["shares"] = _shares(stated.get("shares")) | _shares(settings["shares"])
    known = [field.name for field in fields(TrainConfig)]
    for key in settings.keys() - known:
        guess = get_close_matches(str(key), known, 1) or known
        raise TinaError(f"Unknown setting {key!r}. Did you mean {' or '.join(guess)}?")
    try:
        return TrainConfig(**settings)
    except ValidationError as error:
        faults = {
            each["loc"][0]: f"{option(str(each['loc'][0]))}: {each['msg']}, but found "
            f"{each['input']!r}."
            for each in error.errors()
        }
        raise TinaError(" ".join(faults.values())) from error


def _shares(given: Any) -> dict[str, Any]:
    shares = list_or_map(given, "shares") or {}
    if not isinstance(shares, dict) or shares.keys() - set(LESSONS):
        raise TinaError(
            f"Expected a weight for any of {', '.join(LESSONS)}, but found {given!r}. "
            f"Write it as in {option('shares', {'notes': 10})}."
        )
    return shares


def _read_recipe(recipe: str) -> dict[str, object]:
    if Path(recipe).is_file():
        text = Path(recipe).read_bytes()
    elif (name := Path(recipe).name.removesuffix(".yaml")) in recipe_names():
        text = files("tina_nli.recipes").joinpath(f"{name}.yaml").read_bytes()
    else:
        raise TinaError(
            f"No recipe {recipe}. Pass a YAML file or one of: {', '.join(recipe_names())}."
        )
    try:
        settings = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise TinaError(f"The recipe {recipe} is not valid YAML: {error}") from error
    if not isinstance(settings, dict):
        raise TinaError(f"The recipe {recipe} must hold lines of the form `setting: value`.")
    if isinstance(labels := settings.get("labels"), dict):  # YAML reads `true` and `1` as values.
        settings["labels"] = {str(key): label for key, label in labels.items()}
    return settings
