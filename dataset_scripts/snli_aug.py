"""tina/snli-aug: SNLI with rows derived by negation. `tina build snli --out DIR` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class SnliAug(AugmentedBuilder):
    SOURCE = "snli"
