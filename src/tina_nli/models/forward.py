"""One module that turns encoded pairs into logits, by the cheapest exact route."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain

import torch
from torch import Tensor

from tina_nli.models.cpu_kernels import FastCpuKernels
from tina_nli.models.grouping import length_groups
from tina_nli.models.loading import Classifier, Encoded
from tina_nli.models.packing import can_pack, packed_logits

# What one more pass through the model costs, in tokens.
_PASS_COST = {"cpu": 120, "cuda": 4096}


@contextmanager
def fast_kernels(device: str, bf16: bool) -> Iterator[None]:
    with (
        torch.autocast(device, torch.bfloat16) if bf16 else nullcontext(),
        FastCpuKernels() if device == "cpu" else nullcontext(),
    ):
        yield


class PairLogits(torch.nn.Module):
    """`padded` keeps to one call of the model's own forward, as sharded models need."""

    def __init__(self, classifier: Classifier, bf16: bool = False, padded: bool = False) -> None:
        super().__init__()
        self.model = classifier.model
        self.pad_id = classifier.model.config.pad_token_id
        self.pads_left = classifier.model.config.model_type == "xlnet"
        self.bf16, self.padded = bf16, padded

    def forward(self, rows: Sequence[Encoded]) -> Tensor:
        device = self.model.device.type
        with fast_kernels(device, self.bf16):
            return self._logits(rows, device).float()

    def _logits(self, rows: Sequence[Encoded], device: str) -> Tensor:
        if self.padded:
            return self._padded_logits(rows)
        if can_pack(self.model):
            return packed_logits(self.model, rows)
        # A model with no padding token takes its rows one by one.
        groups = [[at] for at in range(len(rows))]
        if self.pad_id is not None:
            lengths = [len(row["input_ids"]) for row in rows]
            groups = length_groups(lengths, _PASS_COST.get(device, _PASS_COST["cuda"]))
        logits = torch.cat([self._padded_logits([rows[at] for at in group]) for group in groups])
        return logits[torch.tensor(list(chain.from_iterable(groups))).argsort()]

    def _padded_logits(self, rows: Sequence[Encoded]) -> Tensor:
        width = max(len(row["input_ids"]) for row in rows)
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        columns["attention_mask"] = [[1] * len(ids) for ids in columns["input_ids"]]
        inputs = {}
        for name, values in columns.items():
            fills = [[self.pad_id if name == "input_ids" else 0] * (width - len(v)) for v in values]
            pieces = zip(fills, values, strict=True)
            padded = [fill + real if self.pads_left else real + fill for fill, real in pieces]
            inputs[name] = torch.tensor(padded, device=self.model.device)
        logits: Tensor = self.model(**inputs).logits
        return logits
