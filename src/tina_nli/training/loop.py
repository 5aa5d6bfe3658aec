"""The training loop.

Every rank draws the same global batch from the seed and takes its own share, and dropout is seeded
by step and rank. No loader or random state is kept, so a restart changes nothing. Another number
of ranks or micro-batch size changes only which units drop out.
"""

import copy
import logging
import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import torch
from tqdm.auto import tqdm

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.models.classifier import Classifier, Encoded
from tina_nli.models.forward import WHOLE_BATCH, PairLogits
from tina_nli.options import option, worded
from tina_nli.training.config import TrainConfig
from tina_nli.training.launch import precision_of
from tina_nli.training.loss import allowed_labels, row_losses
from tina_nli.training.optimiser import (
    freeze,
    layers_of,
    learning_rate,
    make_optimizer,
    without_dropout,
)
from tina_nli.training.rows import allow
from tina_nli.training.state import (
    Progress,
    Weights,
    load_state,
    save_state,
    training_tensors,
    weights_of,
)
from tina_nli.training.stopping import stop_requests

logger = logging.getLogger(__name__)


@dataclass
class Trainer:
    classifier: Classifier
    config: TrainConfig
    accelerator: Any
    progress: Progress = field(default_factory=Progress)
    state: Path | None = None
    """Where the run is saved, and continued from."""

    def __post_init__(self) -> None:
        accelerator, model = self.accelerator, self.classifier.model
        self.precision = precision_of(self.config, accelerator)
        bf16 = self.precision == "bf16"
        self.teacher = None
        if self.config.distil and not self.classifier.has_new_head:
            start = copy.deepcopy(model).requires_grad_(False).to(accelerator.device).eval()
            self.teacher = PairLogits(replace(self.classifier, model=start), bf16)
        freeze(model, self.config.freeze_layers)
        if accelerator.distributed_type == "FSDP":
            forward = PairLogits(self.classifier, bf16, WHOLE_BATCH)
            # Accelerate reads this to choose where to shard, and many models leave it empty.
            forward._no_split_modules = sorted({type(each).__name__ for each in layers_of(model)})  # type: ignore[assignment]
        else:
            model.to(accelerator.device)
            forward = PairLogits(self.classifier, bf16, gradients=True)
        self.precision = "fp32" if bf16 and not forward.bf16 else self.precision
        self._trained = [name for name, w in forward.named_parameters() if w.requires_grad]
        self._without_dropout = without_dropout(model, accelerator.device)
        self._best: Weights = {}
        self._stop_requested, self._must_stop = Event(), False
        self.model, self.optimizer = accelerator.prepare(
            forward, make_optimizer(forward, self.config)
        )

    def fit(self, rows: Pairs, held_out: Pairs | None = None) -> Weights:
        """Train on from `progress`. The main rank gets the trained weights to keep."""
        config, progress = self.config, self.progress
        per_epoch = math.ceil(len(rows) / config.batch_size)
        limits = (config.max_steps, config.epochs and config.epochs * per_epoch)
        steps = min((limit for limit in limits if limit), default=per_epoch)
        self._restore()
        quiet = not self.accelerator.is_main_process or progress.is_trained
        bar = tqdm(
            desc="Training", total=steps, initial=progress.step, disable=quiet, mininterval=1
        )
        started = time.perf_counter() - progress.seconds
        with bar, stop_requests() as self._stop_requested:
            for batch in _batches(rows, config, progress.step, steps):
                rate = learning_rate(config, progress.step, steps)
                figures = {"loss": self.step(batch, rate), "learning_rate": rate}
                progress.step += 1
                progress.seconds = time.perf_counter() - started
                if held_out and (progress.step % per_epoch == 0 or progress.step == steps):
                    figures["holdout_accuracy"] = self._keep_if_best(held_out)
                self.accelerator.log(figures, step=progress.step)
                bar.set_postfix(loss=f"{figures['loss']:.3f}", refresh=False)
                bar.update()
                if progress.step < steps:
                    self._save_or_stop(progress.step % config.save_every == 0)
            if not progress.is_trained:
                self._best = self._best if progress.holdout_accuracies else self._weights()
                progress.is_trained = True
                self._save_or_stop(True)
        return {name.removeprefix("model."): value for name, value in self._best.items()}

    def step(self, batch: Pairs, rate: float) -> float:
        """One update on a global batch. Returns its mean loss."""
        accelerator = self.accelerator
        seed = np.random.SeedSequence(
            [self.config.seed, self.progress.step, accelerator.process_index]
        )
        torch.manual_seed(int(seed.generate_state(1)[0]))
        self.model.train()
        for layer in self._without_dropout:
            layer.eval()
        # Accelerate averages over ranks and accumulation steps; this leaves the mean over rows.
        scale = accelerator.num_processes * accelerator.gradient_accumulation_steps / len(batch)
        totals = torch.zeros(3, device=accelerator.device)
        shares = list(self._shares(batch))
        for number, (share, weight) in enumerate(shares, 1):
            with accelerator.no_sync(self.model) if number < len(shares) else nullcontext():
                encoded, cut = self.classifier.encode(share.premises, share.hypotheses)
                loss = self._losses(share, encoded).sum() * weight
                accelerator.backward(loss * scale)
            totals[0] += loss.detach()
            totals[1] += cut * weight
        totals[2] = self._stop_requested.is_set()  # All ranks must stop after the same step.
        total, truncated, self._must_stop = accelerator.reduce(totals, "sum").tolist()
        norm = float(
            accelerator.clip_grad_norm_(self.model.parameters(), self.config.max_grad_norm)
        )
        # Under fp16 an overflowing gradient is routine, and the scaler skips that step.
        if not math.isfinite(total + (0 if accelerator.scaler else norm)):
            raise TinaError(
                f"The loss or its gradient stopped being finite at step {self.progress.step + 1}. "
                f"Lower {option('learning_rate')} or use {option('precision', 'fp32')}."
            )
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()
        # On a CPU, allocating the gradients anew costs more than clearing them.
        self.optimizer.zero_grad(set_to_none=accelerator.device.type != "cpu")
        self.progress.truncated += int(truncated)
        return float(total) / len(batch)

    @torch.no_grad()
    def accuracy(self, rows: Pairs) -> float:
        """The share of rows whose best label is an allowed one. Each row counts once."""
        self.model.eval()
        right = torch.zeros((), dtype=torch.long, device=self.accelerator.device)
        for start in range(0, len(rows), self.config.batch_size):
            for share, weight in self._shares(rows[start : start + self.config.batch_size]):
                logits = self.model(self.classifier.encode(share.premises, share.hypotheses)[0])
                right += weight * int(allow(share, logits.argmax(-1).cpu().numpy()).sum())
        return int(self.accelerator.reduce(right, "sum")) / len(rows)

    def _shares(self, batch: Pairs) -> Iterator[tuple[Pairs, int]]:
        """This rank's micro-batches. A rank with no rows keeps in step on one of weight 0."""
        ranks, rank = self.accelerator.num_processes, self.accelerator.process_index
        most = math.ceil(len(batch) / ranks)
        size = self.config.micro_batch_size or most
        own = batch[rank::ranks]
        for start in range(0, most, size):
            share = own[start : start + size]
            yield (share, 1) if len(share) else (batch[:1], 0)

    def _losses(self, rows: Pairs, encoded: list[Encoded]) -> torch.Tensor:
        logits = self.model(encoded)
        labels, rejected, own = (
            torch.tensor(rows.numbers(name), device=logits.device)
            for name in ("label", "rejected", "own")
        )
        allowed = allowed_labels(labels, rejected, logits.shape[-1])
        losses = row_losses(logits, allowed)
        originals = np.flatnonzero(rows.numbers("ordinary")).tolist()
        if self.teacher is None or not originals:
            return losses
        with torch.no_grad():
            wanted = self.teacher([encoded[at] for at in originals]).softmax(-1)
        # A user's label may be there to correct the model, so only what it allows is copied.
        wanted = torch.where(own[originals, None] & ~allowed[originals], 0, wanted + 1e-12)
        wanted /= wanted.sum(-1, keepdim=True)
        copied = torch.nn.functional.cross_entropy(logits[originals], wanted, reduction="none")
        mixed = losses.clone()
        mixed[originals] = torch.lerp(losses[originals], copied, self.config.distil)
        return mixed

    def _keep_if_best(self, held_out: Pairs) -> float:
        accuracy, earlier = self.accuracy(held_out), self.progress.holdout_accuracies
        if accuracy >= max(earlier, default=0):
            self._best = {name: value.clone() for name, value in self._weights().items()}
        earlier.append(accuracy)
        return accuracy

    def _weights(self) -> Weights:
        weights = weights_of(self.model)
        return {name: weights[name] for name in self._trained if name in weights}

    def _restore(self) -> None:
        progress, scaler = self.progress, self.accelerator.scaler
        shares = [self.accelerator.num_processes, self.config.micro_batch_size]
        if self.state and progress.step:
            self._best = load_state(self.state, self.model, self.optimizer.optimizer)
            if scaler and progress.scaler:
                scaler.load_state_dict(progress.scaler)
            if progress.shares not in (None, shares) and not progress.is_trained:
                logger.warning(
                    "The batches are shared out otherwise than before. The rows and steps are the "
                    "same, but other units drop out, so the weights will differ as by another seed."
                )
        progress.shares = shares

    def _save_or_stop(self, is_due: bool) -> None:
        progress, scaler = self.progress, self.accelerator.scaler
        if self.state and (is_due or self._must_stop):
            progress.scaler = scaler.state_dict() if scaler else None
            optimizer = self.optimizer.optimizer
            tensors = {} if progress.is_trained else training_tensors(self.model, optimizer)
            if self.accelerator.is_main_process:
                save_state(self.state, progress, self._best, tensors)
            if self._must_stop:
                self.accelerator.wait_for_everyone()  # Or the launcher may end the rank that saves.
                again = worded("Make the same call", "Run the same command")
                logger.warning("Saved at step %s. %s again to continue.", progress.step, again)
        if self._must_stop:
            raise KeyboardInterrupt


def _batches(rows: Pairs, config: TrainConfig, first: int, steps: int) -> Iterator[Pairs]:
    per_epoch = math.ceil(len(rows) / config.batch_size)
    for step in range(first, steps):
        epoch, place = divmod(step, per_epoch)
        if place == 0 or step == first:
            order = np.random.default_rng([config.seed, epoch]).permutation(len(rows))
        yield rows[order[place * config.batch_size : (place + 1) * config.batch_size]]
