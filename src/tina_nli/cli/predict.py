import csv
import io
from argparse import ArgumentParser, Namespace

from tina_nli.cli import common
from tina_nli.errors import TinaError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="checkpoint folder or Hub id")
    parser.add_argument("pair", nargs="*", metavar="SENTENCE", help="a premise and a hypothesis")
    parser.add_argument("--file", help="a file of pairs, which need no labels")
    parser.add_argument(
        "--explain", action="store_true", help="for a tina baseline: the features that decided"
    )
    common.add_encoding_flag(parser)
    common.add_model_flags(parser)


def run(arguments: Namespace) -> common.Report:
    from tina_nli.data.corpora import Source
    from tina_nli.data.pairs import pairs_of
    from tina_nli.data.tables import Table
    from tina_nli.features.baseline import is_baseline

    if len(arguments.pair) != (0 if arguments.file else 2):
        raise TinaError('Give either two sentences, as in "It rains." "It is wet.", or --file.')
    if arguments.file:
        source = Source(arguments.file, encoding=arguments.encoding)
        pairs = source.load(source.evaluation_split, labelled=False)
    else:
        columns = {"premise": arguments.pair[:1], "hypothesis": arguments.pair[1:]}
        pairs = pairs_of(Table("The command line", columns), labelled=False)
    if arguments.explain and not is_baseline(arguments.model):
        raise TinaError("Only a model from tina baseline has features to show. Drop --explain.")
    predictor = common.predictor_for(arguments.model, arguments)
    predictions = predictor(pairs, explain=True) if arguments.explain else predictor(pairs)
    rows = [
        {"premise": premise, "hypothesis": hypothesis, "label": label}
        for premise, hypothesis, label in zip(
            pairs.premises, pairs.hypotheses, predictions.labels, strict=True
        )
    ]
    if predictions.probabilities is not None:
        for row, chances in zip(rows, predictions.probabilities.tolist(), strict=True):
            row |= {
                f"p_{name}": round(p, 6)
                for name, p in zip(predictions.scheme, chances, strict=True)
            }
    for row, reasons in zip(rows, predictions.reasons or (), strict=False):
        row["decided_by"] = "; ".join(f"{name} {pull:+.2f}" for name, pull in reasons.items())
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(map(_inert, row.values()) for row in rows)
    return common.Report(rows, text.getvalue().rstrip("\n"))


def _inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell
