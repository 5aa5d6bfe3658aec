"""Starting Accelerate for a run."""

import os
from pathlib import Path
from typing import Any

from accelerate import Accelerator, DistributedDataParallelKwargs

from tina_nli.errors import TinaError
from tina_nli.models.devices import has_native_bf16
from tina_nli.models.ranks import process_group
from tina_nli.options import option
from tina_nli.training.config import TrainConfig


def start_accelerator(config: TrainConfig, logs: Path | None = None) -> Any:
    if config.log_with:
        _check_tracker(config.log_with)
    on_cpu = process_group().device.type == "cpu"
    # Every rank has loaded the same buffers, but in some models they are listed in any order, and
    # copying them by place would mix them up.
    replicas = DistributedDataParallelKwargs(broadcast_buffers=False)
    return Accelerator(
        cpu=on_cpu,
        kwargs_handlers=[replicas],
        log_with=config.log_with,
        project_dir=str(logs or "runs"),
    )


def precision_of(config: TrainConfig, accelerator: Any) -> str:
    # With no launcher, Accelerate's setting is left over from a Trainer in the same process.
    launched = accelerator.mixed_precision if "ACCELERATE_MIXED_PRECISION" in os.environ else "no"
    if launched == "no":
        automatic = "bf16" if has_native_bf16(accelerator.device) else "fp32"
        return automatic if config.precision == "auto" else config.precision
    if config.precision not in ("auto", launched):
        raise TinaError(
            f"The launcher's precision is {launched}, but the run asks for "
            f"{option('precision', config.precision)}. Drop one of the two."
        )
    return str(launched)


def _check_tracker(name: str) -> None:
    from accelerate.tracking import get_available_trackers

    installed = [str(tracker) for tracker in get_available_trackers()]
    if name not in installed:
        raise TinaError(
            f"The tracker {name} is not installed (found: {', '.join(installed) or 'none'}). "
            f"Check the name, or run: pip install {name}"
        )
