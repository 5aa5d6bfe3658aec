import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli import common
from tina_nli.errors import TinaError
from tina_nli.names import comma_list

DEFAULT_SETS = ("snli-neg", "mnli-neg", "rte-neg", "nan-nli", "med", "help", "monli")
GATE_FAILED = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", metavar="MODEL", help="checkpoint folders or Hub ids")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument(
        "--on", type=comma_list, default=DEFAULT_SETS, help=f"none, or {','.join(DEFAULT_SETS)}"
    )
    parser.add_argument("--data", help="your own pairs, for a check that needs no labels")
    parser.add_argument(
        "--fail-under",
        type=thresholds,
        default={},
        metavar="ACCURACY",
        help=f"exit with {GATE_FAILED} below this: 70 for every set, or snli-neg=75,rte-neg=85",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier result")
    common.add_file_flags(parser)
    common.add_lang_flag(parser)
    common.add_model_flags(parser)


def thresholds(text: str) -> dict[str, float]:
    """Fractions by set, with "" for every set. A number above 1 is in percent."""
    found = {}
    for item in text.split(","):
        name, _, number = item.rpartition("=")
        value = float(number.removesuffix("%"))
        if not 0 <= value <= 100:
            raise ValueError(text)
        found[name.strip()] = value / 100 if value > 1 or "%" in number else value
    return found


def run(arguments: Namespace) -> common.Report:
    from tina_nli.data.corpora import Source
    from tina_nli.evaluation.benchmarks import load_benchmarks
    from tina_nli.evaluation.page import PAGE
    from tina_nli.evaluation.summary import aligned, percent, result_rows
    from tina_nli.jobs.audit import audit

    names = [name for name in arguments.on if name != "none"]
    benchmarks = load_benchmarks(names, arguments.labels, arguments.encoding)
    floors = arguments.fail_under
    gated = {each.name: floors.get(each.name, floors.get("", 0)) for each in benchmarks}
    if floors.keys() - {"", *gated} or (floors and not gated):
        raise TinaError(
            f"--fail-under can name only the audited sets: {', '.join(gated) or 'none'}."
        )
    if not (benchmarks or arguments.data):
        raise TinaError("There is nothing to audit. Name a set with --on, or pass --data.")
    figures = audit(
        arguments.models,
        benchmarks,
        arguments.out,
        Source(arguments.data, None, arguments.encoding, arguments.lang)
        if arguments.data
        else None,
        lambda model: common.predictor_for(model, arguments),
        arguments.overwrite,
    )
    lines, status = [], 0
    for model in figures["models"]:
        lines += [model["name"], aligned(result_rows(model["results"])) if benchmarks else ""]
        if check := model["consistency"]:
            lines.append(
                f"Breaks a derivation rule in {check['broken']} of {check['checks']} checks."
            )
        for name, floor in gated.items():
            if (accuracy := model["results"][name]["accuracy"]) < floor:
                status = GATE_FAILED
                found = f"{percent(accuracy)} on {name}, under {percent(floor)}"
                print(f"{model['name']} scores {found}.", file=sys.stderr)
    return common.Report(figures, "\n".join([*lines, f"Wrote {arguments.out / PAGE}"]), status)
