"""The training loop.

Every rank draws the same global batch from the seed and takes its own share. No loader or
random state is kept, so the result depends neither on the number of devices nor on restarts.
"""

import copy
import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm.auto import tqdm

from tina_nli.errors import TinaError
from tina_nli.models.forward import PairLogits
from tina_nli.models.loading import Classifier, Encoded
from tina_nli.training.config import TrainConfig
from tina_nli.training.launch import precision_of
from tina_nli.training.loss import row_losses
from tina_nli.training.optimiser import freeze, learning_rate, make_optimizer
from tina_nli.training.rows import Rows
from tina_nli.training.state import Progress, Weights, load_state, save_state, weights_of


@dataclass
class Trainer:
    classifier: Classifier
    config: TrainConfig
    accelerator: Any
    progress: Progress = field(default_factory=lambda: Progress({}))

    def __post_init__(self) -> None:
        accelerator, model = self.accelerator, self.classifier.model
        self.precision = precision_of(self.config, accelerator)
        bf16 = self.precision == "bf16"
        self.teacher = None
        if self.config.distil and not self.classifier.has_new_head:
            start = replace(self.classifier, model=copy.deepcopy(model).requires_grad_(False))
            self.teacher = PairLogits(start, bf16).to(accelerator.device).eval()
        freeze(model, self.config.freeze_layers)
        is_sharded = accelerator.distributed_type == "FSDP"
        forward = PairLogits(self.classifier, bf16, padded=is_sharded)
        forward._no_split_modules = model._no_split_modules  # Tells FSDP where to shard.
        self.model, self.optimizer = accelerator.prepare(
            forward, make_optimizer(forward, self.config)
        )

    def fit(self, rows: Rows, held_out: Rows | None = None, state: Path | None = None) -> Weights:
        """Train on from `progress`, saving to `state`. The main rank gets the weights to keep."""
        config, accelerator, progress = self.config, self.accelerator, self.progress
        per_epoch = math.ceil(len(rows) / config.batch_size)
        limits = (config.max_steps, config.epochs and config.epochs * per_epoch)
        steps = min((limit for limit in limits if limit), default=per_epoch)
        best: Weights = {}
        if state and progress.step:
            best = load_state(state, self.model, self.optimizer.optimizer)
            if accelerator.scaler and progress.scaler:
                accelerator.scaler.load_state_dict(progress.scaler)
        quiet = not accelerator.is_main_process
        bar = tqdm(
            desc="Training", total=steps, initial=progress.step, disable=quiet, mininterval=1
        )
        started = time.perf_counter() - progress.seconds
        for batch in _batches(rows, config, progress.step, steps):
            rate = learning_rate(config, progress.step, steps)
            loss = self.step(batch, rate)
            progress.step += 1
            progress.seconds = time.perf_counter() - started
            figures = {"loss": loss, "learning_rate": rate}
            if held_out and (progress.step % per_epoch == 0 or progress.step == steps):
                figures["holdout_accuracy"] = accuracy = self.accuracy(held_out)
                if accuracy > max(progress.holdout_accuracies, default=-1):
                    best = {name: value.clone() for name, value in weights_of(self.model).items()}
                progress.holdout_accuracies.append(accuracy)
            if state and progress.step % config.save_every == 0 and progress.step < steps:
                progress.scaler = accelerator.scaler.state_dict() if accelerator.scaler else None
                save_state(state, progress, self.model, self.optimizer.optimizer, best, not quiet)
            accelerator.log(figures, step=progress.step)
            bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
            bar.update()
        bar.close()
        kept = best if progress.holdout_accuracies else weights_of(self.model)
        return {name.removeprefix("model."): value for name, value in kept.items()}

    def step(self, batch: Rows, rate: float) -> float:
        """One update on a global batch. Returns its mean loss."""
        accelerator = self.accelerator
        seed = np.random.SeedSequence(
            [self.config.seed, self.progress.step, accelerator.process_index]
        )
        torch.manual_seed(int(seed.generate_state(1)[0]))
        self.model.train()
        # Accelerate averages over ranks and accumulation steps; this leaves the mean over rows.
        scale = accelerator.num_processes * accelerator.gradient_accumulation_steps / len(batch)
        totals = torch.zeros(2, device=accelerator.device)
        shares = list(self._shares(batch))
        for number, (share, weight) in enumerate(shares, 1):
            with accelerator.no_sync(self.model) if number < len(shares) else nullcontext():
                encoded, cut = self.classifier.encode(*share.texts())
                loss = self._losses(share, encoded).sum() * weight
                accelerator.backward(loss * scale)
            totals[0] += loss.detach()
            totals[1] += cut * weight
        total, truncated = accelerator.reduce(totals, "sum").tolist()
        norm = self._clip()
        # Under fp16 an overflowing gradient is routine, and the scaler skips that step.
        if not math.isfinite(total + (0 if accelerator.scaler else norm)):
            raise TinaError(
                f"The loss or its gradient stopped being finite at step {self.progress.step + 1}. "
                "Lower --learning-rate or use --precision fp32. The last saved state is kept."
            )
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()
        # On a CPU, allocating the gradients anew costs more than clearing them.
        self.optimizer.zero_grad(set_to_none=accelerator.device.type != "cpu")
        self.progress.truncated += int(truncated)
        return float(total) / len(batch)

    @torch.no_grad()
    def accuracy(self, rows: Rows) -> float:
        """The share of rows whose best label is an allowed one. Each row counts once."""
        self.model.eval()
        right = torch.zeros((), dtype=torch.long, device=self.accelerator.device)
        for start in range(0, len(rows), self.config.batch_size):
            for share, weight in self._shares(rows[start : start + self.config.batch_size]):
                answers = self.model(self.classifier.encode(*share.texts())[0]).argmax(-1).cpu()
                right += weight * int(share.allow(answers.numpy()).sum())
        return int(self.accelerator.reduce(right, "sum")) / len(rows)

    def _clip(self) -> float:
        return float(
            self.accelerator.clip_grad_norm_(self.model.parameters(), self.config.max_grad_norm)
        )

    def _shares(self, batch: Rows) -> Iterator[tuple[Rows, int]]:
        """This rank's micro-batches. A rank with no rows keeps in step on one of weight 0."""
        ranks, rank = self.accelerator.num_processes, self.accelerator.process_index
        most = math.ceil(len(batch) / ranks)
        size = self.config.micro_batch_size or most
        own = batch[rank::ranks]
        for start in range(0, most, size):
            share = own[start : start + size]
            yield (share, 1) if len(share) else (batch[:1], 0)

    def _losses(self, rows: Rows, encoded: list[Encoded]) -> torch.Tensor:
        logits = self.model(encoded)
        losses = row_losses(logits, torch.tensor(rows.labels), torch.tensor(rows.rejected))
        originals = np.flatnonzero(rows.ordinary).tolist()
        if self.teacher is None or not originals:
            return losses
        with torch.no_grad():
            wanted = self.teacher([encoded[at] for at in originals]).softmax(-1)
        copied = torch.nn.functional.cross_entropy(logits[originals], wanted, reduction="none")
        mixed = losses.clone()
        mixed[originals] = torch.lerp(losses[originals], copied, self.config.distil)
        return mixed


def _batches(rows: Rows, config: TrainConfig, first: int, steps: int) -> Iterator[Rows]:
    per_epoch = math.ceil(len(rows) / config.batch_size)
    for step in range(first, steps):
        epoch, place = divmod(step, per_epoch)
        if place == 0 or step == first:
            order = np.random.default_rng([config.seed, epoch]).permutation(len(rows))
        yield rows[order[place * config.batch_size : (place + 1) * config.batch_size]]
