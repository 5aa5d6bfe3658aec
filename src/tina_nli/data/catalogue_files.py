"""A catalogue corpus's split as one table, with the corpus's own conventions applied."""

from importlib import import_module

from tina_nli.data.catalogue import Corpus
from tina_nli.data.directions import direction_by_operator, direction_named
from tina_nli.data.downloads import data_dir, file_of, hub_dataset
from tina_nli.data.origins import Composed, HubSplit, Part
from tina_nli.data.tables import Table, read_table, table_of
from tina_nli.logic.labels import NEUTRAL, NOT_ENTAILMENT


def catalogue_table(corpus: Corpus, split: str) -> Table:
    origin = corpus.splits[split]
    if isinstance(origin, Composed):
        composed: Table = import_module(f"{__package__}.{origin.module}").table(*origin.arguments)
        return composed
    tables = [_table(part, corpus) for part in origin if part.remote or data_dir()]
    columns = {
        role: [cell for table in tables for cell in table.columns[role]]
        for role in tables[0].columns
    }
    return Table(corpus.title, columns, tables[0].label_names)


def _table(part: Part, corpus: Corpus) -> Table:
    if isinstance(remote := part.remote, HubSplit) and not data_dir():
        return table_of(hub_dataset(remote.repo, remote.config, remote.split), corpus.title)
    table = read_table(file_of(part), part.encoding, quoted=False)
    if corpus.monotonicity:
        columns = table.columns
        columns["label"] = [
            NOT_ENTAILMENT if cell == NEUTRAL else cell for cell in columns["label"]
        ]
        named = columns.get("direction") or [""] * len(columns["label"])
        columns["direction"] = [
            direction_named(cell) or corpus.direction or direction_by_operator(*pair)
            for cell, *pair in zip(named, columns["premise"], columns["hypothesis"], strict=True)
        ]
    return table
