"""One module that turns encoded pairs into logits, by the fastest route that gives the model's own.

The fast routes copy parts of transformers and call into torch's internals. So each is compared
with the stock pass on a small batch, and passed over if it differs or fails.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor

from tina_nli.models.classifier import Classifier, Encoded
from tina_nli.models.devices import moved
from tina_nli.models.fast.bert import PackedBert
from tina_nli.models.fast.cpu_kernels import FastCpuKernels, onednn_works
from tina_nli.models.fast.deberta import PackedDeberta
from tina_nli.models.fast.grouping import length_groups
from tina_nli.models.fast.linears import FixedLinears, Linears
from tina_nli.models.fast.modernbert import PackedModernBert
from tina_nli.models.fast.packing import Packed

logger = logging.getLogger(__name__)

FAMILIES: dict[str, type[Packed]] = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta", "camembert"), PackedBert),
    "deberta-v2": PackedDeberta,
    "modernbert": PackedModernBert,
}
# What one more pass through the model costs, in tokens.
_PASS_COST = {"cpu": 120, "cuda": 4096}
_TRIAL = (("A man is not on a red boat, and a dog is.", "A dog."), ("A man is on a boat.", "No."))
# Shares of the largest stock value. Rounding alone moves a result by a tenth of these or less.
_TOLERANCE, _LOW_PRECISION_TOLERANCE = 2e-4, 1e-1

Use = Literal["train", "score", "score many"]
"""To score many rows, the weights are copied into a faster form, and must not change after."""


class Route(NamedTuple):
    layout: Literal["fixed", "packed", "grouped", "padded", "single"]
    """`fixed` and `packed` use no padding. The others call the model's own forward: once for each
    group of like length, once in all, or once for each row."""
    cpu_kernels: bool = False


STOCK = Route("single")
WHOLE_BATCH = Route("padded")
"""What a sharded model needs."""


class PairLogits(torch.nn.Module):
    """Made once the model is on its device. `bf16` ends false if the model cannot run in it."""

    def __init__(
        self,
        classifier: Classifier,
        bf16: bool = False,
        use: Use = "score",
        route: Route | None = None,
    ) -> None:
        super().__init__()
        self.classifier, self.model = classifier, classifier.model
        self._take(route or STOCK, bf16)
        if not route:
            with evaluating(self.model), torch.set_grad_enabled(use == "train"):
                self._take_fastest(use, bf16)

    def forward(self, rows: Sequence[Encoded], traced: bool = False) -> Any:
        """The logits. If `traced`, also the states that enter the last layer, as (tokens, size)."""
        layout, cpu_kernels = self.route
        with kernels(self.model.device.type, self.bf16, cpu_kernels and layout != "fixed"):
            logits, states = (self.packed or self._stock)(rows, traced)
        return (logits, states) if traced else logits

    def _stock(self, rows: Sequence[Encoded], traced: bool) -> tuple[Tensor, Tensor | None]:
        device, layout = self.model.device, self.route.layout
        groups = [[at] for at in range(len(rows))] if layout == "single" else [range(len(rows))]
        if layout == "grouped":
            lengths = [len(row["input_ids"]) for row in rows]
            groups = length_groups(lengths, _PASS_COST.get(device.type, _PASS_COST["cuda"]))
        logits, states = [], []
        for group in groups:
            inputs = self.classifier.pad([rows[at] for at in group])
            asked = {"output_hidden_states": True} if traced else {}
            output = self.model(**{k: moved(v, device) for k, v in inputs.items()}, **asked)
            logits.append(output.logits)
            states += _token_states(output, inputs["attention_mask"]) if traced else []
        order = np.argsort(list(chain(*groups)))
        in_order = torch.cat([states[at] for at in order]).float() if traced else None
        return torch.cat(logits).index_select(0, moved(order, device)).float(), in_order

    def _take(self, route: Route, bf16: bool) -> None:
        self.route, self.bf16, self.packed = route, bf16, None
        if route.layout in ("fixed", "packed"):
            linears = FixedLinears(route.cpu_kernels) if route.layout == "fixed" else Linears()
            self.packed = FAMILIES[self.model.config.model_type](self.model, linears)

    def _take_fastest(self, use: Use, bf16: bool) -> None:
        rows, model = self.classifier.encode(*_TRIAL)[0], self.model
        is_exact = (
            model.dtype == torch.float32 and torch.get_float32_matmul_precision() == "highest"
        )
        tolerance = _TOLERANCE if is_exact else _LOW_PRECISION_TOLERANCE
        self._take(STOCK, False)
        expected = self._trial(rows)
        for route in self._routes(use):
            if self._agrees(route, False, rows, expected, tolerance):
                if not bf16 or self._agrees(route, True, rows, expected, None):
                    return
                # A processor with no bf16 of its own may lack the kernels for fixed weights in it.
                if route.layout != "fixed":
                    break
        else:
            route = STOCK
            if bf16 and self._agrees(route, True, rows, expected, None):
                return
        if bf16:
            logger.warning("This model does not run in bf16, so it runs in fp32.")
        self._take(route, False)

    def _routes(self, use: Use) -> Iterator[Route]:
        on_cpu = self.model.device.type == "cpu"
        if self.model.config.model_type in FAMILIES:
            if use == "score many":
                yield Route("fixed", on_cpu and onednn_works())
            yield Route("packed", on_cpu)
        yield Route("grouped", on_cpu)
        yield from [Route("grouped")] * on_cpu

    def _agrees(
        self,
        route: Route,
        bf16: bool,
        rows: list[Encoded],
        expected: list[Tensor],
        tolerance: float | None,
    ) -> bool:
        """With no `tolerance`, whether it runs and gives numbers."""
        try:
            self._take(route, bf16)
            found = self._trial(rows)
            if tolerance is None:
                return all(each.isfinite().all() for each in found)
            return all(
                a.shape == b.shape and (a - b).abs().max() <= tolerance * b.abs().max() + 1e-6
                for a, b in zip(found, expected, strict=True)
            )
        except Exception as error:
            logger.debug("%s is not used: %r", route, error)
            return False

    def _trial(self, rows: list[Encoded]) -> list[Tensor]:
        """The logits and, in training, the gradients of each layer's vectors or adapters."""
        logits = self.forward(rows)
        if not logits.requires_grad:
            return [logits]
        weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        weights = [weight for weight in weights if weight.dim() == 1] or weights
        found = torch.autograd.grad(logits[:, 0].sum(), weights, materialize_grads=True)
        return [logits.detach(), torch.cat([each.flatten() for each in found])]


def _token_states(output: Any, is_token: Tensor) -> list[Tensor]:
    """For each row of a padded batch. Some models shorten their upper layers, or pad further."""
    layers = output.get("hidden_states") or output["encoder_hidden_states"]
    states = [each for each in layers[:-1] if each.shape[1] >= is_token.shape[1]][-1]
    spans = zip(is_token.argmax(1).tolist(), is_token.sum(1).tolist(), strict=True)
    return [row.narrow(0, *span) for row, span in zip(states, spans, strict=True)]


@contextmanager
def kernels(device: str, bf16: bool, cpu_kernels: bool) -> Iterator[None]:
    if not torch.amp.is_autocast_available(device):
        yield
        return
    # Turned off in so many words, since a launcher may have turned it on around the call.
    precision = torch.autocast(device, torch.bfloat16, enabled=bf16)
    is_launchers_fp16 = torch.is_autocast_enabled(device) and (
        torch.get_autocast_dtype(device) == torch.float16
    )
    with (
        nullcontext() if is_launchers_fp16 else precision,
        FastCpuKernels() if cpu_kernels else nullcontext(),
    ):
        yield


@contextmanager
def evaluating(model: torch.nn.Module) -> Iterator[None]:
    """Dropout off, then each part as it was. `eval()` may fetch kernels for a caller's model."""
    training = [part for part in model.modules() if part.training]
    try:
        for part in training:
            part.training = False
        yield
    finally:
        for part in training:
            part.training = True
