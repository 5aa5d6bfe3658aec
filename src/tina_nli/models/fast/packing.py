"""The BERT family's forward pass over real tokens only.

The dense layers see one long run of tokens. Attention sees them regrouped by length. The last
layer computes only each pair's first token, which is all that the head reads. The logits and
gradients are those of the padded computation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tina_nli.models.classifier import Encoded
from tina_nli.models.fast.grouping import length_groups

_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")
_ATTENTION_GROUP_COST = 64
# CPU kernels are compiled and cached for each shape, so few shapes save time and memory.
_TOKEN_MULTIPLE = 16


def can_pack(model: Any) -> bool:
    config = model.config
    absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return config.model_type in _FAMILY and absolute and not getattr(config, "is_decoder", False)


@dataclass
class _Layout:
    """Where each token of the run sits in the padded attention groups."""

    masks: list[Tensor]
    """For each group, which of its (rows, 1, 1, width) places hold a token."""
    to_groups: Tensor
    to_run: Tensor
    first_tokens: Tensor


def packed_logits(model: Any, rows: Sequence[Encoded]) -> Tensor:
    device = model.device
    lengths = [len(row["input_ids"]) for row in rows]
    # On a GPU a further kernel launch costs more than the padding that it saves.
    groups = length_groups(lengths, _ATTENTION_GROUP_COST if device.type == "cpu" else 1e9)
    order = list(chain.from_iterable(groups))
    rows = [rows[at] for at in order]
    layout = _layout([[lengths[at] for at in group] for group in groups], device)

    base = model.base_model
    hidden = _embed(base.embeddings, rows, len(layout.to_run), device)
    *layers, last = base.encoder.layer
    for layer in layers:
        hidden = _layer(layer, hidden, layout, first_only=False)
    first = _layer(last, hidden, layout, first_only=True)[:, None]
    if model.config.model_type == "bert":
        first = model.dropout(base.pooler(first))
    logits: Tensor = model.classifier(first)
    return logits[torch.tensor(order, device=device).argsort()]


def _layout(groups: list[list[int]], device: torch.device) -> _Layout:
    masks = [torch.arange(max(group)) < torch.tensor(group)[:, None] for group in groups]
    is_token = torch.cat([mask.flatten() for mask in masks])
    to_run = is_token.nonzero().squeeze(1)
    starts = [0, *accumulate(chain.from_iterable(groups))][:-1]
    return _Layout(
        [mask[:, None, None].to(device) for mask in masks],
        (is_token.cumsum(0) - 1).to(device),
        functional.pad(to_run, (0, -len(to_run) % _TOKEN_MULTIPLE)).to(device),
        torch.tensor(starts, device=device),
    )


def _embed(embeddings: Any, rows: Sequence[Encoded], size: int, device: torch.device) -> Tensor:
    # RoBERTa counts positions from just after its padding id.
    first_position = getattr(embeddings, "padding_idx", -1) + 1
    ids: list[int] = []
    types: list[int] = []
    positions: list[int] = []
    for row in rows:
        length = len(row["input_ids"])
        ids += row["input_ids"]
        types += row.get("token_type_ids") or [0] * length
        positions += range(first_position, first_position + length)
    run = functional.pad(torch.tensor([ids, types, positions]), (0, size - len(ids))).to(device)
    words = embeddings.word_embeddings
    # A sparse gradient adds into a kept dense one without a vocabulary-sized temporary.
    sparse = words.weight.grad is not None and device.type == "cpu"
    vectors = functional.embedding(run[:1], words.weight, words.padding_idx, sparse=sparse)
    hidden: Tensor = embeddings(
        inputs_embeds=vectors, token_type_ids=run[1:2], position_ids=run[2:]
    )
    return hidden[0]


def _layer(layer: Any, hidden: Tensor, layout: _Layout, first_only: bool) -> Tensor:
    attention = layer.attention.self
    kept = hidden[layout.first_tokens] if first_only else hidden
    device = hidden.device.type
    if torch.is_autocast_enabled(device):  # Once, where autocast would do it for each projection.
        hidden = hidden.to(torch.get_autocast_dtype(device))
    heads = (attention.num_attention_heads, attention.attention_head_size)
    keys, values = (
        _grouped(part(hidden), layout, heads) for part in (attention.key, attention.value)
    )
    if first_only:
        sizes = [len(mask) for mask in layout.masks]
        queries = list(attention.query(kept).view(-1, heads[0], 1, heads[1]).split(sizes))
    else:
        queries = _grouped(attention.query(hidden), layout, heads)
    dropout = attention.dropout.p * layer.training
    contexts = [
        functional.scaled_dot_product_attention(query, key, value, mask, dropout)
        for query, key, value, mask in zip(queries, keys, values, layout.masks, strict=True)
    ]
    context = torch.cat([part.transpose(1, 2).reshape(-1, hidden.shape[1]) for part in contexts])
    if not first_only:
        context = context.index_select(0, layout.to_run)
    output: Tensor = layer.feed_forward_chunk(layer.attention.output(context, kept))
    return output


def _grouped(run: Tensor, layout: _Layout, heads: tuple[int, int]) -> list[Tensor]:
    parts = run.index_select(0, layout.to_groups).split([mask.numel() for mask in layout.masks])
    return [
        part.view(len(mask), -1, *heads).transpose(1, 2)
        for part, mask in zip(parts, layout.masks, strict=True)
    ]
