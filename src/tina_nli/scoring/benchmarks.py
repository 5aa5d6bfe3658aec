"""Evaluation sets, their parts, and a model's results on them."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from tina_nli.corpora.catalogue import CATALOGUE
from tina_nli.corpora.directions import DOWNWARD, NEITHER, UPWARD
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import ReadOptions, Source, has_splits, sources_of
from tina_nli.corpora.splits import NEG, VALIDATION, kind_of
from tina_nli.corpora.zero_shot import ZeroShot
from tina_nli.logic.labels import PARAPHRASE
from tina_nli.scoring.answers import Predictions, Predictor
from tina_nli.scoring.both_ways import asked_both_ways
from tina_nli.scoring.judging import Judged, judge
from tina_nli.scoring.scores import SetScores, score
from tina_nli.scoring.summary import Results

PATTERNS = ("not-A,B", "A,not-B", "not-A,not-B")
BOTH_HALVES = "both halves right"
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
    task: ZeroShot | None = None
    is_own: bool = False
    """Whether it is a user's data, and no corpus of the catalogue."""

    @cached_property
    def units(self) -> list[Sequence[int]]:
        """The rows that share their sentences, and so count as one observation."""
        rows = range(len(self.pairs))
        if self.pairs.has("unit"):
            return list(_rows_by(self.pairs.texts("unit")).values())
        size = len(PATTERNS) if "patterns" in self.groups else self._width
        return [rows[start : start + size] for start in rows[::size]]

    @property
    def observations(self) -> list[Sequence[int]]:
        """The units as places among the judged answers, of which a zero-shot text has one."""
        return [[at] for at in range(len(self.units))] if self.task else self.units

    @property
    def _width(self) -> int:
        return len(self.task.phrases) if self.task else 1

    def answers_of(self, predictor: Predictor, first: Predictions | None = None) -> Predictions:
        """`first` are its answers on the pairs as they stand, if those are known already."""
        first = first or predictor(self.pairs)
        lacks_paraphrase = PARAPHRASE in self.pairs.scheme and PARAPHRASE not in first.scheme
        if lacks_paraphrase and not first.were_saved:
            return asked_both_ways(self.pairs, first, predictor)
        return first

    def judge(self, predictions: Predictions) -> Judged:
        return judge(self.pairs, predictions, self.task)

    def sample(self, most_rows: int) -> "Benchmark":
        """The same random rows at every call, with units kept whole. 0 gives the whole set."""
        size = len(self.pairs) // self._width
        if not 0 < most_rows < size:
            return self
        count = max(most_rows * len(self.units) // size, 1)
        rows = sorted(row for unit in Random(0).sample(self.units, count) for row in unit)
        return replace(self.only(rows), sampled_from=size)

    def only(self, rows: Sequence[int]) -> "Benchmark":
        places = {row: place for place, row in enumerate(rows)}
        groups: Groups = {
            group: {part: [places[r] for r in own if r in places] for part, own in parts.items()}
            for group, parts in self.groups.items()
        }
        return replace(self, pairs=self.pairs[list(rows)], groups=groups)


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
    return not {"premise", "text"} & on.keys() and any(
        isinstance(data, str | Path) or (isinstance(data, list) and data and type(data[0]) is tuple)
        for data in on.values()
    )


def load_benchmarks(sources: Iterable[Source], keeps_others: bool = False) -> list[Benchmark]:
    """Each source's scored splits. A catalogue corpus brings any set that is shown with it."""
    benchmarks: list[Benchmark] = []
    for source in sources:
        benchmarks += benchmarks_of(source, source.splits.scored, None, keeps_others)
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
    source: Source, splits: Sequence[str], built_from: str | None = None, keeps_others: bool = False
) -> list[Benchmark]:
    """`built_from` is the corpus behind a built dataset, whose sets then have its names."""
    corpus = CATALOGUE[built_from] if built_from else source.corpus
    base = (built_from or source.name) if corpus else source.title
    base_title = corpus.title if corpus else source.title
    benchmarks = []
    for split in splits:
        pairs, task = source.load(split, others=keeps_others), source.options.task
        name, title = base, base_title
        if split == NEG:
            name, title = f"{base}-neg", f"{title}-Neg" if corpus else f"{title} Neg"
        elif source.split or len(set(splits) - {NEG}) > 1:
            name, title = f"{base}@{split}", f"{title}@{split}"
        elif kind_of(split) == VALIDATION:
            title = f"{title} Dev"
        has_triplets = (split == NEG and len(pairs) % 3 == 0 and not task) or bool(
            corpus and corpus.triplets
        )
        groups = _triplet_groups(pairs) if has_triplets else _set_groups(pairs) if corpus else {}
        groups |= by_direction(pairs)
        benchmarks.append(Benchmark(name, title, pairs, groups, source.lang, 0, task, not corpus))
    return benchmarks


def by_direction(pairs: Pairs) -> Groups:
    parts: dict[str, Sequence[int]] = {
        direction: [row for row, found in enumerate(pairs.directions) if found == direction]
        for direction in (UPWARD, DOWNWARD, NEITHER)
    }
    return {"directions": parts} if pairs.directions else {}


def _triplet_groups(pairs: Pairs) -> Groups:
    rows = range(len(pairs))
    return {
        "patterns": {pattern: rows[at::3] for at, pattern in enumerate(PATTERNS)},
        "parts": _parts([pairs.premises[row - row % 3 + 1] for row in rows]),
    }


def _set_groups(pairs: Pairs) -> Groups:
    if pairs.has("family"):
        families = pairs.texts("family")
    else:  # A monotonicity set often has a pair in both orders.
        families = list(map(min, pairs.premises, pairs.hypotheses) if pairs.directions else [])
    conditions = _rows_by(pairs.texts("condition")) if pairs.has("condition") else {}
    return {"conditions": conditions, "parts": _parts(families or pairs.premises)}


def _parts(families: Sequence[str]) -> dict[str, Sequence[int]]:
    """Settings may be chosen on a fifth of a set, which related rows enter together."""
    found = _rows_by("rest" if zlib.crc32(text.encode()) % 5 else "tuning" for text in families)
    return {part: found.get(part, []) for part in ("tuning", "rest")}


def _rows_by(keys: Iterable[str]) -> dict[str, Sequence[int]]:
    rows: dict[str, list[int]] = {}
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
    return dict(rows)


def result_of(benchmark: Benchmark, predictions: Predictions) -> SetScores:
    judged, pairs = benchmark.judge(predictions), benchmark.pairs
    groups: Any = {
        group: {part: judged.scores(rows) for part, rows in parts.items() if rows}
        for group, parts in benchmark.groups.items()
    }
    if pairs.has("unit"):
        halves = [(first, row) for first, *others in benchmark.units for row in others]
        both = ([(side[a], side[b]) for a, b in halves] for side in (judged.answers, judged.gold))
        groups["conditions"][BOTH_HALVES] = score(*both)
    return SetScores(
        **dict(judged.scores()),
        title=benchmark.title,
        labels_merged=not benchmark.task and judged.gold != pairs.labels,
        asked_both_ways=predictions.asked_both_ways,
        skipped=sum(pairs.skipped.values()) * len(judged.gold) // len(pairs),
        truncated=predictions.truncated,
        sampled_from=benchmark.sampled_from,
        **groups,
    )


def results_of(predictor: Predictor, benchmarks: Iterable[Benchmark]) -> Results:
    return Results({each.name: result_of(each, each.answers_of(predictor)) for each in benchmarks})
