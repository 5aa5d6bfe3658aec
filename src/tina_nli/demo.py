"""The whole pipeline on the bundled sample."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from tina_nli.augmentation.build import build
from tina_nli.corpora.sample import SAMPLE
from tina_nli.corpora.source import Source
from tina_nli.models.predictors import check_model, predictor_of
from tina_nli.scoring.scores import SetScores
from tina_nli.training.run import train

# The first triplets of the test file, whatever the models answer.
_EXAMPLES = slice(6)


class Example(BaseModel):
    premise: str
    hypothesis: str
    label: str
    before: str
    after: str


class Demo(BaseModel):
    before: dict[str, SetScores]
    after: dict[str, SetScores]
    examples: list[Example]


def demo(model: str, out: Path | None = None, overwrite: bool = False) -> Demo:
    """Build under `out`/dataset, train into `out`/model, and compare before and after."""
    check_model(model)
    with TemporaryDirectory() as scratch:
        dataset = (out or Path(scratch)) / "dataset"
        build(SAMPLE / "train.tsv", dataset, overwrite=overwrite)
        trained = train(
            model=model,
            dataset=dataset,
            epochs=2,
            evaluate_on=[SAMPLE / "ordinary.tsv", SAMPLE / "negated.tsv"],
            evaluate_before=True,
            out=out and out / "model",
            overwrite=overwrite,
        )
    assert trained is not None
    pairs = Source(SAMPLE / "negated.tsv").load()[_EXAMPLES]
    before, after = (predictor_of(each)(pairs).labels for each in (model, trained))
    rows = zip(pairs.premises, pairs.hypotheses, pairs.labels, before, after, strict=True)
    examples = [Example(**dict(zip(Example.model_fields, row, strict=True))) for row in rows]
    return Demo(before=trained.before, after=trained.after, examples=examples)
