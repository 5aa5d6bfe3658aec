"""Linear probes under a nuclear-norm penalty, trained together.

The problem is convex. Accelerated proximal gradient descent solves it without a learning rate or
a seed, and every probe shares each pass over the inputs.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from tina_nli.models.forward import kernels

WEIGHTS = torch.cat([torch.zeros(1), torch.logspace(-10, 3, 19, base=2)])
STEPS = 150


@dataclass
class Probes:
    weights: Tensor
    """(probes, classes, width)"""
    biases: Tensor
    centre: Tensor

    def answers(self, vectors: Tensor) -> Tensor:
        """(probes, rows)"""
        inputs = functional.normalize(vectors.float()) - self.centre
        return _logits(self.weights, self.biases, inputs).argmax(1)

    def nuclear_norms(self) -> Tensor:
        return torch.linalg.svdvals(self.weights).sum(-1)


@kernels("cpu", bf16=False, cpu_kernels=True)
def train_probes(vectors: Tensor, labels: Tensor, penalties: Tensor, classes: int) -> Probes:
    """One probe for each row of `labels` and its penalty, on L2-normalised inputs."""
    inputs = functional.normalize(vectors.float())
    centre = inputs.mean(0)  # The bias makes up for it, and the steps can be far longer.
    inputs = inputs - centre
    targets = functional.one_hot(labels, classes).mT.float()
    rate, columns = 1 / _curvature(inputs), inputs.T.contiguous()
    weights = ahead = torch.zeros(len(labels), classes, inputs.shape[1])
    biases = biases_ahead = torch.zeros(len(labels), classes, 1)
    for step in range(STEPS):
        errors = (_logits(ahead, biases_ahead, inputs).softmax(1) - targets) / len(inputs)
        moved = _shrink(ahead - rate * functional.linear(errors, columns), rate * penalties)
        moved_biases = biases_ahead - errors.sum(-1, keepdim=True)
        momentum = step / (step + 3)
        ahead = moved + momentum * (moved - weights)
        biases_ahead = moved_biases + momentum * (moved_biases - biases)
        weights, biases = moved, moved_biases
    return Probes(weights, biases, centre)


def _logits(weights: Tensor, biases: Tensor, inputs: Tensor) -> Tensor:
    return functional.linear(weights, inputs) + biases


def _curvature(inputs: Tensor) -> float:
    """The largest eigenvalue of the inputs' covariance: twice the most that the loss can curve."""
    direction = functional.normalize(inputs.square().sum(0), dim=0)
    for _ in range(20):
        image = inputs.T @ (inputs @ direction) / len(inputs)
        direction = functional.normalize(image, dim=0)
    return max(float(image.norm()), 1e-12)


def _shrink(weights: Tensor, by: Tensor) -> Tensor:
    """Lower each matrix's singular values, found from its small Gram matrix, by `by`."""
    squares, axes = torch.linalg.eigh((weights @ weights.mT).double())
    kept = (1 - by[:, None] / squares.clamp(min=1e-24).sqrt()).clamp(min=0)
    shrunk: Tensor = ((axes * kept[:, None]) @ axes.mT).float() @ weights
    return shrunk
