"""Evaluation sets, their parts, and a model's results on them."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tina_nli.data.answers import Predictions, Predictor
from tina_nli.data.catalogue import CATALOGUE
from tina_nli.data.corpora import Source
from tina_nli.data.directions import DOWNWARD, NEITHER, UPWARD
from tina_nli.data.pairs import Pairs
from tina_nli.evaluation.scores import score
from tina_nli.logic.labels import scheme_of, two_way

PATTERNS = ("not-A,B", "A,not-B", "not-A,not-B")


@dataclass
class Benchmark:
    name: str
    title: str
    pairs: Pairs
    groups: dict[str, dict[str, Sequence[int]]] = field(default_factory=dict)
    """For each way to divide the rows, such as by pattern, the rows of each part."""
    lang: str = "en"


def benchmark_of(source: Source, split: str) -> Benchmark:
    corpus = source.corpus
    if corpus and corpus.neg and split == "neg":
        return benchmark_of(Source(corpus.neg), "test")
    pairs = source.load(split)
    name, title = source.name if corpus else source.title, source.title
    if split == "neg":
        name, title = f"{name}-neg", f"{title} Neg"
    elif split == "validation":
        title = f"{title} Dev"
    has_triplets = corpus.triplets if corpus else split == "neg" and len(pairs) % 3 == 0
    groups = _triplet_groups(pairs) if has_triplets else {}
    return Benchmark(name, title, pairs, groups | direction_groups(pairs), source.lang)


def load_benchmarks(
    names: Iterable[str], labels: Sequence[str] | None = None, encoding: str | None = None
) -> list[Benchmark]:
    """Each source's evaluation split. A built dataset brings its Neg split too."""
    benchmarks: list[Benchmark] = []
    sets = ((name, CATALOGUE[name].shown_with if name in CATALOGUE else None) for name in names)
    for name in dict.fromkeys(name for pair in sets for name in pair if name):
        source = Source(name, labels, encoding)
        found = [benchmark_of(source, source.evaluation_split)]
        if not source.corpus and "neg" in source.splits:
            found.append(benchmark_of(source, "neg"))
        for benchmark in found:
            # Two files may share a name, and results are kept by name.
            if any(benchmark.name == other.name for other in benchmarks):
                benchmark.name += f"-{len(benchmarks) + 1}"
                benchmark.title += f" ({len(benchmarks) + 1})"
            benchmarks.append(benchmark)
    return benchmarks


def direction_groups(pairs: Pairs) -> dict[str, dict[str, Sequence[int]]]:
    parts: dict[str, Sequence[int]] = {
        direction: [row for row, found in enumerate(pairs.directions) if found == direction]
        for direction in (UPWARD, DOWNWARD, NEITHER)
    }
    return {"directions": parts} if pairs.directions else {}


def _triplet_groups(pairs: Pairs) -> dict[str, dict[str, Sequence[int]]]:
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
    if pairs.scheme == scheme_of(predictions.scheme):
        return predictions.labels, pairs.labels
    return list(map(two_way, predictions.labels)), list(map(two_way, pairs.labels))


def result_of(benchmark: Benchmark, predictions: Predictions) -> dict[str, Any]:
    answers, gold = comparable(benchmark.pairs, predictions)
    result = {"title": benchmark.title, **score(answers, gold)}
    result["labels_merged"] = gold != benchmark.pairs.labels
    result["skipped"] = sum(benchmark.pairs.skipped.values())
    result["truncated"] = predictions.truncated
    for group, parts in benchmark.groups.items():
        result[group] = {
            part: score([answers[row] for row in rows], [gold[row] for row in rows])
            for part, rows in parts.items()
            if rows
        }
    return result


def evaluate(predictor: Predictor, benchmarks: Iterable[Benchmark]) -> dict[str, dict[str, Any]]:
    return {each.name: result_of(each, predictor(each.pairs)) for each in benchmarks}
