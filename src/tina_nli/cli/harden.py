from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli.common import Report
from tina_nli.cli.train import add_run_flags, given_settings, run_config
from tina_nli.training.config import make_config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="an NLI classifier's folder or Hub id")
    parser.add_argument(
        "--data",
        nargs="+",
        action="extend",
        required=True,
        metavar="SOURCE",
        help="catalogue names, files, built folders or Hub ids",
    )
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    add_run_flags(parser, without=("model", "dataset"))


def run(arguments: Namespace) -> Report | None:
    from tina_nli.models.loading import check_has_head, load_config

    config = make_config("harden", dataset=",".join(arguments.data), **given_settings(arguments))
    check_has_head(load_config(config.model), config.model)
    return run_config(config, arguments)
