"""Build NLI-XY, or a dataset like it from a user's contexts and insertions."""

from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from tina_nli.augmentation.export import export_config
from tina_nli.corpora.composed import nli_xy
from tina_nli.corpora.composed.composition import (
    Context,
    Insertion,
    compose,
    read_contexts,
    read_insertions,
)
from tina_nli.dataset_scripts.nli_xy import NliXy, Splits
from tina_nli.errors import TinaError
from tina_nli.hub.cards import write_card_and_record
from tina_nli.names import public_name
from tina_nli.options import option
from tina_nli.outputs.folders import written
from tina_nli.outputs.records import ComposedRecord

_SHARES = {"train": range(3), "validation": range(3, 5), "test": range(5, 10)}


def build_composed(
    contexts: str | Path,
    out: str | Path,
    insertions: str | Path | None = None,
    *,
    split: bool = False,
    encoding: str | None = None,
    overwrite: bool = False,
) -> ComposedRecord:
    """Write a version of NLI-XY to `out` or, with `insertions`, a dataset from a file of contexts.

    With `split`, contexts and insertions are dealt into the three splits that probing needs.
    """
    if not insertions and contexts not in nli_xy.VERSIONS:
        raise TinaError(f"Name {' or '.join(nli_xy.VERSIONS)}, or pass {option('insertions')}.")
    with written(out, overwrite, [contexts, insertions] if insertions else []) as (stage, folder):
        builders = {version: partial(NliXy, config_name=version) for version in nli_xy.VERSIONS}
        if insertions:
            parts = (
                read_contexts(Path(contexts), encoding),
                read_insertions(Path(insertions), encoding),
            )
            builders = {"default": partial(NliXy, splits=_composed(*parts, split))}
        record = ComposedRecord(
            name=folder.name,
            source=public_name(contexts) if insertions else str(contexts),
            in_catalogue=not insertions,
            default_config="default" if insertions else str(contexts),
            configs={name: export_config(builder, stage) for name, builder in builders.items()},
        )
        write_card_and_record(stage, record)
    return record


def _composed(contexts: list[Context], insertions: list[Insertion], split: bool) -> Splits:
    """With `split`, contexts and pairs are dealt out 30/20/50 before they are crossed."""
    shares = _SHARES if split else {"train": range(10)}
    distinct = {frozenset(pair[:2]): pair for pair in insertions}.values()
    parts: list[list[Any]] = [list(dict.fromkeys(contexts)), list(distinct)]
    if split:
        parts = [Random(0).sample(part, len(part)) for part in parts]
    splits = {}
    for name, share in shares.items():
        chosen = ([each for at, each in enumerate(part) if at % 10 in share] for part in parts)
        splits[name] = list(compose(next(chosen), next(chosen)))
        if not splits[name]:
            raise TinaError(
                f"No insertion fits a context in {name}. Check their noun classes, or add more."
            )
    return splits
