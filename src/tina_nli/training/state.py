"""The state that resumes a run: one safetensors file, replaced in a single step."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.distributed.checkpoint import state_dict as sharded

from tina_nli.outputs import FORMAT_VERSION, check_format, staged_file

Weights = dict[str, Tensor]

# These calls give whole tensors alike for a plain, a replicated and a sharded model.
_GATHERED = sharded.StateDictOptions(full_state_dict=True, cpu_offload=True)
_SCATTERED = sharded.StateDictOptions(full_state_dict=True, strict=False)


@dataclass
class Progress:
    identity: dict[str, Any]
    """The settings and data that the state belongs to."""
    step: int = 0
    truncated: int = 0
    seconds: float = 0.0
    holdout_accuracies: list[float] = field(default_factory=list)
    scaler: dict[str, Any] | None = None


def weights_of(model: Any) -> Weights:
    """Every rank must call this. The main one gets the tensors."""
    return dict(sharded.get_model_state_dict(model, options=_GATHERED))  # type: ignore[arg-type]


def read_progress(path: Path) -> Progress:
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    check_format(int(metadata["format_version"]), path)
    return Progress(**json.loads(metadata["progress"]))


def save_state(
    path: Path, progress: Progress, model: Any, optimizer: Any, best: Weights, is_main: bool
) -> None:
    weights = weights_of(model)
    moments: Any = sharded.get_optimizer_state_dict(model, optimizer, options=_GATHERED)
    if not is_main:
        return
    tensors = {f"best/{name}": tensor for name, tensor in best.items()}
    for name, parts in moments["state"].items():
        tensors[f"model/{name}"] = weights[name]
        tensors |= {f"{part}/{name}": tensor for part, tensor in parts.items()}
    metadata = {"format_version": str(FORMAT_VERSION), "progress": json.dumps(asdict(progress))}
    with staged_file(path) as stage:
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, stage, metadata)


def load_state(path: Path, model: Any, optimizer: Any) -> Weights:
    """Restore the model and the optimiser, and return the best epoch's weights so far."""
    parts: dict[str, Weights] = {"best": {}}
    for key, tensor in load_file(path).items():
        part, name = key.split("/", 1)
        parts.setdefault(part, {})[name] = tensor
    best, weights = parts.pop("best"), parts.pop("model")
    moments: Any = sharded.get_optimizer_state_dict(model, optimizer)
    moments["state"] = {name: {part: parts[part][name] for part in parts} for name in weights}
    sharded.set_optimizer_state_dict(model, optimizer, moments, options=_SCATTERED)
    sharded.set_model_state_dict(model, dict(weights), options=_SCATTERED)
    return best
