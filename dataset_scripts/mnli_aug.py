"""tina/mnli-aug: MNLI with rows derived by negation. `tina build mnli --out DIR` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class MnliAug(AugmentedBuilder):
    SOURCE = "mnli"
