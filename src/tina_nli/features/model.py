"""A trained feature-based classifier: its answers, its reasons, and its file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.features.settings import Settings
from tina_nli.features.storage import load_pipeline, save_pipeline
from tina_nli.features.table import FeatureTable
from tina_nli.logic.labels import PARAPHRASE, TWO_WAY, WITH_PARAPHRASE, two_way
from tina_nli.names import exists
from tina_nli.outputs.records import RECORD, BaselineRecord, read_record
from tina_nli.scoring.answers import Predictions
from tina_nli.scoring.both_ways import asked_both_ways

MODEL_FILE = "classifier.skops"
_REASONS = 5
_PAIRS_AT_A_TIME = 5000


def is_baseline(name: str | Path) -> bool:
    return exists(Path(name, MODEL_FILE))


@dataclass
class Baseline:
    settings: Settings
    scheme: tuple[str, ...]
    pipeline: Any
    """scikit-learn's: a scaler, then the classifier."""

    @classmethod
    def load(cls, folder: Path) -> "Baseline":
        record = read_record(folder)
        try:
            assert isinstance(record, BaselineRecord), f"{RECORD} is not a baseline's."
            pipeline = load_pipeline(folder / MODEL_FILE, record.format_version)
        except Exception as error:  # skops raises its own errors, zipfile's and JSON's.
            raise TinaError(
                f"{folder / MODEL_FILE} did not load: {error} Train it again."
            ) from error
        settings = Settings(**record.settings)  # type: ignore[arg-type]
        return cls(settings, tuple(record.labels), pipeline)

    def save(self, folder: Path) -> None:
        save_pipeline(self.pipeline, folder / MODEL_FILE)

    def labels_of(self, matrix: NDArray) -> list[str]:
        return list(self.pipeline.predict(matrix).tolist())

    def __call__(
        self, pairs: Pairs, explain: bool = False, table: FeatureTable | None = None
    ) -> Predictions:
        parts = [
            self._answer(
                pairs[at : at + _PAIRS_AT_A_TIME],
                explain,
                table or FeatureTable(self.settings.lang),
            )
            for at in range(0, len(pairs), _PAIRS_AT_A_TIME)
        ]
        chances = [part.probabilities for part in parts if part.probabilities is not None]
        return Predictions(
            [label for part in parts for label in part.labels],
            self.scheme,
            np.concatenate(chances) if chances else None,
            reasons=[reason for part in parts for reason in part.reasons or ()]
            if explain
            else None,
            asked_both_ways=any(part.asked_both_ways for part in parts),
        )

    def _answer(self, pairs: Pairs, explain: bool, table: FeatureTable) -> Predictions:
        matrix, names = table(pairs, self.settings)
        if len(names) != self.pipeline.n_features_in_:
            raise TinaError("This baseline was trained with another spaCy model. Train it again.")
        answers = Predictions(self.labels_of(matrix), self.scheme)
        if explain:
            answers.reasons = self._reasons(self.pipeline[0].transform(matrix), names)
        if self.settings.binary and self.scheme == WITH_PARAPHRASE:
            forward = replace(answers, scheme=TWO_WAY)
            return asked_both_ways(pairs, forward, lambda back: self._binary(back, table))
        if hasattr(self.pipeline, "predict_proba"):
            answers.probabilities = np.zeros((len(pairs), len(self.scheme)), np.float32)
            columns = list(map(self.scheme.index, self.pipeline.classes_))
            answers.probabilities[:, columns] = self.pipeline.predict_proba(matrix)
        return answers

    def _binary(self, pairs: Pairs, table: FeatureTable) -> Predictions:
        return Predictions(self.labels_of(table(pairs, self.settings)[0]), TWO_WAY)

    def _reasons(self, inputs: NDArray, names: list[str]) -> list[dict[str, float]]:
        """How far the answer's lead over the runner-up falls when a feature is set to its mean."""
        scores, rows = self._scores(inputs), np.arange(len(inputs))
        second, best = scores.argsort(1)[:, -2:].T
        features, pulls = list(dict.fromkeys(names)), []
        for feature in features:
            change = scores - self._scores(inputs * (np.array(names) != feature))
            pulls.append(change[rows, best] - change[rows, second])
        return [
            {features[at]: float(row[at]) for at in np.argsort(-row)[:_REASONS]}
            for row in np.array(pulls).T
        ]

    def _scores(self, inputs: NDArray) -> NDArray:
        classifier = self.pipeline[-1]
        method = getattr(classifier, "decision_function", None) or classifier.predict_proba
        scores: NDArray = method(inputs)
        return np.stack([-scores / 2, scores / 2], 1) if scores.ndim == 1 else scores


def as_binary(pairs: Pairs) -> Pairs:
    """Two labels, with each paraphrase as an entailment in both directions."""
    back = pairs[np.array(pairs.labels) == PARAPHRASE]
    labels = list(map(two_way, pairs.labels + back.labels))
    return Pairs.of(
        pairs.premises + back.hypotheses, pairs.hypotheses + back.premises, labels, TWO_WAY
    )
