"""Taking up files that change on disk."""

from functools import partial
from pathlib import Path

from PySide6 import QtCore

from app.editor.assets.jobs import Jobs
from app.editor.assets.reading import read_ahead
from app.editor.session import Session
from graph_core.api.graph import Graph
from graph_core.errors import listing
from graph_core.export.sources import links_of
from graph_core.storage import file_version

_Versions = dict[Path, tuple[int, ...] | None]


class Watcher(QtCore.QTimer):
    """It polls, since the system's own notices miss network folders, and files that are saved by replacing them."""

    def __init__(self, parent: QtCore.QObject, session: Session, jobs: Jobs) -> None:
        super().__init__(parent, interval=500)
        self._session, self._jobs = session, jobs
        self._read: _Versions = {}  # as the graph has them
        self._seen: _Versions = {}  # at the last look
        session.opened.connect(self._forget)
        session.changed.connect(self._list_files)
        self.timeout.connect(self.look)
        self.start()

    def look(self) -> None:
        before, self._seen = self._seen, {file: file_version(file) for file in self._read}
        # A file that is still being written is left until it has held still.
        if self._seen == before != self._read and not self._jobs.busy:
            changed = [file for file, version in self._seen.items() if version != self._read[file] and file.is_file()]
            self._read = self._seen
            reread = partial(read_ahead, self._session.graph._document)
            self._jobs.run(reread, partial(self._take_up, changed), "The changed files were not read.")

    def _take_up(self, changed: list[Path], _: Graph) -> None:
        self._session.graph._compiled = None
        self._session.changed.emit()
        sources = self._session.graph._compilation().sources
        read = {*map(Path, sources._documents), *(file for asset in sources._assets.values() for file in asset.files)}
        if broken := [file.name for file in changed if file not in read]:
            self._session.refused.emit(f"{listing(broken)} changed, and can't be read. See the problems.")
        elif changed:
            self._session.noted.emit(f"Reloaded {listing(file.name for file in changed)}")

    def _forget(self) -> None:
        self._read = {}

    def _list_files(self) -> None:
        sources = self._session.graph._compilation().sources
        documents = [self._session.graph._document, *sources._documents.values()]
        files = {file for asset in sources._assets.values() for file in asset.files}
        unread = {Path(link.file) for document in documents for link in links_of(document)} - files
        # What an unreadable model lacks, such as its .bin, shows as a change to its folder.
        files |= unread | {file.parent for file in unread} | set(map(Path, sources._documents))
        self._read = {file: self._read[file] if file in self._read else file_version(file) for file in files}
