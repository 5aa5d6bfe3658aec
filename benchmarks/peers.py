"""What a competent user would predict with. Each sorts its pairs by length and batches them.

As a script, it is that user's command: peers.py PEER MODEL FILE BATCH_SIZE
"""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np

os.environ["CI"] = "true"  # Keeps OpenVINO from sending usage statistics.
INPUTS = ("input_ids", "attention_mask")


def available(device):
    """The two runtimes are CPU builds, from: pip install ".[peers]"."""
    installed = [name for name in ("onnxruntime", "openvino") if find_spec(name)]
    return ["torch", *(installed if device.type == "cpu" and find_spec("onnx") else ())]


def export(folder):
    import torch
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(folder)
    ids = torch.randint(5, 50, (2, 9))
    mask = torch.tensor([[1] * 9, [1] * 5 + [0] * 4])
    torch.onnx.export(
        model,
        (),
        Path(folder, "model.onnx"),
        kwargs=dict(zip(INPUTS, (ids, mask), strict=True)),
        input_names=list(INPUTS),
        dynamic_axes={name: {0: "rows", 1: "tokens"} for name in INPUTS},
        dynamo=False,
    )


def _torch(folder):
    import torch
    from transformers import AutoModelForSequenceClassification

    from tina_nli.models.devices import best_device, has_native_bf16

    device = best_device()
    dtype = torch.bfloat16 if has_native_bf16(device) else torch.float32
    model = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=dtype, use_kernels=False
    )
    model.to(device)

    @torch.inference_mode()
    def run(inputs):
        tensors = {name: torch.from_numpy(each).to(device) for name, each in inputs.items()}
        return model(**tensors).logits.float().cpu().numpy()

    return run


def _onnxruntime(folder):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(Path(folder, "model.onnx"), options)
    return lambda inputs: session.run(None, inputs)[0]


def _openvino(folder):
    import openvino

    compiled = openvino.Core().compile_model(Path(folder, "model.onnx"), "CPU")
    return lambda inputs: compiled(inputs)[0]


def load(name, folder):
    from transformers import AutoTokenizer

    run, tokenizer = globals()[f"_{name}"](folder), AutoTokenizer.from_pretrained(folder)

    def predict(premises, hypotheses, size):
        ids = tokenizer(premises, hypotheses, truncation=True, max_length=512)["input_ids"]
        order = np.argsort(list(map(len, ids)))
        batches = (
            tokenizer.pad({"input_ids": [ids[at] for at in rows]}, return_tensors="np")
            for rows in np.split(order, range(size, len(ids), size))
        )
        logits = np.concatenate([run({key: batch[key] for key in INPUTS}) for batch in batches])
        return logits.argmax(1)[order.argsort()]

    return predict


if __name__ == "__main__":
    peer, model, file, batch_size = sys.argv[1:]
    rows = list(map(json.loads, Path(file).read_text().splitlines()))
    sides = ([row[side] for row in rows] for side in ("premise", "hypothesis"))
    print(*load(peer, model)(*sides, int(batch_size)), sep="\n")
