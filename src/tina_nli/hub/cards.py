"""Dataset and model cards, filled in from a build's or a run's own record."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
from huggingface_hub import DatasetCardData, EvalResult, ModelCardData

from tina_nli.data.catalogue import CATALOGUE, TINA_CITATION
from tina_nli.evaluation.summary import percent, result_rows

CARD = "README.md"


def dataset_card(record: dict[str, Any]) -> str:
    corpus = CATALOGUE[record["source"]] if record["in_catalogue"] else None
    configs = [
        {
            "config_name": name,
            "data_files": [
                {"split": split, "path": paths} for split, paths in config["files"].items()
            ],
            **({"default": True} if name == record["default_config"] else {}),
        }
        for name, config in record["configs"].items()
    ]
    metadata = DatasetCardData(
        language=[record["negator"]["lang"]] if "negator" in record else None,
        license=corpus.hub_licence if corpus else "unknown",
        task_categories=["text-classification"],
        task_ids=["natural-language-inference"],
        tags=["negation", "tina"],
        configs=configs,
    )
    neg = CATALOGUE[corpus.neg] if corpus and corpus.neg else None
    template = "dataset_card.md.jinja" if "negator" in record else "composed_card.md.jinja"
    return _render(template, metadata, record, corpus=corpus, neg=neg)


def _eval_results(record: dict[str, Any]) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="text-classification",
            task_name="Natural language inference",
            dataset_type=name,
            dataset_name=result["title"],
            metric_type=metric,
            metric_name=title,
            metric_value=round(float(result[key]), 4),
        )
        for name, result in record["results"].items()
        for key, metric, title in (
            ("accuracy", "accuracy", "Accuracy"),
            ("macro_f1", "f1", "Macro-F1"),
        )
    ]


def baseline_card(record: dict[str, Any]) -> str:
    metadata = ModelCardData(
        language=[record["settings"]["lang"]],
        library_name="sklearn",
        tags=["natural-language-inference", "tina"],
        model_name=record["name"],
        eval_results=_eval_results(record) or None,
    )
    table = result_rows(record["results"])
    return _render(
        "baseline_card.md.jinja", metadata, record, results_table=table, corpora=CATALOGUE
    )


def model_card(record: dict[str, Any]) -> str:
    metadata = ModelCardData(
        language=sorted({data["lang"] for data in record["data"]}),
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["natural-language-inference", "negation", "tina"],
        base_model=record["base_model"] if record["base_revision"] else None,
        model_name=record["name"],
        eval_results=_eval_results(record) or None,
    )
    table = result_rows(record["results"], record.get("before"))
    return _render("model_card.md.jinja", metadata, record, results_table=table, corpora=CATALOGUE)


def with_repo_id(card: str, name: str, repo: str) -> str:
    """The card with its usage example loading from `repo`, in place of the local folder."""
    for call in ("load_dataset(", "model="):
        card = card.replace(call + _literal(name), call + _literal(repo))
    return card


def _render(template: str, metadata: Any, record: dict[str, Any], **extra: Any) -> str:
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "text": _text,
        "literal": _literal,
        "table": _table,
        "percent": percent,
        "thousands": "{:,}".format,
    }
    source = files(__package__).joinpath(template).read_text("utf-8")
    body = environment.from_string(source).render(record, tina_citation=TINA_CITATION, **extra)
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
