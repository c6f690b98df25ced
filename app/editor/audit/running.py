"""An audit on a thread of its own, so that the editor stays live."""

import threading

from PySide6 import QtCore

from graph_core.api.graph import Graph
from graph_core.audit.auditing import Options, audit


class _Cancelled(Exception):
    pass


class Runner(QtCore.QObject):
    progressed = QtCore.Signal(str, float)
    ended = QtCore.Signal(object)  # an `Audit`, an exception, or None if it was cancelled
    _returned = QtCore.Signal(object)

    def __init__(self, parent: QtCore.QObject) -> None:
        super().__init__(parent)
        self._thread: threading.Thread | None = None
        self._cancelled = threading.Event()
        self._returned.connect(self._end, QtCore.Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def start(self, graph: Graph, options: Options) -> None:
        """Nothing else may edit `graph` meanwhile."""
        self._cancelled.clear()
        self._thread = threading.Thread(target=self._work, args=(graph, options), name="audit", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled.set()

    def stop(self) -> None:
        """Cancel it, and wait for its thread."""
        self.cancel()
        if self._thread:
            self._thread.join()

    def _work(self, graph: Graph, options: Options) -> None:
        def progress(doing: str, share: float) -> None:
            if self._cancelled.is_set():
                raise _Cancelled
            self.progressed.emit(doing, share)

        try:
            # One thread, as each more would take Python's lock from the window that much more often.
            self._returned.emit(audit(graph, options, progress=progress, threads=1))
        except Exception as error:
            self._returned.emit(error)

    def _end(self, outcome: object) -> None:
        self._thread = None
        self.ended.emit(None if self._cancelled.is_set() else outcome)
