"""One module that turns encoded pairs into logits, by the fastest route that gives the model's own.

The fast routes copy parts of transformers and call into torch's internals. So each is compared
with the stock pass on a small batch, and passed over if it differs or fails.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

from tina_nli.models.classifier import Classifier, Encoded
from tina_nli.models.fast.cpu_kernels import FastCpuKernels
from tina_nli.models.fast.grouping import length_groups
from tina_nli.models.fast.packing import can_pack, packed_logits

logger = logging.getLogger(__name__)

# What one more pass through the model costs, in tokens.
_PASS_COST = {"cpu": 120, "cuda": 4096}
_TRIAL = (("A man is not on a red boat, and a dog is.", "A dog."), ("A man is on a boat.", "No."))
# Shares of the largest stock value. Rounding alone moves a result by a tenth of these or less.
_TOLERANCE, _LOW_PRECISION_TOLERANCE = 2e-4, 1e-1


class Route(NamedTuple):
    layout: str
    """`packed`: no padding. `grouped`: a padded pass for each length. `single`: one a row."""
    cpu_kernels: bool = False


STOCK = Route("single")
WHOLE_BATCH = Route("padded")
"""One call of the model's own forward, as a sharded model needs."""


class PairLogits(torch.nn.Module):
    """Made once the model is on its device. `bf16` ends false if the model cannot run in it."""

    def __init__(
        self,
        classifier: Classifier,
        bf16: bool = False,
        route: Route | None = None,
        gradients: bool = False,
    ) -> None:
        super().__init__()
        self.classifier, self.model, self.bf16 = classifier, classifier.model, bf16
        self.route = route or self._fastest_route(gradients)

    def forward(self, rows: Sequence[Encoded]) -> Tensor:
        return self._logits(rows, self.route, self.bf16)

    def _logits(self, rows: Sequence[Encoded], route: Route, bf16: bool) -> Tensor:
        device = self.model.device.type
        with kernels(device, bf16, route.cpu_kernels):
            if route.layout == "packed":
                return packed_logits(self.model, rows).float()
            groups = [list(range(len(rows)))]
            if route.layout == "single":
                groups = [[at] for at in groups[0]]
            elif route.layout == "grouped":
                lengths = [len(row["input_ids"]) for row in rows]
                groups = length_groups(lengths, _PASS_COST.get(device, _PASS_COST["cuda"]))
            logits = torch.cat([self._padded([rows[at] for at in group]) for group in groups])
        return logits[torch.tensor(list(chain.from_iterable(groups))).argsort()].float()

    def _padded(self, rows: Sequence[Encoded]) -> Tensor:
        logits: Tensor = self.model(**self.classifier.pad(rows).to(self.model.device)).logits
        return logits

    def _fastest_route(self, gradients: bool) -> Route:
        rows = self.classifier.encode(*_TRIAL)[0]
        layouts = ["packed"] * can_pack(self.model) + ["grouped"]
        uses_kernels = (True, False) if self.model.device.type == "cpu" else (False,)
        is_exact = self.model.dtype == torch.float32
        is_exact &= torch.get_float32_matmul_precision() == "highest"
        tolerance = _TOLERANCE if is_exact else _LOW_PRECISION_TOLERANCE
        with evaluating(self.model), torch.set_grad_enabled(gradients):
            expected = self._trial(rows, STOCK, False)
            routes = (Route(layout, each) for layout in layouts for each in uses_kernels)
            route = next((r for r in routes if self._agrees(rows, r, expected, tolerance)), STOCK)
            if self.bf16 and not self._runs_in_bf16(rows, route):
                logger.warning("This model does not run in bf16, so it runs in fp32.")
                self.bf16 = False
        return route

    def _agrees(
        self, rows: list[Encoded], route: Route, expected: list[Tensor], tolerance: float
    ) -> bool:
        try:
            found = self._trial(rows, route, False)
            return all(
                a.shape == b.shape and (a - b).abs().max() <= tolerance * b.abs().max() + 1e-6
                for a, b in zip(found, expected, strict=True)
            )
        except Exception as error:
            logger.debug("%s is not used: %r", route, error)
            return False

    def _runs_in_bf16(self, rows: list[Encoded], route: Route) -> bool:
        try:
            return all(each.isfinite().all() for each in self._trial(rows, route, True))
        except RuntimeError:
            return False

    def _trial(self, rows: list[Encoded], route: Route, bf16: bool) -> list[Tensor]:
        """The logits and, in training, the gradients of each layer's vectors."""
        logits = self._logits(rows, route, bf16)
        if not logits.requires_grad:
            return [logits]
        weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        weights = [weight for weight in weights if weight.dim() == 1] or weights
        found = torch.autograd.grad(logits[:, 0].sum(), weights, materialize_grads=True)
        return [logits.detach(), torch.cat([each.flatten() for each in found])]


@contextmanager
def kernels(device: str, bf16: bool, cpu_kernels: bool) -> Iterator[None]:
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
