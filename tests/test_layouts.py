"""Users' own columns and labels, and the rest of their rows."""

import ast
import json
import re
import shlex

import pandas as pd
import pytest
from datasets import ClassLabel, Dataset, load_dataset
from test_splits import says_entailment

from tina_nli import TinaError, augment, build, load_corpus, predict
from tina_nli.logic.labels import THREE_WAY

A, B = "Ann lives in Paris.", "Ann lives in France."
E, N, C = THREE_WAY
NOT_E = "not_entailment"


def names_of(data):
    return [data.features["label"].int2str(label) for label in data["label"]]


@pytest.mark.parametrize(
    ("columns", "labels", "expected"),
    [
        ("evidence claim label", ["SUPPORTS", "NOT ENOUGH INFO", "Refutes"], [E, N, C]),
        ("context hypothesis label", ["e", "n", "c"], [E, N, C]),
        ("premise hypothesis gold", [E, N, C], [E, N, C]),
        ("question sentence label", [E, NOT_E], [E, NOT_E]),
    ],
)
def test_the_fields_layouts_need_no_option(tmp_path, columns, labels, expected):
    frame = pd.DataFrame([(A, B, label) for label in labels], columns=columns.split())
    frame = frame[frame.columns[::-1]]
    frame.to_csv(tmp_path / "a.csv", index=False)
    forms = (frame.to_dict("records"), frame.to_dict("list"), Dataset.from_pandas(frame))
    for data in (frame, tmp_path / "a.csv", *forms):
        loaded = load_corpus(data)
        assert (loaded[0]["premise"], loaded[0]["hypothesis"], names_of(loaded)) == (A, B, expected)


@pytest.mark.parametrize(
    ("name", "rows", "other"),
    [("fever_symmetric_dev.jsonl", 708, "evid"), ("healthver_dev.csv", 1917, "question")],
)
def test_real_fact_checking_files(real_data, name, rows, other):
    data = load_corpus(real_data / "fact-checking" / name)
    assert len(data) == rows
    assert {"id", other} < set(data.column_names)
    assert {E, C} <= set(names_of(data))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"id,doc,statement,ok\n7,{A},{B},TRUE\n8,{B},{A},false\n", [E, NOT_E]),
        (f"{A}\t{B}\tentailment\n{B}\t{A}\tneutral\n", [E, N]),
        (f"{A};{B};yes\n{B};{A};no\n", [E, NOT_E]),
        (f"premise,hypothesis,label\n{A},{B},0\n{B},{A},1\n", [E, NOT_E]),
    ],
)
def test_the_message_shows_the_option_that_reads_it(tina, tiny, tmp_path, text, expected):
    (file := tmp_path / "a.csv").write_text(text)
    keywords, flags = {}, []
    for _ in range(2):
        try:
            load_corpus(file, **keywords)
        except TinaError as error:
            assert "--" not in str(error)
            name, value = re.search(r"as in (\w+)=([\[{].*?[]}])", str(error)).groups()
            keywords[name] = ast.literal_eval(value)
            shown = tina("evaluate", tiny(), "--on", file, *flags, fails=True).err
            flags += shlex.split(re.search(r"as in (--\S+ \S+)[,.]\s", shown)[1])
    data = load_corpus(file, **keywords)
    assert (list(data["premise"]), names_of(data)) == ([A, B], expected)
    assert tina("evaluate", tiny(), "--on", file, *flags, "--json").json()["a.csv"]["rows"] == 2


def test_columns_are_checked():
    frame = pd.DataFrame({"premise": [B], "hypothesis": [B], "label": [E], "source": [A]})
    data = load_corpus(frame, columns={"premise": "source"})
    assert (data[0]["premise"], data[0]["input_premise"]) == (A, B)
    for columns, message in (({"label": "verdct"}, "verdct"), ({"claim": "source"}, "any of")):
        with pytest.raises(TinaError, match=message):
            load_corpus(frame, columns=columns)
    assert (
        len(load_corpus(pd.DataFrame([(E, A, B)]), columns="label=0,premise=1,hypothesis=2")) == 1
    )


@pytest.mark.parametrize(("cells", "order"), [([1, -1], [E, NOT_E]), ([1, 0, -1], THREE_WAY)])
def test_minus_one_may_be_a_label(cells, order):
    rows = [(A, B, cell) for cell in cells]
    with pytest.raises(TinaError, match="-1 could be a label"):
        load_corpus(rows, labels=order)
    assert names_of(load_corpus(rows, labels=dict(zip(cells, order, strict=True)))) == list(order)
    assert len(load_corpus(rows, labels={1: E, 0: N, -1: None})) == len(cells) - 1


def test_label_maps_take_booleans_and_class_names():
    frame = pd.DataFrame({"premise": A, "hypothesis": B, "label": [True, False]})
    assert names_of(load_corpus(frame, labels={True: E, False: NOT_E})) == [E, NOT_E]
    named = Dataset.from_list([{"t": A, "h": B, "label": 1}])
    named = named.cast_column("label", ClassLabel(names=["bad", "good"]))
    data = load_corpus(named, labels={"good": E, "bad": NOT_E})
    assert (data[0]["label"], names_of(data)) == (1, [E])


def test_integer_labels_keep_their_order(tmp_path):
    order = [C, E, N]
    plain = Dataset.from_list([{"premise": A, "hypothesis": B, "label": 1}])
    named = plain.cast_column("label", ClassLabel(names=order))
    build({"train": named, "test": [{"t": "It rains.", "h": "No.", "label": C}]}, tmp_path / "a")
    built = load_dataset(str(tmp_path / "a"))
    for data in (augment(named), augment(plain, labels=order), built["train"]):
        assert data.features["label"].names == order
        assert (data[0]["label"], names_of(data)[0]) == (1, E)
        assert {
            name
            for row, name in zip(data, names_of(data), strict=True)
            if row["rule"] == "entailment:A,not-B"
        } == {C}
    assert names_of(built["test"]) == [C]


def test_other_columns_pass_through(tmp_path):
    frame = pd.DataFrame(
        {
            "evidence": [A, None, "Bob is a vet.", "Eve has a cat."],
            "claim": [B, B, "Bob has a job.", "Eve has a pet."],
            "label": ["SUPPORTS", "SUPPORTS", None, "SUPPORTS"],
            "rule": [1, "two", 3.5, None],
            "topic": pd.Categorical(list("wxyz")),
        },
        index=pd.Index([10, 11, 12, 13], name="id"),
    )
    assert list(load_corpus(frame)["id"]) == [10, 13]
    build(frame, tmp_path / "a")
    for data in (augment(frame), load_dataset(str(tmp_path / "a"), split="train")):
        found = {(row["source_id"], row["id"], row["topic"], row["input_rule"]) for row in data}
        assert found == {(0, 10, "w", "1"), (3, 13, "z", None)}
        assert len(data) > 2
    answers = predict(says_entailment, frame)
    assert list(answers["id"]) == [10, 11, 12, 13]
    assert list(answers["label"]) == [E, None, E, E]
    assert list(answers["gold_label"]) == [E, E, None, E]


def test_a_datasets_own_features_pass_through():
    data = Dataset.from_list([{"t": A, "h": B, "label": E, "topic": 1}])
    data = data.cast_column("topic", ClassLabel(names=["news", "maps"]))
    for result in (load_corpus(data), augment(data), predict(says_entailment, data)):
        assert result.features["topic"] == data.features["topic"]


def test_predict_returns_labels_that_it_cannot_name_as_they_were():
    assert predict(says_entailment, [(A, B, 7)])[0]["gold_label"] == 7
    assert predict(says_entailment, [(A, B, 1)], labels=[C, N, E])[0]["gold_label"] == N


@pytest.mark.parametrize("form", ["records", "columns", "wrapped"])
def test_json_on_one_long_line(tmp_path, form):
    frame = pd.DataFrame({"premise": A * 6, "hypothesis": B, "label": [E] * 9000})
    text = json.dumps({"data": frame.to_dict("records")}) if form == "wrapped" else None
    (tmp_path / "a.json").write_text(text or frame.to_json(orient=form))
    assert len(load_corpus(tmp_path / "a.json")) == 9000
