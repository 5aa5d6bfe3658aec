"""Which weights train, and at what rate."""

import re
from collections.abc import Iterable
from typing import Any

import torch

from tina_nli.errors import TinaError
from tina_nli.options import option
from tina_nli.training.config import TrainConfig


def layers_of(model: Any) -> list[torch.nn.Module]:
    """The transformer layers, from the lowest up. ALBERT has one, which it repeats."""
    pattern = re.compile(r"(\b|albert_)(layers?|h|block)\.\d+$")
    found = {name: module for name, module in model.named_modules() if pattern.search(name)}
    return [layer for name, layer in found.items() if not name.startswith(_inside(found))]


def _inside(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{name}." for name in names)


def freeze(model: Any, layers: int | None) -> None:
    """Fix the embeddings and the lowest `layers` layers, and weights that no input reaches."""
    stack = layers_of(model)
    if layers and layers >= len(stack):
        raise TinaError(
            f"The model has {len(stack)} layers with weights of their own. "
            f"Choose a smaller {option('freeze_layers')}."
        )
    for name, weight in model.named_parameters():
        is_embedding = re.search(r"embed|\b(wte|wpe|shared)\b", name) and ".layer" not in name
        # XLNet's mask embedding serves pretraining alone, and would stall gradient averaging.
        if name.endswith("mask_emb") or (layers is not None and is_embedding):
            weight.requires_grad_(False)
    for layer in stack[: layers or 0]:
        layer.requires_grad_(False)


def without_dropout(model: Any, device: torch.device) -> list[torch.nn.Module]:
    """The layers that train in `eval` mode. Apple's attention has no dropout without gradients."""
    layers = layers_of(model) if device.type == "mps" else []
    return [layer for layer in layers if not any(w.requires_grad for w in layer.parameters())]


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
