import json
import os
import shutil

import pytest
from scipy.stats import binomtest

from tina_nli.augmentation.negated import NegatedPairs
from tina_nli.corpora.pairs import Pairs
from tina_nli.evaluation.comparison import paired_test
from tina_nli.evaluation.consistency import consistency
from tina_nli.logic.labels import THREE_WAY, TWO_WAY
from tina_nli.outputs.records import Negator
from tina_nli.scoring.answers import Predictions

HOSTILE = "The <script>document.title='x'</script><img src=x> dog is not here."


def test_the_paired_test_is_mcnemars_for_single_rows():
    first, second = [True] * 3 + [False] * 12 + [True] * 5, [False] * 3 + [True] * 17
    found = paired_test(first, second)
    assert found == pytest.approx((9 / 20, binomtest(3, 15).pvalue))
    assert paired_test(first, first)[1] == 1


def test_a_triplet_counts_once():
    assert paired_test([False] * 6, [True] * 6, cluster=3)[1] == 0.5


@pytest.mark.parametrize(("scheme", "checks", "broken"), [(THREE_WAY, 7, 4), (TWO_WAY, 5, 4)])
def test_a_model_that_always_says_entailment_breaks_the_rules(scheme, checks, broken):
    pairs = Pairs.of(["Ann lives in Paris."], ["Ann lives in France."])
    found = consistency(
        lambda pairs: Predictions(["entailment"] * len(pairs), scheme),
        pairs,
        NegatedPairs(pairs, Negator()),
    )
    assert (found.checks, found.broken, found.pairs_broken) == (checks, broken, 1)


@pytest.fixture
def audit(tina, tiny, sample, tmp_path):
    hostile = tmp_path / "<i>mine.jsonl"
    rows = ({"t": HOSTILE, "h": "A dog is here.", "label": label} for label in THREE_WAY)
    hostile.write_text("\n".join(map(json.dumps, rows)))

    def run(*flags, **options):
        sets = f"{sample / 'negated.tsv'},{hostile}"
        models = (tiny(), tiny("bert", TWO_WAY))
        start = ("audit", *models, "--on", sets, "--data", hostile, "--out", tmp_path / "audit")
        return tina(*start, *flags, **options)

    return run


def test_figures_and_gate(audit, tina, tiny, sample, tmp_path):
    figures = audit("--json", "--fail-under", 0).json()
    assert figures == json.loads((tmp_path / "audit/audit.json").read_text())
    model = figures["models"][0]
    alone = tina("evaluate", tiny(), "--on", sample / "negated.tsv", "--json").json()
    assert model["results"]["negated.tsv"] == alone["negated.tsv"]
    matrix = model["confusion"]["negated.tsv"]
    assert sum(matrix[label][label] for label in matrix) / 60 == alone["negated.tsv"]["accuracy"]
    confidences = [error["confidence"] for error in model["errors"]["negated.tsv"]]
    assert confidences == sorted(confidences, reverse=True)
    assert "under 99.0" in audit("--overwrite", "--fail-under", "negated.tsv=99", fails=True).err
    assert "audited sets" in audit("--overwrite", "--fail-under", "other=1", fails=True).err


@pytest.mark.skipif(not (shutil.which("chromium") or os.environ.get("CI")), reason="needs Chromium")
def test_the_page_in_a_browser(audit, page, tmp_path):
    audit()
    events = []
    page.on("pageerror", events.append)
    page.on("request", lambda request: events.append(request.url))
    page.goto(address := (tmp_path / "audit/index.html").as_uri())
    assert events == [address]
    assert page.title() == "Negation audit"
    assert page.locator("img, i").count() == 0
    shown = page.locator("#errors li:visible")
    everything = shown.count()
    page.get_by_label("Every model").select_option("roberta")
    page.get_by_label("Search the sentences").fill("<SCRIPT>")
    assert everything > shown.count() == 2
    assert HOSTILE in shown.first.inner_text()
    assert shown.first.locator("mark").all_inner_texts() == ["not"]
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
