"""tina/mnli-aug. `tina build mnli --out tina/mnli-aug` runs this builder."""

from tina_nli.data.builder import AugmentedBuilder


class MnliAug(AugmentedBuilder):
    """MNLI, with rows derived by negation."""

    SOURCE = "mnli"
