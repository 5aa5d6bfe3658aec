"""Real `accelerate launch` processes, on one CPU rank and on two."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import yaml
from accelerate.commands.config import load_config_from_file
from safetensors.torch import load_file

TRAINING = Path(__file__).parent.parent / "training"


def launch(*arguments):
    command = [Path(sys.executable).with_name("accelerate"), "launch", *map(str, arguments)]
    environment = {k: v for k, v in os.environ.items() if k != "OMP_NUM_THREADS"}
    environment["CUDA_VISIBLE_DEVICES"] = ""
    return subprocess.run(
        command, cwd=TRAINING, env=environment, capture_output=True, text=True, timeout=600
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def assert_same_weights(*folders):
    first, second = (load_file(folder / "model.safetensors") for folder in folders)
    # A key's bias has no true gradient, so Adam follows rounding noise there.
    names = [name for name in first if not name.endswith("key.bias")]
    torch.testing.assert_close(
        [first[n] for n in names], [second[n] for n in names], atol=2e-5, rtol=0
    )


def test_two_ranks_with_accumulation_match_one(tiny, sample, tmp_path):
    rows = (sample / "negated.tsv").read_text().splitlines(keepends=True)[:12]
    (tmp_path / "eleven.tsv").write_text("".join(rows))
    flags = ["train.py", "--model", tiny(), "--dataset", sample / "train.tsv", "--rules", "none"]
    flags += ["--epochs", 2, "--batch-size", 17, "--learning-rate", 1e-3, "--precision", "fp32"]
    flags += ["--evaluate-on", tmp_path / "eleven.tsv", "--save-every", 5, "--json"]
    # 120 rows in batches of 17 end on a batch of one row, which leaves one rank with none.
    one = launch(*flags, "--out", tmp_path / "one")
    ranks = ["--config_file", "accelerate/cpu-2.yaml", "--main_process_port", free_port()]
    two = launch(*ranks, *flags, "--micro-batch-size", 4, "--out", tmp_path / "two")
    assert one.returncode == two.returncode == 0, one.stderr + two.stderr
    records = [json.loads(run.stdout) for run in (one, two)]
    assert [record["results"]["eleven.tsv"]["rows"] for record in records] == [11, 11]
    assert records[0]["training"]["steps"] == records[1]["training"]["steps"] == 16
    assert_same_weights(tmp_path / "one", tmp_path / "two")
    with pytest.raises(AssertionError):
        assert_same_weights(tmp_path / "one", tiny())


@pytest.mark.parametrize("script", ["train.py", "../tests/sharded_on_cpu.py"])
def test_two_ranks_score_held_out_rows_once_and_resume(
    tina, tiny, built, tmp_path, stop_at, script
):
    flags = ["--model", tiny(), "--dataset", built, "--max-steps", 6, "--holdout", 0.2, "--json"]
    flags += ["--batch-size", 7, "--precision", "fp32", "--save-every", 2, "--learning-rate", 1e-3]
    expected = tina("train", *flags, "--out", tmp_path / "one").json()["training"]
    stop_at(3)
    tina("train", *flags, "--out", tmp_path / "two", fails=True)
    ranks = ["--config_file", "accelerate/cpu-2.yaml", "--main_process_port", free_port()]
    two = launch(*ranks, script, *flags, "--resume", "--out", tmp_path / "two")
    assert two.returncode == 0, two.stderr[-6000:]
    assert "Resuming from step 2" in two.stderr
    assert ("sharding RobertaLayer" in two.stderr) == ("sharded" in script)
    assert_same_weights(tmp_path / "one", tmp_path / "two")
    assert (
        json.loads(two.stdout)["training"]["holdout_accuracies"] == expected["holdout_accuracies"]
    )


def test_a_launch_that_starts_too_few_processes_is_an_error(tiny, built, tmp_path):
    flags = ["train.py", "--model", tiny(), "--dataset", built, "--out", tmp_path / "out"]
    run = launch("--cpu", "--num_processes", 2, *flags)
    assert run.returncode
    assert "asked for 2 processes, but 1 joined" in run.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("path", sorted(TRAINING.glob("accelerate/*.yaml")), ids=lambda p: p.name)
def test_accelerate_reads_each_config(path):
    assert (
        load_config_from_file(str(path)).num_processes
        == yaml.safe_load(path.read_text())["num_processes"]
    )
