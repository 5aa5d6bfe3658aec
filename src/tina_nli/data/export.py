"""Running a builder's configs into one Parquet folder."""

import hashlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow.parquet

from tina_nli import __version__
from tina_nli.data.builder import Material, builder_for
from tina_nli.logic.derivation import DEFAULT_RULES, RULE_SETS


def export(material: Material, folder: Path) -> dict[str, Any]:
    """Write every config under `folder`/data, and return the record of the build."""
    # First, so that a fault reaches the user as it is and not wrapped by the builder.
    statistics = material.augmenter.statistics()
    configs = {rules: _export_rules(material, rules, folder) for rules in RULE_SETS}
    source = material.source
    return {
        "kind": "dataset",
        "tina_version": __version__,
        "source": source.name if source.corpus else source.title,
        "in_catalogue": source.corpus is not None,
        "subset": source.is_subset,
        "labels": list(material.train.scheme),
        "negator": material.negator.public(),
        "statistics": statistics,
        "default_config": DEFAULT_RULES,
        "configs": configs,
    }


def export_config(make_builder: Callable[[str], Any], folder: Path) -> dict[str, Any]:
    """Run the builder that `make_builder` gives for a cache folder, into `folder`/data."""
    files: dict[str, list[str]] = {}
    (folder / "data").mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        builder = make_builder(scratch)
        output = Path(scratch, "parquet")
        builder.download_and_prepare(str(output), file_format="parquet")
        for split in builder.info.splits:
            for shard in sorted(output.glob(f"{builder.dataset_name}-{split}*.parquet")):
                # `datasets` caches by file name, and would serve old rows under a reused one.
                with shard.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").hexdigest()[:16]
                name = f"data/{split}-{content}.parquet"
                shard.replace(folder / name)
                files.setdefault(split, []).append(name)
    rows = {split: info.num_examples for split, info in builder.info.splits.items()}
    return {"files": files, "rows": rows}


def _export_rules(material: Material, rules: str, folder: Path) -> dict[str, Any]:
    builder = partial(builder_for(material.source), config_name=rules, material=material)
    config = export_config(builder, folder)
    by_rule: Counter[str] = Counter()
    for name in config["files"]["train"]:
        counts = pyarrow.parquet.read_table(folder / name, columns=["rule"])["rule"].value_counts()
        by_rule.update({count["values"]: count["counts"] for count in counts.to_pylist()})
    return config | {"by_rule": dict(sorted(by_rule.items()))}
