"""Share the blocks of a sweep between the processor's cores."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from queue import Empty, SimpleQueue
from threading import Event, Lock
from typing import Any

THREADS = min(8, os.cpu_count() or 1)
_limits: list[Any] = []  # a stack, so that the last sweep to end restores the first setting
_limits_lock = Lock()


@contextmanager
def numpy_on_one_thread() -> Iterator[None]:
    """After a matrix product NumPy's idle threads spin, and so take the cores from XLA."""
    with _limits_lock:
        _limits.append(_numpy_threads().limit(limits=1))
    try:
        yield
    finally:
        with _limits_lock:
            _limits.pop().restore_original_limits()


@cache
def _numpy_threads() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def on_threads(workers: list[Iterator[int]]) -> Iterator[int]:
    """All that the workers yield, each on a thread that ends when this generator does."""
    counts: SimpleQueue[int | None] = SimpleQueue()
    stop, pool = Event(), ThreadPoolExecutor(len(workers), "sweep")

    def work(worker: Iterator[int]) -> None:
        for count in worker:
            if stop.is_set():
                return
            counts.put(count)

    with numpy_on_one_thread():
        try:
            futures = [pool.submit(work, worker) for worker in workers]
            for future in futures:
                future.add_done_callback(lambda _: counts.put(None))
            ended = 0
            while ended < len(workers):
                try:
                    count = counts.get(timeout=0.1)  # short, since Windows cannot interrupt a wait
                except Empty:
                    count = 0
                if count is None:
                    ended += 1
                    for future in filter(Future.done, futures):
                        future.result()
                yield count or 0
        finally:
            stop.set()
            pool.shutdown(wait=False)
