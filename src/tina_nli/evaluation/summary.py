"""Results as rows of text, for the terminal and for cards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Results = Mapping[str, Mapping[str, Any]]

PART_TITLES = {
    "not-A,B": "(¬A, B)",
    "A,not-B": "(A, ¬B)",
    "not-A,not-B": "(¬A, ¬B)",
    "tuning": "tuning part",
    "rest": "untuned rest",
}
GROUPS = ("patterns", "parts", "directions")


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def result_rows(results: Results, before: Results | None = None) -> list[list[str]]:
    """A header, then one row for each set and for each of its parts."""
    header = ["set", "rows", *(["before", "after"] if before else ["accuracy"])]
    rows = [[*header, "95% interval", "macro-F1", "majority"]]
    for name, result in results.items():
        earlier = dict(_parts(before[name])) if before else {}
        for title, scores in _parts(result):
            low, high = map(percent, scores["interval"])
            rows.append(
                [
                    title,
                    f"{scores['rows']:,}",
                    *([percent(earlier[title]["accuracy"])] if before else []),
                    percent(scores["accuracy"]),
                    f"{low} to {high}",
                    percent(scores["macro_f1"]),
                    percent(scores["majority"]),
                ]
            )
    return rows


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows as a plain table: the first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def _parts(result: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    yield result["title"] + (" (as two labels)" if result["labels_merged"] else ""), result
    for group in GROUPS:
        for part, scores in result.get(group, {}).items():
            yield f"  {PART_TITLES.get(part, part)}", scores
