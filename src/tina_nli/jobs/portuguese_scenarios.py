"""The scenarios of the Portuguese paper's Tables 5 to 7, beside its figures."""

from dataclasses import replace
from random import Random
from typing import Any

from tina_nli.data.corpora import Source
from tina_nli.data.pairs import Pairs
from tina_nli.evaluation.scores import score
from tina_nli.features.settings import Settings
from tina_nli.features.table import FeatureTable
from tina_nli.jobs.baseline import joined, train_baseline
from tina_nli.logic.labels import two_way

_PAPER = Settings(features="paper")
COLUMNS = ("cv_accuracy", "cv_macro_f1", "accuracy", "macro_f1")
# Each scenario's training pairs, its settings, and the paper's figures in the order of COLUMNS.
SCENARIOS: dict[str, tuple[str, Settings, tuple[float | None, ...]]] = {
    "Table 5: EP": ("EP", _PAPER, (0.826, 0.73, 0.835, 0.73)),
    "Table 5: EP + BP": ("EP BP", _PAPER, (0.824, 0.70, 0.832, 0.72)),
    "EP, no semantic features": ("EP", Settings(features="lexical"), (None, None, 0.819, 0.70)),
    "Table 6: 2000 EP": ("2000-EP", _PAPER, (0.822, 0.723, 0.834, 0.727)),
    "Table 6: 2000 EP + 1000 BP": ("2000-EP 1000-BP", _PAPER, (0.810, 0.707, 0.828, 0.717)),
    "Table 7: binary": ("EP", replace(_PAPER, binary=True), (0.86, 0.85, 0.85, 0.83)),
    "binary, asked both ways": ("EP", replace(_PAPER, binary=True), (None, None, 0.80, 0.64)),
    "EP, extended features": ("EP", Settings(), (None,) * 4),
}


def run_scenarios() -> list[dict[str, Any]]:
    """Every scenario is tested on the European test set."""
    european, brazilian = (Source(name).load("train") for name in ("assin-pt", "assin-br"))
    test, table = Source("assin-pt").load("test"), FeatureTable("pt")
    parts = {
        "EP": european,
        "BP": brazilian,
        "2000-EP": _sample(european, european, 2 / 3),
        "1000-BP": _sample(brazilian, european, 1 / 3),
    }
    rows = []
    for name, (data, settings, paper) in SCENARIOS.items():
        pairs = joined([parts[part] for part in data.split()])
        model, _, validation = train_baseline(pairs, settings, table)
        assert validation is not None
        found = model(test, table=table).labels, test.labels
        tested = score(
            *([two_way(x) for x in side] if name.endswith("binary") else side for side in found)
        )
        figures = [part[key] for part in (validation, tested) for key in ("accuracy", "macro_f1")]
        if name.endswith("both ways"):
            figures[:2] = None, None
        rows.append(
            {"scenario": name, "training_pairs": validation["rows"], "cv_f1": validation["f1"]}
            | dict(zip(COLUMNS, figures, strict=True))
            | {"paper": dict(zip(COLUMNS, paper, strict=True))}
        )
    return rows


def _sample(pairs: Pairs, like: Pairs, share: float) -> Pairs:
    """For each label, `share` of as many pairs as `like` has."""
    random, rows = Random(0), []
    for label in pairs.scheme:
        own = [at for at, found in enumerate(pairs.labels) if found == label]
        rows += random.sample(own, round(share * like.labels.count(label)))
    return pairs.select(sorted(rows))
