"""The choices that define a feature-based classifier."""

from dataclasses import dataclass

from tina_nli.errors import TinaError
from tina_nli.options import option

FEATURE_SETS = ("extended", "paper", "lexical")
CLASSIFIERS = ("maxent", "svm-linear", "svm-poly", "adaboost", "forest", "perceptron")
DROPS = ("none", "stop", "auxiliary")


@dataclass(frozen=True)
class Settings:
    lang: str = "pt"
    features: str = "extended"
    classifier: str = "maxent"
    lemmas: bool = True
    drop: str = "none"
    binary: bool = False
    """Learn entailment alone, and ask in both directions to find a paraphrase."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, known in (
            ("features", FEATURE_SETS),
            ("classifier", CLASSIFIERS),
            ("drop", DROPS),
        ):
            if (value := getattr(self, name)) not in known:
                raise TinaError(f"Unknown {option(name, value)}. Choose from: {', '.join(known)}.")
