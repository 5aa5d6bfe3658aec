import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from tina_nli import TinaError
from tina_nli.corpora.pairs import Pairs
from tina_nli.corpora.source import Source
from tina_nli.logic.labels import THREE_WAY, TWO_WAY
from tina_nli.models.predictors import RunOptions, predictor_of
from tina_nli.scoring.answers import Predictions
from tina_nli.scoring.benchmarks import Benchmark, load_benchmarks, result_of
from tina_nli.scoring.scores import score

E, N, C = THREE_WAY


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=40))
def test_scores_match_their_definitions(rows):
    answers, gold = zip(*rows, strict=True)
    scores, right = score(answers, gold), sum(a == b for a, b in rows)
    assert scores.accuracy == right / len(rows)
    low, high = scores.interval
    assert binom.sf(right - 1, len(rows), low) == pytest.approx(0.025 if right else 1)
    assert binom.cdf(right, len(rows), high) == pytest.approx(0.025 if right < len(rows) else 1)
    f1 = [2 * rows.count((x, x)) / (gold.count(x) + answers.count(x)) for x in set(gold)]
    assert scores.macro_f1 == pytest.approx(sum(f1) / len(f1))
    assert scores.majority == max(map(gold.count, gold)) / len(gold)


@pytest.mark.parametrize("labels", [(0, 1), (E, N)])
def test_the_metric_works_offline(labels):
    from tina_nli.evaluation.metric import NliMetric

    a, b = labels
    metric = NliMetric()
    metric.add_batch(predictions=[a, b], references=[a, a])
    assert metric.compute(predictions=[b, b], references=[b, b]) == score(
        [a, b, b, b], [a, a, b, b]
    ).model_dump(mode="json")


def test_labels_are_merged_when_either_side_has_two():
    def result(gold, scheme, answers, model_scheme):
        benchmark = Benchmark("x", "x", Pairs.of(["a"] * 3, ["b"] * 3, gold, scheme))
        found = result_of(benchmark, Predictions(answers, model_scheme))
        return found.accuracy, found.labels_merged

    two = [E, "not_entailment", "not_entailment"]
    assert result(two, TWO_WAY, [E, C, N], THREE_WAY) == (1, False)
    assert result([E, N, C], THREE_WAY, two, TWO_WAY[::-1]) == (1, True)
    assert result([E, N, C], THREE_WAY, [E, C, N], THREE_WAY) == (1 / 3, False)


def test_neg_sets_are_scored_by_pattern_and_part(real_data):
    [benchmark] = load_benchmarks([Source("rte-neg")])
    answers = [label if at % 3 else "wrong" for at, label in enumerate(benchmark.pairs.labels)]
    result = result_of(benchmark, Predictions(answers, TWO_WAY))
    assert [part.accuracy for part in result.patterns.values()] == [0, 1, 1]
    assert [part.rows for part in result.parts.values()] == [294, 1206]
    assert round(result.majority, 3) == 0.789


def test_command_prints_a_table_or_json_alone(tina, tiny, sample):
    sets = f"{sample / 'ordinary.tsv'},{sample / 'negated.tsv'}"
    results = tina("evaluate", tiny(), "--on", sets, "--json").json()
    assert [result["rows"] for result in results.values()] == [20, 60]
    assert (
        f"{100 * results['negated.tsv']['accuracy']:.1f}"
        in tina("evaluate", tiny(), "--on", sets).out
    )


@pytest.mark.parametrize("beams", [1, 3])
def test_t5_is_prompted_and_its_answers_are_read(tiny, sample, beams, monkeypatch):
    predictor = predictor_of(tiny("t5", None), RunOptions(beams=beams))
    pairs = Source(str(sample / "ordinary.tsv")).load()
    with pytest.raises(TinaError, match=r"answers '.*', which is none of entailment"):
        predictor(pairs)

    def generate(input_ids, num_beams, **_):
        prompts = predictor.tokenizer.batch_decode(input_ids, skip_special_tokens=True)
        assert num_beams == beams
        assert all(prompt.startswith("mnli hypothesis: ") for prompt in prompts)
        return predictor.tokenizer(["hm" if "baker" in p else E for p in prompts])["input_ids"]

    monkeypatch.setattr(predictor.model, "generate", generate)
    assert predictor(pairs).labels == ["hm"] + [E] * 19
