"""The two probing tasks, their control tasks, and the choice of a probe."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from pydantic import BaseModel
from torch import Tensor

from tina_nli.corpora.composed.composition import DIRECTIONS, RELATIONS
from tina_nli.monotonicity.probes import WEIGHTS, train_probes
from tina_nli.monotonicity.representations import Row


@dataclass(frozen=True)
class Task:
    title: str
    feature: str
    classes: tuple[str, ...]
    control_keys: tuple[str, ...]
    """The control task gives one random label to all the rows that agree in these."""

    def labels(self, rows: Sequence[Row]) -> Tensor:
        return torch.tensor([self.classes.index(row[self.feature]) for row in rows])

    def control_labels(self, rows: Sequence[Row]) -> Tensor:
        """Balanced over the distinct keys, and the same in every run."""
        keys = ["\t".join(row[key] for key in self.control_keys) for row in rows]
        shuffled = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode()).digest())
        labels = {key: at % len(self.classes) for at, key in enumerate(shuffled)}
        return torch.tensor([labels[key] for key in keys])


TASKS = (
    Task("Context monotonicity", "monotonicity", DIRECTIONS, ("context",)),
    Task("Insertion relation", "relation", RELATIONS, ("x", "y")),
)


class ProbeScores(BaseModel):
    weight: float
    nuclear_norm: float
    accuracy: float
    selectivity: float


class TaskScores(BaseModel):
    probes: list[ProbeScores]
    at_max_selectivity: ProbeScores
    at_max_accuracy: ProbeScores
    majority: float


def run_task(task: Task, vectors: Tensor, rows: Sequence[Row]) -> TaskScores:
    """Test figures for each penalty, and for the probe that is most selective on `validation`."""
    split = {
        name: [at for at, row in enumerate(rows) if row["split"] == name]
        for name in ("train", "validation", "test")
    }
    real = task.labels(rows)
    labels = torch.stack([real, task.control_labels(rows)]).repeat_interleave(len(WEIGHTS), 0)
    train = split["train"]
    probes = train_probes(vectors[train], labels[:, train], WEIGHTS.repeat(2), len(task.classes))
    (chosen_on, chosen_control), (accuracy, control) = (
        (probes.answers(vectors[part]) == labels[:, part]).float().mean(1).view(2, -1)
        for part in (split["validation"], split["test"])
    )
    columns = {
        "weight": WEIGHTS,
        "nuclear_norm": probes.nuclear_norms()[: len(WEIGHTS)],
        "accuracy": accuracy,
        "selectivity": accuracy - control,
    }
    curve = [
        ProbeScores(**{key: float(cells[at]) for key, cells in columns.items()})
        for at in range(len(WEIGHTS))
    ]
    return TaskScores(
        probes=curve,
        at_max_selectivity=curve[int((chosen_on - chosen_control).argmax())],
        at_max_accuracy=curve[int(chosen_on.argmax())],
        majority=float(real[split["test"]].bincount().max() / len(split["test"])),
    )
