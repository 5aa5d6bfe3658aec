"""The paper's classifiers, from scikit-learn."""

__lazy_modules__ = ["sklearn", "sklearn.pipeline", "sklearn.preprocessing"]

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import ensemble, linear_model, neural_network, svm
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tina_nli.features.table import VERSOR


def make_classifier(name: str, seed: int) -> Any:

    return {
        "maxent": linear_model.LogisticRegression(alpha=1 / 0.3, max_iter=1000),
        "svm-linear": svm.LinearSVC(C=0.1, random_state=seed),
        "svm-poly": svm.SVC(kernel="poly", degree=2, coef0=1),
        "adaboost": ensemble.AdaBoostClassifier(n_estimators=200, random_state=seed),
        "forest": ensemble.RandomForestClassifier(200, min_samples_leaf=3, random_state=seed),
        "perceptron": neural_network.MLPClassifier(
            (32,), alpha=1, max_iter=1000, random_state=seed
        ),
    }[name]


def fit_pipeline(
    matrix: NDArray, names: Sequence[str], labels: Sequence[str], classifier: Any
) -> Any:
    """A scaler and the classifier. The versor stays a unit vector, or it would drown the rest."""

    scaler = StandardScaler().fit(matrix)
    scaler.scale_[(np.array(names) == VERSOR) | (scaler.scale_ < 1e-9)] = 1
    return make_pipeline(scaler, classifier.fit(scaler.transform(matrix), labels))


def pipeline_of_format_1(classifier: Any, mean: NDArray, spread: NDArray) -> Any:
    """Format 1 stored the scaler as two arrays."""

    scaler = StandardScaler().fit(mean[None])
    scaler.scale_ = spread
    return make_pipeline(scaler, classifier)
