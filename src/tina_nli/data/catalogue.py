"""The corpora known by name: where each comes from, its labels, its licence and its citation."""

from dataclasses import dataclass

from tina_nli.logic.labels import THREE_WAY, TWO_WAY


@dataclass(frozen=True)
class HubSplit:
    repo: str
    split: str
    config: str | None = None


@dataclass(frozen=True)
class PinnedFile:
    """A file on GitHub at one commit."""

    repository: str
    commit: str
    path: str
    sha256: str


@dataclass(frozen=True)
class Split:
    local_path: str
    """The file's place under TINA_DATA_DIR."""
    remote: HubSplit | PinnedFile
    encoding: str = "utf-8-sig"
    local_is_subset: bool = False


@dataclass(frozen=True)
class Corpus:
    title: str
    labels: tuple[str, ...]
    splits: dict[str, Split]
    licence: str
    citation: str
    hub_licence: str = "unknown"
    lang: str = "en"
    neg: str | None = None
    """The corpus's negation benchmark."""
    triplets: bool = False
    """Whether rows come as (¬A, B), (A, ¬B), (¬A, ¬B) of one source pair."""

    @property
    def evaluation_split(self) -> str:
        return "test" if "test" in self.splits else "validation"


def _neg_set(name: str, labels: tuple[str, ...], sha256: str) -> Corpus:
    pinned = PinnedFile(
        "mosharafhossain/negation-and-nli",
        "e7848fb621c32ec43511a5bfc406fc9208baf4f8",
        f"data/new_benchmarks/clean_data/{name}.txt",
        sha256,
    )
    return Corpus(
        f"{name}-Neg",
        labels,
        {"test": Split(f"neg/{name}.txt", pinned, encoding="cp1252")},
        "MIT",
        "Hossain, Kovatchev, Dutta, Kao, Wei and Blanco. 2020. An Analysis of Natural Language "
        "Inference Benchmarks through the Lens of Negation. EMNLP.",
        hub_licence="mit",
        triplets=True,
    )


TINA_CITATION = (
    "Helwe, Coumes, Clavel and Suchanek. 2022. TINA: Textual Inference with Negation "
    "Augmentation. Findings of EMNLP."
)

CATALOGUE = {
    "snli": Corpus(
        "SNLI",
        THREE_WAY,
        {
            "train": Split(
                "snli/train_subset.tsv", HubSplit("stanfordnlp/snli", "train"), local_is_subset=True
            ),
            "validation": Split(
                "snli/snli_1.0_dev.jsonl.gz", HubSplit("stanfordnlp/snli", "validation")
            ),
        },
        "CC BY-SA 4.0",
        "Bowman, Angeli, Potts and Manning. 2015. A large annotated corpus for learning natural "
        "language inference. EMNLP.",
        hub_licence="cc-by-sa-4.0",
        neg="snli-neg",
    ),
    "mnli": Corpus(
        "MNLI",
        THREE_WAY,
        {
            "train": Split(
                "mnli/train_subset.tsv",
                HubSplit("nyu-mll/multi_nli", "train"),
                local_is_subset=True,
            ),
            "validation": Split(
                "mnli/mnli_dev_matched.jsonl.xz",
                HubSplit("nyu-mll/multi_nli", "validation_matched"),
            ),
        },
        "mixed terms, by genre (see the MultiNLI paper)",
        "Williams, Nangia and Bowman. 2018. A Broad-Coverage Challenge Corpus for Sentence "
        "Understanding through Inference. NAACL.",
        hub_licence="other",
        neg="mnli-neg",
    ),
    "rte": Corpus(
        "RTE",
        TWO_WAY,
        {
            "train": Split("rte/train.tsv", HubSplit("nyu-mll/glue", "train", "rte")),
            "validation": Split("rte/dev.tsv", HubSplit("nyu-mll/glue", "validation", "rte")),
        },
        "none stated",
        "Dagan, Glickman and Magnini. 2005. The PASCAL Recognising Textual Entailment Challenge; "
        "and the later challenges, as gathered in GLUE (Wang et al. 2018).",
        neg="rte-neg",
    ),
    "snli-neg": _neg_set(
        "SNLI", THREE_WAY, "962685f85f1580fe562b82bbb160b7d789103d62d6ed8c7444186bbe0cba92c5"
    ),
    "mnli-neg": _neg_set(
        "MNLI", THREE_WAY, "eaf31305308483a00bf6f915baa78cfe63c1fd6b4f27dc3cca3f5fb48ae2b57e"
    ),
    "rte-neg": _neg_set(
        "RTE", TWO_WAY, "e020a9287242d8e0ba51b29b8364887d3a75fa0c71e99a925f11563f49fdc927"
    ),
    "nan-nli": Corpus(
        "NaN-NLI",
        THREE_WAY,
        {
            "test": Split(
                "nan-nli/nan.csv",
                PinnedFile(
                    "joey234/nan-nli",
                    "1f84029a53940b675b62ab2b60980d4cae26eb78",
                    "data/nan.csv",
                    "533cd0a169662834a5bcbb6c064472e52b549424f43164cd7eabc087bfd6e89c",
                ),
            )
        },
        "none stated",
        "Truong et al. 2022. Not another Negation Benchmark: The NaN-NLI Test Suite for "
        "Sub-clausal Negation. AACL.",
    ),
}

# The Hub id of each published dataset, and the corpus that it is built from.
PUBLISHED = {f"tina/{name}-aug": name for name in ("snli", "mnli", "rte")}
