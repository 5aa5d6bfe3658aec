"""The choices that define a feature-based classifier."""

from dataclasses import dataclass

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
