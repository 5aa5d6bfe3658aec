"""The TINA loss: likelihood for accepted labels, unlikelihood for rejected ones."""

from typing import Any

import torch
from torch import Tensor

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.models.devices import moved


def allowed_labels(labels: Any, rejected: Any, width: int) -> Tensor:
    """For each row, a mask of its label or, if that is rejected, of all the others."""
    is_label = torch.nn.functional.one_hot(_tensor(labels).long(), width).bool()
    return is_label != _tensor(rejected).to(is_label.device, torch.bool)[..., None]


def _tensor(values: Any) -> Tensor:
    # A copy, since Arrow's arrays may not be written to.
    return values if isinstance(values, Tensor) else torch.tensor(values)


def row_losses(logits: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log of the probability that each row gives to its allowed labels."""
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    masked = logits.masked_fill(~allowed.to(logits.device, torch.bool), -torch.inf)
    return logits.logsumexp(-1) - masked.logsumexp(-1)


def label_losses(logits: Tensor, rows: Pairs) -> tuple[Tensor, Tensor]:
    """The losses of a run's own rows, and their masks of allowed labels."""
    allowed = allowed_labels(rows.numbers("label"), rows.numbers("rejected"), logits.shape[-1])
    return row_losses(logits, allowed := moved(allowed, logits.device)), allowed


def tina_loss(logits: Tensor, labels: Tensor, rejected: Tensor) -> Tensor:
    """The mean of -log p(label) over accepted rows and -log(1 - p(label)) over rejected ones.

    `labels` are places among the logits. A dataset may number its labels otherwise than a model
    does, which `prepare` and `TinaLoss` see to.
    """
    return row_losses(logits, allowed_labels(labels, rejected, logits.shape[-1])).mean()


class TinaLoss(torch.nn.Module):
    """The loss on rows from `prepare`, for a stock trainer.

    Pass it as `Trainer(compute_loss_func=…)` or as `CrossEncoderTrainer(loss=…)`.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        # A Trainer hands over logits, but a CrossEncoderTrainer hands over text.
        self.model = model if hasattr(model, "preprocess") else None

    def forward(
        self, inputs: Any, labels: Any, num_items_in_batch: Any = None, **_: object
    ) -> Tensor:
        logits = self._logits(inputs)
        allowed = torch.stack(labels) if isinstance(labels, list) else labels
        if allowed is None or allowed.shape != logits.shape:
            raise TinaError(
                "TinaLoss needs a mask of allowed labels for each row, in the column `labels`. "
                "Train on the rows from prepare(rows, model)."
            )
        losses = row_losses(logits, allowed)
        if num_items_in_batch is None:
            return losses.mean()
        # The Trainer counts every cell of the masks, over all that goes into one update.
        return losses.sum() * logits.shape[-1] / torch.as_tensor(num_items_in_batch).flatten()[0]

    def _logits(self, inputs: Any) -> Any:
        if not isinstance(inputs, list):
            return inputs[0] if isinstance(inputs, tuple) else inputs["logits"]
        if self.model is None or len(inputs) != 2:
            raise TinaError(
                "Pass TinaLoss the CrossEncoder itself, from sentence-transformers 5.4 or later, "
                "and train on the three columns from prepare(rows, model)."
            )
        device = next(self.model.parameters()).device
        tokens = self.model.preprocess(list(zip(*inputs, strict=True)))
        moved = {
            key: each.to(device) if torch.is_tensor(each) else each for key, each in tokens.items()
        }
        return self.model(moved)["scores"]
