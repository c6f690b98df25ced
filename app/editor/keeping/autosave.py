"""A copy of the unsaved work, which outlives the process.

Each editor has a file of its own, and holds a lock on it. A file whose lock can be taken has lost its editor.
"""

import json
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import msgspec
from PySide6 import QtCore, QtWidgets

from app.editor.keeping.rescue import Rescue
from app.editor.session import Session
from app.editor.widgets.plain import ask
from graph_core.errors import KinetreeError
from graph_core.storage import file_version, replacing

_DELAY = 1000  # ms from an edit to its autosave


class _Named(Protocol):
    name: str
    path: str | None


_Kept = TypeVar("_Kept", bound=_Named)


class Keeper(QtCore.QObject, Generic[_Kept]):
    """Of one `kind` of work, a msgspec Struct, in a folder of its own."""

    failed = QtCore.Signal(str)
    kind: type[_Kept]

    def __init__(self, window: QtWidgets.QWidget, folder: Path) -> None:
        super().__init__(window)
        self._window, self._folder = window, folder
        self.file = folder / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self.file)
        self._failing = False
        self._writer = ThreadPoolExecutor(1)  # a slow disk mustn't stall a drag
        self._timer = QtCore.QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._keep_later)

    def keep_now(self) -> bool:
        """Whether it was written."""
        return self._writer.submit(self._write, self._rescue()).result()

    def stop(self) -> None:
        """The window is closing, with its work saved or given up."""
        self._timer.stop()
        self._writer.submit(self._write, None).result()

    def has_orphans(self) -> bool:
        return bool(list(self._orphans()))

    def offer_recovery(self, may_discard: Callable[[], bool]) -> None:
        """Ask about each editor that ended with unsaved work, the latest first, until one's is taken up."""
        for file in self._orphans():
            try:
                rescue = msgspec.convert(json.loads(file.read_bytes()), self.kind)
                when = datetime.fromtimestamp(file.stat().st_mtime)
            except (OSError, ValueError, RecursionError) as error:
                answer = ask(self._window, "An autosave can't be read.", f"{file}: {error}", ["Discard", "Later"])
            else:
                question = f'Recover the unsaved changes to "{rescue.name}"?'
                detail = f"Kinetree ended without saving them. They are from {when:%d %B, %H:%M}.\n{rescue.path or ''}"
                answer = ask(self._window, question, detail.strip(), ["Recover", "Discard", "Later"])
            if answer == "Recover":
                if may_discard():
                    self._take_up(rescue)
                    if self.keep_now():
                        file.unlink(missing_ok=True)
                return
            if answer == "Discard":
                file.unlink(missing_ok=True)

    def _orphans(self) -> Iterator[Path]:
        """Each is locked until the next is asked for, so that two editors never recover the same one."""
        versions = {file: file_version(file) for file in self._folder.glob("[!.]*.json") if file != self.file}
        for file in sorted(versions, key=lambda file: (versions[file] or ())[2:], reverse=True):
            if (lock := _lock_of(file)).tryLock(0):
                try:
                    if file.exists():
                        yield file
                finally:
                    lock.unlock()

    def _note_change(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep_later(self) -> None:
        self._writer.submit(self._write, self._rescue())

    def _rescue(self) -> _Kept | None:
        """None if all is saved. It is written on another thread."""
        raise NotImplementedError

    def _take_up(self, rescue: _Kept) -> None:
        raise NotImplementedError

    def _write(self, rescue: _Kept | None) -> bool:
        if rescue is None:
            with suppress(OSError):
                self.file.unlink()
            self._lock.unlock()
            return True
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            with replacing(self.file) as scratch:
                scratch.write_text(json.dumps(rescue, default=msgspec.structs.asdict))
        except (OSError, KinetreeError) as error:
            if not self._failing:
                self.failed.emit(f"Autosave isn't working, so save often. {error}")
            self._failing = True
        else:
            self._failing = False
        return not self._failing


class Autosave(Keeper[Rescue]):
    """Of the open graph or scene."""

    kind = Rescue

    def __init__(self, window: QtWidgets.QWidget, session: Session, folder: Path) -> None:
        super().__init__(window, folder)
        self._session = session
        self.failed.connect(session.refused)
        session.changed.connect(self._note_change)

    def _rescue(self) -> Rescue | None:
        return Rescue.of(self._session.work) if self._session.modified else None

    def _take_up(self, rescue: Rescue) -> None:
        self._session.take_up(rescue.work())


def _lock_of(file: Path) -> QtCore.QLockFile:
    lock = QtCore.QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the end of its process frees it, never its age
    return lock
