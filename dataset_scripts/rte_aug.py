"""tina/rte-aug: RTE with rows derived by negation. `tina build rte --out DIR` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class RteAug(AugmentedBuilder):
    SOURCE = "rte"
