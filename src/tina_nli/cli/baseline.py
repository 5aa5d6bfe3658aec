from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path

from tina_nli.cli import common
from tina_nli.features.settings import CLASSIFIERS, DROPS, FEATURE_SETS, Settings


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data_flag(parser)
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument("--on", help="sets to score instead")
    parser.add_argument("--features", choices=FEATURE_SETS, default=Settings.features)
    parser.add_argument("--classifier", choices=CLASSIFIERS, default=Settings.classifier)
    parser.add_argument(
        "--lemmas", action=BooleanOptionalAction, default=Settings.lemmas, help="overlap by lemma"
    )
    parser.add_argument(
        "--drop", choices=DROPS, default=Settings.drop, help="words that overlap ignores"
    )
    parser.add_argument("--binary", action="store_true", help="learn entailment, and ask both ways")
    parser.add_argument("--seed", type=int, default=Settings.seed)
    common.add_file_flags(parser)
    common.add_lang_flag(parser)
    common.add_output_flags(parser)


def run(arguments: Namespace) -> common.Report:
    from tina_nli import baseline
    from tina_nli.scoring.summary import percent, results_table

    common.check_push(arguments)
    own = ("data", "out", "on", "overwrite", *(field.name for field in fields(Settings)))
    record = baseline(**common.given(arguments, *own, *common.READING))
    lines = [results_table(record.results)]
    if found := record.cross_validation:
        figures = f"accuracy {percent(found.accuracy)}, macro-F1 {percent(found.macro_f1)}"
        lines.append(f"{found.folds}-fold cross-validation: {figures}")
    return common.finish(arguments.out, arguments, record, "\n".join(lines))
