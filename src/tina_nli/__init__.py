"""Make natural language inference models handle negation, and show whether they do."""

__version__ = "0.3.0"
__all__ = [
    "Audit",
    "Negation",
    "Results",
    "TinaError",
    "TinaLoss",
    "Trained",
    "audit",
    "augment",
    "baseline",
    "build",
    "build_composed",
    "card",
    "evaluate",
    "export",
    "harden",
    "load_corpus",
    "negate",
    "predict",
    "prepare",
    "probe",
    "publish",
    "tina_loss",
    "train",
]
# Imported on first use: torch, spaCy and datasets each take seconds to load.
__lazy_modules__ = [
    "tina_nli.augmentation.augmenter",
    "tina_nli.augmentation.build",
    "tina_nli.corpora.source",
    "tina_nli.evaluation.auditing",
    "tina_nli.evaluation.evaluating",
    "tina_nli.features.baseline",
    "tina_nli.hub.publishing",
    "tina_nli.models.prediction",
    "tina_nli.monotonicity.build",
    "tina_nli.monotonicity.study",
    "tina_nli.negation",
    "tina_nli.scoring.summary",
    "tina_nli.training.checkpoints",
    "tina_nli.training.hardening",
    "tina_nli.training.loss",
    "tina_nli.training.preparing",
    "tina_nli.training.result",
    "tina_nli.training.run",
]

from tina_nli.augmentation.augmenter import augment
from tina_nli.augmentation.build import build
from tina_nli.corpora.source import load_corpus
from tina_nli.errors import TinaError
from tina_nli.evaluation.auditing import Audit, audit
from tina_nli.evaluation.evaluating import evaluate
from tina_nli.features.baseline import baseline
from tina_nli.hub.publishing import publish
from tina_nli.models.prediction import predict
from tina_nli.monotonicity.build import build_composed
from tina_nli.monotonicity.study import probe
from tina_nli.negation import Negation, negate
from tina_nli.scoring.summary import Results
from tina_nli.training.checkpoints import card, export
from tina_nli.training.hardening import harden
from tina_nli.training.loss import TinaLoss, tina_loss
from tina_nli.training.preparing import prepare
from tina_nli.training.result import Trained
from tina_nli.training.run import train


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
