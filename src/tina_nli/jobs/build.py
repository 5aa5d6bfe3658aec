"""Build an augmented dataset folder with its card."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tina_nli.data.augmentation import NegatorSettings
from tina_nli.data.builder import Material
from tina_nli.data.catalogue import PUBLISHED
from tina_nli.data.corpora import Source
from tina_nli.data.export import export
from tina_nli.hub.cards import CARD, dataset_card
from tina_nli.outputs import staged_folder, write_record


def build(
    source: Source, out: Path, negator: NegatorSettings | None = None, overwrite: bool = False
) -> dict[str, Any]:
    """Write every config of `source` to `out`, and return the build's record."""
    if source.name in PUBLISHED and not Path(source.name).exists():
        source = Source(PUBLISHED[source.name])
        negator = negator and replace(negator, lang=source.lang)
    name = "/".join(out.resolve().parts[-2:])
    with staged_folder(out, overwrite) as stage:
        record = export(Material(source, negator or NegatorSettings(source.lang)), stage)
        record["name"] = name if name in PUBLISHED else out.resolve().name
        (stage / CARD).write_text(dataset_card(record), encoding="utf-8")
        write_record(stage, record)
    return record
