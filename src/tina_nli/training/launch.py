"""Starting Accelerate, and checking that the launch did what the user asked for."""

import os
from argparse import Namespace
from datetime import timedelta
from pathlib import Path
from typing import Any

import psutil
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import parse_flag_from_env

from tina_nli.errors import TinaError
from tina_nli.models.devices import has_native_bf16
from tina_nli.options import option
from tina_nli.training.config import TrainConfig

# The other ranks wait while the main one builds a dataset.
_PATIENCE = timedelta(hours=6)


def process_group() -> Any:
    # Unless told that there is no GPU, ranks started on a CPU would each think themselves alone.
    on_cpu = parse_flag_from_env("ACCELERATE_USE_CPU") or not torch.accelerator.is_available()
    return PartialState(cpu=on_cpu, timeout=_PATIENCE)


def start_accelerator(config: TrainConfig, logs: Path | None = None) -> Any:
    if config.log_with:
        _check_tracker(config.log_with)
    on_cpu = process_group().device.type == "cpu"
    accelerator = Accelerator(cpu=on_cpu, log_with=config.log_with, project_dir=str(logs or "runs"))
    try:
        launcher = _launcher_arguments()
    except (Exception, SystemExit):  # The parent may be hidden or gone. The result is the same.
        launcher = None
    asked = int(os.environ.get("WORLD_SIZE") or (launcher and launcher.num_processes) or 1)
    if asked > 1 and asked != accelerator.num_processes:
        raise TinaError(
            f"The launch asked for {asked} processes, but {accelerator.num_processes} joined. "
            "Use --multi_gpu, or a config from training/accelerate; cpu-2.yaml starts CPU ranks."
        )
    # Left alone, `accelerate launch` gives each process one thread, which idles a laptop.
    if launcher and launcher.threads_unset and accelerator.device.type == "cpu":
        cores = min(psutil.cpu_count(logical=False) or 1, _usable_cores())
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))
    return accelerator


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


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _launcher_arguments() -> Namespace | None:
    """What `accelerate launch` was told, if it started this process. It passes little of it on."""
    if "ACCELERATE_MIXED_PRECISION" not in os.environ:
        return None
    from accelerate.commands.config import load_config_from_file
    from accelerate.commands.launch import launch_command_parser

    parent = psutil.Process().parent()
    words = parent.cmdline() if parent else []
    start = next((at for at, word in enumerate(words) if word.endswith("launch")), None)
    if parent is None or start is None or "accelerate" not in " ".join(words[: start + 1]):
        return None
    arguments: Namespace = launch_command_parser().parse_known_args(words[start + 1 :])[0]
    if arguments.num_processes is None and arguments.config_file:
        arguments.num_processes = load_config_from_file(arguments.config_file).num_processes
    arguments.threads_unset = (
        arguments.num_cpu_threads_per_process is None and "OMP_NUM_THREADS" not in parent.environ()
    )
    return arguments
