"""tina/mnli-aug. `tina build mnli --out tina/mnli-aug` writes it with its card."""

from tina_nli.augmentation.builder import AugmentedBuilder


class MnliAug(AugmentedBuilder):
    """MNLI, with rows derived by negation."""

    SOURCE = "mnli"
