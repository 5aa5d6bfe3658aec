"""The least accuracy that each set must reach, as a gate in CI."""

from collections.abc import Collection, Mapping

from pydantic import BaseModel

from tina_nli.errors import TinaError
from tina_nli.options import option
from tina_nli.scoring.summary import percent

Floors = float | str | Mapping[str, float | str]
"""One accuracy for every set, or one for each named set. A number above 1 is in percent."""


class Failure(BaseModel):
    model: str
    set: str
    accuracy: float
    floor: float

    def __str__(self) -> str:
        found = f"{percent(self.accuracy)} on {self.set}"
        return f"{self.model} scores {found}, under {percent(self.floor)}."


def floors_for(sets: Collection[str], given: Floors | None) -> dict[str, float]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        items = (item.rpartition("=") for item in str(given).split(","))
        given = {name.strip(): number for name, _, number in items}
    floors = {name: _fraction(str(number)) for name, number in given.items()}
    if floors.keys() - {"", *sets} or not sets:
        raise TinaError(
            f"{option('fail_under')} can name only the audited sets: {', '.join(sets) or 'none'}."
        )
    return {name: floors.get(name, floors.get("", 0)) for name in sets}


def _fraction(text: str) -> float:
    try:
        value = float(text.strip().removesuffix("%"))
    except ValueError:
        value = -1
    if not 0 <= value <= 100:
        raise TinaError(f"{option('fail_under')} takes an accuracy up to 100, but found {text!r}.")
    return value / 100 if value > 1 or "%" in text else value
