"""The paper's classifiers, from scikit-learn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tina_nli.features.table import VERSOR


def make_classifier(name: str, seed: int) -> Any:
    from sklearn import ensemble, linear_model, neural_network, svm

    return {
        "maxent": linear_model.LogisticRegression(C=0.3, max_iter=1000),
        "svm-linear": svm.LinearSVC(C=0.1, random_state=seed),
        "svm-poly": svm.SVC(kernel="poly", degree=2, coef0=1),
        "adaboost": ensemble.AdaBoostClassifier(n_estimators=200, random_state=seed),
        "forest": ensemble.RandomForestClassifier(200, min_samples_leaf=3, random_state=seed),
        "perceptron": neural_network.MLPClassifier(
            (32,), alpha=1, max_iter=1000, random_state=seed
        ),
    }[name]


def scaling(matrix: NDArray, names: Sequence[str]) -> tuple[NDArray, NDArray]:
    """Each column's mean and spread. The versor stays a unit vector, or it would drown the rest."""
    spread = matrix.std(0)
    return matrix.mean(0), np.where((np.array(names) == VERSOR) | (spread < 1e-9), 1.0, spread)
