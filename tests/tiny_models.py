"""Tiny random checkpoints, each with its architecture's own kind of tokenizer."""

import json

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tina_nli.corpora.sample import SAMPLE

ARCHITECTURES = (
    *("bert", "roberta", "xlm-roberta", "deberta", "deberta-v2", "modernbert"),
    *("electra", "albert", "distilbert", "bart", "xlnet", "gpt2"),
)
TEXT = (SAMPLE / "train.tsv").read_text("utf-8").split()
WORDS = sorted({word.strip(".").lower() for word in TEXT} | {"not", "."})
LETTERS = [chr(code) for code in range(33, 127)]


def _byte_pairs(specials):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=700, special_tokens=specials, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(TEXT, trainer)
    model = json.loads(tokenizer.to_str())["model"]
    return {"vocab": model["vocab"], "merges": [tuple(pair) for pair in model["merges"]]}


def _pieces(specials):
    pieces = [*specials, "▁", *LETTERS, *(f"▁{word}" for word in WORDS)]
    return [(piece, -1.0) for piece in pieces]


def _tokenizer(kind):
    if kind in ("bert", "electra", "distilbert", "modernbert"):
        words = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *LETTERS])
        has_segments = kind in ("bert", "electra")
        maker = transformers.BertTokenizer if has_segments else transformers.DistilBertTokenizer
        return maker(vocab={word: at for at, word in enumerate(words)})
    if kind == "gpt2":
        return transformers.GPT2Tokenizer(**_byte_pairs(["<|endoftext|>"]))
    if kind == "deberta":
        specials = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"]
        return transformers.DebertaTokenizer(**_byte_pairs(specials))
    if kind == "t5":
        return transformers.T5Tokenizer(vocab=_pieces(["<pad>", "</s>", "<unk>"]), extra_ids=0)
    by_pieces = {
        "xlnet": ("XLNet", "<unk> <s> </s> <cls> <sep>"),
        "albert": ("Albert", "<pad> <unk> [CLS] [SEP] [MASK]"),
        "deberta-v2": ("DebertaV2", "[PAD] [CLS] [SEP] [UNK] [MASK]"),
        "xlm-roberta": ("XLMRoberta", "<s> <pad> </s> <unk> <mask>"),
    }
    if kind in by_pieces:
        name, specials = by_pieces[kind]
        return getattr(transformers, f"{name}Tokenizer")(vocab=_pieces(specials.split()))
    return transformers.RobertaTokenizer(**_byte_pairs(["<s>", "<pad>", "</s>", "<unk>", "<mask>"]))


_BERT_LIKE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
    "initializer_range": 0.2,
}
_RELATIVE = {
    "relative_attention": True,
    "position_biased_input": False,
    "pos_att_type": ["p2c", "c2p"],
    "pooler_hidden_size": 32,
    "type_vocab_size": 0,
}
_SIDE = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
_SHAPES = {
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0},
    "xlnet": {"d_model": 32, "n_layer": 2, "n_head": 2, "d_inner": 64},
    "t5": {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    | {"decoder_start_token_id": 0},
    "bart": {"d_model": 32}
    | {f"{part}_{key}": n for part in ("encoder", "decoder") for key, n in _SIDE.items()},
    "distilbert": {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64},
    "albert": _BERT_LIKE | {"embedding_size": 16},
    "electra": _BERT_LIKE | {"embedding_size": 16},
    "modernbert": _BERT_LIKE
    | {"local_attention": 16, "classifier_pooling": "mean"}
    | {f"{name}_token_id": at for name, at in (("cls", 2), ("bos", 2), ("sep", 3), ("eos", 3))},
    "deberta": _BERT_LIKE | _RELATIVE,
    # DeBERTa-v3's settings, with few enough buckets for a long pair to reach the logarithmic ones.
    "deberta-v2": _BERT_LIKE
    | _RELATIVE
    | {"position_buckets": 32, "norm_rel_ebd": "layer_norm", "share_att_key": True},
}


def save_tiny_model(folder, kind, labels, dropout=0.0):
    """With no labels, a base model that has no head."""
    torch.manual_seed(0)
    tokenizer = _tokenizer(kind)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        **_SHAPES.get(kind, _BERT_LIKE),
    )
    for name, value in config.to_dict().items():
        if "drop" in name and "layerdrop" not in name and isinstance(value, int | float):
            setattr(config, name, dropout)
    if kind == "t5":
        model = transformers.T5ForConditionalGeneration(config)
    elif labels:
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: at for at, label in enumerate(labels)}
        model = transformers.AutoModelForSequenceClassification.from_config(config)
    else:
        model = transformers.AutoModel.from_config(config)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
