"""The TINA paper's grid of models, corpora, rule sets and seeds, beside its Table 4."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from tina_nli.errors import TinaError, require
from tina_nli.options import option
from tina_nli.outputs.records import RECORD, ModelRecord, read_record
from tina_nli.staging import staged_file

MODELS = {"bert": "BERT", "roberta": "RoBERTa", "xlnet": "XLNet", "bart": "BART", "gpt2": "GPT-2"}
CORPORA = ("snli", "mnli", "rte")
VARIANTS = {"none": "plain", "tina-minus": "TINA⁻", "tina": "TINA"}
SEEDS = (0, 1, 2)
FIGURE = "figure-1.png"

# Dev and Neg for each corpus in turn: the plain model's accuracy, then the changes from it.
_TABLE_4 = {
    ("bert", "none"): (89.19, 49.10, 83.38, 65.21, 67.62, 58.30),
    ("bert", "tina-minus"): (0.0, 3.56, -1.33, 4.29, 0.84, 21.63),
    ("bert", "tina"): (-0.21, 20.09, -2.81, 4.21, 0.84, 21.63),
    ("roberta", "none"): (90.18, 54.46, 86.55, 66.93, 76.54, 74.35),
    ("roberta", "tina-minus"): (-0.1, 0.89, -0.45, 1.62, 0.11, 7.18),
    ("roberta", "tina"): (-0.05, 13.05, -0.45, 2.04, 0.11, 7.18),
    ("xlnet", "none"): (89.98, 53.77, 85.76, 67.06, 70.15, 68.08),
    ("xlnet", "tina-minus"): (-0.26, 2.31, -0.31, 3.03, -5.66, 6.65),
    ("xlnet", "tina"): (-0.34, 12.8, -1.01, 3.8, -5.66, 6.65),
    ("bart", "none"): (89.79, 53.17, 84.90, 66.60, 70.51, 60.30),
    ("bart", "tina-minus"): (-0.20, -0.6, -0.65, 3.04, 0.10, 17.03),
    ("bart", "tina"): (-0.09, 17.6, -1.37, 3.66, 0.10, 17.03),
    ("gpt2", "none"): (87.56, 48.77, 80.94, 62.24, 61.97, 57.37),
    ("gpt2", "tina-minus"): (0.04, 2.09, -0.37, 4.73, 4.45, 17.56),
    ("gpt2", "tina"): (0.01, 6.67, -0.42, 5.93, 4.45, 17.56),
}


@dataclass(frozen=True)
class Run:
    model: str
    corpus: str
    rules: str
    seed: int

    @property
    def name(self) -> str:
        # With two labels TINA⁻ is TINA, so one run serves both.
        rules = "tina" if (self.corpus, self.rules) == ("rte", "tina-minus") else self.rules
        return f"{self.model}-{self.corpus}-{rules}-{self.seed}"

    def is_finished(self, out: Path) -> bool:
        return (out / self.name / RECORD).is_file()


@dataclass
class Cell:
    """The mean accuracy over a cell's seeds, and the paper's, as fractions."""

    model: str
    corpus: str
    rules: str
    seeds: int
    dev: float
    paper_dev: float
    neg: float
    paper_neg: float


def grid(
    models: Sequence[str], corpora: Sequence[str], rules: Sequence[str], seeds: Sequence[int]
) -> list[Run]:
    for given, known in ((models, MODELS), (corpora, CORPORA), (rules, VARIANTS)):
        for name in set(given).difference(known):
            raise TinaError(
                f"{name!r} is not in the paper's grid. Choose from: {', '.join(known)}."
            )
    return [Run(*cell) for cell in product(models, corpora, rules, seeds)]


def run_grid(runs: Sequence[Run], out: Path, **settings: Any) -> list[Cell] | None:
    """Train each unfinished run, and draw the figure. The main rank gets the table's cells."""
    from tina_nli.models.ranks import process_group
    from tina_nli.training.plan import make_plan
    from tina_nli.training.resuming import FREE_TO_CHANGE
    from tina_nli.training.run import run_plan

    require("The figure", "matplotlib")
    world = process_group()
    for run in {run.name: run for run in runs}.values():
        plan = make_plan(f"{run.model}-{run.corpus}", rules=run.rules, seed=run.seed, **settings)
        if not run.is_finished(out):
            run_plan(plan, out / run.name)
            world.wait_for_everyone()
            continue
        wanted, used = plan.public_settings([]), _record(out / run.name).settings
        changed = {key for key, value in used.items() if wanted[key] != value}
        if changed := changed - {*FREE_TO_CHANGE, "dataset", "evaluate_on", "rules"}:
            raise TinaError(
                f"{out / run.name} was trained with another {', '.join(sorted(changed))}. "
                f"Pass the same settings, or choose another {option('out')}."
            )
    if not world.is_main_process:
        return None
    cells = _compare(runs, out)
    _plot(cells, out / FIGURE)
    return cells


def _record(folder: Path) -> ModelRecord:
    record = read_record(folder)
    if not isinstance(record, ModelRecord):
        raise TinaError(f"{folder} holds no checkpoint. Choose another {option('out')}.")
    return record


def _compare(runs: Sequence[Run], out: Path) -> list[Cell]:
    records: dict[tuple[str, str, str], list[ModelRecord]] = {}
    for run in runs:
        records.setdefault((run.model, run.corpus, run.rules), []).append(_record(out / run.name))
    cells = []
    for (model, corpus, rules), seeds in records.items():
        figures = []
        for offset, name in enumerate((corpus, f"{corpus}-neg")):
            column = 2 * CORPORA.index(corpus) + offset
            change = _TABLE_4[model, rules][column] if rules != "none" else 0
            figures.append(fmean(record.results[name].accuracy for record in seeds))
            figures.append(round((_TABLE_4[model, "none"][column] + change) / 100, 4))
        cells.append(Cell(model, corpus, rules, len(seeds), *figures))
    return cells


def _plot(rows: Sequence[Cell], path: Path) -> None:
    """The paper's Figure 1: Neg accuracy by model and variant, with its figures as marks."""
    from matplotlib.figure import Figure

    corpora, models, variants = (
        list(dict.fromkeys(getattr(row, key) for row in rows))
        for key in ("corpus", "model", "rules")
    )
    figure = Figure((1 + 4 * len(corpora), 4), layout="constrained")
    panels = figure.subplots(1, len(corpora), sharey=True, squeeze=False)[0]
    width = 0.8 / len(variants)
    for corpus, panel in zip(corpora, panels, strict=True):
        for number, rules in enumerate(variants):
            cells = [row for row in rows if (row.corpus, row.rules) == (corpus, rules)]
            places = [at - 0.4 + (number + 0.5) * width for at in range(len(cells))]
            panel.bar(places, [100 * row.neg for row in cells], width, label=VARIANTS[rules])
            marks = [100 * row.paper_neg for row in cells]
            panel.plot(places, marks, "kD", markersize=4, label=None if number else "paper")
        panel.set_xticks(range(len(models)), [MODELS[model] for model in models])
        panel.set(title=f"{corpus.upper()}-Neg", ylim=(0, 100))
    panels[0].set_ylabel("accuracy (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    with staged_file(path) as stage:
        figure.savefig(stage, format="png", dpi=150)
