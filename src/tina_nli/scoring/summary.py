"""Results as rows of text, for the terminal, for notebooks and for cards."""

from collections.abc import Iterator, Mapping, Sequence

from tina_nli.scoring.scores import Scores, SetScores

PART_TITLES = {
    "not-A,B": "premise negated",
    "A,not-B": "hypothesis negated",
    "not-A,not-B": "both negated",
    "tuning": "rows used to choose settings",
    "rest": "all other rows",
}
GROUPS = ("patterns", "directions", "conditions", "parts")


class Results(dict[str, SetScores]):
    """Scores by set name. It shows itself as a table."""

    def __repr__(self) -> str:
        return results_table(self)

    def _repr_pretty_(self, printer: object, _cycle: bool) -> None:
        printer.text(repr(self))  # type: ignore[attr-defined]


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def interval_of(scores: Scores) -> str:
    return " to ".join(map(percent, scores.interval))


def how_scored(result: SetScores) -> str:
    return " (as two labels)" * result.labels_merged + " (asked both ways)" * result.asked_both_ways


def results_table(
    results: Mapping[str, SetScores], before: Mapping[str, SetScores] | None = None
) -> str:
    return aligned(result_rows(results, before)) if results else ""


def result_rows(
    results: Mapping[str, SetScores], before: Mapping[str, SetScores] | None = None
) -> list[list[str]]:
    """A header, then one row for each set and for each of its parts."""
    header = ["set", "rows", *(["before", "after"] if before else ["accuracy"])]
    rows = [[*header, "95% interval", "macro-F1", "majority"]]
    for name, result in results.items():
        earlier = [scores for _, scores in _parts(before[name])] if before else []
        for at, (title, scores) in enumerate(_parts(result)):
            rows.append(
                [
                    title,
                    f"{scores.rows:,}",
                    *([percent(earlier[at].accuracy)] if before else []),
                    percent(scores.accuracy),
                    interval_of(scores),
                    percent(scores.macro_f1),
                    percent(scores.majority),
                ]
            )
    return rows


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows as a plain table: the first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def _parts(result: SetScores) -> Iterator[tuple[str, Scores]]:
    sample = f" (sample of {result.sampled_from:,})" * bool(result.sampled_from)
    yield result.title + sample + how_scored(result), result
    for group in GROUPS:
        for part, scores in getattr(result, group).items():
            yield f"  {PART_TITLES.get(part, part)}", scores
