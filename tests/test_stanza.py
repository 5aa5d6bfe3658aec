"""Stanza's adapter and the rules, on real Stanza documents made from gold trees."""

import pytest
from stanza.utils.conll import CoNLL

from tina_nli import negate
from tina_nli.negation import _load, negate_tree
from tina_nli.negation.stanza_parser import tree_of


def document(*rows):
    """Each row is `id form tag head relation`, or `first-last form` for a multi-word token."""
    lines = []
    for row, following in zip(rows, [*rows[1:], "0 ."], strict=True):
        number, form, *rest = row.split()
        tag, head, relation = rest or "___"
        spacing = "SpaceAfter=No" if following.split()[1] in ".," else "_"
        lines.append("\t".join([number, form, "_", "_", tag, "_", head, relation, "_", spacing]))
    return CoNLL.conll2doc(input_str="\n".join(lines) + "\n\n", reconstruct_text=True)


COPULA = document(
    "1 The DT 2 det", "2 shop NN 4 nsubj", "3 is VBZ 4 cop", "4 open JJ 0 root", "5 . . 4 punct"
)
CONTRACTION = document(
    "1 She PRP 4 nsubj",
    "2-3 didn't",
    "2 did VBD 4 aux",
    "3 n't RB 4 advmod",
    "4 buy VB 0 root",
    "5 any DT 6 det",
    "6 bread NN 4 obj",
    "7 . . 4 punct",
)
RELATIVE = document(
    "1 Men NNS 5 nsubj",
    "2 who WP 4 nsubj",
    "3 are VBP 4 cop",
    "4 tall JJ 1 acl:relcl",
    "5 play VBP 0 root",
    "6 . . 5 punct",
)


@pytest.mark.parametrize(
    ("parsed", "expected"),
    [
        (COPULA, "The shop is not open."),
        (CONTRACTION, "She bought some bread."),
        (RELATIVE, "Men who are tall do not play."),
    ],
)
def test_negate_through_the_stanza_adapter(monkeypatch, parsed, expected):
    class GoldPipeline:
        def __init__(self, lang, **options):
            assert (lang, options["download_method"]) == ("en", "reuse_resources")

        def bulk_process(self, texts):
            return [{parsed.text: parsed}[text] for text in texts]

    monkeypatch.setattr("stanza.Pipeline", GoldPipeline)
    _load.cache_clear()
    assert negate([parsed.text], parser="stanza")[0].text.strip() == expected
    _load.cache_clear()


def test_gold_trees_give_what_spacy_gives(real_data):
    blocks = (real_data / "ud/en_ewt-ud-dev.conllu").read_text("utf-8").strip().split("\n\n")
    trees = [tree_of(CoNLL.conll2doc(input_str=f"{b}\n\n", reconstruct_text=True)) for b in blocks]
    assert all(tree.text[w.start : w.end] == w.text for tree in trees for w in tree.words)
    gold, parsed = map(negate_tree, trees), negate([tree.text for tree in trees])
    both = [(a.text, b.text) for a, b in zip(gold, parsed, strict=True) if a.text and b.text]
    assert len(both) > 850
    assert sum(a == b for a, b in both) / len(both) > 0.93
