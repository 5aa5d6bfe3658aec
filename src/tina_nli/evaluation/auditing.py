"""How models handle negation: on benchmarks, against each other, and on a user's own pairs."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path

from pydantic import BaseModel

from tina_nli.augmentation.negated import NegatedPairs
from tina_nli.corpora.cleaning import Keep
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.source import IN_CATALOGUE, Data, ReadOptions, Source
from tina_nli.errors import TinaError
from tina_nli.evaluation import comparison
from tina_nli.evaluation.consistency import Consistency, consistency
from tina_nli.evaluation.gate import Failure, Floors, floors_for
from tina_nli.evaluation.page import Report
from tina_nli.models.loading import Model, named_models
from tina_nli.models.predictors import check_model, predictor_of
from tina_nli.models.ranks import is_main_rank
from tina_nli.models.running import RunOptions
from tina_nli.options import option
from tina_nli.outputs.folders import written
from tina_nli.outputs.records import Negator
from tina_nli.scoring.benchmarks import Benchmark, load_benchmarks, result_of, sets_of
from tina_nli.scoring.scores import SetScores, omitted_if_empty
from tina_nli.scoring.summary import results_table

DEFAULT_SETS = tuple(
    IN_CATALOGUE + name
    for name in ("snli-neg", "mnli-neg", "rte-neg", "nan-nli", "med", "help", "monli")
)


class ModelAudit(BaseModel):
    """One model's figures, by set name."""

    name: str
    results: dict[str, SetScores] = {}
    confusion: dict[str, comparison.Confusion] = {}
    errors: dict[str, list[comparison.WrongAnswer]] = {}
    consistency: Consistency | None = None


class Audit(Report):
    """The figures of an audit. It shows its page in a notebook, and `save` writes that page."""

    KIND = "audit"
    TEMPLATE = "evaluation/audit.html.jinja"

    data: str | None
    data_lang: str | None
    models: list[ModelAudit]
    comparisons: list[comparison.Comparison]
    failures: list[Failure] = omitted_if_empty(list)
    """The scores that are under their floor in `fail_under`."""

    def __str__(self) -> str:
        lines: list[str] = []
        for model in self.models:
            lines += filter(None, [model.name, results_table(model.results)])
            if check := model.consistency:
                lines.append(
                    f"Breaks a derivation rule in {check.broken} of {check.checks} checks."
                )
        return "\n".join(lines)


def audit(
    models: Model | Sequence[Model] | Mapping[str, Model],
    on: Data | None = DEFAULT_SETS,
    data: Data | None = None,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    fail_under: Floors | None = None,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    lang: str | None = None,
    model_labels: Sequence[str] | None = None,
    beams: int = 1,
    precision: str = "auto",
    device: str | None = None,
    batch_size: int | None = None,
    all_ranks: bool = True,
) -> Audit:
    """A report on one model, a list of them, or a dict that names each.

    `on` gives the labelled sets, or is None for none. `data` gives pairs of your own for a check
    that needs no labels. The report shows itself in a notebook, and `save` or `out` writes it.
    """
    options, named = ReadOptions(columns, labels, encoding, lang), named_models(models)
    sets, own = sets_of(on, options), None if data is None else Source(data, options)
    if not (sets or own):
        raise TinaError(
            f"There is nothing to audit. Name a set in {option('on')}, or pass {option('data')}."
        )
    reads = [*named.values(), *(source.path for source in (*sets, own) if source)]
    run = RunOptions(model_labels, beams, precision, device, batch_size, all_ranks)
    out = out if is_main_rank(run) else None
    with nullcontext() if out is None else written(out, overwrite, reads) as folders:
        for model in named.values():
            check_model(model)
        benchmarks = load_benchmarks(sets)
        floors = floors_for([each.name for each in benchmarks], fail_under)
        report = _audit(named, benchmarks, own, run)
        report.failures = [
            Failure(model=model.name, set=name, accuracy=model.results[name].accuracy, floor=floor)
            for model in report.models
            for name, floor in floors.items()
            if model.results[name].accuracy < floor
        ]
        if folders:
            report.write(folders[0])
    return report


def _audit(
    models: Mapping[str, Model], benchmarks: list[Benchmark], own: Source | None, run: RunOptions
) -> Audit:
    if own:
        pairs = own.load(own.splits.predicted, Keep.TEXT)
        negated = NegatedPairs(pairs, Negator(lang=own.lang))
    reports, right = [], {}
    for name, model in models.items():
        predictor, report = predictor_of(model, run), ModelAudit(name=name)
        for each in benchmarks:
            answers = predictor(each.pairs)
            right[name, each.name] = comparison.correctness(each, answers)
            report.results[each.name] = result_of(each, answers)
            report.confusion[each.name] = comparison.confusion(each, answers)
            report.errors[each.name] = comparison.confident_errors(each, answers)
        report.consistency = consistency(predictor, pairs, negated) if own else None
        reports.append(report)
        del predictor
    comparisons = []
    for first, second in combinations(models, 2):
        for each in benchmarks:
            cluster = 3 if "patterns" in each.groups else 1
            gain, p = comparison.paired_test(
                right[first, each.name], right[second, each.name], cluster
            )
            comparisons.append(
                comparison.Comparison(
                    first=first, second=second, set=each.name, difference=gain, p_value=p
                )
            )
    return Audit(
        data=own.title if own else None,
        data_lang=own.lang if own else None,
        models=reports,
        comparisons=comparisons,
    )
