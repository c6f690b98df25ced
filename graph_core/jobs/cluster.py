"""A crew on a Dask cluster. Its workers need Kinetree, and nothing from this machine's disk."""

import logging
import time
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

import distributed

from graph_core.api.graph import Graph
from graph_core.errors import KinetreeError
from graph_core.jobs.parcels import Parcel, unwrap, wrap

# Seconds.
CONNECTING = 5.0
WITHOUT_WORKERS = 60.0
_GLANCE = 1.0


@contextmanager
def cluster_crew(graph: Graph, address: str) -> Iterator[Callable[..., Iterator[Any]]]:
    if not address.strip():
        raise KinetreeError("the scheduler's address is empty; it looks like tcp://HOST:8786")
    parcel = wrap(graph)
    with _hushed():
        try:
            client = distributed.Client(address.strip(), timeout=CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = "" if isinstance(error, OSError) else f" ({error})"
            raise KinetreeError(
                f"{address}: no Dask scheduler answers there{cause}; an address looks like tcp://HOST:8786"
            ) from None
        try:
            yield _Cluster(client, address, parcel)
        finally:
            with suppress(OSError):
                client.close(timeout=CONNECTING)


class _Cluster:
    def __init__(self, client: distributed.Client, address: str, parcel: Parcel) -> None:
        self._client, self._address = client, address
        # As a task's argument the scheduler keeps the parcel. Scattered, it would be lost with its worker.
        self._parcel = client.submit(Parcel, *parcel, key=f"kinetree-graph-{uuid.uuid4().hex}")

    def __call__(self, work: Callable[[Graph, Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        waiting: list[distributed.Future] = []
        try:
            for task in tasks:
                job = _Job(work, task, version("kinetree"))
                waiting.append(self._client.submit(job, self._parcel, key=f"kinetree-{uuid.uuid4().hex}"))
                while len(waiting) > 2 * max(self._threads(), 1):
                    yield self._result(waiting.pop(0))
            while waiting:
                yield self._result(waiting.pop(0))
        except distributed.KilledWorker:
            raise KinetreeError(f"{self._address}: one task outlived several workers; give them more memory") from None
        except ImportError as error:
            raise KinetreeError(f"{self._address}: install Kinetree on the scheduler and workers: {error}") from None
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise KinetreeError(f"{self._address}: the connection to the scheduler was lost") from None
            raise

    def _threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _result(self, future: distributed.Future) -> Any:
        """The scheduler gives a lost worker's tasks to the others. With no others, it would wait for ever."""
        manned = time.monotonic()
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=_GLANCE)
            if self._threads():
                manned = time.monotonic()
            elif time.monotonic() - manned > WITHOUT_WORKERS:
                raise KinetreeError(f"{self._address}: the cluster has had no worker for {WITHOUT_WORKERS:g} s")


class _Job:
    """An object, as Dask would search a plain argument for keys, entry by entry."""

    def __init__(self, work: Callable[[Graph, Any], Any], task: Any, release: str) -> None:
        self._work, self._task, self._release = work, task, release

    def __call__(self, parcel: Parcel) -> Any:
        if (theirs := version("kinetree")) != self._release:
            raise KinetreeError(f"a worker has Kinetree {theirs}, and this is {self._release}; results could differ")
        try:
            return self._work(_opened(parcel), self._task)
        except OSError as error:
            # Dask raises it again in the client, where it would pass for a lost connection, or a wait that timed out.
            raise KinetreeError(f"on a worker: {error}") from None


def _opened(parcel: Parcel) -> Graph:
    try:
        return unwrap(parcel)
    except KinetreeError as error:
        raise KinetreeError(f"on a worker: {error}") from None


@contextmanager
def _hushed() -> Iterator[None]:
    """Dask logs tracebacks for what is reported here in a line."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    finally:
        logger.setLevel(level)
