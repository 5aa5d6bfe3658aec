"""Build an augmented dataset folder with its card."""

from collections import Counter
from functools import partial
from pathlib import Path

import pyarrow.parquet

from tina_nli.augmentation.augmenter import SCHEMA
from tina_nli.augmentation.builder import AugmentedBuilder
from tina_nli.augmentation.export import export_config
from tina_nli.augmentation.material import Material
from tina_nli.augmentation.rule_sets import DEFAULT_RULES, RULE_SETS
from tina_nli.corpora.catalogue import PUBLISHED
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.source import Data, ReadOptions, Source
from tina_nli.corpora.splits import TRAIN
from tina_nli.hub.cards import write_card_and_record
from tina_nli.names import public_name
from tina_nli.outputs.folders import written
from tina_nli.outputs.records import ConfigRecord, DatasetRecord, Negator


def build(
    data: Data,
    out: str | Path,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    lang: str | None = None,
    parser: str = "spacy",
    grammar_model: str | None = None,
    overwrite: bool = False,
) -> DatasetRecord:
    """Write `data` to the folder `out` as a dataset with one config for each rule set.

    Its other splits and columns are kept. `datasets.load_dataset(out)` reads the result.
    """
    source = Source(data, ReadOptions(columns, labels, encoding, lang))
    if source.is_on_hub and source.name in PUBLISHED:
        source = Source.of_corpus(PUBLISHED[source.name])
    negator = Negator(lang=source.lang, parser=parser, grammar_model=str(grammar_model or "none"))
    with written(out, overwrite, [source.path, grammar_model]) as (stage, folder):
        material = Material(source, negator, keeps_others=True)
        # First, so that a fault reaches the user as it is and not wrapped by the builder.
        statistics, _ = material.augmenter.statistics(), material.held_out
        hub_id = "/".join(folder.parts[-2:])
        record = DatasetRecord(
            name=hub_id if hub_id in PUBLISHED else folder.name,
            source=source.name if source.corpus else source.title,
            in_catalogue=source.corpus is not None,
            subset=source.is_subset,
            labels=list(material.train.scheme),
            other_columns=list(material.train.others.renamed(SCHEMA.names).values()),
            negator=negator.model_copy(
                update={"grammar_model": public_name(negator.grammar_model)}
            ),
            statistics=statistics,
            default_config=DEFAULT_RULES,
            configs={rules: _export(material, rules, stage) for rules in RULE_SETS},
        )
        write_card_and_record(stage, record)
    return record


def _export(material: Material, rules: str, folder: Path) -> ConfigRecord:
    config = export_config(partial(AugmentedBuilder, config_name=rules, material=material), folder)
    by_rule: Counter[str] = Counter()
    for name in config.files[TRAIN]:
        counts = pyarrow.parquet.read_table(folder / name, columns=["rule"])["rule"].value_counts()
        by_rule.update({count["values"]: count["counts"] for count in counts.to_pylist()})
    config.by_rule = dict(sorted(by_rule.items()))
    return config
