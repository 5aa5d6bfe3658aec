"""Faster CPU routes for a few operations, with the same results in distribution or float error."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from tina_nli.models.fast.layout import Group

_MIN_ROWS, _MIN_QUERIES = 16, 192


class FastCpuKernels(TorchFunctionMode):
    """Sends float32 linear layers to oneDNN, and draws dropout masks with NumPy.

    PyTorch's default matrix library leaves AVX-512 unused on AMD processors, and its dropout
    draws one 64-bit number for each element.
    """

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func is functional.dropout and kwargs.get("training") and 0 < kwargs.get("p", 0) < 1:
            return _dropout(args[0], kwargs["p"])
        if func is functional.linear and not kwargs and _suits_onednn(args[0]):
            return _Linear.apply(args[0], args[1], args[2] if len(args) == 3 else None)
        if func is torch.addmm and not kwargs and args[0].dim() == 1 and _suits_onednn(args[1]):
            return _Linear.apply(args[1], args[2].t(), args[0])  # GPT-2's linear layer.
        return func(*args, **kwargs)


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`functional.linear`, for use where no gradient is being recorded."""
    return (_product if _suits_onednn(left) else functional.linear)(left, right, bias)


def suits_fused_attention(
    queries: Tensor, bias: Tensor | None, dropout: float, group: Group
) -> bool:
    """Whether torch's fused kernel is faster than two products and a softmax."""
    # It has neither of these, and torch's stand-in for it makes many copies.
    if dropout or (bias is not None and bias.requires_grad):
        return False
    # On AMD processors it gains nothing from bf16, and plain products do. But those are compiled
    # for each shape, which the small, ragged groups of a shuffled batch do not repay.
    is_large = group.is_token is None and len(queries) * queries.shape[1] >= _MIN_QUERIES
    return not (queries.dtype == torch.bfloat16 and is_large and _onednn_is_faster())


def _suits_onednn(inputs: Tensor) -> bool:
    is_float32 = inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    is_large = inputs.numel() >= _MIN_ROWS * inputs.shape[-1]
    return inputs.is_cpu and is_float32 and is_large and _onednn_is_faster()


@cache
def _onednn_is_faster() -> bool:
    """torch's default library is at its best on Intel's own processors."""
    name = str(torch.cpu.get_capabilities())
    return "Intel" not in name and "Xeon" not in name and onednn_works()


@cache
def onednn_works() -> bool:
    """The operator is private to torch, so it is tried before it is trusted."""
    left, right = torch.arange(12.0).view(3, 4), torch.arange(8.0).view(2, 4)
    try:
        with torch.autocast("cpu", enabled=False):
            is_right = _product(left, right, right[0, :2]).equal(left @ right.T + right[0, :2])
    except Exception:
        return False
    return is_right and torch.backends.cpu.get_cpu_capability() == "AVX512"


def _product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(left, right, bias, "none", [], "")
    return outputs


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(inputs, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = context.saved_tensors
        needs_inputs, needs_weight, needs_bias = context.needs_input_grad
        flat = gradient.reshape(-1, gradient.shape[-1])
        return (
            _product(gradient, weight.t()) if needs_inputs else None,
            _product(flat.t(), inputs.reshape(len(flat), -1).t()) if needs_weight else None,
            flat.sum(0) if needs_bias else None,
        )


def _dropout(inputs: Tensor, probability: float) -> Tensor:
    # Seeded from torch, so that `torch.manual_seed` still decides every mask.
    generator = np.random.SFC64(int(torch.randint(1 << 62, ())))
    draws = generator.random_raw(inputs.numel() // 2 + 1).view(np.uint32)[: inputs.numel()]
    kept = torch.from_numpy(draws >= int(probability * 2**32)).view(inputs.shape)
    return inputs * kept * (1 / (1 - probability))
