"""tina/assin-pt-aug. `tina build assin-pt --out tina/assin-pt-aug` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class AssinPtAug(AugmentedBuilder):
    """European Portuguese ASSIN, with rows derived by negation."""

    SOURCE = "assin-pt"
