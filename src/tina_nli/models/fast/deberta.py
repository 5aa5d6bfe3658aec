"""DeBERTa-v3 on packed tokens.

The stock pass projects all 512 relative positions in each layer and scores each token against all
of them. A pair of n tokens reaches only 2n - 1 distances, so only those are scored here, in order
of distance. Each token's n scores are then a window that slides by one: a view, and no gather.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tina_nli.models.devices import moved
from tina_nli.models.fast.bert import PackedBert
from tina_nli.models.fast.layout import Layout
from tina_nli.models.fast.packing import attend

# A score sums three products: word with word, word with distance, and distance with word.
_TERMS = 3
_MOST_IN_ONE_BLOCK, _BLOCK = 128, 48


class PackedDeberta(PackedBert):
    def attention(self, attention: Any, hidden: Tensor, layout: Layout, first_only: bool) -> Tensor:
        layers = (attention.query_proj, attention.key_proj, attention.value_proj)
        reach = self.linears.reach(layout.width)
        make = partial(self._tables, attention, reach, layout)
        tables = self.linears.kept((attention, reach), make)
        return attend(
            self.linears.each(layers, hidden),
            attention.num_attention_heads,
            layout,
            first_only,
            attention.dropout.p * attention.training,
            partial(_bias, *tables),
            _TERMS,
        )

    def head(self, hidden: Tensor, layout: Layout) -> Tensor:
        model = self.model
        logits: Tensor = model.classifier(model.dropout(model.pooler(hidden[:, None])))
        return logits

    def _distances(self, span: int, reach: int) -> list[Tensor]:
        """The vectors within reach, and each distance's place among them for queries and keys."""
        encoder = self.base.encoder
        buckets = encoder.get_rel_pos(torch.empty(reach, 0))[0]
        places = (torch.cat([buckets[0].flip(0), buckets[1:, 0]]) + span).clamp(0, 2 * span - 1)
        first, last = int(places[0]), int(places[-1])
        vectors = encoder.get_rel_embedding()[first : last + 1]
        return [vectors, *moved(torch.stack([places.flip(0), places]) - first, vectors.device)]

    def _tables(self, attention: Any, reach: int, layout: Layout) -> tuple[Tensor, Tensor]:
        """What queries and what keys meet at each distance, as (heads, size, 2 * reach - 1)."""
        if "distances" not in layout.shared:
            layout.shared["distances"] = self._distances(attention.pos_ebd_size, reach)
        vectors, *places = layout.shared["distances"]
        vectors = attention.pos_dropout(vectors)
        layers = (attention.key_proj, attention.query_proj)
        keys, queries = (
            self.linears.once(layer, vectors).index_select(0, order)
            for layer, order in zip(layers, places, strict=True)
        )
        heads = attention.num_attention_heads
        scale = (_TERMS * keys.shape[-1] / heads) ** -0.5
        return _by_head(keys * scale, heads), _by_head(queries * scale, heads)


def _by_head(table: Tensor, heads: int) -> Tensor:
    return table.unflatten(-1, (heads, -1)).permute(1, 2, 0).contiguous()


def _bias(for_queries: Tensor, for_keys: Tensor, queries: Tensor, keys: Tensor) -> Tensor:
    of_queries, of_keys = _by_distance(queries, for_queries), _by_distance(keys, for_keys)
    if queries.shape[1] <= _MOST_IN_ONE_BLOCK or not queries.is_cpu:
        return next(of_queries) + next(of_keys).transpose(-1, -2)
    bias = torch.cat([block.transpose(-1, -2) for block in of_keys], -1)
    if bias.requires_grad:
        return bias + torch.cat(list(of_queries), -2)
    for part, block in zip(bias.split(_BLOCK, -2), of_queries, strict=True):
        part += block
    return bias


def _by_distance(tokens: Tensor, table: Tensor) -> Iterator[Tensor]:
    """Each token's score for the distance to each other, as (rows, heads, token, other).

    On a CPU, long rows come in blocks of tokens, each of which reaches about half the distances.
    """
    rows, width, heads, _ = tokens.shape
    size = _BLOCK if width > _MOST_IN_ONE_BLOCK and tokens.is_cpu else width
    for start, block in zip(range(0, width, size), tokens.split(size, 1), strict=True):
        count, own_place = block.shape[1], table.shape[-1] // 2 - start
        reached = table[..., own_place - count + 1 : own_place + width]
        scores = torch.bmm(block.flatten(0, 1).transpose(0, 1), reached).contiguous()
        distances = scores.shape[-1]
        strides = (count * distances, rows * count * distances, distances - 1, 1)
        yield scores.as_strided((rows, heads, count, width), strides, count - 1)
