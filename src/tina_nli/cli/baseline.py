from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path

from tina_nli.cli import common
from tina_nli.errors import TinaError
from tina_nli.features.settings import CLASSIFIERS, DROPS, FEATURE_SETS, Settings
from tina_nli.names import comma_list


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data_flag(parser)
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument("--on", type=comma_list, default=(), help="sets to score instead")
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
    from tina_nli.data.corpora import Source
    from tina_nli.evaluation.benchmarks import load_benchmarks
    from tina_nli.evaluation.summary import aligned, percent, result_rows
    from tina_nli.jobs.baseline import baseline

    common.check_push(arguments)
    reading = arguments.labels, arguments.encoding
    names = [name for group in arguments.data for name in group]
    sources = [Source(name, *reading, arguments.lang) for name in names]
    if len({source.lang for source in sources}) != 1:
        raise TinaError("The sources must share one language. For your own files, pass --lang.")
    chosen = {field.name: getattr(arguments, field.name) for field in fields(Settings)}
    settings = replace(Settings(**chosen), lang=sources[0].lang)
    benchmarks = load_benchmarks(arguments.on, *reading)
    record = baseline(sources, settings, arguments.out, benchmarks, arguments.overwrite)
    lines = [aligned(result_rows(record["results"]))] if record["results"] else []
    if found := record["cross_validation"]:
        figures = f"accuracy {percent(found['accuracy'])}, macro-F1 {percent(found['macro_f1'])}"
        lines.append(f"{found['folds']}-fold cross-validation: {figures}")
    return common.finish(arguments.out, arguments, record, "\n".join(lines))
