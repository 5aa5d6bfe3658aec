"""Reports as self-contained HTML pages."""

import math
from typing import Any

import jinja2
from markupsafe import Markup, escape

from tina_nli.evaluation.benchmarks import PATTERNS
from tina_nli.evaluation.summary import GROUPS, PART_TITLES, percent
from tina_nli.negation.cues import CUES

PAGE = "index.html"


def render_page(name: str, figures: dict[str, Any], **extra: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tina_nli.evaluation", ""),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"percent": percent, "marked": _marked, "verdict": _verdict}
    template = environment.get_template(name)
    return template.render(
        figures,
        zip=zip,
        groups=GROUPS,
        patterns=PATTERNS,
        part_titles=PART_TITLES,
        log=math.log,
        **extra,
    )


def _marked(text: str, lang: str) -> Markup:
    pieces = CUES[lang].split(text)
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if at % 2 else escape(piece)
        for at, piece in enumerate(pieces)
    )


def _verdict(scores: dict[str, Any]) -> str:
    """How the accuracy's interval stands to always giving the commonest label."""
    low, high = scores["interval"]
    return (
        "above" if low > scores["majority"] else "below" if high < scores["majority"] else "level"
    )
