"""An output has one owner, and no run or file is lost."""

import json
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
import torch
from safetensors.torch import load_file
from test_faults import run_tina

from tina_nli import TinaError, build, harden
from tina_nli.outputs.folders import Output
from tina_nli.outputs.records import read_record
from tina_nli.staging import staged_file
from tina_nli.training.loop import Trainer


def assert_whole(folder):
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert files == {*read_record(folder).files, "tina.json"}


def assert_same_weights(*folders):
    torch.testing.assert_close(*(load_file(each / "model.safetensors") for each in folders))


def test_the_working_folder_as_output(tina, tiny, built, tmp_path, monkeypatch):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    command = ("train", "--model", tiny(), "--dataset", built, "--max-steps", 1, "--out", ".")
    tina(*command)
    tina(*command, "--overwrite")
    assert_whole(Path())
    assert read_record(Path()).name == "here"
    assert list(tmp_path.iterdir()) == [here]


def test_a_mount_point_as_output(tina, tiny, built, tmp_path, monkeypatch, stop_at):
    (volume := tmp_path / "volume" / "lost+found").mkdir(parents=True)
    volume, inode = volume.parent, volume.parent.stat().st_ino
    monkeypatch.setattr(Path, "is_mount", lambda path: path == volume)
    command = ("train", "--model", tiny(), "--dataset", built, "--max-steps", 3, "--out", volume)
    stop_at(2)
    tina(*command, "--save-every", 1, fails=True)
    assert list(tmp_path.iterdir()) == [volume]
    assert "Resuming from step 2" in tina(*command).err
    assert_whole(volume)
    assert volume.stat().st_ino == inode


def test_a_second_run_to_one_folder_is_refused_at_once(sample, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "out")
    with Output(tmp_path / "out").claimed():
        second = run_tina("build", sample / "train.tsv", "--out", tmp_path / "link", "--overwrite")
        assert second.returncode == 1
        assert "Another run is writing" in second.stderr
        with pytest.raises(TinaError, match="Another run"):
            build(sample / "train.tsv", tmp_path / "out")
    build(sample / "ordinary.tsv", tmp_path / "link")
    assert_whole(tmp_path / "out")


def test_an_input_is_never_replaced(tina, tiny, built, sample, tmp_path):
    data, model = shutil.copytree(built, tmp_path / "ds"), tmp_path / "mod"
    harden(tiny(), built, max_steps=1, out=model)
    rows = next(data.glob("data/*.parquet"))
    for *command, out in (
        ("audit", model, "--on", sample / "negated.tsv", model),
        ("harden", model, "--data", built, model),
        ("train", "--model", tiny(), "--dataset", data, data),
        ("train", "--model", tiny(), "--dataset", built, "--evaluate-on", rows, data),
        ("build", f"{data}@train", data),
        ("baseline", "--data", data, data),
    ):
        assert "is an input" in tina(*command, "--out", out, "--overwrite", fails=True).err
    assert_whole(data)
    assert_whole(model)


@pytest.mark.parametrize("name", ["out/data/mine.csv", "out/logs/mine", "out.partial/result/mine"])
def test_a_users_file_is_never_removed(tina, built, sample, tmp_path, name):
    shutil.copytree(built, tmp_path / "out")
    (mine := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    command = ("build", sample / "ordinary.tsv", "--out", tmp_path / "out", "--overwrite")
    assert "did not write" in tina(*command, fails=True).err
    assert mine.read_text() == "mine"


def test_a_move_that_was_cut_short_is_finished(built, sample, tmp_path, monkeypatch):
    out, move, moved = shutil.copytree(built, tmp_path / "out"), shutil.move, []

    def failing(source, target):
        if "ready" in str(source) and moved.append(source) is None and len(moved) == 3:
            raise KeyboardInterrupt
        return move(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", failing)
        build(sample / "ordinary.tsv", out, overwrite=True)
    with pytest.raises(TinaError, match="exists already"):
        build(sample / "ordinary.tsv", out)
    assert_whole(out)
    assert read_record(out).source == "ordinary.tsv"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_saves_the_run(tina, tiny, built, tmp_path, monkeypatch, number):
    command = ("harden", tiny(dropout=0.1), "--data", built, "--max-steps", 6, "--out")
    tina(*command, tmp_path / "whole")
    losses, handler = Trainer._losses, signal.getsignal(number)

    def interrupted(self, *arguments):
        if self.progress.step == 2:
            os.kill(os.getpid(), number)
        return losses(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "_losses", interrupted)
        assert "Saved at step 3" in tina(*command, tmp_path / "broken", fails=True).err
    assert signal.getsignal(number) == handler
    assert "Resuming from step 3" in tina(*command, tmp_path / "broken").err
    assert_same_weights(tmp_path / "whole", tmp_path / "broken")


def test_a_failure_after_the_last_step_loses_nothing(tina, tiny, built, tmp_path, monkeypatch):
    command = ("harden", tiny(), "--data", built, "--max-steps", 3, "--out")
    tina(*command, tmp_path / "whole")
    with monkeypatch.context() as patch:
        patch.setattr("tina_nli.training.result.write_card_and_record", lambda *_: bytes(1 << 60))
        assert "Out of memory" in tina(*command, tmp_path / "broken", fails=True).err
    monkeypatch.delattr(Trainer, "step")
    assert "Resuming from step 3" in tina(*command, tmp_path / "broken").err
    assert_same_weights(tmp_path / "whole", tmp_path / "broken")


def test_a_stopped_run_is_not_continued_on_other_data(tina, tiny, sample, tmp_path, stop_at):
    data, model = (
        shutil.copy(sample / "train.tsv", tmp_path),
        shutil.copytree(tiny(), tmp_path / "m"),
    )
    command = ("train", "--model", model, "--dataset", data, "--rules", "none", "--max-steps", 3)
    command += ("--save-every", 1, "--out", tmp_path / "out")
    stop_at(2)
    tina(*command, fails=True)
    shutil.copy(sample / "ordinary.tsv", data)
    assert "differs in: data, rows" in tina(*command, "--resume", fails=True).err
    shutil.copy(sample / "train.tsv", data)
    shutil.rmtree(model)
    harden(tiny(), data, max_steps=1, out=model)
    assert "differs in: starting weights" in tina(*command, fails=True).err
    assert "Resuming" not in tina(*command, "--overwrite").err


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_file_is_mapped_when_it_moves(tiny, built, sample, tmp_path, monkeypatch, stop_at):
    """Windows cannot rename or replace a file that is mapped."""
    settings = {"max_steps": 4, "save_every": 1, "epochs": 9, "batch_size": 500, "holdout": 0.2}
    settings |= {"evaluate_on": sample / "negated.tsv", "out": tmp_path / "out"}
    stop_at(2)
    with pytest.raises(KeyboardInterrupt):
        harden(tiny(), built, **settings)
    mapped = []
    for name in ("rename", "replace"):

        def watched(path, target, move=getattr(Path, name)):  # noqa: B008
            mapped.append(str(tmp_path) in Path("/proc/self/maps").read_text())
            return move(path, target)

        monkeypatch.setattr(Path, name, watched)
    harden(tiny(), built, **settings)
    assert len(mapped) > 2
    assert not any(mapped)


def test_many_writers_of_one_download_all_succeed(tmp_path):
    together = Barrier(8)

    def write(_):
        with staged_file(tmp_path / "corpus.tsv") as stage:
            stage.write_text("rows")
            together.wait()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["rows"]


@pytest.mark.parametrize("command", ["build", "train"])
def test_a_limit_on_file_size_is_named(tina, tiny, built, sample, tmp_path, command):
    resource = pytest.importorskip("resource")
    flags = (
        ["--model", tiny(), "--dataset", built] if command == "train" else [sample / "train.tsv"]
    )
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        error = tina(command, *flags, "--out", tmp_path / "a", fails=True).err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "ulimit -f" in error
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", ["", "[]", '{"name": "x"}', '{"format_version": 1, "kind": 3}'])
def test_an_empty_or_foreign_record(tina, tiny, built, sample, tmp_path, content):
    folder = shutil.copytree(built, tmp_path / "data")
    (folder / "tina.json").write_text(content)
    for command in (
        ("publish", folder, "me/x"),
        ("build", sample / "train.tsv", "--out", folder, "--overwrite"),
        ("train", "--model", tiny(), "--dataset", folder, "--out", tmp_path / "a"),
    ):
        assert "not a record that tina wrote" in tina(*command, fails=True).err


def test_a_record_cannot_point_outside_its_folder(built, sample, tmp_path):
    out, record = shutil.copytree(built, tmp_path / "out"), read_record(built).model_dump()
    (tmp_path / "mine").write_text("mine")
    (out / "tina.json").write_text(json.dumps(record | {"files": [*record["files"], "../mine"]}))
    build(sample / "ordinary.tsv", out, overwrite=True)
    assert (tmp_path / "mine").exists()
