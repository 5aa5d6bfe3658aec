"""tina/snli-aug. `tina build snli --out tina/snli-aug` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class SnliAug(AugmentedBuilder):
    """SNLI, with rows derived by negation."""

    SOURCE = "snli"
