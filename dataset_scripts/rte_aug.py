"""tina/rte-aug. `tina build rte --out tina/rte-aug` writes it with its card."""

from tina_nli.augmentation.builder import AugmentedBuilder


class RteAug(AugmentedBuilder):
    """RTE, with rows derived by negation."""

    SOURCE = "rte"
