"""The device to run on, what it can do, and batches that suit it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from tina_nli.errors import TinaError
from tina_nli.options import option

_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
_MOST_STREAMS, _BATCHES_PER_STREAM = 4, 4


def best_device() -> torch.device:
    is_available = torch.accelerator.is_available()
    return (is_available and torch.accelerator.current_accelerator()) or torch.device("cpu")


def has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def device_named(name: str | int | torch.device) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise TinaError(
            f"{option('device', str(name))} cannot be used: {str(error).splitlines()[0]}. "
            "Choose cpu, or a device that this machine has, such as cuda:0."
        ) from error


def moved(values: Any, device: torch.device) -> Tensor:
    """An array on the device. From pinned memory, the copy does not make the host wait."""
    tensor = torch.as_tensor(values)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


@contextmanager
def side_by_side(batches: int) -> Iterator[Any]:
    """Yield a `map` that gives each of a few batches its share of the CPU's threads.

    The small operations between a model's products do not keep several threads busy.
    """
    threads = torch.get_num_threads()
    streams = max(n for n in range(1, _MOST_STREAMS + 1) if threads % n == 0)
    if streams == 1 or batches < _BATCHES_PER_STREAM * streams:
        yield map
        return
    pool = ThreadPoolExecutor(streams, initializer=_use_threads, initargs=(threads // streams,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # A thread's first use of torch would undo the next line.
    torch.set_num_threads(count)


def token_batches(
    lengths: Sequence[int], device: torch.device, most_rows: int | None = None
) -> Iterator[list[int]]:
    """Row numbers from shortest to longest, in batches of about the same number of tokens."""
    budget = _BATCH_TOKENS.get(device.type, _BATCH_TOKENS["cuda"])
    batch: list[int] = []
    tokens = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (tokens + lengths[row] > budget or len(batch) == most_rows):
            yield batch
            batch, tokens = [], 0
        batch.append(row)
        tokens += lengths[row]
    if batch:
        yield batch
