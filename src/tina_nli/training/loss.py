"""The TINA loss: likelihood for accepted labels, unlikelihood for rejected ones."""

import torch
from torch import Tensor


def row_losses(logits: Tensor, labels: Tensor, rejected: Tensor) -> Tensor:
    """Minus the log of the probability that each row gives to its allowed labels."""
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    labels = torch.as_tensor(labels, device=logits.device).long()
    rejected = torch.as_tensor(rejected, device=logits.device).bool()
    is_label = torch.nn.functional.one_hot(labels, logits.shape[-1]).bool()
    allowed = logits.masked_fill(is_label == rejected[..., None], -torch.inf)
    return logits.logsumexp(-1) - allowed.logsumexp(-1)


def tina_loss(logits: Tensor, labels: Tensor, rejected: Tensor) -> Tensor:
    """The mean of -log p(label) over accepted rows and -log(1 - p(label)) over rejected ones."""
    return row_losses(logits, labels, rejected).mean()
