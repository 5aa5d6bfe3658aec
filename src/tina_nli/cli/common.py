"""What several commands share: their report, and their flags."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tina_nli.names import comma_list


@dataclass
class Report:
    figures: Any
    """What `--json` prints."""
    text: str
    status: int = 0


def add_data_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        nargs="+",
        type=comma_list,
        action="extend",
        required=True,
        metavar="SOURCE",
        help="catalogue names, files, built folders or Hub ids",
    )


def add_file_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--labels", type=comma_list, help="order of a file's integer labels")
    add_encoding_flag(parser)


def add_encoding_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help="encoding of a text file that is not UTF-8")


def add_model_flags(parser: ArgumentParser, beams: bool = True) -> None:
    parser.add_argument(
        "--model-labels", type=comma_list, help="order of a checkpoint's unnamed labels"
    )
    if beams:
        parser.add_argument("--beams", type=positive, default=1, help="beams for a T5 model")
    parser.add_argument("--precision", choices=("fp32", "bf16"), default="fp32")


def add_lang_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lang", help="language of your sentences: en, or pt (the default for XML)"
    )


def add_negator_flags(parser: ArgumentParser) -> None:
    add_lang_flag(parser)
    parser.add_argument("--parser", choices=("spacy", "stanza"), default="spacy")
    parser.add_argument(
        "--grammar-model", default="none", help="CoLA classifier that filters sentences, or none"
    )


def add_output_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier result")
    parser.add_argument("--push", metavar="REPO", help="upload the result to this Hub repository")
    parser.add_argument("--public", action="store_true", help="make that repository public")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def predictor_for(model: str, arguments: Namespace) -> Any:
    from tina_nli.models.prediction import load_predictor

    bf16 = arguments.precision == "bf16"
    return load_predictor(model, arguments.model_labels, arguments.beams, bf16)


def check_push(arguments: Namespace) -> None:
    if arguments.push:
        from tina_nli.hub.publishing import check_repo_id

        check_repo_id(arguments.push)


def finish(out: Path, arguments: Namespace, record: dict[str, Any], text: str) -> Report:
    """Push the folder if that was asked for, and say where the result is."""
    text += f"\nWrote {out}"
    if arguments.push:
        from tina_nli.hub.publishing import publish

        record["url"] = publish(out, arguments.push, arguments.public, arguments.overwrite)
        text += f"\nPublished {record['url']}"
    return Report(record, text.strip("\n"))
