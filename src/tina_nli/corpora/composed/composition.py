"""Pairs made by putting two phrases, X and Y, into one context."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from tina_nli.articles import article_for
from tina_nli.corpora.cleaning import texts_of
from tina_nli.corpora.columns import Layout
from tina_nli.corpora.directions import DOWNWARD, UPWARD, direction_named
from tina_nli.corpora.readers.files import read_table
from tina_nli.corpora.readers.tables import Table
from tina_nli.errors import TinaError
from tina_nli.logic.labels import ENTAILMENT, NOT_ENTAILMENT

DIRECTIONS = (UPWARD, DOWNWARD)
NARROWER, WIDER, UNRELATED = RELATIONS = ("leq", "geq", "none")
NOUN_CLASSES = ("singular", "mass", "plural")

_SLOT = re.compile(r"(?<![\w-])x(?![\w-])|_+")
_ARTICLE = re.compile(r"\b([Aa])n? $")
_CONTEXTS = Layout(
    ("context", "monotonicity"),
    (("context", "monotonicity"),),
    {name: name for name in NOUN_CLASSES},
)
_INSERTIONS = Layout(
    ("x", "y", "relation"),
    (("x", "y", "relation"), ("x", "y", "insertionrel")),
    {f"{side}_class": f"{side}class {side}grammar" for side in "xy"},
)


class Row(TypedDict):
    premise: str
    hypothesis: str
    label: str
    context: str
    x: str
    y: str
    x_span: list[int]
    y_span: list[int]
    monotonicity: str
    relation: str


class Context(NamedTuple):
    text: str
    direction: str
    classes: frozenset[str]
    """The noun classes that fit its slot."""


class Insertion(NamedTuple):
    x: str
    y: str
    relation: str
    classes: frozenset[str]

    def reversed(self) -> "Insertion":
        relation = {NARROWER: WIDER, WIDER: NARROWER}.get(self.relation, UNRELATED)
        return Insertion(self.y, self.x, relation, self.classes)


def label_of(direction: str, relation: str) -> str:
    entailed = (direction, relation) in ((UPWARD, NARROWER), (DOWNWARD, WIDER))
    return ENTAILMENT if entailed else NOT_ENTAILMENT


def compose(
    contexts: Sequence[Context], insertions: Sequence[Insertion], repair: bool = True
) -> Iterator[Row]:
    """Each insertion and its reverse in every context that fits. `repair` chooses a or an."""
    both_ways = [each for insertion in insertions for each in (insertion, insertion.reversed())]
    for context in contexts:
        for x, y, relation, classes in both_ways:
            if classes <= context.classes:
                (premise, x_span), (hypothesis, y_span) = (
                    _fill(context.text, phrase, repair) for phrase in (x, y)
                )
                yield {
                    "premise": premise,
                    "hypothesis": hypothesis,
                    "label": label_of(context.direction, relation),
                    "context": context.text,
                    "x": x,
                    "y": y,
                    "x_span": x_span,
                    "y_span": y_span,
                    "monotonicity": context.direction,
                    "relation": relation,
                }


def table_of_rows(rows: Sequence[Mapping[str, object]], source: str) -> Table:
    keys = {role: role for role in ("premise", "hypothesis", "label")}
    keys["direction"] = "monotonicity"
    return Table(source, {role: [row[key] for row in rows] for role, key in keys.items()})


def read_contexts(path: Path, encoding: str | None = None) -> list[Context]:
    contexts = []
    for place, row in _rows(path, encoding, _CONTEXTS):
        direction = direction_named(row["monotonicity"])
        if len(_SLOT.findall(row["context"])) != 1:
            raise TinaError(f"{place}: expected one slot in the context. Write it as x or _.")
        if direction not in DIRECTIONS:
            raise TinaError(f"{place}: expected up or down but found {row['monotonicity']!r:.40}.")
        named = [name for name in NOUN_CLASSES if name in row]
        marked = [name for name in named if row[name].lower() not in ("", "0", "no", "false")]
        contexts.append(
            Context(row["context"], direction, frozenset(marked if named else NOUN_CLASSES))
        )
    return contexts


def read_insertions(path: Path, encoding: str | None = None) -> list[Insertion]:
    classes = {spelling: name for name in NOUN_CLASSES for spelling in (name, name[0])}
    insertions = []
    for place, row in _rows(path, encoding, _INSERTIONS):
        given = {row.get(f"{side}_class", "").lower() for side in "xy"} - {""}
        relation = row["relation"].lower()
        if not (row["x"] and row["y"]) or relation not in RELATIONS or given - classes.keys():
            raise TinaError(
                f"{place}: expected two phrases, a relation ({', '.join(RELATIONS)}) and, "
                f"if any, their classes (s, m, p), but found {list(row.values())!r:.120}."
            )
        insertions.append(
            Insertion(row["x"], row["y"], relation, frozenset(map(classes.__getitem__, given)))
        )
    return insertions


def _rows(path: Path, encoding: str | None, layout: Layout) -> Iterator[tuple[str, dict[str, str]]]:
    table = read_table(path, encoding, layout=layout)
    columns = [texts_of(table, part) for part in table.columns]
    for number, texts in enumerate(zip(*columns, strict=True), 1):
        yield f"{path}, entry {number}", dict(zip(table.columns, texts, strict=True))


def _fill(context: str, phrase: str, repair: bool) -> tuple[str, list[int]]:
    before, after = _SLOT.split(context)
    if repair:
        before = _ARTICLE.sub(lambda found: f"{found[1]}{article_for(phrase)[1:]} ", before)
    return before + phrase + after, [len(before), len(before) + len(phrase)]
