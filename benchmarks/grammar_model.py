"""Fine-tune DistilBERT on CoLA, as a stand-in for the paper's grammar model.

Usage: TINA_DATA_DIR=… python benchmarks/grammar_model.py OUT
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import transformers
from datasets import Dataset
from sklearn.metrics import accuracy_score, matthews_corrcoef

BASE = "distilbert/distilbert-base-uncased"


def cola(name, tokenizer):
    lines = Path(os.environ["TINA_DATA_DIR"], "cola", name).read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    return Dataset.from_list([{**tokenizer(row[3]), "label": int(row[1])} for row in rows])


def main():
    transformers.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(BASE)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        BASE, id2label={0: "unacceptable", 1: "acceptable"}
    )
    model.base_model.embeddings.requires_grad_(False)
    with TemporaryDirectory() as scratch:
        arguments = transformers.TrainingArguments(
            scratch,
            num_train_epochs=2,
            per_device_train_batch_size=64,
            train_sampling_strategy="group_by_length",
            bf16=True,
            use_cpu=True,
            save_strategy="no",
        )
        data = cola("in_domain_train.tsv", tokenizer)
        trainer = transformers.Trainer(
            model, arguments, train_dataset=data, processing_class=tokenizer
        )
        trainer.train()
        trainer.args.train_sampling_strategy = "random"  # Keeps the answers in the rows' order.
        output = trainer.predict(cola("in_domain_dev.tsv", tokenizer))
    model.save_pretrained(sys.argv[1])
    tokenizer.save_pretrained(sys.argv[1])
    pair = output.label_ids, output.predictions.argmax(-1)
    print(json.dumps({"accuracy": accuracy_score(*pair), "matthews": matthews_corrcoef(*pair)}))


if __name__ == "__main__":
    main()
