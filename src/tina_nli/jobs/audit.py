"""Score models on the negation benchmarks, and write the page and its figures."""

import json
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from tina_nli import __version__
from tina_nli.data.answers import Predictor
from tina_nli.data.corpora import Source
from tina_nli.evaluation.benchmarks import Benchmark, result_of
from tina_nli.evaluation.comparison import confident_errors, confusion, correctness, paired_test
from tina_nli.evaluation.consistency import consistency
from tina_nli.evaluation.page import PAGE, render_page
from tina_nli.models.prediction import check_model, load_predictor
from tina_nli.names import distinct_names
from tina_nli.negation import negate
from tina_nli.outputs import staged_folder, write_record


def audit(
    models: Sequence[str],
    benchmarks: Sequence[Benchmark],
    out: Path,
    data: Source | None = None,
    load: Callable[[str], Predictor] = load_predictor,
    overwrite: bool = False,
) -> dict[str, Any]:
    """`data` holds the user's own pairs, for the check that needs no labels."""
    for model in models:
        check_model(model)
    with staged_folder(out, overwrite) as stage:
        if data:
            pairs = data.load(data.evaluation_split, labelled=False)
            sentences = pairs.premises + pairs.hypotheses
            negations = dict(zip(sentences, negate(sentences, data.lang), strict=True))
        reports, right = [], {}
        for model, name in zip(models, distinct_names(models), strict=True):
            predictor = load(model)
            answered = [(each, predictor(each.pairs)) for each in benchmarks]
            right[name] = {each.name: correctness(each, answers) for each, answers in answered}
            report: dict[str, Any] = {"name": name}
            for key, measure in _MEASURES.items():
                report[key] = {each.name: measure(each, answers) for each, answers in answered}
            report["consistency"] = consistency(predictor, pairs, negations) if data else None
            reports.append(report)
            del predictor
        figures = {
            "tina_version": __version__,
            "data": data.title if data else None,
            "data_lang": data.lang if data else None,
            "models": reports,
            "comparisons": _comparisons(right, benchmarks),
        }
        text = json.dumps(figures, indent=2, ensure_ascii=False)
        (stage / "audit.json").write_text(text, encoding="utf-8")
        (stage / PAGE).write_text(render_page("audit.html.jinja", figures), encoding="utf-8")
        write_record(stage, {"kind": "audit"})
    return figures


_MEASURES: dict[str, Callable[..., Any]] = {
    "results": result_of,
    "confusion": confusion,
    "errors": confident_errors,
}


def _comparisons(
    right: dict[str, dict[str, list[bool]]], benchmarks: Sequence[Benchmark]
) -> list[dict[str, Any]]:
    return [
        {"first": first, "second": second, "set": each.name}
        | paired_test(
            right[first][each.name], right[second][each.name], 3 if "patterns" in each.groups else 1
        )
        for first, second in combinations(right, 2)
        for each in benchmarks
    ]
