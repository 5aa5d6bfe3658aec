"""The state that resumes a run: one safetensors file, replaced in a single step."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.distributed.checkpoint import state_dict as sharded

from tina_nli.errors import TinaError
from tina_nli.outputs.records import FORMAT_VERSION, Setting, check_format
from tina_nli.staging import staged_file

Weights = dict[str, Tensor]

# These calls give whole tensors alike for a plain, a replicated and a sharded model.
_GATHERED = sharded.StateDictOptions(full_state_dict=True, cpu_offload=True)
_SCATTERED = sharded.StateDictOptions(full_state_dict=True, strict=False)


@dataclass
class Progress:
    identity: dict[str, Setting] = field(default_factory=dict)
    """The settings and data that the state belongs to."""
    step: int = 0
    truncated: int = 0
    seconds: float = 0.0
    holdout_accuracies: list[float] = field(default_factory=list)
    scaler: dict[str, float] | None = None
    shares: list[int | None] | None = None
    """The number of ranks and the micro-batch size, on which dropout's masks depend."""
    is_trained: bool = False
    """Whether the last step is done. The state then holds only the weights to keep."""


def weights_of(model: Any) -> Weights:
    """Every rank must call this. The main one gets the tensors."""
    return dict(sharded.get_model_state_dict(model, options=_GATHERED))  # type: ignore[arg-type]


def read_progress(path: Path) -> Progress:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
        check_format(int(metadata["format_version"]), path)
        return Progress(**json.loads(metadata["progress"]))
    except (SafetensorError, KeyError, TypeError) as error:
        raise TinaError(
            f"{path} is damaged, or is no run's state. Move it away to start again."
        ) from error


def training_tensors(model: Any, optimizer: Any) -> Weights:
    """The weights that train, and their moments. Every rank must call this."""
    weights = weights_of(model)
    moments: Any = sharded.get_optimizer_state_dict(model, optimizer, options=_GATHERED)
    tensors = {}
    for name, parts in moments.get("state", {}).items():
        tensors[f"model/{name}"] = weights[name]
        tensors |= {f"{part}/{name}": tensor for part, tensor in parts.items()}
    return tensors


def save_state(path: Path, progress: Progress, best: Weights, training: Weights) -> None:
    tensors = training | {f"best/{name}": tensor for name, tensor in best.items()}
    metadata = {"format_version": str(FORMAT_VERSION), "progress": json.dumps(asdict(progress))}
    with staged_file(path) as stage:
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, stage, metadata)


def load_state(path: Path, model: Any, optimizer: Any) -> Weights:
    """Restore the model and the optimiser, and return the best epoch's weights so far."""
    parts: dict[str, Weights] = {"best": {}}
    for key, tensor in load_file(path).items():
        part, name = key.split("/", 1)
        # A copy, since Windows cannot replace a file that a tensor still maps.
        parts.setdefault(part, {})[name] = tensor.clone()
    best = parts.pop("best")
    if weights := parts.pop("model", None):
        moments: Any = sharded.get_optimizer_state_dict(model, optimizer)
        moments["state"] = {name: {part: parts[part][name] for part in parts} for name in weights}
        sharded.set_optimizer_state_dict(model, optimizer, moments, options=_SCATTERED)
        sharded.set_model_state_dict(model, dict(weights), options=_SCATTERED)
    return best
