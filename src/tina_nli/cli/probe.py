from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from tina_nli.cli import common
from tina_nli.names import comma_list


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", metavar="MODEL", help="checkpoint folders or Hub ids")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument("--data", default="nli-xy", help="nli-xy, nli-xy-clean or a built dataset")
    parser.add_argument(
        "--on", type=comma_list, default="help,med", help="sets to score too, or none (help,med)"
    )
    parser.add_argument(
        "--layer", type=int, default=-1, help="layer to report; 0 is the embeddings"
    )
    parser.add_argument(
        "--floor",
        action=BooleanOptionalAction,
        default=True,
        help="add the first model's architecture with random weights",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier result")
    common.add_model_flags(parser, beams=False)


def run(arguments: Namespace) -> common.Report:
    from tina_nli.evaluation.benchmarks import load_benchmarks
    from tina_nli.evaluation.page import PAGE
    from tina_nli.evaluation.summary import aligned, percent
    from tina_nli.jobs.probe import Study, probe

    study = Study(
        arguments.data,
        load_benchmarks(name for name in arguments.on if name != "none"),
        arguments.layer,
        arguments.floor,
        arguments.precision == "bf16",
        arguments.model_labels,
    )
    figures = probe(arguments.models, study, arguments.out, arguments.overwrite)
    first = figures["models"][0]
    titles = [result["title"] for result in first["results"].values()]
    rows = [["model", *(f"{task} probe" for task in first["tasks"]), *titles]]
    for model in figures["models"]:
        scores = [task["at_max_selectivity"] for task in model["tasks"].values()]
        scores += map(model["results"].get, first["results"])
        rows.append(
            [model["name"], *(percent(each["accuracy"]) if each else "" for each in scores)]
        )
    return common.Report(figures, f"{aligned(rows)}\nWrote {arguments.out / PAGE}")
