"""The whole pipeline on the bundled sample."""

from pathlib import Path
from typing import Any

from tina_nli.data.corpora import Source
from tina_nli.jobs.build import build
from tina_nli.jobs.train import train
from tina_nli.models.prediction import load_predictor
from tina_nli.training.config import make_config

SAMPLE = Path(__file__).with_name("sample")
# The first triplets of the test file, whatever the models answer.
_EXAMPLES = range(6)


def demo(model: str, out: Path, overwrite: bool = False) -> dict[str, Any]:
    """Build under `out`/dataset, train into `out`/model, and compare before and after."""
    build(Source(str(SAMPLE / "train.tsv")), out / "dataset", overwrite=overwrite)
    config = make_config(
        model=model,
        dataset=str(out / "dataset"),
        epochs=2,
        evaluate_on=f"{SAMPLE / 'ordinary.tsv'},{SAMPLE / 'negated.tsv'}",
        evaluate_before=True,
    )
    record = train(config, out / "model", overwrite=overwrite)
    assert record is not None
    pairs = Source(str(SAMPLE / "negated.tsv")).load().select(_EXAMPLES)
    before, after = (load_predictor(name)(pairs).labels for name in (model, str(out / "model")))
    rows = zip(pairs.premises, pairs.hypotheses, pairs.labels, before, after, strict=True)
    keys = ("premise", "hypothesis", "label", "before", "after")
    examples = [dict(zip(keys, row, strict=True)) for row in rows]
    return {"before": record["before"], "after": record["results"], "examples": examples}
