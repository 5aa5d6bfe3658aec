"""What a visitor needs of a model's record: what each set asks, and where the model fails."""

from tina_nli.corpora.catalogue import CATALOGUE
from tina_nli.corpora.origins import HubSplit
from tina_nli.outputs.records import ModelRecord
from tina_nli.scoring.summary import how_scored, interval_of, percent, results_table

_WEAKEST = 3
_WEAK = 0.8


def overview(record: ModelRecord) -> list[list[str]]:
    """A header, then one row for each whole set."""
    compared = ["starting model"] * bool(record.before)
    rows = [["set", "rows", *compared, "this model", "95% interval", "majority", "macro-F1"]]
    for name, result in record.results.items():
        sample = f" of {result.sampled_from:,}" * bool(result.sampled_from)
        earlier = [record.before[name] for _ in compared]
        rows.append(
            [
                _described(name, record) + how_scored(result),
                f"{result.rows:,}{sample}",
                *(percent(each.accuracy) for each in earlier),
                percent(result.accuracy),
                interval_of(result),
                percent(result.majority),
                " → ".join(percent(each.macro_f1) for each in (*earlier, result)),
            ]
        )
    return rows


def in_plain_text(record: ModelRecord) -> str:
    table = results_table(record.results, record.before)
    lines = [table, *record.verdicts, *record.notes, record.training.guard_note]
    return "\n".join(filter(None, lines))


def weakest(record: ModelRecord) -> list[tuple[str, float]]:
    """The worst set and any other weak ones, with the share of wrong answers."""
    errors = [
        (_described(name, record), 1 - each.accuracy) for name, each in record.results.items()
    ]
    errors = sorted((each for each in errors if each[1]), key=lambda each: -each[1])
    return errors[:1] + [each for each in errors[1:_WEAKEST] if each[1] > 1 - _WEAK]


def hub_datasets(record: ModelRecord) -> list[str]:
    origins = (CATALOGUE[each.corpus].splits.get("train") for each in record.data if each.corpus)
    remotes = (part.remote for parts in origins if isinstance(parts, list) for part in parts)
    return list(dict.fromkeys(each.repo for each in remotes if isinstance(each, HubSplit)))


def _described(name: str, record: ModelRecord) -> str:
    title, corpus = record.results[name].title, CATALOGUE.get(name)
    # A user's file may have a corpus's name, but then its title is that name too.
    return f"{title}: {corpus.asks}" if corpus and corpus.asks and title != name else title
