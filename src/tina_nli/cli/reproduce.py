from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli.common import Report
from tina_nli.cli.train import add_setting_flags, given_settings
from tina_nli.names import comma_list
from tina_nli.training import grid


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paper",
        nargs="?",
        choices=("tina", "portuguese"),
        default="tina",
        help="tina (the default), or portuguese, which takes no other flag but --dry-run",
    )
    parser.add_argument("--out", type=Path, default=Path("runs/tina"), help="folder for all runs")
    for flag, name, known in (
        ("--models", "models", grid.MODELS),
        ("--corpora", "corpora", grid.CORPORA),
        ("--rules", "variants", grid.VARIANTS),
    ):
        parser.add_argument(
            flag, dest=name, type=comma_list, default=[*known], help=",".join(known)
        )
    parser.add_argument("--seeds", type=seeds, default=grid.SEEDS, help="0,1,2")
    parser.add_argument("--dry-run", action="store_true", help="list the runs and stop")
    add_setting_flags(parser, without=("rules", "seed", "evaluate_on"))


def seeds(text: str) -> list[int]:
    return [int(seed) for seed in comma_list(text)]


def run(arguments: Namespace) -> Report | None:
    return _portuguese(arguments) if arguments.paper == "portuguese" else _tina(arguments)


def _portuguese(arguments: Namespace) -> Report:
    from tina_nli.features.scenarios import COLUMNS, SCENARIOS, run_scenarios
    from tina_nli.scoring.summary import aligned, percent

    if arguments.dry_run:
        return Report(list(SCENARIOS), "\n".join(SCENARIOS))
    scenarios = run_scenarios()
    titles = ("CV accuracy", "CV macro-F1", "test accuracy", "test macro-F1")
    rows = [["scenario", *(cell for title in titles for cell in (title, "paper"))]]
    for row in scenarios:
        figures = (getattr(side, key) for key in COLUMNS for side in (row, row.paper))
        rows.append([row.scenario, *(percent(each) if each else "" for each in figures)])
    return Report(scenarios, aligned(rows))


def _tina(arguments: Namespace) -> Report | None:
    from tina_nli.scoring.summary import aligned, percent

    out = arguments.out
    runs = grid.grid(arguments.models, arguments.corpora, arguments.variants, arguments.seeds)
    if arguments.dry_run:
        states = {run.name: "finished" if run.is_finished(out) else "to run" for run in runs}
        return Report(states, aligned(list(states.items())))
    cells = grid.run_grid(runs, out, **given_settings(arguments))
    if cells is None:
        return None
    rows = [["model", "corpus", "variant", "seeds", "Dev", "paper", "Neg", "paper"]]
    for cell in cells:
        names = [grid.MODELS[cell.model], cell.corpus, grid.VARIANTS[cell.rules], str(cell.seeds)]
        rows.append([*names, *map(percent, (cell.dev, cell.paper_dev, cell.neg, cell.paper_neg))])
    return Report(cells, f"{aligned(rows)}\nWrote {out / grid.FIGURE}")
