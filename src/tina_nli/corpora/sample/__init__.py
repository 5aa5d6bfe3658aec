"""The demo's model-written, model-labelled pairs. The test files share no scene with train.tsv."""

from pathlib import Path

SAMPLE = Path(__file__).parent
