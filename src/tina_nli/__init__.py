"""Make natural language inference models handle negation, and show whether they do."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tina_nli.errors import TinaError

if TYPE_CHECKING:
    from tina_nli.data.augmentation import augment
    from tina_nli.data.corpora import load_corpus
    from tina_nli.negation import Negation, negate
    from tina_nli.training.loss import tina_loss

__version__ = "0.1.0"
__all__ = ["Negation", "TinaError", "augment", "load_corpus", "negate", "tina_loss"]

# Imported on first use: torch, spaCy and datasets each take seconds to load.
_HOMES = {
    "Negation": "negation",
    "augment": "data.augmentation",
    "load_corpus": "data.corpora",
    "negate": "negation",
    "tina_loss": "training.loss",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
