"""BERT, RoBERTa and their kin on packed tokens."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor

from tina_nli.models.fast.layout import Layout
from tina_nli.models.fast.packing import Packed, attend, word_vectors


class PackedBert(Packed):
    def layers(self) -> Sequence[Any]:
        layers: Sequence[Any] = self.base.encoder.layer
        return layers

    def embed(self, layout: Layout) -> Tensor:
        embeddings = self.base.embeddings
        # RoBERTa counts positions from just after its padding id.
        positions = layout.positions + getattr(embeddings, "padding_idx", -1) + 1
        hidden: Tensor = embeddings(
            inputs_embeds=word_vectors(embeddings.word_embeddings, layout),
            token_type_ids=layout.types[None],
            position_ids=positions[None],
        )
        return hidden[0]

    def layer(self, layer: Any, hidden: Tensor, layout: Layout, first_only: bool) -> Tensor:
        context = self.attention(layer.attention.self, hidden, layout, first_only)
        hidden = hidden.index_select(0, layout.first_tokens) if first_only else hidden
        hidden = self._added(layer.attention.output, context, hidden)
        widening = layer.intermediate
        wide = self.linears.activated(widening.dense, hidden, widening.intermediate_act_fn)
        return self._added(layer.output, wide, hidden)

    def attention(self, attention: Any, hidden: Tensor, layout: Layout, first_only: bool) -> Tensor:
        parts = self.linears.each((attention.query, attention.key, attention.value), hidden)
        dropout = attention.dropout.p * attention.training
        return attend(parts, attention.num_attention_heads, layout, first_only, dropout)

    def head(self, hidden: Tensor, layout: Layout) -> Tensor:
        first = hidden[:, None]
        if self.config.model_type == "bert":
            first = self.model.dropout(self.base.pooler(first))
        logits: Tensor = self.model.classifier(first)
        return logits

    def _added(self, output: Any, inputs: Tensor, residual: Tensor) -> Tensor:
        added = self.linears.added(output.dense, inputs, output.dropout, residual)
        hidden: Tensor = output.LayerNorm(added)
        return hidden
