"""Draw negations at random, to be read and judged. Edits are in brackets; ~ marks "not exact".

With a grammar model, ! marks those that its filter would drop, and its share of drops is printed.

Usage: python benchmarks/negation_sample.py SEED [GRAMMAR_MODEL]
       python benchmarks/negation_sample.py languages

The second form counts the training sentences whose language is misjudged, and draws some of them.
"""

import random
import sys

from tina_nli import load_corpus, negate
from tina_nli.negation.grammar import acceptable
from tina_nli.negation.language import is_other_language

DRAW, POOL = 100, 1000
LANGUAGES = {"snli": "en", "mnli": "en", "rte": "en", "assin-pt": "pt", "assin-br": "pt"}


def sentences_of(corpus):
    data = load_corpus(corpus)
    return sorted({*data["premise"], *data["hypothesis"]})


def misjudged_languages():
    for corpus, language in LANGUAGES.items():
        sentences = sentences_of(corpus)
        for lang in ("en", "pt"):
            wrong = [s for s in sentences if is_other_language(s, lang) == (lang == language)]
            mistake = "refused" if lang == language else "let through"
            print(f"{corpus}, lang={lang}: {len(wrong)} of {len(sentences)} {mistake}")
            for sentence in random.Random(0).sample(wrong, min(len(wrong), 3)):
                print(f"    {sentence}")


def negations():
    for corpus in ("snli", "mnli", "rte"):
        pool = random.Random(int(sys.argv[1])).sample(sentences_of(corpus), POOL)
        negated = [(s, n) for s, n in zip(pool, negate(pool), strict=True) if n.text]
        kept = [True] * len(negated)
        if sys.argv[2:]:
            kept = acceptable([sentence for sentence, _ in negated], sys.argv[2])
            print(f"{corpus}: the filter drops {kept.count(False)} of {len(kept)}")
        for number, (text, negation) in enumerate(negated[:DRAW]):
            for start, end, new in reversed(negation.edits):
                old = f"{text[start:end]}>" if end > start else ""
                text = f"{text[:start]}[{old}{new}]{text[end:]}"
            marks = "!" * (not kept[number]) + "~" * (not negation.exact)
            print(f"{corpus} {number}{marks} {text}")


if __name__ == "__main__":
    if sys.argv[1] == "languages":
        misjudged_languages()
    else:
        negations()
