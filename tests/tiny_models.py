"""Tiny random checkpoints, each with its architecture's own kind of tokenizer."""

import json

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tina_nli.jobs.demo import SAMPLE

ARCHITECTURES = ("bert", "roberta", "xlnet", "bart", "gpt2")
TEXT = (SAMPLE / "train.tsv").read_text("utf-8").split()
WORDS = sorted({word.strip(".").lower() for word in TEXT} | {"not", "."})
LETTERS = [chr(code) for code in range(33, 127)]


def _byte_pairs(specials):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=700, special_tokens=specials, initial_alphabet=alphabet
    )
    tokenizer.train_from_iterator(TEXT, trainer)
    model = json.loads(tokenizer.to_str())["model"]
    return {"vocab": model["vocab"], "merges": [tuple(pair) for pair in model["merges"]]}


def _pieces(specials):
    pieces = [*specials, "▁", *LETTERS, *(f"▁{word}" for word in WORDS)]
    return [(piece, -1.0) for piece in pieces]


def _tokenizer(kind):
    if kind == "bert":
        words = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *LETTERS])
        return transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)})
    if kind == "gpt2":
        return transformers.GPT2Tokenizer(**_byte_pairs(["<|endoftext|>"]))
    if kind == "xlnet":
        return transformers.XLNetTokenizer(
            vocab=_pieces(["<unk>", "<s>", "</s>", "<cls>", "<sep>"])
        )
    if kind == "t5":
        return transformers.T5Tokenizer(vocab=_pieces(["<pad>", "</s>", "<unk>"]), extra_ids=0)
    return transformers.RobertaTokenizer(**_byte_pairs(["<s>", "<pad>", "</s>", "<unk>", "<mask>"]))


def _config(kind, size, tokenizer):
    if kind == "gpt2":
        dropout = dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0)
        shape = {"n_embd": 32, "n_layer": 2, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
        return transformers.GPT2Config(vocab_size=size, **shape, **dropout)
    if kind == "xlnet":
        shape = {"d_model": 32, "n_layer": 2, "n_head": 2, "d_inner": 64}
        dropout = {"dropout": 0.0, "summary_last_dropout": 0.0}
        return transformers.XLNetConfig(
            vocab_size=size, pad_token_id=tokenizer.pad_token_id, **shape, **dropout
        )
    if kind == "t5":
        shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
        return transformers.T5Config(vocab_size=size, decoder_start_token_id=0, **shape)
    if kind == "bart":
        side = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
        shape = {f"{part}_{key}": n for part in ("encoder", "decoder") for key, n in side.items()}
        return transformers.BartConfig(vocab_size=size, d_model=32, dropout=0.0, **shape)
    return transformers.AutoConfig.for_model(
        kind,
        vocab_size=size,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        initializer_range=0.2,
    )


def save_tiny_model(folder, kind, labels):
    """With no labels, a base model that has no head. Dropout is off."""
    torch.manual_seed(0)
    tokenizer = _tokenizer(kind)
    config = _config(kind, len(tokenizer), tokenizer)
    if kind == "t5":
        model = transformers.T5ForConditionalGeneration(config)
    elif labels:
        config.id2label = dict(enumerate(labels))
        model = transformers.AutoModelForSequenceClassification.from_config(config)
    else:
        model = transformers.AutoModel.from_config(config)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
