"""Work on many sentences in batches, spread over the machine's cores."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy  # noqa: F401  The thread controller sees only libraries that are loaded.
from threadpoolctl import ThreadpoolController

_BATCH_SIZE = 64
_SENTENCES_PER_WORKER = 200
_MAX_WORKERS = 8

_thread_pools = cache(ThreadpoolController)


def map_in_batches[Result](
    work: Callable[[list[str]], list[Result]], sentences: list[str], may_fork: bool = True
) -> Iterator[Result]:
    """Each sentence's result, in order."""
    batches = [sentences[at : at + _BATCH_SIZE] for at in range(0, len(sentences), _BATCH_SIZE)]
    work = partial(_on_one_thread, work)
    workers = _worker_count(len(sentences)) if may_fork else 1
    if workers < 2:
        for batch in batches:
            yield from work(batch)
        return
    work(sentences[:1])  # Loads the model once, before the workers inherit it.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"))
    try:
        for results in pool.map(work, batches):
            yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def _worker_count(sentences: int) -> int:
    # Without fork, each worker would run the user's script again.
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), sentences // _SENTENCES_PER_WORKER, _MAX_WORKERS)


def _on_one_thread[Result](
    work: Callable[[list[str]], list[Result]], batch: list[str]
) -> list[Result]:
    with _thread_pools().limit(limits=1, user_api="blas"):
        return work(batch)
