"""Pairs and models to time, either real or made here with no download."""

import random
import sys
from itertools import cycle, islice
from pathlib import Path

import torch
import transformers

from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import Source
from tina_nli.logic.labels import THREE_WAY
from tina_nli.models.devices import best_device, has_native_bf16
from tina_nli.models.loading import load_classifier

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from tiny_models import WORDS, save_tiny_model

MODELS = {
    "xsmall": "cross-encoder/nli-deberta-v3-xsmall",
    "base": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "minilm": "cross-encoder/nli-MiniLM2-L6-H768",
    "modernbert": "answerdotai/ModernBERT-base",
    "bert": "google-bert/bert-base-cased",
}
# Each one's family, width, layers, inner width and vocabulary, for random weights of that shape.
SHAPES = {
    "xsmall": ("deberta-v2", 384, 12, 1536, 128100),
    "base": ("deberta-v2", 768, 12, 3072, 128100),
    "minilm": ("roberta", 768, 6, 3072, 50265),
    "modernbert": ("modernbert", 768, 22, 1152, 50368),
    "bert": ("bert", 768, 12, 3072, 28996),
}
# The mean and spread of the logarithm of a premise's and a hypothesis's tokens, in SNLI and MNLI.
LOG_TOKENS = ((2.77, 0.61), (2.23, 0.42))
LENGTHS = ("short", "passages")
PASSAGE_TOKENS = 300


def add_flags(parser, models):
    parser.add_argument("--models", default=models, help=f"of {','.join(MODELS)}, or Hub ids")
    parser.add_argument("--lengths", default=",".join(LENGTHS))
    parser.add_argument("--weights", choices=("real", "random", "tiny"), default="real")
    parser.add_argument("--steps", type=int, default=20, help="timed batches in each round")
    parser.add_argument("--rounds", type=int, default=2)


def machine():
    device = best_device()
    name = torch.cuda.get_device_name() if device.type == "cuda" else device.type
    precision = "bf16" if has_native_bf16(device) else "fp32"
    return {"device": name, "threads": torch.get_num_threads(), "precision": precision}


def batch_size(length):
    return {"short": 32, "passages": 4}[length] * (1 if best_device().type == "cpu" else 8)


def saved_model(name, weights, folder):
    """A folder with a three-way classifier. A model that has no NLI head gets a random one."""
    if weights == "real":
        classifier = load_classifier(MODELS.get(name, name), new_head=THREE_WAY)
        if classifier.has_new_head:
            make_sure(classifier.model)
        classifier.model.save_pretrained(folder)
        classifier.tokenizer.save_pretrained(folder)
        return str(folder)
    family, width, layers, inner, vocabulary = SHAPES[name]
    save_tiny_model(folder, family, THREE_WAY, dropout=0.1)
    if weights == "random":
        shape = {"hidden_size": width, "pooler_hidden_size": width, "intermediate_size": inner}
        shape |= {"num_hidden_layers": layers, "num_attention_heads": width // 64}
        shape |= {"vocab_size": vocabulary}
        shape |= {"initializer_range": 0.02, "position_buckets": 256, "local_attention": 128}
        tiny = transformers.AutoConfig.from_pretrained(folder).to_dict()
        settings = {
            key: shape.get(key, value) for key, value in tiny.items() if key != "layer_types"
        }
        config = transformers.AutoConfig.for_model(**settings)
        model = transformers.AutoModelForSequenceClassification.from_config(config)
        make_sure(model)
        model.save_pretrained(folder)
    return str(folder)


def make_sure(model):
    """A trained head is sure of most answers. A random one's would be scored again in fp32."""
    getattr(model.classifier, "out_proj", model.classifier).bias.data[0] = 3


def pairs_for(length, count, tokenizer, weights="real"):
    """SNLI and MNLI training pairs, half each. A passage is several of their premises.

    Without real weights, the pairs are random words of the same lengths.
    """
    draw, rows = random.Random(0), []
    if weights == "real":
        corpora = [Source(name).load() for name in ("snli", "mnli")]
    else:
        corpora = [made_up_pairs(max(count, 1000), draw)]
    # A repeated pair is scored only once, which would flatter us.
    orders = [cycle(draw.sample(range(len(pairs)), len(pairs))) for pairs in corpora]
    for pairs, order in islice(cycle(zip(corpora, orders, strict=True)), count):
        row = next(order)
        premise, hypothesis = pairs.premises[row], pairs.hypotheses[row]
        tokens = len(tokenizer.tokenize(premise)) if length == "passages" else PASSAGE_TOKENS
        while tokens < PASSAGE_TOKENS - 25:
            more = " " + draw.choice(pairs.premises)[:200]
            premise, tokens = premise + more, tokens + len(tokenizer.tokenize(more))
        rows.append((premise, hypothesis, pairs.labels[row]))
    return Pairs.of(*zip(*rows, strict=True))


def made_up_pairs(count, draw):
    def sentence(mean, spread):
        return " ".join(draw.choices(WORDS, k=max(1, round(draw.lognormvariate(mean, spread)))))

    sides = ([sentence(*side) for _ in range(count)] for side in LOG_TOKENS)
    return Pairs.of(*sides, draw.choices(THREE_WAY, k=count))
