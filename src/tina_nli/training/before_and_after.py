"""A model's scores beside those of the one that it started from."""

from collections.abc import Sequence

from tina_nli.evaluation.comparison import in_words, paired_test
from tina_nli.models.classifier import Classifier
from tina_nli.models.classifying import ClassifierPredictor, Known, answers_together
from tina_nli.models.running import RunOptions
from tina_nli.outputs.records import ModelRecord
from tina_nli.scoring.answers import Predictions
from tina_nli.scoring.benchmarks import Benchmark, result_of
from tina_nli.training.optimiser import layers_of


def score_into(
    record: ModelRecord, start: Classifier | None, model: Classifier, sets: Sequence[Benchmark]
) -> None:
    """Fill in the record's scores, and note which of the changes are clear."""
    changes = {}
    # As in `evaluate`, zero-shot candidates are compared in fp32.
    run = RunOptions(precision="fp32" if any(each.task for each in sets) else "auto")
    after, before = ClassifierPredictor(model, run), start and ClassifierPredictor(start, run)
    reads_alike = start and start.encode(["a"], ["b"]) == model.encode(["a"], ["b"])
    depth = _shared_depth(start, model) if start else 0
    known: Known = {}  # One set may be a part of another.
    for each in sets:
        firsts: Sequence[Predictions | None] = (None, None)
        if before and reads_alike:
            firsts = answers_together([after, before], each.pairs, depth, known)
        answers = each.answers_of(after, firsts[0])
        record.results[each.name] = result_of(each, answers)
        if before:
            earlier = each.answers_of(before, firsts[1])
            record.before[each.name] = result_of(each, earlier)
            was, now = each.judge(earlier).right, each.judge(answers).right
            changes[each.title] = paired_test(was, now, each.observations)
    record.verdicts = in_words(changes)


def _shared_depth(first: Classifier, second: Classifier) -> int:
    """How many of the lowest layers training left alone, with all that feeds them."""
    layers = layers_of(first.model)
    depths = {id(w): depth for depth, layer in enumerate(layers) for w in layer.parameters()}
    for name, weight in first.model.base_model.named_parameters():
        depths.setdefault(id(weight), len(layers) if name.startswith("pooler") else 0)
    both = zip(*(each.model.base_model.parameters() for each in (first, second)), strict=True)
    return min((depths[id(a)] for a, b in both if not a.equal(b.to(a.device))), default=0)
