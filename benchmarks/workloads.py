"""Pairs and models to time, either real or made here with no download."""

import random
import sys
from pathlib import Path

import torch
import transformers

from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.sample import SAMPLE
from tina_nli.corpora.source import Source
from tina_nli.logic.labels import THREE_WAY
from tina_nli.models.devices import best_device, has_native_bf16
from tina_nli.models.loading import load_classifier

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from tiny_models import save_tiny_model

MODELS = {
    "xsmall": "cross-encoder/nli-deberta-v3-xsmall",
    "base": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "minilm": "cross-encoder/nli-MiniLM2-L6-H768",
    "modernbert": "answerdotai/ModernBERT-base",
    "bert": "google-bert/bert-base-cased",
}
# Each one's family, width, layers and inner width, for random weights of the same shape.
SHAPES = {
    "xsmall": ("deberta-v2", 384, 12, 1536),
    "base": ("deberta-v2", 768, 12, 3072),
    "minilm": ("roberta", 768, 6, 3072),
    "modernbert": ("modernbert", 768, 22, 1152),
    "bert": ("bert", 768, 12, 3072),
}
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
        classifier.model.save_pretrained(folder)
        classifier.tokenizer.save_pretrained(folder)
        return str(folder)
    family, width, layers, inner = SHAPES[name]
    save_tiny_model(folder, family, THREE_WAY, dropout=0.1)
    if weights == "random":
        shape = {"hidden_size": width, "pooler_hidden_size": width, "intermediate_size": inner}
        shape |= {"num_hidden_layers": layers, "num_attention_heads": width // 64}
        shape |= {"initializer_range": 0.02, "position_buckets": 256, "local_attention": 128}
        tiny = transformers.AutoConfig.from_pretrained(folder).to_dict()
        settings = {
            key: shape.get(key, value) for key, value in tiny.items() if key != "layer_types"
        }
        config = transformers.AutoConfig.for_model(**settings)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    return str(folder)


def pairs_for(length, count, tokenizer, weights="real"):
    """SNLI and MNLI training pairs, half each. A passage is several of their premises."""
    sources = map(Source, ("snli", "mnli") if weights == "real" else [SAMPLE / "train.tsv"])
    corpora, draw, rows = [source.load() for source in sources], random.Random(0), []
    for number in range(count):
        pairs = corpora[number % len(corpora)]
        row = draw.randrange(len(pairs))
        premise, hypothesis = pairs.premises[row], pairs.hypotheses[row]
        while length == "passages" and len(tokenizer.tokenize(premise)) < PASSAGE_TOKENS - 25:
            premise += " " + draw.choice(pairs.premises)[:200]
        rows.append((premise, hypothesis, pairs.labels[row]))
    return Pairs.of(*zip(*rows, strict=True))
