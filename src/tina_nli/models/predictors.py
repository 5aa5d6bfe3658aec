"""Any kind of model as a `Predictor`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tina_nli.errors import TinaError
from tina_nli.features.model import Baseline, is_baseline
from tina_nli.models.classifying import ClassifierPredictor
from tina_nli.models.devices import is_bf16
from tina_nli.models.functions import FunctionPredictor
from tina_nli.models.loading import Model, classifier_of, config_of, is_name, objects_of
from tina_nli.models.text_to_text import TextToTextPredictor, is_text_to_text
from tina_nli.options import option
from tina_nli.scoring.answers import Predictor


@dataclass(frozen=True)
class RunOptions:
    model_labels: Sequence[str] | None = None
    beams: int = 1
    precision: str = "fp32"


def check_model(model: Model) -> None:
    """Refuse a mistyped name before any long work."""
    if is_name(model) and not is_baseline(model):
        config_of(model)


def predictor_of(model: Model, options: RunOptions | None = None) -> Predictor:
    options = options or RunOptions()
    bf16 = is_bf16(options.precision)
    if is_name(model) and is_baseline(model):
        return Baseline.load(Path(model))
    if callable(model) and not objects_of(model):
        return FunctionPredictor(model, options.model_labels)
    if is_text_to_text(model):
        return TextToTextPredictor(model, options.beams, bf16)
    if options.beams != 1:
        raise TinaError(f"A classifier has no beams. Drop {option('beams')}.")
    return ClassifierPredictor(classifier_of(model, options.model_labels), bf16)
