"""A forward pass over real tokens only.

The dense layers see one long run of tokens. Attention sees them regrouped by length. Where the head
reads only each pair's first token, the last layer computes only that. The logits and gradients are
those of the padded computation.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tina_nli.models.classifier import Encoded
from tina_nli.models.fast.cpu_kernels import suits_fused_attention
from tina_nli.models.fast.layout import Layout
from tina_nli.models.fast.linears import Linears


class Stem(threading.local):
    """The lowest layers' output on a thread's latest batch, for models that share those layers."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.rows: object = None
        self.hidden: Tensor | None = None


class Packed(ABC):
    """One family of models."""

    reads_first_token = True

    def __init__(self, model: Any, linears: Linears) -> None:
        self.model, self.base, self.config = model, model.base_model, model.config
        self.linears, self.stem = linears, Stem(0)

    def __call__(self, rows: Sequence[Encoded], traced: bool) -> tuple[Tensor, Tensor | None]:
        """The logits and, if `traced`, the states that enter the last layer."""
        layout, stem, layers = Layout(rows, self.model.device), self.stem, self.layers()
        if stem.hidden is not None and stem.rows is rows:
            first, hidden = stem.depth, stem.hidden
        else:
            first, hidden = 0, self.embed(layout)
        for number in range(first, len(layers)):
            if number == stem.depth > 0:
                stem.rows, stem.hidden = rows, hidden
            first_only = self.reads_first_token and number == len(layers) - 1
            entering, hidden = hidden, self.layer(layers[number], hidden, layout, first_only)
        logits = self.head(hidden, layout).index_select(0, layout.unsorted).float()
        return logits, layout.in_given_order(entering).float() if traced else None

    @abstractmethod
    def layers(self) -> Sequence[Any]: ...

    @abstractmethod
    def embed(self, layout: Layout) -> Tensor: ...

    @abstractmethod
    def layer(self, layer: Any, hidden: Tensor, layout: Layout, first_only: bool) -> Tensor: ...

    @abstractmethod
    def head(self, hidden: Tensor, layout: Layout) -> Tensor: ...


def word_vectors(words: Any, layout: Layout) -> Tensor:
    # A sparse gradient adds into a kept dense one without a vocabulary-sized temporary.
    sparse = words.weight.grad is not None and words.weight.is_cpu
    return functional.embedding(layout.ids[None], words.weight, words.padding_idx, sparse=sparse)


def attend(
    projections: Sequence[Tensor],
    heads: int,
    layout: Layout,
    first_only: bool,
    dropout: float,
    bias_of: Callable[[Tensor, Tensor], Tensor | None] | None = None,
    terms: int = 1,
) -> Tensor:
    """Attention from the run's queries, keys and values to the run of its outputs.

    `bias_of` adds to a group's scores, given its queries and keys as (rows, width, heads, size).
    `terms` is how many products a score is the sum of.
    """
    contexts = []
    split = (layout.grouped(part.unflatten(-1, (heads, -1))) for part in projections)
    for group, queries, keys, values in zip(layout.groups, *split, strict=True):
        bias = bias_of(queries, keys) if bias_of else None
        if first_only:
            queries, bias = queries[:, :1], None if bias is None else bias[..., :1, :]
        if group.is_token is not None:
            # Not minus infinity: a padded place may have nothing else within its reach.
            hidden = torch.where(group.is_token, 0.0, -1e4).to(queries.dtype)
            bias = hidden if bias is None else bias + hidden
        scale = (terms * queries.shape[-1]) ** -0.5
        is_fused = not queries.is_cpu or suits_fused_attention(queries, bias, dropout, group)
        attention: Any = functional.scaled_dot_product_attention if is_fused else _plain_attention
        by_head = (part.transpose(1, 2) for part in (queries, keys, values))
        contexts.append(attention(*by_head, bias, dropout, scale=scale).transpose(1, 2).flatten(2))
    return torch.cat(contexts)[:, 0] if first_only else layout.run_of(contexts)


def _plain_attention(
    queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None, dropout: float, scale: float
) -> Tensor:
    scores = queries @ keys.transpose(-1, -2)
    scores = scores * scale if bias is None else torch.add(bias, scores, alpha=scale)
    context: Tensor = functional.dropout(scores.softmax(-1), dropout) @ values
    return context
