"""tina/nli-xy. `tina build nli-xy --out tina/nli-xy` runs this builder."""

from collections.abc import Iterator
from typing import Any, ClassVar

import datasets
from datasets.fingerprint import Hasher

from tina_nli.corpora.composed import nli_xy
from tina_nli.corpora.composed.composition import DIRECTIONS, RELATIONS, Row
from tina_nli.logic.labels import TWO_WAY

Splits = dict[str, list[Row]]


class NliXy(datasets.GeneratorBasedBuilder):
    """Contexts crossed with insertion pairs. `splits` gives composed rows of your own."""

    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(name) for name in nli_xy.VERSIONS]
    DEFAULT_CONFIG_NAME = nli_xy.PAPER

    def __init__(
        self,
        *args: Any,
        config_name: str = nli_xy.PAPER,
        splits: Splits | None = None,
        **kwargs: Any,
    ) -> None:
        self.rows = splits or nli_xy.splits(config_name)
        kwargs.setdefault("hash", Hasher.hash(repr(self.rows)))
        super().__init__(*args, config_name=config_name, **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        text, span = datasets.Value("string"), datasets.List(datasets.Value("int32"), length=2)
        features = datasets.Features(
            premise=text,
            hypothesis=text,
            label=datasets.ClassLabel(names=list(TWO_WAY)),
            context=text,
            x=text,
            y=text,
            x_span=span,
            y_span=span,
            monotonicity=datasets.ClassLabel(names=list(DIRECTIONS)),
            relation=datasets.ClassLabel(names=list(RELATIONS)),
        )
        return datasets.DatasetInfo(features=features)

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split in self.rows]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, Row]]:
        yield from enumerate(self.rows[split])
