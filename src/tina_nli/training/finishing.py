"""After the last step: blend the trained weights in, and score before and after."""

from collections.abc import Callable
from dataclasses import replace

from tina_nli.corpora.pairs import Pairs
from tina_nli.models.classifier import Classifier
from tina_nli.models.loading import for_training
from tina_nli.outputs.records import ModelRecord
from tina_nli.training.adapters import Adapter
from tina_nli.training.before_and_after import score_into
from tina_nli.training.blending import blend_in
from tina_nli.training.config import TrainConfig
from tina_nli.training.data import RunData
from tina_nli.training.result import Trained
from tina_nli.training.state import Weights


def finish(
    load_start: Callable[[], Classifier],
    weights: Weights,
    held_out: Pairs,
    data: RunData,
    config: TrainConfig,
    record: ModelRecord,
) -> Trained:
    model = for_training(load_start())
    adapter = Adapter(weights) if config.adapter_rank else None
    weights = adapter.merged_into(model.model) if adapter else weights
    unseen = [held_out, *(data.spare_rows(model.labels) if config.guard is not None else ())]
    blend = blend_in(model, weights, config.blend, Pairs.joined(unseen), config.guard)
    record.training.blend, record.training.guard_rows = blend.share, blend.guard_rows
    record.training.guard_note, record.notes = blend.note, data.notes
    benchmarks, is_compared = data.benchmarks, config.evaluate_before and not model.has_new_head

    def score(most_rows: int = 0) -> None:
        start = load_start() if is_compared and benchmarks else None
        score_into(record, start, model, [each.sample(most_rows) for each in benchmarks])
        record.settings["evaluate_rows"] = most_rows

    score(config.evaluate_rows)
    adapter = adapter and replace(adapter, scale=blend.share)
    return Trained(model.model.eval(), model.tokenizer, record, adapter, score)
