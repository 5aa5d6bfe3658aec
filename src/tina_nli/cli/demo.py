from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli.common import Report
from tina_nli.training.config import DEFAULT_MODEL


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, help="NLI checkpoint to start from")
    parser.add_argument("--out", type=Path, help="keep the dataset and the checkpoint here")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier result")


def run(arguments: Namespace) -> Report:
    from tina_nli.demo import demo
    from tina_nli.scoring.summary import results_table

    found = demo(arguments.model, arguments.out, arguments.overwrite)
    example = "{premise}\n  {hypothesis}\n  right: {label}; before: {before}; after: {after}"
    parts = (
        "Accuracy on a small model-labelled sample, on scenes that training did not see:",
        results_table(found.after, found.before),
        "\n".join(example.format(**dict(row)) for row in found.examples),
    )
    return Report(found, "\n\n".join(parts))
