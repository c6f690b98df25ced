"""The open graph, and all that the panels share about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6 import QtCore

from graph_core.api.graph import Graph, load
from graph_core.assets import MOTION_SUFFIXES
from graph_core.document.document import BUILTIN, Document, join_address
from graph_core.document.files import moved
from graph_core.document.history import History
from graph_core.document.problems import Problem, Subject
from graph_core.errors import KinetreeError

OUTPUT = "/output"  # the Output node's id on the canvas and in `layout`; a real node's id holds no "/"


def draft_of(document: Document) -> Graph:
    """A graph to try things on, which leaves the open one and its history alone."""
    draft = Graph()
    draft._history = History(document)
    return draft


class Session(QtCore.QObject):
    opened = QtCore.Signal()  # another graph took this one's place; `changed` follows
    changed = QtCore.Signal()
    selected = QtCore.Signal()
    renamed = QtCore.Signal(str, str, str)  # subject, old and new name; `changed` follows
    refused = QtCore.Signal(str)
    noted = QtCore.Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.graph = Graph()
        self.name = "Untitled"
        self.path: Path | None = None  # where Save writes
        self.scope = ""  # the graph on the canvas: the top one, or the one inside the node at this address
        self.selection: tuple[str, ...] = ()  # node addresses
        self._on_disk = self.document

    @property
    def document(self) -> Document:
        return self.graph._document

    @property
    def modified(self) -> bool:
        return not self.document.same_as(self._on_disk)

    @property
    def undo_label(self) -> str | None:
        steps = self.graph._history.undoable
        return steps[-1].label if steps else None

    @property
    def redo_label(self) -> str | None:
        steps = self.graph._history.redoable
        return steps[-1].label if steps else None

    def problems_of(self, subject: Subject, name: str) -> list[Problem]:
        return [problem for problem in self.graph.problems if (problem.subject, problem.name) == (subject, name)]

    def new(self) -> None:
        self._replace(Graph(), "Untitled", None)

    def open(self, file: str) -> None:
        """Raises, and keeps the present graph, where `file` is no graph at all."""
        graph = load(file, strict=False)
        if file.startswith(BUILTIN):
            self._replace(graph, file, None)
        else:
            path = Path(file).absolute()
            self._replace(graph, path.name, None if path.suffix.lower() in MOTION_SUFFIXES else path)

    def save(self, path: Path) -> None:
        self.graph.save(path)
        # From now on the inspector shows paths, and takes them, as the saved file has them.
        self.graph._history.document = moved(self.document, path.resolve().parent)
        self.name, self.path, self._on_disk = path.name, path, self.document
        self.changed.emit()

    @contextmanager
    def edit(self, label: str, gesture: object = None) -> Iterator[Graph]:
        """One undo step. A refusal ends the block, changes nothing and is shown to the user."""
        before = self.document
        try:
            with self.graph.edit(label, gesture):
                yield self.graph
        except KinetreeError as error:
            self.refused.emit(str(error))
        if self.document is not before:
            self._announce()

    def undo(self) -> None:
        if self.graph.undo():
            self._announce()

    def redo(self) -> None:
        if self.graph.redo():
            self._announce()

    def rename(self, subject: Subject, name: str, new_name: str) -> None:
        with self.edit(f"Rename {name}") as graph:
            rename = {"node": graph.rename_node, "variable": graph.rename_variable, "asset": graph.rename_asset}
            rename[subject](name, new_name)
            address = join_address(self.scope if subject == "node" else "", new_name)
            if subject == "node":
                self.selection = tuple(address if each == name else each for each in self.selection)
            self.renamed.emit(subject, name, address)

    def select(self, addresses: Sequence[str]) -> None:
        if tuple(addresses) != self.selection:
            self.selection = tuple(addresses)
            self.selected.emit()

    def show_scope(self, scope: str) -> None:
        self.document.body_path(scope)
        self.scope, self.selection = scope, ()
        self.changed.emit()

    def has_node(self, address: str) -> bool:
        try:
            self.document.entry_path("nodes", address)
        except KinetreeError:
            return False
        return True

    def _replace(self, graph: Graph, name: str, path: Path | None) -> None:
        self.graph, self.name, self.path, self._on_disk = graph, name, path, graph._document
        self.scope, self.selection = "", ()
        self.opened.emit()
        self.changed.emit()

    def _announce(self) -> None:
        try:
            self.document.body_path(self.scope)
        except KinetreeError:
            self.scope = ""
        self.selection = tuple(filter(self.has_node, self.selection))
        self.changed.emit()
