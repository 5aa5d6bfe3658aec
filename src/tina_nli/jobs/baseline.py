"""Train, cross-validate and test a feature-based classifier."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tina_nli import __version__
from tina_nli.data.corpora import Source
from tina_nli.data.decontamination import EvaluationRows, pair_keys, sentence_keys
from tina_nli.data.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.evaluation.benchmarks import Benchmark, benchmark_of, evaluate
from tina_nli.evaluation.scores import f1_by_label, score
from tina_nli.features.baseline import Baseline, as_binary
from tina_nli.features.settings import Settings
from tina_nli.features.table import FeatureTable
from tina_nli.hub.cards import CARD, baseline_card
from tina_nli.logic.labels import TWO_WAY, WITH_PARAPHRASE
from tina_nli.negation.spacy_parser import MODELS
from tina_nli.outputs import staged_folder, write_record

logger = logging.getLogger(__name__)

FOLDS = 10


def baseline(
    sources: Sequence[Source],
    settings: Settings,
    out: Path,
    benchmarks: Sequence[Benchmark] = (),
    overwrite: bool = False,
) -> dict[str, Any]:
    """Without `benchmarks`, the first source's test or Dev split is scored."""
    with staged_folder(out, overwrite) as stage:
        first = sources[0]
        if not benchmarks and first.evaluation_split != "train":
            benchmarks = [benchmark_of(first, first.evaluation_split)]
        evaluation = EvaluationRows(each.pairs for each in benchmarks)
        parts = [_unseen(source.load("train"), evaluation) for source in sources]
        table = FeatureTable(settings.lang)
        model, names, validation = train_baseline(joined(parts), settings, table)
        results = evaluate(partial(model, table=table), benchmarks)
        headline = next(iter(results.values()), None) or validation or {}
        record = {
            "kind": "baseline",
            "name": out.resolve().name,
            "tina_version": __version__,
            "accuracy": headline.get("accuracy"),
            "macro_f1": headline.get("macro_f1"),
            "labels": list(model.scheme),
            "settings": asdict(settings),
            "parser_model": MODELS[settings.lang],
            "feature_names": list(dict.fromkeys(names)),
            "data": [
                {
                    "name": s.title,
                    "corpus": s.corpus and s.name,
                    "subset": s.is_subset,
                    "rows": len(part),
                }
                for s, part in zip(sources, parts, strict=True)
            ],
            "cross_validation": validation,
            "results": results,
        }
        model.save(stage)
        (stage / CARD).write_text(baseline_card(record), encoding="utf-8")
        write_record(stage, record)
    return record


def joined(parts: Sequence[Pairs]) -> Pairs:
    if len({part.scheme for part in parts}) > 1:
        raise TinaError("The sources have different labels. Train on one kind at a time.")
    columns = (
        [cell for part in parts for cell in getattr(part, name)]
        for name in ("premises", "hypotheses", "labels")
    )
    return Pairs(next(columns), next(columns), next(columns), parts[0].scheme)


def train_baseline(
    pairs: Pairs, settings: Settings, table: FeatureTable
) -> tuple[Baseline, list[str], dict[str, Any] | None]:
    """The model, its columns' features, and its cross-validation if the pairs allow one."""
    from sklearn.model_selection import StratifiedGroupKFold

    scheme = TWO_WAY if settings.binary and pairs.scheme != WITH_PARAPHRASE else pairs.scheme
    pairs = as_binary(pairs) if settings.binary else pairs
    counts = Counter(pairs.labels)
    if len(counts) < 2:
        raise TinaError("The training pairs need at least two labels. Add pairs with another.")
    matrix, names = table(pairs, settings)
    labels = np.array(pairs.labels)

    def fit(rows: Any) -> Baseline:
        return Baseline.fit(matrix[rows], names, labels[rows].tolist(), scheme, settings)

    # A pair and its converse stay in one fold.
    groups = sentence_keys(pairs.premises) ^ sentence_keys(pairs.hypotheses)
    folds = min(FOLDS, *(len(set(groups[labels == label])) for label in counts))
    validation = None
    if folds > 1:
        answers = labels.copy()
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=settings.seed)
        for train, held in splitter.split(matrix, labels, groups):
            answers[held] = fit(train).labels_of(matrix[held])
        found = answers.tolist(), pairs.labels
        validation = {"folds": folds, **score(*found), "f1": f1_by_label(*found)}
    return fit(slice(None)), names, validation


def _unseen(pairs: Pairs, evaluation: EvaluationRows) -> Pairs:
    seen = evaluation.contain(pair_keys(*map(sentence_keys, (pairs.premises, pairs.hypotheses))))
    if seen.all():
        raise TinaError("Every training pair is an evaluation row. Pass training data as --data.")
    if seen.any():
        logger.info("%s training pairs are evaluation rows and are left out.", seen.sum())
    return pairs.select(np.flatnonzero(~seen).tolist())
