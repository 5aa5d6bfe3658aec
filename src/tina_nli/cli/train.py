from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tina_nli.cli import common
from tina_nli.training.config import TrainConfig, make_config

SETTINGS: dict[str, Any] = TrainConfig.__pydantic_fields__  # type: ignore[attr-defined]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--recipe", help="YAML file of settings, or a bundled recipe's name")
    parser.add_argument("--out", type=Path, help="folder to write (default: one under runs/)")
    add_run_flags(parser)


def add_run_flags(parser: ArgumentParser, without: Collection[str] = ()) -> None:
    parser.add_argument("--resume", action="store_true", help="insist on continuing a stopped run")
    common.add_output_flags(parser)
    add_setting_flags(parser, without)


def add_setting_flags(parser: ArgumentParser, without: Collection[str] = ()) -> None:
    group = parser.add_argument_group("settings, which override the recipe's")
    for name, field in SETTINGS.items():
        if name not in without:
            default = "" if field.default is None or without else f" (default: {field.default})"
            group.add_argument(
                f"--{name.replace('_', '-')}",
                action=BooleanOptionalAction if field.annotation is bool else "store",
                default=SUPPRESS,
                help=field.description + default,
            )


def given_settings(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in SETTINGS}


def run(arguments: Namespace) -> common.Report | None:
    return run_config(make_config(arguments.recipe, **given_settings(arguments)), arguments)


def run_config(config: TrainConfig, arguments: Namespace) -> common.Report | None:
    from tina_nli.evaluation.summary import aligned, result_rows
    from tina_nli.jobs.train import train

    common.check_push(arguments)
    parts = (Path(config.model).name, Path(config.dataset).name, config.rules, str(config.seed))
    out = arguments.out or Path("runs", "-".join(parts))
    record = train(config, out, resume=arguments.resume, overwrite=arguments.overwrite)
    if record is None:
        return None
    table = (
        aligned(result_rows(record["results"], record.get("before"))) if record["results"] else ""
    )
    return common.finish(out, arguments, record, table)
