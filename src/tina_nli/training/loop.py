"""The training loop.

Every rank draws the same global batch from the seed and takes its own share, and dropout is seeded
by step and rank. No loader or random state is kept, so a restart changes nothing. Another number
of ranks or micro-batch size changes only which units drop out.
"""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import torch
from tqdm.auto import tqdm

from tina_nli.corpora.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.models.classifier import Classifier, Encoded
from tina_nli.models.forward import WHOLE_BATCH, PairLogits, evaluating
from tina_nli.options import option, worded
from tina_nli.training.adapters import add_adapter
from tina_nli.training.config import TrainConfig
from tina_nli.training.launch import precision_of
from tina_nli.training.loss import label_losses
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
from tina_nli.training.teacher import Teacher

logger = logging.getLogger(__name__)

_STEPS_BETWEEN_WAITS = 10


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
        rank, is_sharded = self.config.adapter_rank, accelerator.distributed_type == "FSDP"
        if rank and self.classifier.has_new_head:
            raise TinaError(f"A new head must train whole. Pass {option('adapter_rank', 0)}.")
        self.teacher = None
        if self.config.distil and not self.classifier.has_new_head:
            self.teacher = Teacher(self.classifier, self.config, accelerator, bf16)
        freeze(model, self.config.freeze_layers)
        if rank:
            torch.manual_seed(self.config.seed)
            add_adapter(model, rank)
        if is_sharded:
            forward = PairLogits(self.classifier, bf16, route=WHOLE_BATCH)
            # Accelerate reads this to choose where to shard, and many models leave it empty.
            kinds: Any = sorted({type(layer).__name__ for layer in layers_of(model)})
            forward._no_split_modules = kinds
        else:
            model.to(accelerator.device)
            forward = PairLogits(self.classifier, bf16, "train")
        self.precision = "fp32" if bf16 and not forward.bf16 else self.precision
        self._trained = [name for name, w in forward.named_parameters() if w.requires_grad]
        self._best: Weights = {}
        self._unsettled: list[tuple[float, torch.Tensor, torch.Tensor]] = []
        self._cut = 0
        self._stop_requested, self._must_stop = Event(), False
        self.model, self.optimizer = accelerator.prepare(
            forward, make_optimizer(forward, self.config)
        )
        # Not in each step, where a walk over the modules would keep a GPU waiting.
        self._parameters = list(self.model.parameters())
        self.model.train(self.config.dropout)
        for layer in without_dropout(model, accelerator.device):
            layer.eval()

    def fit(self, rows: Pairs, held_out: Pairs | None = None) -> Weights:
        """Train on from `progress`. The main rank gets the trained weights to keep."""
        config, progress = self.config, self.progress
        per_epoch = math.ceil(len(rows) / config.batch_size)
        limits = (config.max_steps, config.epochs and config.epochs * per_epoch)
        steps = min((limit for limit in limits if limit), default=per_epoch)
        self._restore()
        quiet = not self.accelerator.is_main_process or progress.is_trained
        shown = {"total": steps, "initial": progress.step, "disable": quiet, "mininterval": 1}
        started = time.perf_counter() - progress.seconds
        # The guard scores held-out rows itself, so one epoch leaves nothing to do with them here.
        held_out = None if steps <= per_epoch and config.guard is not None else held_out
        patience = 1 if self.accelerator.device.type == "cpu" else _STEPS_BETWEEN_WAITS
        with ExitStack() as stack:
            self._stop_requested = stack.enter_context(stop_requests())
            # Once the bar shows, a Ctrl-C must find every rank ready for it.
            self.accelerator.wait_for_everyone()
            bar = stack.enter_context(tqdm(desc="Training", **shown))
            for batch in _batches(rows, config, progress.step, steps):
                self.step(batch, learning_rate(config, progress.step, steps))
                progress.step += 1
                is_last, is_due = progress.step == steps, progress.step % config.save_every == 0
                ends_epoch = held_out and (is_last or progress.step % per_epoch == 0)
                if is_last or is_due or ends_epoch or progress.step % patience == 0:
                    bar.set_postfix(loss=f"{self.settle():.3f}", refresh=False)
                progress.seconds = time.perf_counter() - started
                if held_out and ends_epoch:
                    figures = {"holdout_accuracy": self._keep_if_best(held_out)}
                    self.accelerator.log(figures, step=progress.step)
                bar.update()
                if not is_last:
                    self._save_or_stop(is_due)
            if not progress.is_trained:
                self._best = self._best if progress.holdout_accuracies else self._weights()
                progress.is_trained = True
                self._save_or_stop(True)
        return {name.removeprefix("model."): value for name, value in self._best.items()}

    def step(self, batch: Pairs, rate: float) -> None:
        """One update on a global batch. Nothing in it waits for the device; `settle` does."""
        accelerator, config = self.accelerator, self.config
        seed = np.random.SeedSequence([config.seed, self.progress.step, accelerator.process_index])
        torch.manual_seed(int(seed.generate_state(1)[0]))
        # Accelerate averages over ranks and accumulation steps; this leaves the mean over rows.
        scale = accelerator.num_processes * accelerator.gradient_accumulation_steps
        shares, total = list(self._shares(batch)), torch.zeros((), device=accelerator.device)
        for number, (share, weight) in enumerate(shares, 1):
            with accelerator.no_sync(self.model) if number < len(shares) else nullcontext():
                encoded, cut = self.classifier.encode(share.premises, share.hypotheses)
                loss = self._losses(share, encoded).sum() * (weight / len(batch))
                accelerator.backward(loss * scale)
            total, self._cut = total + loss.detach(), self._cut + cut * weight
        norm = accelerator.clip_grad_norm_(self._parameters, config.max_grad_norm)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()
        # On a CPU, allocating the gradients anew costs more than clearing them.
        self.optimizer.zero_grad(set_to_none=accelerator.device.type != "cpu")
        self._unsettled.append((rate, total, norm))

    def settle(self) -> float:
        """Check and log the steps since the last call, and return the latest one's loss."""
        accelerator, progress = self.accelerator, self.progress
        rates, totals, norms = zip(*self._unsettled, strict=True)
        # Summed over the ranks, since all must stop after the same step.
        counts = torch.tensor([self._cut, self._stop_requested.is_set()], device=accelerator.device)
        summed = accelerator.reduce(torch.cat([torch.stack(totals), counts]), "sum")
        *losses, cut, self._must_stop = summed.tolist()
        first = progress.step - len(losses) + 1
        for step, (rate, loss, norm) in enumerate(zip(rates, losses, norms, strict=True), first):
            # Under fp16 an overflowing gradient is routine, and the scaler skips that step.
            if not math.isfinite(loss + (0 if accelerator.scaler else float(norm))):
                raise TinaError(
                    f"The loss or its gradient stopped being finite at step {step}. "
                    f"Lower {option('learning_rate')} or use {option('precision', 'fp32')}."
                )
            accelerator.log({"loss": loss, "learning_rate": rate}, step=step)
        progress.truncated, self._cut, self._unsettled = progress.truncated + int(cut), 0, []
        return float(losses[-1])

    @torch.no_grad()
    def accuracy(self, rows: Pairs) -> float:
        """The share of rows whose best label is an allowed one. Each row counts once."""
        right, size = torch.tensor(0, device=self.accelerator.device), self.config.batch_size
        with evaluating(self.model):
            for start in range(0, len(rows), size):
                for share, weight in self._shares(rows[start : start + size]):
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
        if self.teacher:
            return self.teacher.losses(self.model, rows, encoded)
        return label_losses(self.model(encoded), rows)[0]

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
