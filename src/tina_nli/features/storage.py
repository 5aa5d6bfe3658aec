"""A scikit-learn pipeline's file, as this release and earlier ones wrote it."""

__lazy_modules__ = ["sklearn.tree", "sklearn.tree._tree", "skops.io"]

import json
import warnings
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import skops.io
from sklearn.tree import DecisionTreeClassifier
from sklearn.tree._tree import NODE_DTYPE, Tree

from tina_nli.features.classifiers import pipeline_of_format_1

_SCHEMA = "schema.json"
# Plain data that scikit-learn's own classifiers hold, beyond what skops trusts by itself.
_TRUSTED = [
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
]


def save_pipeline(pipeline: Any, file: Path) -> None:
    skops.io.dump(pipeline, file)


def load_pipeline(file: Path, format_version: int) -> Any:
    with warnings.catch_warnings():
        # Every classifier of that version is tested to give the answers that it gave.
        warnings.filterwarnings("ignore", r".* from version 1\.9\.")
        stored = skops.io.loads(_with_old_trees_as_dicts(file), trusted=_TRUSTED)
    pipeline = pipeline_of_format_1(**stored) if format_version == 1 else stored
    old = [
        each for each in getattr(pipeline[-1], "estimators_", ()) if isinstance(each.tree_, dict)
    ]
    if old:
        defaults = vars(DecisionTreeClassifier().fit([[0]], [0]))
        for estimator in old:
            estimator.__dict__ = defaults | vars(estimator) | {"tree_": _rebuilt_tree(estimator)}
    return pipeline


def _with_old_trees_as_dicts(file: Path) -> bytes:
    """scikit-learn 1.10 gave `Tree` a fourth argument, and cannot build an earlier one."""

    def unwrapped(node: dict[str, Any]) -> Any:
        is_tree = node.get("__loader__") == "TreeNode"
        is_old = is_tree and len(node["__reduce__"]["args"]["content"]) == 3
        return node["content"] if is_old else node

    copy = BytesIO()
    with ZipFile(file) as source, ZipFile(copy, "w") as target:
        target.writestr(
            _SCHEMA, json.dumps(json.loads(source.read(_SCHEMA), object_hook=unwrapped))
        )
        for name in set(source.namelist()) - {_SCHEMA}:
            target.writestr(name, source.read(name))
    return copy.getvalue()


def _rebuilt_tree(estimator: Any) -> Any:
    """Old trees split on numbers alone, which is what zeros in the new fields say."""
    state, width = estimator.tree_, estimator.n_features_in_
    nodes = np.zeros(len(state["nodes"]), NODE_DTYPE)
    for field in state["nodes"].dtype.names:
        nodes[field] = state["nodes"][field]
    no_categories = np.full(width, -1, np.intp)
    tree = Tree(width, np.array([estimator.n_classes_], np.intp), 1, no_categories)
    tree.__setstate__(state | {"nodes": nodes})
    return tree
