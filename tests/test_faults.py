"""Kills, full disks, lost connections and oversized input."""

import errno
import gzip
import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from tina_nli.training.loop import Trainer


def run_tina(*arguments, before="", **environment):
    code = f"import sys\n{before}\nfrom tina_nli.cli import main\nsys.exit(main())"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_a_killed_build_keeps_the_earlier_one_and_runs_again(tina, sample, tmp_path):
    command = ("build", sample / "ordinary.tsv", "--out", tmp_path / "a", "--overwrite")
    tina(*command)
    earlier = (tmp_path / "a/tina.json").read_bytes()
    kill = "import os, tina_nli.hub.cards as b; b.write_record = lambda *_: os.kill(os.getpid(), 9)"
    assert run_tina(*command, before=kill).returncode == -9
    assert (tmp_path / "a/tina.json").read_bytes() == earlier
    assert not list(tmp_path.glob("a.partial/**/tina.json"))
    tina(*command)
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "disk is full"),
        (torch.OutOfMemoryError("CUDA out of memory"), "--micro-batch-size"),
    ],
)
def test_a_run_keeps_its_last_state(tina, tiny, built, tmp_path, monkeypatch, fault, advice):
    command = ("train", "--model", tiny(), "--dataset", built, "--out", tmp_path / "a")
    command += ("--max-steps", 4, "--save-every", 2)
    step = Trainer.step

    def failing(self, *arguments):
        if self.progress.step == 3:
            raise fault
        return step(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", failing)
        assert advice in tina(*command, fails=True).err
    assert not (tmp_path / "a").exists()
    assert "Resuming from step 2" in tina(*command).err


def test_offline_with_a_warm_cache(tina, hub, tiny, built, sample, tmp_path):
    flags = ("--max-steps", 1, "--evaluate-on", sample / "negated.tsv")
    tina("publish", built, "me/offline-data")
    flags += ("--dataset", "me/offline-data")
    tina("train", "--model", tiny(), *flags, "--out", tmp_path / "a", "--push", "me/offline")
    flags += ("--model", "me/offline", "--json")
    online = tina("train", *flags, "--out", tmp_path / "b").json()
    run = run_tina("train", *flags, "--out", tmp_path / "c", HF_HUB_OFFLINE="1")
    assert run.returncode == 0, run.stderr
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in "bc"))
    assert online["base_revision"] in run.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")
def test_a_file_that_unpacks_too_far_is_refused_under_a_memory_cap(tmp_path):
    block = gzip.compress(b"a,b,neutral\n" * (1 << 20))
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"t,h,label\n") + block * 100)
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))"
    run = run_tina("negate", "--file", tmp_path / "a.csv.gz", before=cap, OMP_NUM_THREADS="1")
    assert "once unpacked" in run.stderr


def test_a_missing_extra_names_its_install_command(tina, tiny, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "umap", None)
    command = ("probe", tiny(), "--on", "none", "--out", tmp_path / "a")
    assert "pip install umap-learn" in tina(*command, fails=True).err
