"""How often bf16 gives fp32's label, alone and with close calls scored again, as by default.

A processor with no bf16 of its own emulates it here, which is slow but rounds the same way.

Usage: python benchmarks/agreement.py MODEL [PAIRS]
"""

import json
import sys
from unittest.mock import patch

import numpy as np
import workloads

from tina_nli.models import classifying
from tina_nli.models.predictors import predictor_of
from tina_nli.models.running import RunOptions


def main(name, count=3000):
    pairs, model = workloads.pairs_for("short", int(count), None), workloads.MODELS.get(name, name)
    with patch.object(classifying, "has_native_bf16", lambda device: True):
        exact, low, default = (
            predictor_of(model, RunOptions(precision=precision))(pairs).probabilities
            for precision in ("fp32", "bf16", "auto")
        )
    figures = {
        "model": name,
        "pairs": len(pairs),
        "other label in bf16": int((low.argmax(1) != exact.argmax(1)).sum()),
        "other label by default": int((default.argmax(1) != exact.argmax(1)).sum()),
        "scored again": int((default != low).any(1).sum()),
        "largest change of a probability": round(float(np.abs(default - exact).max()), 3),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
