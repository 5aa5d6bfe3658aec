"""What each layer of a model holds about X, about Y and about the whole pair."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm.auto import tqdm

from tina_nli.corpora.downloads import cache_folder
from tina_nli.errors import TinaError
from tina_nli.models.classifier import Classifier
from tina_nli.models.devices import best_device, token_batches
from tina_nli.models.forward import PairLogits, kernels
from tina_nli.pretrained import revision_of
from tina_nli.staging import staged_file

Row = Mapping[str, Any]
"""A composed row, with the name of its `split`."""
Representations = dict[str, Tensor]
"""`logits`, and `xy` and `cls` with the shape (layers, rows, width). Layer 0 is the embeddings."""

_CLASSIFIES_FROM_LAST = ("bart", "gpt2", "xlnet")


def encode_with_spans(classifier: Classifier, rows: Sequence[Row]) -> tuple[Any, Tensor]:
    """The padded inputs, and a (rows, 2, tokens) mask of the tokens of X and of Y."""
    batch = classifier.tokenize(
        [row["premise"] for row in rows],
        [row["hypothesis"] for row in rows],
        padding=True,
        return_offsets_mapping=True,
        return_tensors="pt",
    )
    starts, ends = batch.pop("offset_mapping")[:, None].unbind(-1)
    sides = torch.tensor(
        [
            [[s == side for s in batch.sequence_ids(at)] for side in (0, 1)]
            for at in range(len(rows))
        ]
    )
    spans = torch.tensor([[row["x_span"], row["y_span"]] for row in rows])
    masks = sides & (starts < spans[..., 1:]) & (ends > spans[..., :1])
    if not masks.any(-1).all():
        raise TinaError("An inserted phrase has no tokens. Check the data's x_span and y_span.")
    return batch, masks


@torch.no_grad()
def extract(classifier: Classifier, rows: Sequence[Row], bf16: bool = False) -> Representations:
    device = best_device()
    model = classifier.model.to(device).eval()
    checked = PairLogits(classifier, bf16)
    encoded, cut = classifier.encode(
        *([row[key] for row in rows] for key in ("premise", "hypothesis"))
    )
    if cut:
        raise TinaError(
            f"{cut} pairs exceed {classifier.max_length} tokens. Shorten their contexts."
        )
    found: Representations = {}
    batches = list(token_batches([len(row["input_ids"]) for row in encoded], device))
    for chosen in tqdm(batches, desc="Reading representations", delay=1):
        batch, masks = encode_with_spans(classifier, [rows[at] for at in chosen])
        batch = batch.to(device)
        with kernels(device.type, checked.bf16, checked.route.cpu_kernels):
            output = model(**batch, output_hidden_states=True)
        # BART reads the phrases in its encoder, and classifies from its decoder.
        words = output.get("encoder_hidden_states") or output.hidden_states
        summary = output.get("decoder_hidden_states") or words
        real = batch["attention_mask"]
        is_last = model.config.model_type in _CLASSIFIES_FROM_LAST
        place = (real.cumsum(1) if is_last else real).argmax(1)
        means = (masks / masks.sum(-1, keepdim=True)).to(device)
        parts = {
            "xy": torch.stack([(means @ layer.float()).flatten(1) for layer in words]).half(),
            "cls": torch.stack([layer[range(len(chosen)), place] for layer in summary]).half(),
            "logits": output.logits[None].float(),
        }
        for name, part in parts.items():
            if name not in found:
                found[name] = torch.empty(len(part), len(rows), part.shape[-1], dtype=part.dtype)
            found[name][:, chosen] = part.cpu()
    return found | {"logits": found["logits"][0]}


def cached(
    classifier: Classifier, identity: str, rows: Sequence[Row], bf16: bool = False
) -> Representations:
    """`extract`, kept on disk under the model's `identity`, the rows and the precision."""
    texts = [[row[key] for key in ("premise", "hypothesis", "x_span", "y_span")] for row in rows]
    key = hashlib.sha256(json.dumps([identity, texts, bf16]).encode()).hexdigest()[:32]
    path = cache_folder("representations") / f"{key}.safetensors"
    if not path.is_file():
        with staged_file(path) as stage:
            save_file(extract(classifier, rows, bf16), stage)
    return load_file(path)


def identity_of(model: str) -> str:
    """A Hub model's commit, or a digest of a folder's files."""
    if revision := revision_of(model):
        return f"{model}@{revision}"
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(model).iterdir())):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
