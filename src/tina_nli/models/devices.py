"""The device to run on, what it can do, and batches that suit it."""

from collections.abc import Iterator, Sequence

import torch

from tina_nli.errors import TinaError
from tina_nli.options import option

_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}


def best_device() -> torch.device:
    is_available = torch.accelerator.is_available()
    return (is_available and torch.accelerator.current_accelerator()) or torch.device("cpu")


def has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if hasattr(torch.cpu, "get_capabilities"):
        return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    # Older releases of torch have only a private way to ask.
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def is_bf16(precision: str) -> bool:
    if precision not in ("fp32", "bf16"):
        raise TinaError(f"Unknown {option('precision', precision)}. Choose fp32 or bf16.")
    return precision == "bf16"


def token_batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Row numbers from shortest to longest, in batches of about the same number of tokens."""
    budget = _BATCH_TOKENS.get(device.type, _BATCH_TOKENS["cuda"])
    batch: list[int] = []
    tokens = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and tokens + lengths[row] > budget:
            yield batch
            batch, tokens = [], 0
        batch.append(row)
        tokens += lengths[row]
    if batch:
        yield batch
