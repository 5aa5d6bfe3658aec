"""The one policy on splits: which is trained on, which are kept from training, which are scored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tina_nli.errors import TinaError
from tina_nli.options import worded

TRAIN, VALIDATION, TEST, NEG = "train", "validation", "test", "neg"
WHOLE = "all"
"""The only split of a file or a table in memory, which serves any job that it is passed to."""

_KIND = re.compile(
    r"(?<![a-z])(?:(?P<train>train(?:ing)?)|(?P<validation>dev|val|valid|validation)"
    r"|(?P<test>test(?:ing)?|eval(?:uation)?))(?:set|data)?(?![a-z])"
)
_PLAIN_DEV = (VALIDATION, "validation_matched", "dev")


def kind_of(split: str) -> str | None:
    found = _KIND.search(split.lower())
    return found.lastgroup if found else None


def split_in(name: str) -> str | None:
    """The split that a file or folder is named for: `dev_r1` for `anli-dev-r1`."""
    found = _KIND.search(name := name.lower())
    return re.sub(r"\W+", "_", name[found.start() :], flags=re.A) if found else None


@dataclass(frozen=True)
class Splits:
    source: str
    names: Sequence[str]
    named: str | None = None
    """The split that the user asked for."""
    headline: str | None = None
    """The split that a catalogue corpus is scored on."""

    def resolve(self, split: str) -> list[str]:
        """The splits that a name stands for."""
        if split in self.names:
            return [split]
        if split == TRAIN and (training := self._of_kind(TRAIN)):
            return training
        if split in _PLAIN_DEV and self.dev:
            return [self.dev]
        if WHOLE in self.names or (split == TRAIN and len(self.names) == 1):
            return [self.names[0]]
        raise TinaError(f"{self.source} has no split {split!r}. Choose {', '.join(self.names)}.")

    @property
    def dev(self) -> str | None:
        return next((name for name in _PLAIN_DEV if name in self.names), None)

    @property
    def training(self) -> list[str]:
        if not (self.named or WHOLE in self.names or self._of_kind(TRAIN)):
            raise TinaError(
                f"{self.source} is for evaluation and has no train split. "
                "Choose a training corpus, such as snli, or your own file."
            )
        return self.resolve(self.named or TRAIN)

    @property
    def held_out(self) -> list[str]:
        """Every split that is not for training. Nothing in them is trained on or recreated."""
        used = (WHOLE, *self._of_kind(TRAIN), *(self.resolve(self.named) if self.named else ()))
        return [name for name in self.names if name not in used]

    @property
    def reported(self) -> list[str]:
        """The splits that are scored after training: Dev, or else the test split, and Neg."""
        held = self.held_out
        choices = (
            [self.headline or self.dev],
            self._of_kind(VALIDATION),
            self._of_kind(TEST),
            [name for name in held if name != NEG],
        )
        kept = ([name for name in held if name in choice] for choice in choices)
        return next(filter(None, kept), []) + [NEG] * (NEG in held)

    @property
    def scored(self) -> list[str]:
        """The splits that are scored when the source is passed as a set."""
        if self.named or WHOLE in self.names:
            return self.resolve(self.named or WHOLE)
        if not self.reported:
            raise TinaError(
                f"{self.source} has only training rows. Pass a set that was held out or, to score "
                f"these all the same, name the split: {self._naming(self.names[0])}"
            )
        return [self.headline] if self.headline else self.reported

    @property
    def predicted(self) -> list[str]:
        """The splits that are labelled when the source is passed to `predict`."""
        if not self.named and len(self.names) == 1:
            return list(self.names)
        chosen = [name for name in self.scored if name != NEG] or self.scored
        if len(chosen) > 1 and not self.named:
            raise TinaError(
                f"{self.source} has the splits {', '.join(self.names)}. "
                f"Name one, as in {self._naming(chosen[0])}"
            )
        return chosen

    def _of_kind(self, kind: str) -> list[str]:
        return [name for name in self.names if kind_of(name) == kind]

    def _naming(self, split: str) -> str:
        return worded(f"split={split!r}", f"{self.source}@{split}")
