from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli.common import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a folder from tina build, train or harden")
    parser.add_argument("repo", help="OWNER/NAME on the Hub")
    parser.add_argument("--public", action="store_true", help="the default is private")
    parser.add_argument("--overwrite", action="store_true", help="replace the repository's files")


def run(arguments: Namespace) -> Report:
    from tina_nli import publish

    url = publish(arguments.folder, arguments.repo, arguments.public, arguments.overwrite)
    return Report({"url": url}, f"Published {url}")
