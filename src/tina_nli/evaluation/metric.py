"""The scores as an `evaluate.Metric`, which needs no network."""

from typing import Any

import datasets
import evaluate

from tina_nli.scoring.scores import score


class NliMetric(evaluate.Metric):
    """`NliMetric().compute(predictions=…, references=…)`, with label names or ids."""

    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description="Accuracy with its 95% interval, macro-F1 and the majority baseline.",
            citation="",
            features=[
                datasets.Features(predictions=datasets.Value(kind), references=datasets.Value(kind))
                for kind in ("int64", "string")
            ],
        )

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, object]:
        return score(predictions, references).model_dump(mode="json")
