"""T5 as an NLI model, through the prompts that it was trained with."""

from contextlib import nullcontext

import torch
import transformers
from tqdm.auto import tqdm

from tina_nli.data.answers import Predictions
from tina_nli.data.pairs import Pairs
from tina_nli.logic.labels import THREE_WAY, TWO_WAY, label_named
from tina_nli.models.cpu_kernels import FastCpuKernels
from tina_nli.models.loading import MAX_LENGTH, load_tokenizer, loading
from tina_nli.models.prediction import best_device, token_batches

_PROMPTS: dict[tuple[str, ...], str] = {
    THREE_WAY: "mnli hypothesis: {hypothesis} premise: {premise}",
    TWO_WAY: "rte sentence1: {premise} sentence2: {hypothesis}",
}
_LONGEST_ANSWER_TOKENS = 8


class TextToTextPredictor:
    """An answer that names no label is kept as it is, and so counts as wrong."""

    def __init__(self, name: str, beams: int = 1, bf16: bool = False) -> None:
        with loading(name):
            self.tokenizer = load_tokenizer(name)
            self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                name, dtype=torch.bfloat16 if bf16 else torch.float32, trust_remote_code=False
            )
        self.beams = beams

    def __call__(self, pairs: Pairs) -> Predictions:
        device = best_device()
        self.model.to(device)
        prompts = [
            _PROMPTS[pairs.scheme].format(premise=premise, hypothesis=hypothesis)
            for premise, hypothesis in zip(pairs.premises, pairs.hypotheses, strict=True)
        ]
        lengths = list(map(len, self.tokenizer(prompts, verbose=False)["input_ids"]))
        labels = [""] * len(prompts)
        batches = list(token_batches([length // 4 + 1 for length in lengths], device))
        for batch in tqdm(batches, "Predicting", delay=1):
            inputs = self.tokenizer(
                [prompts[at] for at in batch],
                padding=True,
                truncation=True,
                max_length=MAX_LENGTH,
                return_tensors="pt",
            ).to(device)
            with FastCpuKernels() if device.type == "cpu" else nullcontext():
                output = self.model.generate(
                    **inputs,
                    num_beams=self.beams,
                    do_sample=False,
                    max_new_tokens=_LONGEST_ANSWER_TOKENS,
                )
            answers = self.tokenizer.batch_decode(output, skip_special_tokens=True)
            for at, answer in zip(batch, answers, strict=True):
                labels[at] = label_named(answer) or answer
        return Predictions(labels, pairs.scheme, truncated=sum(n > MAX_LENGTH for n in lengths))
