"""The `datasets` builder behind every augmented dataset."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

import datasets

from tina_nli.data.augmentation import Augmenter, NegatorSettings, features
from tina_nli.data.catalogue import PUBLISHED
from tina_nli.data.corpora import Source
from tina_nli.data.pairs import Pairs
from tina_nli.errors import TinaError
from tina_nli.logic.derivation import DEFAULT_RULES, NO_RULES, RULE_SETS


@dataclass
class Material:
    """A source's pairs and their negations, shared by the builders of its configs."""

    source: Source
    negator: NegatorSettings

    @cached_property
    def train(self) -> Pairs:
        if "train" not in self.source.splits:
            raise TinaError(
                f"{self.source.name} is for evaluation and has no train split. "
                "Choose a training corpus, such as snli, or your own file."
            )
        return self.source.load("train")

    @cached_property
    def evaluation(self) -> dict[str, Pairs]:
        return {split: self.source.load(split) for split in self.source.reported_splits}

    @cached_property
    def augmenter(self) -> Augmenter:
        return Augmenter(self.train, self.negator, self.evaluation.values())

    @cached_property
    def digest(self) -> str:
        """Changes with the data, the settings or the code, as the builder cache by itself won't."""
        digest = hashlib.sha256(repr(self.negator).encode())
        for pairs in (self.train, *self.evaluation.values()):
            for column in (pairs.premises, pairs.hypotheses, pairs.labels):
                digest.update("\0".join(column).encode())
        package = Path(__file__).parent.parent
        for part in ("logic", "negation", "data"):
            for path in sorted((package / part).rglob("*.*py")):
                digest.update(path.read_bytes())
        return digest.hexdigest()[:16]


class AugmentedBuilder(datasets.ArrowBasedBuilder):
    """One config for each rule set. A subclass names its corpus in `SOURCE`."""

    SOURCE: ClassVar[str]
    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(name) for name in RULE_SETS]
    DEFAULT_CONFIG_NAME = DEFAULT_RULES

    def __init__(self, *args: Any, material: Material | None = None, **kwargs: Any) -> None:
        if material is None:
            source = Source(self.SOURCE)
            material = Material(source, NegatorSettings(source.lang))
        self.material = material
        super().__init__(*args, **{"hash": self.material.digest, **kwargs})

    def _info(self) -> datasets.DatasetInfo:
        corpus = self.material.source.corpus
        return datasets.DatasetInfo(
            description=f"{self.material.source.title}, with rows derived by negation.",
            features=features(self.material.train.scheme),
            citation=corpus.citation if corpus else "",
            license=corpus.licence if corpus else "",
        )

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits = ("train", *self.material.evaluation)
        return [datasets.SplitGenerator(split, {"split": split}) for split in splits]

    def _generate_tables(self, split: str) -> Iterator[tuple[int, Any]]:
        if split == "train":
            yield from enumerate(self.material.augmenter.tables(self.config.name))
        else:
            yield from enumerate(Augmenter(self.material.evaluation[split]).tables(NO_RULES))


def builder_for(source: Source) -> type[AugmentedBuilder]:
    """The source's own script, if it has one."""
    if source.name not in PUBLISHED.values():
        return AugmentedBuilder
    script = import_module(f"tina_nli.dataset_scripts.{source.name.replace('-', '_')}_aug")
    builder: type[AugmentedBuilder] = getattr(script, f"{source.name.title().replace('-', '')}Aug")
    return builder
