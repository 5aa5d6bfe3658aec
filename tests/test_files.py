import csv
import gzip
import json
import zipfile
from xml.etree import ElementTree

import pytest
from datasets import ClassLabel, Dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tina_nli import TinaError, load_corpus
from tina_nli.corpora.readers import text_files

ROWS = [['"Stop," he said.', "None", "entailment"], ["Café; n/a", "42", "neutral"]]
HEADER = ["premise", "hypothesis", "label"]
UNQUOTED = "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS])


def rows_of(path, **options):
    data = load_corpus(path, **options)
    name = data.features["label"].int2str
    return [[row["premise"], row["hypothesis"], name(row["label"])] for row in data]


def write(path, rows, **dialect):
    if path.suffix == ".xlsx":
        book = Workbook()
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = book.active.cell(number, column, value)
                cell.data_type = "s" if isinstance(value, str) else cell.data_type
        book.save(path)
        return path
    if path.suffix in (".csv", ".tsv"):
        with path.open("w", encoding="utf-8", newline="") as file:
            delimiter = "\t" if path.suffix == ".tsv" else ","
            csv.writer(file, **{"delimiter": delimiter, **dialect}).writerows(rows)
        return path
    if path.suffix == ".xml":
        root = ElementTree.Element("entailment-corpus")
        for premise, hypothesis, label in rows[1:]:
            pair = ElementTree.SubElement(root, "pair", entailment=label)
            ElementTree.SubElement(pair, "t").text = premise
            ElementTree.SubElement(pair, "h").text = hypothesis
        ElementTree.ElementTree(root).write(path, "utf-8")
        return path
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if path.suffix == ".parquet":
        Dataset.from_list(records).to_parquet(path)
    else:
        lines = [records] if path.suffix == ".json" else records
        path.write_text("\n".join(json.dumps(line, ensure_ascii=False) for line in lines), "utf-8")
    return path


sentence = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"], include_characters='\t\n",;')
)
sentence = sentence.map(lambda text: f"a{text}z")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".json", ".parquet", ".xlsx", ".xml"])
@settings(max_examples=25)
@given(
    st.lists(st.tuples(sentence, sentence, st.just("neutral")).map(list), min_size=1, max_size=4)
)
def test_any_text_survives_each_format(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.mktemp("files") / f"pairs{suffix}"
    assert rows_of(write(path, [HEADER, *rows])) == rows


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize(
    "above",
    [
        [["sentence1", "sentence2", "gold_label"]],
        [[" Text", "Hypothesis ", "LABEL"]],
        [["T", "H", "label"]],
        [["My pairs, June"], [], HEADER, ["", "", ""]],
    ],
)
def test_headers_titles_and_blank_rows(tmp_path, suffix, above):
    assert rows_of(write(tmp_path / f"pairs{suffix}", [*above, *ROWS, []])) == ROWS


def test_ways_of_saving(tmp_path):
    assert rows_of(write(tmp_path / "a.csv", [HEADER, *ROWS], delimiter=";")) == ROWS
    assert rows_of(write(tmp_path / "a.tsv", [HEADER, *ROWS], quoting=csv.QUOTE_ALL)) == ROWS
    assert rows_of(write(tmp_path / "a.xlsx", [HEADER, ["x", 42, "neutral"]]))[0][1] == "42"
    (tmp_path / "b.tsv").write_bytes(UNQUOTED.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "c.tsv.gz").write_bytes(gzip.compress(UNQUOTED.encode()))
    assert rows_of(tmp_path / "b.tsv") == rows_of(tmp_path / "c.tsv.gz") == ROWS


def test_a_sentence_that_excel_took_for_a_formula_stays_text(tmp_path):
    book = Workbook()
    for row in (HEADER, ["=A is B", "b", "neutral"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert rows_of(tmp_path / "a.xlsx") == [["=A is B", "b", "neutral"]]


def test_a_premise_merged_over_rows_serves_each(tmp_path):
    book, pairs = Workbook(), [["a", hypothesis, "neutral"] for hypothesis in "xyz"]
    for row in (["My pairs"], HEADER, *pairs, [None, "lone", "neutral"]):
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A3:A5")
    book.save(tmp_path / "a.xlsx")
    assert rows_of(tmp_path / "a.xlsx") == pairs


def test_a_workbook_with_a_sheet_cut_off(tmp_path):
    whole = zipfile.ZipFile(write(tmp_path / "a.xlsx", [HEADER, *ROWS * 200]))
    with whole, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -500 if "sheet1" in name else None])
    with pytest.raises(TinaError, match="copy it again"):
        load_corpus(tmp_path / "b.xlsx")


def test_a_stray_quote_swallows_no_rows(tmp_path):
    rows = [['"He left', "x", "neutral"], ["y", 'and then"', "neutral"]]
    (tmp_path / "a.tsv").write_text("".join("\t".join(row) + "\n" for row in [HEADER, *rows]))
    assert rows_of(tmp_path / "a.tsv") == rows


def test_glue_rows_end_with_the_gold_label(tmp_path):
    header = ["index", "sentence1", "sentence2", "label1", "gold_label"]
    rows = [["0", "a", "b", "neutral", "neutral"], ["1", "c", "d", *["neutral"] * 5, "entailment"]]
    labels = [row[2] for row in rows_of(write(tmp_path / "a.tsv", [header, *rows]))]
    assert labels == ["neutral", "entailment"]


def test_rows_without_a_label_are_skipped_and_counted(tina, tiny, tmp_path):
    rows = [["a", "b", label] for label in ("-", "-1", "", "ENTAILMENT ", "non-entailment")]
    path = write(tmp_path / "a.csv", [HEADER, *rows])
    result = tina("evaluate", tiny(), "--on", path, "--json")
    assert [result.json()["a.csv"][key] for key in ("rows", "skipped")] == [2, 3]
    assert "skipped 3 of 5 rows" in result.err


def test_integer_labels_need_names(tmp_path):
    path = write(tmp_path / "a.csv", [HEADER, ["a", "b", 0], ["c", "d", "2.0"]])
    with pytest.raises(TinaError, match="labels=\\["):
        load_corpus(path)
    order = ["contradiction", "neutral", "entailment"]
    assert [row[2] for row in rows_of(path, labels=order)] == ["contradiction", "entailment"]
    named = Dataset.from_dict({"premise": ["a"], "hypothesis": ["b"], "label": [0]})
    named.cast_column("label", ClassLabel(names=order)).to_parquet(tmp_path / "a.parquet")
    assert rows_of(tmp_path / "a.parquet") == [["a", "b", "contradiction"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", UNQUOTED.encode("cp1252"), r"a\.tsv is not UTF-8.*encoding='cp1252'"),
        ("a.csv", b"first,second\na,b\n", "expected the columns premise.*'first'"),
        ("a.csv", b"premise,hypothesis\na,b\n", "no column named label"),
        ("a.csv", b"premise,hypothesis,label\na,b,maybe\n", "pair 1: unknown label 'maybe'"),
        ("a.csv", b"premise,hypothesis,label\na, too,b,neutral\n", "row 2: 4 cells"),
        ("a.csv", b'premise,hypothesis,label\n"a,b,neutral\nc,d,neutral\n', "quote mark"),
        ("a.csv", b"t,h,label\na,b,neutral\nc,d,not_entailment\n", "mixes two-way"),
        ("a.csv", b"premise,hypothesis,label\n", "no usable pair"),
        ("a.jsonl", b"", "no usable pair"),
        ("a.jsonl", b'{"premise": "a",\n', "line 1"),
        ("a.parquet", b"junk", "Parquet"),
        ("a.xlsx", b"junk", "Excel"),
        ("a.tsv.gz", b"junk", "could not be read"),
        ("a.xml", b"<c><pair><t>a & b</t></pair></c>", "not well-formed"),
        ("a.pdf", b"junk", "no format that tina reads"),
        ("a.csv", b"x" * 1_000_001, "one row per line"),
        ("a.tsv", UNQUOTED.encode("utf-16-le").replace(b"\xe9", b"e"), "encoding='utf-16-le'"),
        ("a.tsv", UNQUOTED.encode("utf-16-be").replace(b"\xe9", b"e"), "encoding='utf-16-be'"),
        ("a.jsonl", b'{"t": "a \\ud83d", "h": "b", "label": "neutral"}', "pair 1.*half of a"),
    ],
    ids=range(19),
)
def test_faults_name_their_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TinaError, match=message):
        load_corpus(tmp_path / name)


def test_encoding_and_size_limit(tmp_path, monkeypatch):
    (tmp_path / "a.tsv.gz").write_bytes(gzip.compress(UNQUOTED.encode("cp1252")))
    assert rows_of(tmp_path / "a.tsv.gz", encoding="cp1252") == ROWS
    monkeypatch.setattr(text_files, "MAX_FILE_BYTES", 30)
    with pytest.raises(TinaError, match="once unpacked"):
        load_corpus(tmp_path / "a.tsv.gz", encoding="cp1252")
