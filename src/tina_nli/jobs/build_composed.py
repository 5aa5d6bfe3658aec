"""Build NLI-XY, or a dataset like it from a user's contexts and insertions."""

from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from tina_nli import __version__
from tina_nli.data import nli_xy
from tina_nli.data.composition import Context, Insertion, compose, read_contexts, read_insertions
from tina_nli.data.corpora import Source
from tina_nli.data.export import export_config
from tina_nli.dataset_scripts.nli_xy import NliXy, Splits
from tina_nli.errors import TinaError
from tina_nli.hub.cards import CARD, dataset_card
from tina_nli.outputs import staged_folder, write_record

_SHARES = {"train": range(3), "validation": range(3, 5), "test": range(5, 10)}


def build_composed(
    source: Source, insertions: Path | None, out: Path, overwrite: bool = False, split: bool = False
) -> dict[str, Any]:
    """`source` is a version of NLI-XY or, with `insertions`, a file of contexts."""
    if insertions:
        contexts = read_contexts(Path(source.name), source.encoding)
        splits = _composed(contexts, read_insertions(insertions, source.encoding), split)
        builders = {"default": partial(NliXy, splits=splits)}
    else:
        builders = {version: partial(NliXy, config_name=version) for version in nli_xy.VERSIONS}
    with staged_folder(out, overwrite) as stage:
        record = {
            "kind": "dataset",
            "composed": True,
            "name": out.resolve().name,
            "tina_version": __version__,
            "source": source.title if insertions else source.name,
            "in_catalogue": not insertions,
            "default_config": "default" if insertions else source.name,
            "configs": {name: export_config(builder, stage) for name, builder in builders.items()},
        }
        (stage / CARD).write_text(dataset_card(record), encoding="utf-8")
        write_record(stage, record)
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
