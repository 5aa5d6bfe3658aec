"""Dataset and model cards, filled in from a build's or a run's own record."""

import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import jinja2
import yaml
from huggingface_hub import CardData, DatasetCardData, EvalResult, ModelCard, ModelCardData

from tina_nli.corpora.catalogue import CATALOGUE, TINA_CITATION
from tina_nli.hub.overview import hub_datasets, overview, weakest
from tina_nli.logic.derivation import ORIGINAL
from tina_nli.logic.lessons import LOGIC, READING, SETTLED, lesson_of
from tina_nli.outputs.records import (
    BaselineRecord,
    BuiltRecord,
    DatasetRecord,
    ModelRecord,
    Record,
    write_record,
)
from tina_nli.scoring.scores import SetScores
from tina_nli.scoring.summary import percent, result_rows

CARD = "README.md"


def write_card_and_record(folder: Path, record: BuiltRecord | ModelRecord | BaselineRecord) -> None:
    """The last step of writing a dataset or a checkpoint."""
    (folder / CARD).write_text(card_of(record), encoding="utf-8")
    write_record(folder, record)


def card_of(record: BuiltRecord | ModelRecord | BaselineRecord) -> str:
    if isinstance(record, BuiltRecord):
        return _dataset_card(record)
    return _model_card(record) if isinstance(record, ModelRecord) else _baseline_card(record)


def for_the_hub(card: str, record: Record, repo: str) -> str:
    """The card with its examples loading from `repo`, in place of the local folder."""
    name = getattr(record, "loaded_as", None) or record.name
    for call in ("load_dataset(", "model=", "CrossEncoder(", "load_adapter("):
        card = card.replace(call + _literal(name), call + _literal(repo))
    # Cards of format 1 have each set's name as it was typed.
    parsed = ModelCard(card, ignore_metadata_errors=True)
    results = parsed.data.get("eval_results") or []
    if all(each.dataset_type == _hub_id(each.dataset_type) for each in results):
        return card
    for each in results:
        each.dataset_type = _hub_id(each.dataset_type)
    return str(parsed)


def _dataset_card(record: BuiltRecord) -> str:
    corpus = CATALOGUE[record.source] if record.in_catalogue else None
    configs = [
        {
            "config_name": name,
            "data_files": [
                {"split": split, "path": paths} for split, paths in config.files.items()
            ],
            **({"default": True} if name == record.default_config else {}),
        }
        for name, config in record.configs.items()
    ]
    metadata = DatasetCardData(
        language=[record.negator.lang] if isinstance(record, DatasetRecord) else None,
        license=corpus.hub_licence if corpus else "unknown",
        task_categories=["text-classification"],
        task_ids=["natural-language-inference"],
        tags=["negation", "tina"],
        configs=configs,
    )
    neg = CATALOGUE[corpus.neg] if corpus and corpus.neg else None
    return _render(metadata, record, corpus=corpus, neg=neg, accepted=_accepted())


def _accepted() -> dict[str, int]:
    draw = yaml.safe_load(files(__package__).joinpath("acceptance.yaml").read_bytes())
    return {corpus: draw["rows"] - len(rows) for corpus, rows in draw["rejected"].items()}


def _basis(rule: str) -> str:
    bases = {ORIGINAL: "the source", LOGIC: "logic"}
    bases |= dict.fromkeys((READING, SETTLED), "a likely reading")
    return bases.get(lesson_of(rule), "a frame, by logic and word meaning")


def _baseline_card(record: BaselineRecord) -> str:
    metadata = ModelCardData(
        language=[str(record.settings["lang"])],
        library_name="sklearn",
        tags=["natural-language-inference", "tina"],
        model_name=record.name,
        eval_results=_eval_results(record.results) or None,
    )
    return _render(metadata, record, results_table=result_rows(record.results))


def _model_card(record: ModelRecord) -> str:
    metadata = ModelCardData(
        language=sorted({data.lang for data in record.data}),
        license=record.licence or None,
        library_name="peft" if record.adapter_only else "transformers",
        pipeline_tag="text-classification",
        tags=["natural-language-inference", "zero-shot-classification", "negation", "tina"],
        datasets=hub_datasets(record) or None,
        base_model=record.base_model if record.base_revision else None,
        model_name=record.name,
        eval_results=_eval_results(record.results) or None,
    )
    return _render(
        metadata,
        record,
        overview=overview(record),
        weakest=weakest(record),
        results_table=result_rows(record.results, record.before),
    )


def _eval_results(results: Mapping[str, SetScores]) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="text-classification",
            task_name="Natural language inference",
            dataset_type=_hub_id(name),
            dataset_name=result.title + " (sample)" * bool(result.sampled_from),
            metric_type=metric,
            metric_name=title,
            metric_value=round(value, 4),
        )
        for name, result in results.items()
        for value, metric, title in (
            (result.accuracy, "accuracy", "Accuracy"),
            (result.macro_f1, "f1", "Macro-F1"),
        )
    ]


def _hub_id(name: str) -> str:
    """The Hub refuses a card unless each set's type looks like a dataset's id."""
    if re.fullmatch(r"(?:[\w-]+/)?[\w.-]+", name, re.A):
        return name
    return re.sub(r"[^\w.-]", "-", name, flags=re.A)


def _render(metadata: CardData, record: Record, **extra: object) -> str:
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "text": _text,
        "basis": _basis,
        "literal": _literal,
        "table": _table,
        "percent": percent,
        "thousands": "{:,}".format,
    }
    source = files(__package__).joinpath(f"{record.kind}_card.md.jinja").read_text("utf-8")
    body = environment.from_string(source).render(
        dict(record), tina_citation=TINA_CITATION, corpora=CATALOGUE, **extra
    )
    return f"---\n{metadata.to_yaml()}\n---\n\n{body}"


def _text(value: object) -> str:
    """Users' names stay text in Markdown, and open no tag, link or table cell."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(str(value).split()))


def _literal(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _table(rows: Sequence[Sequence[object]]) -> str:
    lines = [["&emsp;" * str(cell).startswith(" ") + _text(cell) for cell in row] for row in rows]
    lines.insert(1, ["---", *["--:"] * (len(rows[0]) - 1)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
