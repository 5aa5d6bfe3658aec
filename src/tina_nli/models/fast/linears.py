"""A model's linear layers: live, for training, or as fixed copies laid out for speed."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tina_nli.models.fast.cpu_kernels import product

_TYPICAL_TOKENS = 1024


class Linears:
    """Reads the weights anew at each call, and passes gradients back to them."""

    def plain(self, layer: Any, inputs: Tensor) -> Tensor:
        if adapter := _plain_adapter(layer):
            return _LowRank.apply(_low(inputs), layer.weight, layer.bias, *adapter)
        outputs: Tensor = layer(inputs)
        return outputs

    def each(self, layers: Sequence[Any], inputs: Tensor) -> Sequence[Tensor]:
        inputs = _low(inputs)  # Once, where autocast would do it for each.
        return [self.plain(layer, inputs) for layer in layers]

    def activated(self, layer: Any, inputs: Tensor, activation: Any) -> Tensor:
        outputs: Tensor = activation(self.plain(layer, inputs))
        return outputs

    def added(self, layer: Any, inputs: Tensor, dropout: Any, residual: Tensor) -> Tensor:
        outputs: Tensor = dropout(self.plain(layer, inputs)) + residual
        return outputs

    def kept[Kept](self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """Something that depends on the weights alone."""
        return make()

    def once(self, layer: Any, inputs: Tensor) -> Tensor:
        """A product that goes into something `kept`, and so is not worth a copy of the layer."""
        return Linears.plain(self, layer, inputs)

    def reach(self, width: int) -> int:
        """How many positions to work out for rows of this width."""
        return width


class FixedLinears(Linears):
    """Copies each layer when it is first used, joined with its neighbours and at its precision.

    On a CPU the copy is in oneDNN's layout, which also folds in what follows the product.
    """

    def __init__(self, uses_onednn: bool) -> None:
        self._uses_onednn = uses_onednn
        self._kept: dict[Hashable, Any] = {}

    def plain(self, layer: Any, inputs: Tensor) -> Tensor:
        return self._product((layer,), inputs)

    def each(self, layers: Sequence[Any], inputs: Tensor) -> Sequence[Tensor]:
        return self._product(tuple(layers), inputs).chunk(len(layers), -1)

    def activated(self, layer: Any, inputs: Tensor, activation: Any) -> Tensor:
        if self._uses_onednn and type(activation).__name__ == "GELUActivation":
            return self._product((layer,), inputs, "gelu")
        return super().activated(layer, inputs, activation)

    def added(self, layer: Any, inputs: Tensor, dropout: Any, residual: Tensor) -> Tensor:
        if not self._uses_onednn:
            return super().added(layer, inputs, dropout, residual)
        weights, operator = self._weights((layer,)), torch.ops.mkldnn._linear_pointwise.binary
        outputs: Tensor = operator(_low(inputs), _low(residual), *weights, "add")
        return outputs

    def kept[Kept](self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        if key not in self._kept:
            self._kept[key] = make()
        found: Kept = self._kept[key]
        return found

    def reach(self, width: int) -> int:
        return max(128, 1 << (width - 1).bit_length())

    def _product(self, layers: tuple[Any, ...], inputs: Tensor, then: str = "none") -> Tensor:
        weights = self._weights(layers)
        if not self._uses_onednn:
            return functional.linear(inputs, *weights)
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
            _low(inputs), *weights, then, [], "none"
        )
        return outputs

    def _weights(self, layers: tuple[Any, ...]) -> tuple[Tensor, Tensor | None]:
        def make() -> tuple[Tensor, Tensor | None]:
            assert all(type(layer) is torch.nn.Linear for layer in layers)
            weight = _low(_joined([layer.weight for layer in layers]))
            bias = None if layers[0].bias is None else _low(_joined([each.bias for each in layers]))
            if self._uses_onednn:
                weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_TOKENS)
            return weight, bias

        return self.kept(layers, make)


def _joined(tensors: list[Tensor]) -> Tensor:
    return (torch.cat(tensors) if tensors[1:] else tensors[0]).detach()


def _low(tensor: Tensor) -> Tensor:
    """At the precision that autocast would give a product's input."""
    device = tensor.device.type
    is_low = torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device)
    return tensor.to(torch.get_autocast_dtype(device)) if is_low else tensor


def _plain_adapter(layer: Any) -> tuple[Tensor, Tensor, float] | None:
    """A PEFT layer's two factors and their scale, if that is all there is to it."""
    if not hasattr(layer, "lora_A") or layer.merged or layer.disable_adapters:
        return None
    [name] = layer.active_adapters
    if layer.weight.requires_grad or not isinstance(layer.lora_dropout[name], torch.nn.Identity):
        return None
    return layer.lora_A[name].weight, layer.lora_B[name].weight, layer.scaling[name]


class _LowRank(torch.autograd.Function):
    """Adds the adapter to the weight and not to the outputs, which are far more numbers."""

    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        down: Tensor,
        up: Tensor,
        scale: float,
    ) -> Tensor:
        merged = weight.clone().addmm_(up, down, alpha=scale).to(inputs.dtype)
        context.save_for_backward(inputs, merged, down, up)
        context.scale = scale
        return product(inputs, merged, None if bias is None else bias.to(inputs.dtype))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, merged, *factors = context.saved_tensors
        down, up = (factor.to(inputs.dtype) * context.scale for factor in factors)
        of_inputs = product(gradient, merged.t()) if context.needs_input_grad[0] else None
        of_down, of_up = (gradient @ up).t() @ inputs, ((inputs @ down.t()).t() @ gradient).t()
        return of_inputs, None, None, of_down, of_up, None
