"""Evaluation sets, their parts, and a model's results on them."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from tina_nli.corpora.catalogue import CATALOGUE
from tina_nli.corpora.directions import DOWNWARD, NEITHER, UPWARD
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import ReadOptions, Source, has_splits, sources_of
from tina_nli.corpora.splits import NEG, VALIDATION, kind_of
from tina_nli.logic.labels import scheme_of, two_way
from tina_nli.scoring.answers import Predictions, Predictor
from tina_nli.scoring.scores import SetScores, score
from tina_nli.scoring.summary import Results

PATTERNS = ("not-A,B", "A,not-B", "not-A,not-B")
NO_SETS = "none"

Groups = dict[str, dict[str, Sequence[int]]]
"""For each way to divide the rows, such as by pattern, the rows of each part."""


@dataclass
class Benchmark:
    name: str
    title: str
    pairs: Pairs
    groups: Groups = field(default_factory=dict)
    lang: str = "en"
    sampled_from: int = 0

    def sample(self, most_rows: int) -> "Benchmark":
        """The same random rows at every call, with triplets kept whole. 0 gives the whole set."""
        if not 0 < most_rows < len(self.pairs):
            return self
        unit = 3 if "patterns" in self.groups else 1
        starts = Random(0).sample(range(0, len(self.pairs), unit), max(most_rows // unit, 1))
        rows = [start + at for start in sorted(starts) for at in range(unit)]
        places = {row: place for place, row in enumerate(rows)}
        groups: Groups = {
            group: {part: [places[r] for r in own if r in places] for part, own in parts.items()}
            for group, parts in self.groups.items()
        }
        return replace(self, pairs=self.pairs[rows], groups=groups, sampled_from=len(self.pairs))


def sets_of(on: Any, options: ReadOptions, split: str | None = None) -> list[Source]:
    """The sources that `on` names: one, a list, or a dict that gives each its name."""
    if on is None or (isinstance(on, str | list | tuple) and on in (NO_SETS, [NO_SETS])):
        return []
    if type(on) is dict and not split and (has_splits(on) or _holds_names(on)):
        named = [Source(data, options, title=name) for name, data in on.items()]
        for source, name in zip(named, on, strict=True):
            source.title = name
        return named
    return sources_of(on, options, split)


def _holds_names(on: Mapping[str, object]) -> bool:
    return any(isinstance(data, str) for data in on.values()) and "premise" not in on


def load_benchmarks(sources: Iterable[Source]) -> list[Benchmark]:
    """Each source's scored splits. A catalogue corpus brings any set that is shown with it."""
    benchmarks: list[Benchmark] = []
    for source in sources:
        benchmarks += benchmarks_of(source, source.splits.scored)
        if source.corpus and source.corpus.shown_with and not source.split:
            benchmarks += load_benchmarks([Source.of_corpus(source.corpus.shown_with)])
    return distinct_sets(benchmarks)


def distinct_sets(benchmarks: Iterable[Benchmark]) -> list[Benchmark]:
    """Results are kept by name, and two files may share one. A set that comes twice stays once."""
    kept: dict[str, Benchmark] = {}
    for each in benchmarks:
        if (twin := kept.get(each.name)) and not twin.pairs.table.equals(each.pairs.table):
            number = len(kept) + 1
            each = replace(each, name=f"{each.name}-{number}", title=f"{each.title} ({number})")
        kept.setdefault(each.name, each)
    return list(kept.values())


def benchmarks_of(
    source: Source, splits: Sequence[str], built_from: str | None = None
) -> list[Benchmark]:
    """`built_from` is the corpus behind a built dataset, whose sets then have its names."""
    corpus = CATALOGUE[built_from] if built_from else source.corpus
    base = (built_from or source.name) if corpus else source.title
    base_title = corpus.title if corpus else source.title
    benchmarks = []
    for split in splits:
        pairs = source.load(split)
        name, title = base, base_title
        if split == NEG:
            name, title = f"{base}-neg", f"{title}-Neg" if corpus else f"{title} Neg"
        elif source.split or len(set(splits) - {NEG}) > 1:
            name, title = f"{base}@{split}", f"{title}@{split}"
        elif kind_of(split) == VALIDATION:
            title = f"{title} Dev"
        has_triplets = (split == NEG and len(pairs) % 3 == 0) or bool(corpus and corpus.triplets)
        groups = _triplet_groups(pairs) if has_triplets else {}
        benchmarks.append(Benchmark(name, title, pairs, groups | by_direction(pairs), source.lang))
    return benchmarks


def by_direction(pairs: Pairs) -> Groups:
    parts: dict[str, Sequence[int]] = {
        direction: [row for row, found in enumerate(pairs.directions) if found == direction]
        for direction in (UPWARD, DOWNWARD, NEITHER)
    }
    return {"directions": parts} if pairs.directions else {}


def _triplet_groups(pairs: Pairs) -> Groups:
    rows = range(len(pairs))
    is_tuning = [zlib.crc32(premise.encode()) % 5 == 0 for premise in pairs.premises[1::3]]
    return {
        "patterns": {pattern: rows[at::3] for at, pattern in enumerate(PATTERNS)},
        "parts": {
            "tuning": [row for row in rows if is_tuning[row // 3]],
            "rest": [row for row in rows if not is_tuning[row // 3]],
        },
    }


def comparable(pairs: Pairs, predictions: Predictions) -> tuple[list[str], list[str]]:
    """Answers and gold labels in one scheme: two-way, unless both sides have the same labels."""
    if scheme_of(pairs.scheme) == scheme_of(predictions.scheme):
        return predictions.labels, pairs.labels
    # An answer that is no label stays as it is, and so counts as wrong.
    merged = {label: two_way(label) for label in (*predictions.scheme, *pairs.scheme)}
    return [merged.get(a, a) for a in predictions.labels], [merged[g] for g in pairs.labels]


def result_of(benchmark: Benchmark, predictions: Predictions) -> SetScores:
    answers, gold = comparable(benchmark.pairs, predictions)
    groups: Any = {
        group: {
            part: score([answers[row] for row in rows], [gold[row] for row in rows])
            for part, rows in parts.items()
            if rows
        }
        for group, parts in benchmark.groups.items()
    }
    return SetScores(
        **dict(score(answers, gold)),
        title=benchmark.title,
        labels_merged=gold != benchmark.pairs.labels,
        skipped=sum(benchmark.pairs.skipped.values()),
        truncated=predictions.truncated,
        sampled_from=benchmark.sampled_from,
        **groups,
    )


def results_of(predictor: Predictor, benchmarks: Iterable[Benchmark]) -> Results:
    return Results({each.name: result_of(each, predictor(each.pairs)) for each in benchmarks})
