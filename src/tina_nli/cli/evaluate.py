from argparse import ArgumentParser, Namespace

from tina_nli.cli import common
from tina_nli.names import comma_list


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="checkpoint folder or Hub id")
    parser.add_argument(
        "--on",
        type=comma_list,
        action="extend",
        required=True,
        metavar="SET[,SET…]",
        help="catalogue names, files, dataset folders or Hub ids",
    )
    common.add_file_flags(parser)
    common.add_model_flags(parser)


def run(arguments: Namespace) -> common.Report:
    from tina_nli.evaluation.benchmarks import evaluate, load_benchmarks
    from tina_nli.evaluation.summary import aligned, result_rows

    benchmarks = load_benchmarks(arguments.on, arguments.labels, arguments.encoding)
    results = evaluate(common.predictor_for(arguments.model, arguments), benchmarks)
    return common.Report(results, aligned(result_rows(results)))
