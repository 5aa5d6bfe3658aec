"""Monotonicity pairs from a grammar that knows the direction of every slot.

One slot of a drawn sentence takes a narrower and a wider phrase. The other slots often hold
a negation or a quantifier that has no bearing on it, so the rows teach scope.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from math import prod
from pathlib import Path
from random import Random
from typing import Any

import yaml

from tina_nli.articles import article_for
from tina_nli.corpora.composed import composition
from tina_nli.corpora.composed.composition import NARROWER, UNRELATED, WIDER
from tina_nli.corpora.directions import DOWNWARD, NEITHER, UPWARD
from tina_nli.corpora.readers.tables import Table

_SENTENCES = 60_000
_MOST_WORDS = 20
_SLOT = re.compile(r"\{(.*?)\}")
_SIGNS = {"+": 1, "-": -1, "0": 0}
_DIRECTIONS = {1: UPWARD, -1: DOWNWARD, 0: NEITHER}
# How often each kind of slot is the one that varies.
_WEIGHTS = {"noun": 6, "objects": 6, "action": 4, "adjunct": 3, "state": 3, "where": 2, "verb": 1}


@dataclass
class _Phrase:
    symbol: str
    sign: int
    x: str
    y: str
    relation: str = NARROWER


@cache
def grammar() -> Any:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


def table(sentences: int = _SENTENCES) -> Table:
    drawer, rows = _Drawer(Random(0)), {}
    for _ in range(sentences):
        for row in drawer.pairs():
            rows[row["premise"], row["hypothesis"]] = row
    return composition.table_of_rows(list(rows.values()), "monotonicity")


class _Drawer:
    def __init__(self, random: Random) -> None:
        self.random, self.choice, self.grammar = random, random.choice, grammar()

    def pairs(self) -> Iterator[dict[str, str]]:
        """One sentence's pair, in both orders."""
        pieces = list(self._expand("{sentence +}", 1, {}))
        phrases = [piece for piece in pieces if isinstance(piece, _Phrase) and piece.x != piece.y]
        if not phrases:
            return
        (varied,) = self.random.choices(phrases, [_WEIGHTS[each.symbol] for each in phrases])
        fixed = [self._fixed(piece) for piece in pieces]
        at = next(at for at, piece in enumerate(pieces) if piece is varied)
        x, y = (_tidy([*fixed[:at], phrase, *fixed[at + 1 :]]) for phrase in (varied.x, varied.y))
        if len(x.split()) > _MOST_WORDS:
            return
        direction = _DIRECTIONS[varied.sign]
        converse = WIDER if varied.relation == NARROWER else UNRELATED
        for premise, hypothesis, relation in ((x, y, varied.relation), (y, x, converse)):
            label = composition.label_of(direction, relation)
            yield {
                "premise": premise,
                "hypothesis": hypothesis,
                "label": label,
                "monotonicity": direction,
            }

    def _fixed(self, piece: str | _Phrase) -> str:
        if isinstance(piece, str):
            return piece
        return piece.x if self.random.random() < 0.2 else min(piece.y, piece.x, key=len)

    def _expand(self, rule: str, sign: int, settings: dict[str, str]) -> Iterator[str | _Phrase]:
        for at, piece in enumerate(_SLOT.split(rule)):
            if at % 2 == 0:
                yield piece
                continue
            symbol, *words = piece.split()
            inner_sign = sign * prod(_SIGNS.get(word, 1) for word in words)
            inner = settings | {self._setting(word): word for word in words if word not in _SIGNS}
            if rules := self.grammar["rules"].get(symbol):
                yield from self._expand(self.choice(rules), inner_sign, inner)
            else:
                draw: Callable[..., tuple[str, ...]] = getattr(self, f"_{symbol}")
                yield _Phrase(symbol, inner_sign, *draw(**inner))

    def _setting(self, word: str) -> str:
        return "kind" if word in self.grammar["nouns"] else "tag" if word.isupper() else "number"

    def _noun(self, kind: str = "", number: str = "", **_: str) -> tuple[str, ...]:
        kind = kind or self.choice(["person", "animal", "thing"])
        entry, number = self.grammar["nouns"][kind], number or self.choice(["singular", "plural"])
        tag = "NNS" if number == "plural" and kind != "food" else ""
        first = self.choice(list(entry["kinds"]))
        narrow, sibling = (
            _inflect(word, tag) for word in self.random.sample(entry["kinds"][first], 2)
        )
        wide = _inflect(first, tag)
        noun = self.choice([narrow, wide])
        strangers = self.grammar["nouns"][self.choice(entry["strangers"])]["kinds"]
        strange = self.choice(list(strangers))
        stranger = _inflect(self.choice([strange, self.choice(strangers[strange])]), tag)
        adjective = self.choice(entry["before"])
        options: list[tuple[str, ...]] = [
            *[(narrow, wide)] * 8,
            *[(f"{adjective} {noun}", noun)] * 5,
            *[(f"{noun} {self.choice(entry['after'])}", noun)] * 4,
            (f"{adjective} {narrow}", wide),
            (narrow, f"{narrow} or {sibling}"),
            *[(wide, stranger, UNRELATED)] * 2,
            (narrow, stranger, UNRELATED),
            (narrow, sibling, UNRELATED),
        ]
        return self.choice(options)

    def _objects(self, kind: str, **_: str) -> tuple[str, ...]:
        words = self.choice(list(self.grammar["nouns"][kind]["kinds"].values()))
        return self._joined(*(f"a {word}" for word in self.random.sample(words, 2)))

    def _verb(self, kind: str, tag: str, **_: str) -> tuple[str, ...]:
        wide, narrower = self.choice(list(self.grammar["verbs"][kind].items()))
        return _inflect(self.choice(narrower or [wide]), tag), _inflect(wide, tag)

    def _action(self, tag: str, **_: str) -> tuple[str, ...]:
        if self.random.random() < 0.5:
            return self._verb("action", tag)
        verbs = self.random.sample(list(self.grammar["verbs"]["action"]), 2)
        return self._joined(*(_inflect(verb, tag) for verb in verbs))

    def _adjunct(self, **_: str) -> tuple[str, ...]:
        return self.choice(self.grammar["adjuncts"]), ""

    def _where(self, **_: str) -> tuple[str, ...]:
        place = self.choice(self.grammar["places"])
        return f"{place} {self.choice(['today', 'at the moment', 'this week'])}", place

    def _state(self, **_: str) -> tuple[str, ...]:
        first, second = self.random.sample(self.grammar["states"], 2)
        return self.choice([(f"very {first}", first), self._joined(first, second)])

    def _joined(self, first: str, second: str) -> tuple[str, ...]:
        one = self.choice([first, second])
        return self.choice([(f"{first} and {second}", one), (one, f"{first} or {second}")])


@cache
def _inflect(phrase: str, tag: str) -> str:
    from lemminflect import getInflection

    if tag in ("", "VB"):
        return phrase
    *modifiers, head = phrase.split()
    plural = {"person": "people"}.get(head)
    return " ".join([*modifiers, plural or getInflection(head, tag)[0]])


def _tidy(pieces: list[str]) -> str:
    text = " ".join("".join(pieces).split()).replace(" ,", ",")
    text = re.sub(r"\ba (\S+)", lambda found: f"{article_for(found[1])} {found[1]}", text)
    return f"{text[0].upper()}{text[1:]}."
