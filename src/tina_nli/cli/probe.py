from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from tina_nli.cli import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", metavar="MODEL", help="checkpoint folders or Hub ids")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument("--data", help="nli-xy (default), nli-xy-clean or a built dataset")
    parser.add_argument("--on", help="sets to score too, or none (help,med)")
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
    common.add_model_labels_flag(parser)
    parser.add_argument("--precision", choices=("fp32", "bf16"))


def run(arguments: Namespace) -> common.Report:
    from tina_nli import probe
    from tina_nli.evaluation.page import PAGE

    own = ("models", "data", "on", "out", "overwrite", "layer", "floor")
    report = probe(**common.given(arguments, *own, "model_labels", "precision"))
    return common.Report(report, f"{report}\nWrote {arguments.out / PAGE}")
