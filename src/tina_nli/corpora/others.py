"""An input's other columns, such as ids, which come back beside each result."""

__lazy_modules__ = ["datasets", "datasets.fingerprint"]

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from datasets import ClassLabel, Dataset, DatasetInfo, Features
from datasets.fingerprint import generate_random_fingerprint
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Others:
    columns: Mapping[str, Any] = field(default_factory=dict)
    """Arrow columns, with one cell for each row of the input."""
    features: Mapping[str, object] = field(default_factory=dict)
    """What a `datasets` input said of them, such as the names of a ClassLabel."""

    def renamed(self, taken: Collection[str]) -> dict[str, str]:
        """Each column's name in a result. One that the result has itself becomes `input_NAME`."""
        names: dict[str, str] = {}
        for name in self.columns:
            free = name
            while free in taken or (free != name and free in {*self.columns, *names.values()}):
                free = f"input_{free}"
            names[name] = free
        return names

    def beside(self, result: pa.Table, rows: NDArray) -> pa.Table:
        """`result`, followed by the cells of the input's `rows`."""
        for name, shown in self.renamed(result.column_names).items():
            result = result.append_column(shown, self.columns[name].take(rows))
        return result

    def features_of(self, schema: pa.Schema, labels: Sequence[str] | None) -> Any:
        """The `datasets.Features` of a table from `beside`. `labels` names its label ids."""

        features = Features.from_arrow_schema(schema.remove_metadata())
        shown = schema.names[len(schema) - len(self.columns) :]
        for name, shown_name in zip(self.columns, shown, strict=True):
            features[shown_name] = self.features.get(name, features[shown_name])
        if labels:
            features["label"] = ClassLabel(names=list(labels))
        return features

    def dataset(self, table: pa.Table, labels: Sequence[str] | None = None) -> Any:

        info = DatasetInfo(features=self.features_of(table.schema, labels))
        return Dataset(table, info, fingerprint=generate_random_fingerprint())


def arrow_column(cells: Any) -> pa.Array | pa.ChunkedArray:
    """The cells as they are or, where they are of mixed kinds, as text."""
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        column = cells
    else:
        try:
            column = pa.array(cells, from_pandas=True)
        except (pa.ArrowException, ValueError, OverflowError):
            column = pa.array(map(_as_text, cells), pa.string())
    # `datasets` has no feature for the first, and Parquet no place for the second.
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    if "struct<>" in str(column.type):
        return pa.array(map(_as_text, column.to_pylist()), pa.string())
    return column


def stacked(tables: Sequence[pa.Table]) -> pa.Table:
    """One table's rows after another's. A column whose kind changes on the way becomes text."""
    for at, name in enumerate(tables[0].column_names):
        try:
            schemas = [pa.schema([table.field(at)]) for table in tables]
            pa.unify_schemas(schemas, promote_options="permissive")
        except pa.ArrowException:
            texts = (pa.array(map(_as_text, t[name].to_pylist()), pa.string()) for t in tables)
            tables = [t.set_column(at, name, each) for t, each in zip(tables, texts, strict=True)]
    return pa.concat_tables(tables, promote_options="permissive")


def _as_text(cell: object) -> str | None:
    if cell is None or (isinstance(cell, float) and cell != cell):
        return None
    is_nested = isinstance(cell, list | dict)
    text = json.dumps(cell, ensure_ascii=False, default=str) if is_nested else str(cell)
    return text.encode(errors="backslashreplace").decode()
