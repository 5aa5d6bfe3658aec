"""ASSIN-PT-Neg: European test pairs with each side negated, and model-labelled by reading.

assin_neg.tsv holds no sentence. Each line has a pair's id, the edits that negate its premise and
its hypothesis as [start, end, text], and the labels of (¬A, B), (A, ¬B) and (¬A, ¬B).
"""

import json
from pathlib import Path

from tina_nli.corpora.downloads import file_of
from tina_nli.corpora.origins import pinned
from tina_nli.corpora.readers.records import xml_records
from tina_nli.corpora.readers.tables import Table


def table() -> Table:
    records = xml_records(file_of(pinned("assin/assin-ptpt-test.xml")), None)
    pairs = {record["id"]: record for _, record in records}
    columns: dict[str, list[str]] = {"premise": [], "hypothesis": [], "label": []}
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines():
        number, premise_edits, hypothesis_edits, *labels = line.split("\t")
        a, b = (str(pairs[number][side]).strip() for side in "th")
        not_a, not_b = _edited(a, premise_edits), _edited(b, hypothesis_edits)
        columns["premise"] += [not_a, a, not_a]
        columns["hypothesis"] += [b, not_b, not_b]
        columns["label"] += labels
    return Table("ASSIN-PT-Neg", columns)


def _edited(sentence: str, edits: str) -> str:
    for start, end, text in reversed(json.loads(edits)):
        sentence = sentence[:start] + text + sentence[end:]
    return sentence
