from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli.common import Report, add_data_flag
from tina_nli.cli.train import add_run_flags, given_settings, run_config
from tina_nli.training.config import make_config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="an NLI classifier's folder or Hub id")
    add_data_flag(parser)
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument("--recipe", help="default: harden, or harden-monotonicity for such data")
    add_run_flags(parser, without=("model", "dataset"))


def run(arguments: Namespace) -> Report | None:
    from tina_nli.data.catalogue import CATALOGUE
    from tina_nli.models.loading import check_has_head, load_config

    names = [name for group in arguments.data for name in group]
    is_monotonicity = any(CATALOGUE[name].monotonicity for name in names if name in CATALOGUE)
    recipe = arguments.recipe or ("harden-monotonicity" if is_monotonicity else "harden")
    config = make_config(recipe, dataset=",".join(names), **given_settings(arguments))
    check_has_head(load_config(config.model), config.model)
    return run_config(config, arguments)
