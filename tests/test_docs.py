"""The manual's `bash` and `python` examples, with tiny models and small data under their names."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tina_nli.corpora.source import Source

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODEL = "cross-encoder/nli-MiniLM2-L6-H768"


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in (page.parent / target).read_text().lower()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "bash")], ids=lambda page: page.name
)
def test_examples_run(page, tina, tiny, sample, real_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load = Source.load

    def shortened(*arguments, **options):
        return load(*arguments, **options)[:45]

    monkeypatch.setattr(Source, "load", shortened)
    monkeypatch.setattr("tina_nli.corpora.composed.polarity_grammar.table.__defaults__", (50,))
    for name in ("pairs.csv", "test.csv", "sentences.txt"):
        shutil.copy(sample / ("train.tsv" if name == "pairs.csv" else "negated.tsv"), name)
    contexts = (f"{at} dogs saw x.,{('up', 'down')[at % 2]}\n" for at in range(10))
    Path("contexts.csv").write_text("context,monotonicity\n" + "".join(contexts))
    Path("phrases.csv").write_text(
        "x,y,relation\n" + "".join(f"{at} cats,pets,leq\n" for at in range(10))
    )
    shutil.copytree(tiny(), MODEL)
    if page.name == "audit.md":
        shutil.copytree(tiny(), "hardened")

    for line in "".join(blocks(page, "bash")).splitlines():
        words = shlex.split(
            line.replace("accelerate launch training/train.py", "tina train"), comments=True
        )
        if words[0] == "tina":
            if words[1] in ("train", "harden"):
                words += ["--max-steps", 1, "--freeze-layers", 0]
                words += ["--model", MODEL] * (words[1] == "train")
            assert tina(*words[1:], *["--data", "my-xy"] * (words[1] == "probe")).out
    for code in blocks(page, "python"):
        exec(code, {})
