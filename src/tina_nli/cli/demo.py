from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from tina_nli.cli.common import Report
from tina_nli.training.config import DEFAULT_MODEL


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, help="NLI checkpoint to start from")
    parser.add_argument("--out", type=Path, help="keep the dataset and the checkpoint here")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier result")


def run(arguments: Namespace) -> Report:
    from tina_nli.evaluation.summary import aligned, result_rows
    from tina_nli.jobs.demo import demo

    with TemporaryDirectory() as scratch:
        figures = demo(arguments.model, arguments.out or Path(scratch), arguments.overwrite)
    examples = (
        "{premise}\n  {hypothesis}\n  right: {label}; before: {before}; after: {after}".format(
            **row
        )
        for row in figures["examples"]
    )
    parts = (
        "Accuracy on a small model-labelled sample, on scenes that training did not see:",
        aligned(result_rows(figures["after"], figures["before"])),
        "\n".join(examples),
    )
    return Report(figures, "\n\n".join(parts))
