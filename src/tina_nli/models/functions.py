"""A caller's function as a model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.logic.labels import THREE_WAY, label_named, label_order, scheme_of, standard
from tina_nli.options import option
from tina_nli.scoring.answers import Predictions


class FunctionPredictor:
    """The function takes a list of premises and one of hypotheses.

    For each pair it gives a label's name, a dict of probabilities by name, or a row of them in
    the order of `order`.
    """

    def __init__(
        self,
        function: Callable[[list[str], list[str]], Any],
        order: Sequence[str] | None,
        batch_size: int | None,
    ) -> None:
        self.function, self.batch_size = function, batch_size
        self.order = label_order(order) if order else None

    def __call__(self, pairs: Pairs) -> Predictions:
        answers: list[Any] = []
        size = self.batch_size or len(pairs)
        for part in (slice(start, start + size) for start in range(0, len(pairs), size)):
            found = self.function(pairs.premises[part], pairs.hypotheses[part])
            found = found.to_dict("records") if hasattr(found, "columns") else found
            answers += found.tolist() if hasattr(found, "tolist") else list(found)
        if len(answers) != len(pairs):
            raise TinaError(
                f"The function gave {len(answers)} answers for {len(pairs)} pairs. It must take a "
                "list of premises and a list of hypotheses, and give one answer for each pair."
            )
        if all(isinstance(answer, str) for answer in answers):
            return self._of_names(answers)
        if all(isinstance(answer, Mapping) for answer in answers):
            names = list(answers[0])
            return _of_scores(
                [[each[name] for name in names] for each in answers], label_order(names)
            )
        if not self.order:
            raise TinaError(
                "The function gave numbers, which do not say what each means. Return label names "
                f"or dicts by name, or give the order, as in {option('model_labels', THREE_WAY)}."
            )
        if all(isinstance(answer, int) and 0 <= answer < len(self.order) for answer in answers):
            return Predictions([self.order[answer] for answer in answers], self.order)
        return _of_scores(answers, self.order)

    def _of_names(self, answers: list[str]) -> Predictions:
        labels = standard([label_named(answer) or answer for answer in answers])
        scheme = self.order or scheme_of(set(labels))
        if unknown := set(labels).difference(scheme):
            raise TinaError(
                f"The function answered {min(unknown)!r:.60}. Expected one of {', '.join(scheme)}."
            )
        return Predictions(labels, scheme)


def _of_scores(rows: list[Any], scheme: tuple[str, ...]) -> Predictions:
    scores = np.array(rows, np.float32)
    if scores.shape[1:] != (len(scheme),) or not np.isfinite(scores).all():
        raise TinaError(
            f"The function gave {rows[0]!r:.60}. Expected a probability for each of "
            f"{', '.join(scheme)}."
        )
    are_probabilities = (scores >= 0).all() and np.allclose(scores.sum(1), 1, atol=0.02)
    labels = [scheme[best] for best in scores.argmax(1)]
    return Predictions(labels, scheme, scores if are_probabilities else None)
