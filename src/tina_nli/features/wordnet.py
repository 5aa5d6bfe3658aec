"""Word relations from OpenWordNet-PT."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from tina_nli.corpora.downloads import file_of
from tina_nli.corpora.origins import pinned
from tina_nli.corpora.readers.text_files import Lines

Entry = tuple[str, str]
"""A lemma and its universal part of speech."""
Related = dict[Entry, set[Entry]]

_PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}


@dataclass
class Wordnet:
    """Under each word: its synonyms, its hyponyms, and the wholes that it is part of."""

    synonym: Related = field(default_factory=lambda: defaultdict(set))
    hypernym: Related = field(default_factory=lambda: defaultdict(set))
    meronym: Related = field(default_factory=lambda: defaultdict(set))


@cache
def wordnet_for(lang: str) -> Wordnet:
    """Empty for a language other than Portuguese."""
    wordnet = Wordnet()
    if lang != "pt":
        return wordnet
    synsets: dict[str, set[Entry]] = defaultdict(set)
    for synset, kind, *cells in _rows("wn-data-por.tab"):
        if kind.endswith("lemma"):
            synsets[synset].add((cells[0].lower(), _PARTS_OF_SPEECH[synset[-1]]))
    for entries in synsets.values():
        for entry in entries:
            wordnet.synonym[entry] |= entries
    for kind in ("Noun", "Verb"):
        for wide, narrow in _related("hypernymOf", kind):
            wordnet.hypernym[wide].add(narrow)
        for narrow, wide in _related("hyponymOf", kind):
            wordnet.hypernym[wide].add(narrow)
    # These files list a whole, then its parts.
    for whole, part in _related("partMeronymOf", "Noun") + _related("memberMeronymOf", "Noun"):
        wordnet.meronym[part].add(whole)
    return wordnet


def _related(relation: str, kind: str) -> list[tuple[Entry, Entry]]:
    rows = _rows(f"own-pt-relations/{relation}-{kind}Synset-{kind}Synset.txt")
    tag = kind.upper()
    return [((word, tag), (other, tag)) for word, others in rows for other in others.split("/")]


def _rows(name: str) -> list[list[str]]:
    lines = Lines(file_of(pinned(f"wordnet-pt/{name}")))
    return [line.rstrip("\r\n").split("\t") for line in lines if "\t" in line and line[0] != "#"]
