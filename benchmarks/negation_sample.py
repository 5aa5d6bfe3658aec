"""Draw negations at random, to be read and judged. Edits are in brackets; ~ marks "not exact".

With a grammar model, ! marks those that its filter would drop, and its share of drops is printed.

Usage: python benchmarks/negation_sample.py SEED [GRAMMAR_MODEL]
"""

import random
import sys

from tina_nli import load_corpus, negate
from tina_nli.negation.grammar import acceptable

DRAW, POOL = 100, 1000


def main():
    for corpus in ("snli", "mnli", "rte"):
        data = load_corpus(corpus)
        pool = random.Random(int(sys.argv[1])).sample(
            sorted({*data["premise"], *data["hypothesis"]}), POOL
        )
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
    main()
