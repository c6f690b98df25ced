"""Doing a job's tasks, a few at a time, so that results never pile up in memory."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

from graph_core.api.graph import Graph
from graph_core.errors import KinetreeError
from graph_core.runtime.warming import warm

Work = Callable[[Graph, Any], Any]  # a function at the top level of a module, so that a worker can find it
_MOST_THREADS = 8  # the Python between the kernels leaves no gain past this


class Crew(Protocol):
    def __call__(self, work: Work, tasks: Iterable[Any]) -> Iterator[Any]:
        """`work(graph, task)` for each task, in the tasks' order."""


@contextmanager
def crew_for(graph: Graph, scheduler: str | None = None, threads: int | None = None) -> Iterator[Crew]:
    """The workers of the Dask scheduler at that address, or with none, threads of this process."""
    graph._runnable()
    if scheduler is not None:
        try:
            from graph_core.jobs.cluster import cluster_crew
        except ImportError:
            raise KinetreeError("a scheduler needs Dask; install it with: pip install distributed") from None
        with cluster_crew(graph, scheduler) as crew:
            yield crew
        return

    warm()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = threads or min(cores, _MOST_THREADS)
    pool = ThreadPoolExecutor(count, "kinetree")

    def here(work: Work, tasks: Iterable[Any]) -> Iterator[Any]:
        waiting: list[Future[Any]] = []
        for task in tasks:
            waiting.append(pool.submit(work, graph, task))
            if len(waiting) > count:
                yield waiting.pop(0).result()
        while waiting:
            yield waiting.pop(0).result()

    try:
        yield here
    finally:
        pool.shutdown(cancel_futures=True)
