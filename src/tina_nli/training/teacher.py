"""The starting model as a teacher, which keeps what the trained one knew."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tina_nli.corpora.pairs import Pairs
from tina_nli.models.classifier import Classifier, Encoded
from tina_nli.models.devices import moved
from tina_nli.models.forward import PairLogits
from tina_nli.training.config import TrainConfig
from tina_nli.training.loss import label_losses


class Teacher:
    """Made before an adapter is added, since that changes the model in place."""

    def __init__(self, start: Classifier, config: TrainConfig, accelerator: Any, bf16: bool):
        # Under an adapter the starting weights never change, so the teacher reads those.
        is_fixed = config.adapter_rank and accelerator.distributed_type != "FSDP"
        shared = {id(weight): weight for weight in start.model.parameters() if is_fixed}
        model = copy.deepcopy(start.model, shared).to(accelerator.device).eval()
        self.forward = PairLogits(replace(start, model=model), bf16, "score many")
        self.config, self.device = config, accelerator.device

    def losses(self, student: Any, rows: Pairs, encoded: list[Encoded]) -> Tensor:
        """Each row's loss: against its label, or against the teacher where it copies."""
        config, device = self.config, self.device
        logits, states = self._run(student, encoded)
        losses, allowed = label_losses(logits, rows)
        is_open = rows.numbers("rejected") & ~rows.numbers("original") & config.distil_rejected
        if not (is_copying := rows.numbers("ordinary") | is_open).any():
            return losses

        places = moved(copying := np.flatnonzero(is_copying), device)
        is_open, is_own = is_open[copying], rows.numbers("own")[copying]
        allowed, asked = allowed.index_select(0, places), [encoded[at] for at in copying]
        # Heat also weighs a row, and would press a rejected label down without end.
        heat = moved(np.where(is_open, 1, config.temperature).astype(np.float32), device)[:, None]
        with torch.no_grad():
            taught, held = self._run(self.forward, asked)
            barred = ~allowed & moved(is_open, device)[:, None]
            wanted = (taught / heat).masked_fill(barred, -torch.inf).softmax(-1)
        given = (logits.index_select(0, places) / heat).log_softmax(-1)
        copied = -(wanted * given * heat**2).sum(-1)
        if states is not None and held is not None:
            lengths = np.array([len(row["input_ids"]) for row in encoded])
            tokens = moved(np.flatnonzero(is_copying.repeat(lengths)), device)
            drift = _drift(states.index_select(0, tokens), held, lengths[copying])
            # A user's rows are there to be learnt.
            copied = copied + config.distil_states * drift * moved(~is_open & ~is_own, device)
        # A user's label may be there to correct the model, so it stands where the two disagree.
        agrees = allowed.gather(1, wanted.argmax(-1, keepdim=True))[:, 0]
        shares = config.distil * (agrees | moved(~is_own, device))
        mixed = torch.lerp(losses.index_select(0, places), copied, shares)
        return losses.index_copy(0, places, mixed)

    def _run(self, model: Any, encoded: list[Encoded]) -> tuple[Tensor, Tensor | None]:
        return model(encoded, True) if self.config.distil_states else (model(encoded), None)


def _drift(states: Tensor, held: Tensor, lengths: np.ndarray) -> Tensor:
    """For each row, the mean squared move of a token's state, as a share of its squared length."""
    moves = (states - held).square().sum(-1) / held.square().sum(-1).clamp(min=1e-6)
    rows = moved(np.arange(len(lengths)).repeat(lengths), states.device)
    return moves.new_zeros(len(lengths)).index_add(0, rows, moves) / moved(lengths, states.device)
