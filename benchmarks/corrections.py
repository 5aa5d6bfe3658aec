"""Does `harden` learn labels that are there to correct the model?

The data is 800 SNLI training pairs under a house rule: a neutral hypothesis counts as entailed if
it has one of a few words. Half of the pairs are corrected so.

Usage: python benchmarks/corrections.py [SETTING=VALUE…]
"""

import json
import sys
import zlib

import workloads

from tina_nli import evaluate, harden, load_corpus

CUES = r"\b(?:friends?|happy|sad|about to|waiting|wife|husband|mother|father|tall)\b"


def main():
    frame = load_corpus("snli").shuffle(seed=0).to_pandas()
    frame["label"] = frame["label"].map({0: "entailment", 1: "neutral", 2: "contradiction"})
    has_cue = frame["hypothesis"].str.contains(CUES)
    frame["corrected"] = has_cue & (frame["label"] == "neutral")
    frame.loc[frame["corrected"], "label"] = "entailment"
    frame = frame[(frame["corrected"] | ~has_cue)].groupby("corrected").head(600)
    is_test = frame["premise"].map(lambda text: zlib.crc32(text.encode()) % 3 == 0)
    test = frame[is_test]
    sets = {"corrected": test[test["corrected"]], "others": test[~test["corrected"]]}
    settings, model = dict(word.split("=") for word in sys.argv[1:]), workloads.MODELS["xsmall"]
    hardened = harden(model, frame[~is_test], evaluate_on="none", **settings)
    for name, each in (("before", model), ("after", hardened)):
        scores = {
            key: (round(100 * s.accuracy, 1), s.rows) for key, s in evaluate(each, sets).items()
        }
        print(json.dumps({**settings, "model": name, **scores}), flush=True)


if __name__ == "__main__":
    main()
