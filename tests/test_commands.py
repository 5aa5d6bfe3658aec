import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tina_nli.cli import COMMANDS
from tina_nli.corpora.source import Source

ROOT = Path(__file__).parent.parent


def test_help_and_import_load_no_heavy_library():
    code = (
        "import sys, contextlib, tina_nli.cli\n"
        f"for name in {list(COMMANDS)}:\n"
        "    with contextlib.suppress(SystemExit): tina_nli.cli.main([name, '--help'])\n"
        "sys.exit(bool({'torch', 'spacy', 'datasets', 'transformers', 'numpy'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("usage: tina") == len(COMMANDS)


def test_every_package_ships():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (path.parent.relative_to(ROOT / "src") for path in ROOT.glob("src/**/__init__.py"))
    assert {".".join(folder.parts) for folder in folders} <= set(listed)
    kinds = {path.suffix for path in ROOT.glob("src/tina_nli/**/*.*")} - {".py", ".pyc", ".typed"}
    shipped = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    assert {f"*{kind}" for kind in kinds} <= set(shipped["package-data"]["*"])


def test_each_lower_bound_is_a_release_that_is_tested():
    def plain(name):
        return name.lower().replace("_", "-")

    pins = re.findall(r"(\S+)==(\S+)", (ROOT / "constraints.txt").read_text())
    tested = {plain(name): version for name, version in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    bounds = re.findall(r"([\w-]+)>=([\d.]+)", str(project))
    assert len(bounds) > len(project["dependencies"])
    for name, bound in bounds:
        assert f"{tested[plain(name)]}.".startswith(f"{bound}."), name


def test_the_gpu_check_passes_on_this_device():
    command = [sys.executable, ROOT / "benchmarks/gpu_check.py"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr[-6000:]
    *figures, verdict = run.stdout.splitlines()
    machine, *figures = map(json.loads, figures)
    assert verdict == f"No checks failed on {machine['device']}."
    assert sum(each.get("ok", 0) for each in figures) == 18
    assert {"predict", "train"} < {key for each in figures if "ratio" in each for key in each}


def test_demo(tina, tiny, sample):
    figures = tina("demo", "--model", tiny(), "--json").json()
    assert figures["before"].keys() == figures["after"].keys() == {"ordinary.tsv", "negated.tsv"}
    assert {"label", "before", "after"} < figures["examples"][0].keys()
    train, test = (Source(str(sample / name)).load() for name in ("train.tsv", "ordinary.tsv"))
    assert not set(train.premises) & set(test.premises)


@pytest.mark.parametrize(("flags", "runs"), [((), 120), (("--models", "bert", "--seeds", "0"), 8)])
def test_reproduce_lists_its_grid(tina, tmp_path, flags, runs):
    assert len(tina("reproduce", "--dry-run", "--out", tmp_path, *flags, "--json").json()) == runs


def test_reproduce_runs_skips_and_compares(tina, tiny, real_data, tmp_path):
    command = (
        "reproduce",
        "--models",
        "bert",
        "--corpora",
        "rte",
        "--seeds",
        "0",
        "--out",
        tmp_path,
    )
    command += ("--model", tiny("bert", None), "--max-length", 32, "--max-steps", 1)
    cells = tina(*command, "--json").json()
    assert [cell["paper_neg"] for cell in cells] == [0.583, 0.7993, 0.7993]
    assert cells[1]["neg"] == cells[2]["neg"] > 0
    assert (tmp_path / "figure-1.png").read_bytes().startswith(b"\x89PNG")
    again = tina(*command)
    assert "Training" not in again.err
    assert "79.9" in again.out
    assert "another max_steps" in tina(*command, "--max-steps", 2, fails=True).err
