"""ModernBERT on packed tokens."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tina_nli.models.fast.layout import Layout
from tina_nli.models.fast.packing import Packed, attend, word_vectors


class PackedModernBert(Packed):
    @property
    def reads_first_token(self) -> bool:  # type: ignore[override]
        return bool(self.config.classifier_pooling == "cls")

    def layers(self) -> Sequence[Any]:
        layers: Sequence[Any] = self.base.layers
        return layers

    def embed(self, layout: Layout) -> Tensor:
        embeddings = self.base.embeddings
        hidden: Tensor = embeddings(inputs_embeds=word_vectors(embeddings.tok_embeddings, layout))
        return hidden[0]

    def layer(self, layer: Any, hidden: Tensor, layout: Layout, first_only: bool) -> Tensor:
        attention, mlp, linear = layer.attn, layer.mlp, self.linears.plain
        heads, kind = self.config.num_attention_heads, layer.attention_type
        parts = linear(attention.Wqkv, layer.attn_norm(hidden)).unflatten(-1, (3, heads, 2, -1))
        if kind not in layout.shared:
            angles = self.base.rotary_emb(hidden, layout.positions[None], kind)
            layout.shared[kind] = [each[0, :, None, None, : parts.shape[-1]] for each in angles]
        queries, keys = _rotated(parts[:, :2], *layout.shared[kind]).flatten(2).unbind(1)
        window = partial(_window, self.config.sliding_window)
        context = attend(
            (queries, keys, parts[:, 2].flatten(1)),
            heads,
            layout,
            first_only,
            attention.attention_dropout * attention.training,
            window if kind == "sliding_attention" else None,
        )
        # The sums stay in full precision, since ModernBERT's grow very large.
        hidden = hidden.index_select(0, layout.first_tokens) if first_only else hidden
        hidden = hidden + attention.out_drop(linear(attention.Wo, context))
        inputs, gates = linear(mlp.Wi, layer.mlp_norm(hidden)).chunk(2, -1)
        return hidden + linear(mlp.Wo, mlp.drop(mlp.act(inputs) * gates))

    def head(self, hidden: Tensor, layout: Layout) -> Tensor:
        model, hidden = self.model, self.base.final_norm(hidden)
        if not self.reads_first_token:
            means = []
            for group, part in zip(layout.groups, layout.grouped(hidden), strict=True):
                weights = torch.ones_like(part[..., :1])
                if group.is_token is not None:
                    weights = weights * group.is_token[:, 0, 0, :, None]
                means.append((part * weights).sum(1) / weights.sum(1))
            hidden = torch.cat(means)
        logits: Tensor = model.classifier(model.drop(model.head(hidden)))
        return logits


def _rotated(halves: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """`halves` is (tokens, 2, heads, 2, half a head)."""
    cos, sin = (each.to(halves.dtype) for each in (cos, sin))
    rotated = halves * cos[..., None, :]
    rotated[..., 0, :].addcmul_(halves[..., 1, :], sin, value=-1)
    rotated[..., 1, :].addcmul_(halves[..., 0, :], sin)
    return rotated


def _window(reach: int, queries: Tensor, _keys: Tensor) -> Tensor | None:
    if queries.shape[1] <= reach + 1:
        return None
    places = torch.arange(queries.shape[1], device=queries.device)
    return torch.where((places[:, None] - places).abs() <= reach, 0.0, -1e4).to(queries.dtype)
