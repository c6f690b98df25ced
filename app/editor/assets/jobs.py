"""Slow work on a thread, with its progress shown over the window."""

import sys
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.widgets.plain import ShortLabel, ask, column, push, row
from graph_core.errors import KinetreeError

# Told what is being done, and the share of the whole that is done; None where that can't be known.
Report = Callable[[str, float | None], None]

_BLINK = 0.08  # seconds; work as quick as this is waited for, and shows no progress
# Seconds. Each call into Qt gives up Python's lock, and by default would wait 5 ms for a busy thread to hand it back.
_SWITCH_INTERVAL = 0.0002
_WIDTH = 420


class _CancelledError(Exception):
    pass


class Job:
    """Starts at once. `work` must touch no widget."""

    def __init__(self, work: Callable[[Report], Any]) -> None:
        self.text, self.cancelled = "", False
        self.share: float | None = None
        self._value: Any = None
        self._error: Exception | None = None
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def wait(self, seconds: float | None = 0) -> bool:
        """Whether it is over."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def result(self) -> Any:
        """What the work returned, or raises what it raised."""
        if self._error:
            raise self._error
        return self._value

    def _run(self, work: Callable[[Report], Any]) -> None:
        try:
            self._value = work(self._report)
        except Exception as error:
            self._error = error

    def _report(self, text: str, share: float | None) -> None:
        if self.cancelled:
            raise _CancelledError
        self.text, self.share = text, share


class _Order(NamedTuple):
    work: Callable[[Report], Any] | Job
    done: Callable[[Any], object]
    failure: str
    writes: bool
    key: object


class Jobs(QtWidgets.QFrame):
    """Runs one job at a time, in order, while the rest of the window stays in use."""

    def __init__(self, window: QtWidgets.QWidget) -> None:
        super().__init__(window)
        self._orders: deque[_Order] = deque()
        self._running: tuple[_Order, Job] | None = None
        self._delivering = False
        self.setProperty("role", "popup")
        self.text = ShortLabel()
        self.meter = QtWidgets.QProgressBar(textVisible=False)
        self.meter.setFixedHeight(6)
        self.meter.setStyleSheet(
            f"QProgressBar {{ background: {theme.SEAM}; border: none }}"
            f"QProgressBar::chunk {{ background: {theme.ACCENT} }}"
        )
        self.cancel = push("Cancel", "Stop, and leave the graph as it is", self._cancel)
        head = row(self.text, self.cancel)
        head.setStretch(0, 1)
        layout = column(self, margin=10, spacing=8)
        layout.addLayout(head)
        layout.addWidget(self.meter)
        self._timer = QtCore.QTimer(self, interval=30)
        self._timer.timeout.connect(self._poll)
        self.hide()

    @property
    def busy(self) -> bool:
        return bool(self._running or self._orders)

    def run(
        self,
        work: Callable[[Report], Any] | Job,
        done: Callable[[Any], object],
        failure: str,
        writes: bool = False,
        key: object = None,
    ) -> None:
        """`done` gets the result on this thread. A KinetreeError is told to the user, under `failure`.

        Work that `writes` a file is never cut short. A job takes the place of any waiting one with the same `key`.
        """
        self._orders = deque(order for order in self._orders if key is None or order.key != key)
        self._orders.append(_Order(work, done, failure, writes, key))
        self._timer.start()
        if not self._running:
            self._advance()

    def stop(self) -> None:
        """Before the window closes: finish the files that are being written, and drop the rest."""
        self._orders = deque(order for order in self._orders if order.writes)
        while self.busy:
            order, job = self._running = self._running or self._start()
            if order.writes:
                job.wait(None)
                self._deliver()
            else:
                self._cancel()

    def _start(self) -> tuple[_Order, Job]:
        order = self._orders.popleft()
        return order, order.work if isinstance(order.work, Job) else Job(order.work)

    def _advance(self) -> None:
        while self._orders and not self._running and not self._delivering:
            self._running = self._start()
            if self._running[1].wait(_BLINK):
                self._deliver()

    def _poll(self) -> None:
        application = QtWidgets.QApplication
        # A result waits for the end of a question or a drag, whose graph it could change.
        occupied = application.activeModalWidget() or application.mouseButtons() != Qt.MouseButton.NoButton
        if not occupied:
            if self._running and self._running[1].wait():
                self._deliver()
            self._advance()
        if self._running:
            self._show(*self._running)
        elif not self._orders:
            self._timer.stop()

    def _deliver(self) -> None:
        assert self._running
        (order, job), self._running, self._delivering = self._running, None, True
        self.hide()
        try:
            order.done(job.result())
        except KinetreeError as error:
            ask(self.window(), order.failure, str(error), ["OK"])
        finally:
            self._delivering = False

    def _show(self, order: _Order, job: Job) -> None:
        self.text.setText(job.text)
        self.meter.setMaximum(0 if job.share is None else 100)
        self.meter.setValue(round(100 * (job.share or 0)))
        self.cancel.setVisible(not order.writes)
        self.setGeometry((self.window().width() - _WIDTH) // 2, 64, _WIDTH, self.sizeHint().height())
        self.show()
        self.raise_()

    def _cancel(self) -> None:
        if self._running:
            self._running[1].cancelled, self._running = True, None
        self.hide()
