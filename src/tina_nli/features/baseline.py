"""Train, cross-validate and test a feature-based classifier."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tina_nli.augmentation.decontamination import EvaluationRows, pair_keys, sentence_keys
from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import Data, ReadOptions, Source, sources_of
from tina_nli.corpora.splits import NEG
from tina_nli.errors import TinaError
from tina_nli.features.classifiers import fit_pipeline, make_classifier
from tina_nli.features.model import Baseline, as_binary
from tina_nli.features.settings import Settings
from tina_nli.features.table import FeatureTable
from tina_nli.hub.cards import write_card_and_record
from tina_nli.logic.labels import TWO_WAY, WITH_PARAPHRASE, scheme_of
from tina_nli.negation.spacy_parser import MODELS
from tina_nli.options import option
from tina_nli.outputs.folders import written
from tina_nli.outputs.records import BaselineRecord, CrossValidation, DataUsed
from tina_nli.scoring.benchmarks import (
    Benchmark,
    benchmarks_of,
    load_benchmarks,
    results_of,
    sets_of,
)
from tina_nli.scoring.scores import f1_by_label, score

logger = logging.getLogger(__name__)

FOLDS = 10


def baseline(
    data: Data,
    out: str | Path,
    on: Data | None = None,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    lang: str | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> BaselineRecord:
    """Train a feature-based classifier into `out`, which `predict` and `evaluate` then take.

    It is scored on `on`, or else on the first source's test or Dev split. `settings` are
    `features`, `classifier`, `lemmas`, `drop`, `binary` and `seed`, as in `tina baseline`.
    """
    options = ReadOptions(columns, labels, encoding, lang)
    sources, sets = sources_of(data, options), sets_of(on, options)
    if len({source.lang for source in sources}) != 1:
        raise TinaError(
            f"The sources must share one language. For your own data, pass {option('lang')}."
        )
    chosen = Settings(sources[0].lang, **settings)
    with written(out, overwrite, [source.path for source in sources + sets]) as (stage, folder):
        held_out = [source.held_out() for source in sources]
        benchmarks = load_benchmarks(sets) or _own_set(sources[0], held_out[0])
        protected = [pairs for splits in held_out for pairs in splits.values()]
        evaluation = EvaluationRows(protected + [each.pairs for each in benchmarks])
        parts = [_unseen(source.load(source.splits.training), evaluation) for source in sources]
        table = FeatureTable(chosen.lang)
        model, names, validation = train_baseline(joined(parts), chosen, table)
        results = results_of(partial(model, table=table), benchmarks)
        headline = next(iter(results.values()), None) or validation
        record = BaselineRecord(
            name=folder.name,
            accuracy=headline.accuracy if headline else None,
            macro_f1=headline.macro_f1 if headline else None,
            labels=list(model.scheme),
            settings=asdict(chosen),
            parser_model=MODELS[chosen.lang],
            feature_names=list(dict.fromkeys(names)),
            data=[
                DataUsed(
                    name=s.title,
                    corpus=s.name if s.corpus else None,
                    subset=s.is_subset,
                    rows=len(part),
                )
                for s, part in zip(sources, parts, strict=True)
            ],
            cross_validation=validation,
            results=results,
        )
        model.save(stage)
        write_card_and_record(stage, record)
    return record


def _own_set(source: Source, held_out: dict[str, Pairs]) -> list[Benchmark]:
    splits = [split for split in source.splits.reported if split != NEG]
    return benchmarks_of(source, [s for s in splits if any(held_out[s].labels)])


def joined(parts: Sequence[Pairs]) -> Pairs:
    schemes = {scheme_of(part.scheme) for part in parts}
    if len(schemes) > 1:
        raise TinaError("The sources have different labels. Train on one kind at a time.")
    columns = (
        [cell for part in parts for cell in getattr(part, name)]
        for name in ("premises", "hypotheses", "labels")
    )
    return Pairs.of(next(columns), next(columns), next(columns), schemes.pop())


def train_baseline(
    pairs: Pairs, settings: Settings, table: FeatureTable
) -> tuple[Baseline, list[str], CrossValidation | None]:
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
        classifier = make_classifier(settings.classifier, settings.seed)
        pipeline = fit_pipeline(matrix[rows], names, labels[rows].tolist(), classifier)
        return Baseline(settings, scheme, pipeline)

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
        validation = CrossValidation(**dict(score(*found)), folds=folds, f1=f1_by_label(*found))
    return fit(slice(None)), names, validation


def _unseen(pairs: Pairs, evaluation: EvaluationRows) -> Pairs:
    seen = evaluation.contain(pair_keys(*map(sentence_keys, (pairs.premises, pairs.hypotheses))))
    if seen.all():
        raise TinaError("Every training pair is an evaluation row. Pass other training data.")
    if seen.any():
        logger.info("%s training pairs are evaluation rows and are left out.", seen.sum())
    return pairs[~seen]
