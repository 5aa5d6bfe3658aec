"""The scenarios of the Portuguese paper's Tables 5 to 7, beside its figures."""

from dataclasses import dataclass, replace
from random import Random

from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import Source
from tina_nli.features.baseline import joined, train_baseline
from tina_nli.features.settings import Settings
from tina_nli.features.table import FeatureTable
from tina_nli.logic.labels import two_way
from tina_nli.scoring.scores import score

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


@dataclass
class Figures:
    cv_accuracy: float | None
    cv_macro_f1: float | None
    accuracy: float | None
    macro_f1: float | None


@dataclass
class Scenario(Figures):
    scenario: str
    training_pairs: int
    cv_f1: dict[str, float]
    paper: Figures


def run_scenarios() -> list[Scenario]:
    """Every scenario is tested on the European test set."""
    european, brazilian = (
        Source.of_corpus(name).load("train") for name in ("assin-pt", "assin-br")
    )
    test, table = Source.of_corpus("assin-pt").load("test"), FeatureTable("pt")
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
        crossed = [validation.accuracy, validation.macro_f1]
        figures = [
            *([None] * 2 if name.endswith("both ways") else crossed),
            tested.accuracy,
            tested.macro_f1,
        ]
        rows.append(Scenario(*figures, name, validation.rows, validation.f1, Figures(*paper)))  # type: ignore[call-arg,arg-type]
    return rows


def _sample(pairs: Pairs, like: Pairs, share: float) -> Pairs:
    """For each label, `share` of as many pairs as `like` has."""
    random, rows = Random(0), []
    for label in pairs.scheme:
        own = [at for at, found in enumerate(pairs.labels) if found == label]
        rows += random.sample(own, round(share * like.labels.count(label)))
    return pairs[sorted(rows)]
