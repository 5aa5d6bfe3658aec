"""Loading a checkpoint as a pair classifier whose labels are known by name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from tina_nli.errors import TinaError
from tina_nli.logic.labels import label_named, label_order

MAX_LENGTH = 512

Encoded = dict[str, list[int]]
"""One pair's `input_ids` and, where the model uses them, its `token_type_ids`."""


@dataclass
class Classifier:
    model: Any
    tokenizer: Any
    labels: tuple[str, ...]
    """The label of each logit."""
    max_length: int
    has_new_head: bool = False

    def encode(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[list[Encoded], int]:
        """Each pair's tokens, and how many pairs were cut to `max_length`."""
        batch = self.tokenizer(
            list(premises),
            list(hypotheses),
            truncation=True,
            max_length=self.max_length,
            return_attention_mask=False,
        )
        rows = [dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)]
        full = [at for at, row in enumerate(rows) if len(row["input_ids"]) >= self.max_length]
        cut = sum(
            len(self.tokenizer(premises[at], hypotheses[at], verbose=False)["input_ids"])
            > self.max_length
            for at in full
        )
        return rows, cut


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Put a failure to load `name` as its cause and its fix, and keep the load quiet."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except TinaError:
        raise
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise TinaError(
            f"The model {name!r} did not load: {cause}\nPass a checkpoint folder or a Hub id "
            "such as cross-encoder/nli-MiniLM2-L6-H768. For a private one, run: hf auth login"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)


def load_config(name: str) -> Any:
    with loading(name):
        return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)


def load_tokenizer(name: str) -> Any:
    # A literal "</s>" or "[SEP]" in a sentence is text. The setting is saved with the tokenizer.
    return transformers.AutoTokenizer.from_pretrained(
        name, split_special_tokens=True, trust_remote_code=False
    )


def revision_of(name: str) -> str | None:
    """The commit of a Hub model that has been loaded."""
    from huggingface_hub import try_to_load_from_cache

    cached = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
    return Path(cached).parent.name if isinstance(cached, str) else None


def load_classifier(
    name: str,
    order: Sequence[str] | None = None,
    new_head: Sequence[str] | None = None,
    max_length: int = MAX_LENGTH,
    keep_head: bool = True,
) -> Classifier:
    """Load `name`. `order` names unnamed logits; a model with no head gets one for `new_head`."""
    config = load_config(name)
    has_head = keep_head and _has_head(config)
    if not new_head:
        check_has_head(config, name)
    labels = _labels_of(config, name, order) if has_head else tuple(new_head or ())
    config.id2label = dict(enumerate(labels))
    config.label2id = {label: number for number, label in enumerate(labels)}
    with loading(name):
        model = transformers.AutoModelForSequenceClassification.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            trust_remote_code=False,
            ignore_mismatched_sizes=not keep_head,
        )
        tokenizer = load_tokenizer(name)
    for part in model.modules() if not keep_head else ():
        if isinstance(part, torch.nn.Linear) and part.out_features == len(labels):
            part.reset_parameters()
    if tokenizer.pad_token is None and not has_head:
        tokenizer = _with_pair_tokens(tokenizer, model)
    if model.config.pad_token_id is None:
        model.config.pad_token_id = tokenizer.pad_token_id
    # RoBERTa's first two positions are not for tokens, and XLNet reports a length of -1.
    positions = getattr(config, "max_position_embeddings", -1)
    limits = [
        max_length,
        tokenizer.model_max_length,
        positions - 2 * ("roberta" in config.model_type),
    ]
    return Classifier(model, tokenizer, labels, min(n for n in limits if n > 0), not has_head)


def check_has_head(config: Any, name: str) -> None:
    if not _has_head(config):
        raise TinaError(f"{name} has no NLI head. Train one first: tina train --model {name}")


def _has_head(config: Any) -> bool:
    return any(kind.endswith("ForSequenceClassification") for kind in config.architectures or ())


def _labels_of(config: Any, name: str, order: Sequence[str] | None) -> tuple[str, ...]:
    own = [config.id2label[number] for number in range(config.num_labels)]
    if all(map(label_named, own)):
        labels = label_order(own)
        if order and label_order(order) != labels:
            raise TinaError(f"{name} names its labels {','.join(labels)}. Drop --model-labels.")
        return labels
    if not order or len(order) != len(own):
        raise TinaError(
            f"{name} has the labels {', '.join(own[:6])}, which do not say what each means. Give "
            "their order, as in --model-labels entailment,neutral,contradiction."
        )
    return label_order(order)


def _with_pair_tokens(tokenizer: Any, model: Any) -> Any:
    """Give GPT-2 and its kin a separator and a padding token that a plain pipeline will use too."""
    from tokenizers.processors import TemplateProcessing

    end, backend = tokenizer.eos_token, tokenizer.backend_tokenizer
    backend.post_processor = TemplateProcessing(
        single=f"$A {end}",
        pair=f"$A {end} $B {end}",
        special_tokens=[(end, tokenizer.eos_token_id)],
    )
    # The generic class loads its template from the file, where GPT-2's own would rebuild it.
    paired = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        eos_token=end,
        pad_token="<|pad|>",
        model_max_length=tokenizer.model_max_length,
        model_input_names=["input_ids", "attention_mask"],
        split_special_tokens=True,
    )
    model.resize_token_embeddings(len(paired), mean_resizing=False)
    model.config.pad_token_id = paired.pad_token_id
    return paired
