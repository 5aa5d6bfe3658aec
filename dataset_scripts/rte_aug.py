"""tina/rte-aug. `tina build rte --out tina/rte-aug` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class RteAug(AugmentedBuilder):
    """RTE, with rows derived by negation."""

    SOURCE = "rte"
