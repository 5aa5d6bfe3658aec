"""tina/assin-pt-aug. `tina build assin-pt --out tina/assin-pt-aug` writes it with its card."""

from tina_nli.augmentation.builder import AugmentedBuilder


class AssinPtAug(AugmentedBuilder):
    """European Portuguese ASSIN, with rows derived by negation."""

    SOURCE = "assin-pt"
