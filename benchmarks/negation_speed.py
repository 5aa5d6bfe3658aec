"""Sentences per second against the PyPI package `negate`, on one core and on two (Linux).

Needs `pip install negate==1.1.6` and its parser model: `make parser-en_core_web_md`.
"""

import json
import logging
import os
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import TINA, interleaved, run_command, seconds_of
from negate import Negator

from tina_nli import load_corpus, negate

PEER_SENTENCES, OWN_SENTENCES = 300, 3000


def sentences_of(corpus):
    data = load_corpus(corpus)
    sentences = sorted({*data["premise"], *data["hypothesis"]})
    random.Random(0).shuffle(sentences)
    return sentences


def rate(work, sentences, cores):
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(everywhere)[:cores])
    try:
        return len(sentences) / seconds_of(lambda: work(sentences))
    finally:
        os.sched_setaffinity(0, everywhere)


def main():
    negator = Negator(log_level=logging.ERROR)

    def peer(sentences):
        return [negator.negate_sentence(sentence) for sentence in sentences]

    for work in (peer, negate):
        work(["The model loaded."])
    for corpus in ("snli", "mnli", "rte"):
        own = sentences_of(corpus)[:OWN_SENTENCES]
        rates = interleaved(
            {
                "peer": lambda own=own: rate(peer, own[:PEER_SENTENCES], 2),
                "one_core": lambda own=own: rate(negate, own, 1),
                "two_cores": lambda own=own: rate(negate, own, 2),
                "singly": lambda own=own: rate(
                    lambda s: list(map(negate, s)), own[:PEER_SENTENCES], 1
                ),
            },
            rounds=3,
        )
        ratios = {name: round(value / rates["peer"], 1) for name, value in rates.items()}
        rates = {name: round(value) for name, value in rates.items()}
        print(json.dumps({"corpus": corpus, "per_second": rates, "ratio": ratios}), flush=True)
    with TemporaryDirectory() as scratch:
        for count in (10, 50_000):
            file = Path(scratch, "sentences.txt")
            file.write_text("\n".join(sentences_of("snli")[:count]), encoding="utf-8")
            print(
                json.dumps(
                    {"tina negate --file": count, **run_command(TINA, "negate", "--file", file)}
                )
            )


if __name__ == "__main__":
    main()
