"""`prepare` and `TinaLoss` in the two stock trainers, on a model whose label order is its own."""

import numpy as np
import pytest
import torch
from sentence_transformers import cross_encoder
from test_library import as_pair
from test_splits import NAMES
from transformers import Trainer, TrainingArguments

from tina_nli import TinaError, TinaLoss, augment, harden, predict, prepare
from tina_nli.logic.labels import THREE_WAY, TWO_WAY

E, N, C = THREE_WAY
# Only the rejected rows speak of a table, and what they reject is all but one label.
ROWS = [
    {"premise": f"{name} is here.", "hypothesis": hypothesis, "label": label, "rejected": rejected}
    for name in NAMES
    for hypothesis, label, rejected in (
        ("a man", E, False),
        ("a dog", C, False),
        ("a table", E, True),
        ("a table", C, True),
    )
]
SETTINGS = {"max_steps": 250, "learning_rate": 3e-3, "save_strategy": "no", "use_cpu": True}


def tokenised(rows, tokenizer):
    return rows.map(lambda batch: tokenizer(batch["premise"], batch["hypothesis"]), batched=True)


def trainer_for(model, tokenizer, rows, folder, **settings):
    return Trainer(
        model,
        TrainingArguments(folder, **SETTINGS | settings),
        train_dataset=tokenised(rows, tokenizer),
        processing_class=tokenizer,
        compute_loss_func=TinaLoss(model),
    )


def assert_learnt(model):
    assert list(predict(model, ROWS[:4])["label"]) == [E, C, N, N]


def test_the_mask_is_in_the_models_order(tiny):
    rows = prepare(ROWS[:4], tiny())
    assert rows.column_names == ["premise", "hypothesis", "labels"]
    assert list(rows["labels"]) == [[0, 1, 0], [1, 0, 0], [1, 0, 1], [0, 1, 1]]
    two_way = prepare(ROWS[:4], tiny("bert", TWO_WAY[::-1]))
    assert list(two_way["labels"]) == [[0, 1], [1, 0], [1, 0], [1, 1]]
    assert list(prepare([("a", "b", "not_entailment")], tiny())["labels"]) == [[1, 0, 1]]


def test_every_augmented_row_is_prepared(tiny, sample):
    rows = augment(sample / "train.tsv")
    allowed = np.array(list(prepare(rows, tiny())["labels"])).sum(1)
    assert allowed.tolist() == [1 + rejected for rejected in rows["rejected"]]


def test_transformers_trainer(tiny, tmp_path):
    model, tokenizer = as_pair(tiny())
    trainer = trainer_for(model, tokenizer, prepare(ROWS, model), tmp_path, bf16=True)
    trainer.train()
    assert_learnt((model, tokenizer))
    assert trainer.evaluate(trainer.train_dataset)["eval_loss"] < 0.3
    assert harden((model, tokenizer), ROWS, precision="fp32").record.training.precision == "fp32"


@pytest.mark.parametrize("kind", ["bert", "gpt2", "bart"])
def test_the_trainers_loss_is_the_mean_over_rows(tiny, tmp_path, kind):
    model, tokenizer = as_pair(tiny(kind))
    if kind == "gpt2":
        tokenizer.pad_token, model.config.pad_token_id = tokenizer.eos_token, tokenizer.eos_token_id
    rows = prepare(ROWS[:8], model)
    answers = predict((model, tokenizer), rows).to_pandas()
    chances = answers[[f"p_{label}" for label in (C, E, N)]].to_numpy()
    expected = -np.log((chances * np.array(list(rows["labels"]))).sum(1)).mean()
    settings = {"per_device_train_batch_size": 3, "gradient_accumulation_steps": 3, "max_steps": 1}
    found = trainer_for(model, tokenizer, rows, tmp_path, **settings).train().training_loss
    assert found == pytest.approx(expected, abs=1e-3)


def test_cross_encoder_trainer(tiny, tmp_path):
    model = cross_encoder.CrossEncoder(str(tiny()), device="cpu")
    arguments = cross_encoder.CrossEncoderTrainingArguments(str(tmp_path), **SETTINGS)
    rows = prepare(ROWS, model)
    cross_encoder.CrossEncoderTrainer(model, arguments, rows, loss=TinaLoss(model)).train()
    assert_learnt(model)


def test_rows_that_were_not_prepared_are_refused(tiny):
    with pytest.raises(TinaError, match="prepare"):
        TinaLoss(as_pair(tiny())[0])({"logits": torch.zeros(3, 3)}, torch.tensor([0, 1, 2]))
