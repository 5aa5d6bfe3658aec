"""What the benchmarks share."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import psutil

TINA = str(Path(sys.executable).with_name("tina"))


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def interleaved(contenders, rounds):
    """Each contender's median result, over rounds in which all of them take turns."""
    results = {name: [] for name in contenders}
    for number in range(rounds):
        for name in list(contenders)[:: -1 if number % 2 else 1]:
            results[name].append(contenders[name]())
    return {name: median(values) for name, values in results.items()}


def run_command(*command):
    """Seconds, and the peak memory in MB of the process and its workers together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while True:
        try:
            # Reading a large process's memory slows it, so a long one is read less often.
            status = process.wait(max(0.5, (time.perf_counter() - start) / 50))
            break
        except psutil.TimeoutExpired:
            peak = max(peak, sum(map(_memory, [process, *process.children(recursive=True)])))
    if status:
        raise subprocess.CalledProcessError(status, command)
    return {"seconds": round(time.perf_counter() - start, 2), "peak_mb": peak >> 20}


def _memory(process):
    try:
        return process.memory_full_info().pss  # Counts pages that workers share only once.
    except psutil.Error:
        return 0
