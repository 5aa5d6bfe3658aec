"""Scoring a model on sets."""

from collections.abc import Sequence

from tina_nli.corpora.columns import Columns
from tina_nli.corpora.labels import Labels
from tina_nli.corpora.source import Data, ReadOptions
from tina_nli.errors import TinaError
from tina_nli.models.loading import Model
from tina_nli.models.predictors import RunOptions, predictor_of
from tina_nli.options import option
from tina_nli.scoring.benchmarks import load_benchmarks, results_of, sets_of
from tina_nli.scoring.summary import Results


def evaluate(
    model: Model,
    on: Data,
    *,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    split: str | None = None,
    model_labels: Sequence[str] | None = None,
    beams: int = 1,
    precision: str = "fp32",
) -> Results:
    """The model's scores by set name. Each has `.accuracy`, `.interval` and `.macro_f1`.

    `on` is one set, a list of them, or a dict that names each. A set in memory is named "data".
    `model` may also be a function from a list of premises and one of hypotheses to label names,
    or to dicts of probabilities.
    """
    benchmarks = load_benchmarks(sets_of(on, ReadOptions(columns, labels, encoding), split))
    if not benchmarks:
        raise TinaError(f"There is nothing to score. Name a set in {option('on')}.")
    return results_of(predictor_of(model, RunOptions(model_labels, beams, precision)), benchmarks)
