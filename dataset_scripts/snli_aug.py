"""tina/snli-aug. `tina build snli --out tina/snli-aug` writes it with its card."""

from tina_nli.augmentation.builder import AugmentedBuilder


class SnliAug(AugmentedBuilder):
    """SNLI, with rows derived by negation."""

    SOURCE = "snli"
