"""Which weights train, and at what rate."""

import re
from typing import Any

import torch

from tina_nli.errors import TinaError
from tina_nli.training.config import TrainConfig


def freeze(model: Any, layers: int | None) -> None:
    """Fix the embeddings and the lowest `layers` layers, and weights that no input reaches."""
    stack = [
        (name, module)
        for name, module in model.named_modules()
        if re.search(r"\b(layers?|h)\.\d+$", name)
    ]
    if layers is not None and layers >= len(stack):
        raise TinaError(f"The model has {len(stack)} layers. Choose a smaller --freeze-layers.")
    for name, weight in model.named_parameters():
        is_embedding = re.search(r"embed|\b(wte|wpe|shared)\b", name) and ".layer" not in name
        # XLNet's mask embedding serves pretraining alone, and would stall gradient averaging.
        if name.endswith("mask_emb") or (layers is not None and is_embedding):
            weight.requires_grad_(False)
    for _, layer in stack[: layers or 0]:
        layer.requires_grad_(False)


def make_optimizer(model: Any, config: TrainConfig) -> torch.optim.Optimizer:
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [
        {"params": [w for w in weights if w.dim() > 1], "weight_decay": config.weight_decay},
        {"params": [w for w in weights if w.dim() <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=config.learning_rate, fused=True)


def learning_rate(config: TrainConfig, step: int, steps: int) -> float:
    """Linear warm-up, then linear decay. Steps count from 0."""
    warm = int(config.warmup * steps)
    return config.learning_rate * min((step + 1) / (warm + 1), (steps - step) / (steps - warm))
