"""Cross-validation on ASSIN's European training pairs, for each choice behind `tina baseline`."""

import json
from dataclasses import replace
from unittest.mock import patch

from tina_nli.corpora.source import Source
from tina_nli.features import extended
from tina_nli.features.baseline import train_baseline
from tina_nli.features.settings import CLASSIFIERS, DROPS, FEATURE_SETS, Settings
from tina_nli.features.table import FeatureTable


def main():
    pairs, table = Source("assin-pt").load("train"), FeatureTable("pt")

    def report(name, **changes):
        found = train_baseline(pairs, replace(Settings(), **changes), table)[2]
        figures = {key: round(100 * getattr(found, key), 1) for key in ("accuracy", "macro_f1")}
        print(json.dumps({"choice": name, **figures}), flush=True)

    for key, values in (
        ("features", FEATURE_SETS),
        ("classifier", CLASSIFIERS[1:]),
        ("drop", [drop for drop in DROPS if drop != Settings.drop]),
        ("lemmas", [not Settings.lemmas]),
    ):
        for value in values:
            report(f"{key} {value}", **{key: value})
    for group in list(extended.GROUPS):
        others = {name: features for name, features in extended.GROUPS.items() if name != group}
        with patch.dict(extended.GROUPS, others, clear=True):
            report(f"without {group}")


if __name__ == "__main__":
    main()
