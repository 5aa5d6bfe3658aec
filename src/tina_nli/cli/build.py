from argparse import ArgumentParser, Namespace
from pathlib import Path

from tina_nli.cli import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="catalogue name, file, dataset folder or Hub id")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument(
        "--insertions", type=Path, help="phrase pairs to put into SOURCE, a file of contexts"
    )
    parser.add_argument(
        "--split", action="store_true", help="with --insertions: make the three splits for probing"
    )
    common.add_file_flags(parser)
    common.add_negator_flags(parser)
    common.add_output_flags(parser)


def run(arguments: Namespace) -> common.Report:
    from tina_nli.data.augmentation import NegatorSettings
    from tina_nli.data.corpora import Source
    from tina_nli.data.nli_xy import VERSIONS
    from tina_nli.evaluation.summary import aligned
    from tina_nli.jobs.build import build
    from tina_nli.jobs.build_composed import build_composed

    common.check_push(arguments)
    source = Source(arguments.source, arguments.labels, arguments.encoding, arguments.lang)
    if arguments.insertions or source.name in VERSIONS:
        record = build_composed(
            source, arguments.insertions, arguments.out, arguments.overwrite, arguments.split
        )
    else:
        negator = NegatorSettings(source.lang, arguments.parser, arguments.grammar_model)
        record = build(source, arguments.out, negator, arguments.overwrite)
    configs = record["configs"]
    rows = [["config", *configs[record["default_config"]]["rows"]]]
    rows += [[name, *map("{:,}".format, each["rows"].values())] for name, each in configs.items()]
    return common.finish(arguments.out, arguments, record, aligned(rows))
