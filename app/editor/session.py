"""The open graph, and all that the panels share about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6 import QtCore

from app.editor.nesting import Part, Visit, follow, node_at, step_into, trail_to
from graph_core.api.character import Character
from graph_core.api.graph import Graph, load
from graph_core.assets import MOTION_SUFFIXES
from graph_core.document.document import BUILTIN, Document, join_address, split_address, value_at
from graph_core.document.files import moved
from graph_core.document.history import History
from graph_core.document.layout import OUTPUT as OUTPUT
from graph_core.document.problems import Problem, Subject
from graph_core.errors import KinetreeError

_READ_ONLY = "this graph is in a file of its own; to change it, open that file or make it inline"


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
    faulted = QtCore.Signal()  # `faults` changed
    joint_asked: Any = QtCore.Signal(object)  # by this button, which wants one picked in the viewport

    def __init__(self) -> None:
        super().__init__()
        self.graph = Graph()
        self.name = "Untitled"
        self.path: Path | None = None  # where Save writes
        self.trail: tuple[str, ...] = ()  # the addresses of the machines and sub-graphs that have been entered
        self.parts: tuple[Part, ...] = ()  # what is selected in the machine on show
        self._visited: tuple[Document, tuple[str, ...], Visit] | None = None
        self.selection: tuple[str, ...] = ()  # node addresses
        self.posed: Character | None = None  # the character that is playing, by which new points are placed
        self.faults: list[Problem] = []  # of the nodes whose own code raises as it plays
        self._on_disk = self.document

    @property
    def document(self) -> Document:
        """Inside a linked graph, this has that graph taken in, so that its nodes can be read by address."""
        return self._visit.document

    @property
    def scope(self) -> str:
        return self._visit.scope

    @property
    def machine(self) -> str | None:
        return self._visit.machine

    @property
    def linked(self) -> str | None:
        return self._visit.linked

    @property
    def _visit(self) -> Visit:
        document = self.graph._document
        if self._visited is None or self._visited[0] is not document or self._visited[1] != self.trail:
            self._visited = document, self.trail, follow(document, self.trail)
        return self._visited[2]

    @property
    def modified(self) -> bool:
        return not self.graph._document.same_as(self._on_disk)

    @property
    def undo_label(self) -> str | None:
        steps = self.graph._history.undoable
        return steps[-1].label if steps else None

    @property
    def redo_label(self) -> str | None:
        steps = self.graph._history.redoable
        return steps[-1].label if steps else None

    @property
    def is_blank(self) -> bool:
        return not any(value for key, value in self.graph._document.data.items() if key not in ("format", "version"))

    @property
    def problems(self) -> list[Problem]:
        """That a blank graph has no character and no output is nobody's mistake."""
        excused = (("character",), ("output",)) if self.is_blank else ()
        return [problem for problem in self.graph.problems if problem.field not in excused] + self.faults

    def problems_of(self, subject: Subject, name: str) -> list[Problem]:
        return [each for each in (*self.graph.problems, *self.faults) if (each.subject, each.name) == (subject, name)]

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
        self.graph._history.document = moved(self.graph._document, path.resolve().parent)
        self.name, self.path, self._on_disk = path.name, path, self.graph._document
        self.changed.emit()

    @contextmanager
    def edit(self, label: str, gesture: object = None) -> Iterator[Graph]:
        """One undo step. A refusal ends the block, changes nothing and is shown to the user."""
        before = self.graph._document
        try:
            with self.graph.edit(label, gesture):
                yield self.graph
                if self.linked:
                    raise KinetreeError(_READ_ONLY)
        except KinetreeError as error:
            self.refused.emit(_READ_ONLY if self.linked else str(error))
        if self.graph._document is not before:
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
            address = join_address(split_address(name)[0] if self.scope else "", new_name)
            rename[subject](name, new_name)
            if subject == "node":
                self.trail = tuple(address if each == name else each for each in self.trail)
                self.selection = tuple(address if each == name else each for each in self.selection)
            self.renamed.emit(subject, name, address)

    def select(self, addresses: Sequence[str]) -> None:
        """Nodes are selected on the canvas, so this leaves a machine."""
        if addresses and self.machine:
            self.show_trail(trail_to(self.scope))
        if tuple(addresses) != self.selection:
            self.selection = tuple(addresses)
            self.selected.emit()

    def select_parts(self, parts: Sequence[Part]) -> None:
        if (parts := tuple(filter(self._has_part, parts))) != self.parts:
            self.parts = parts
            self.selected.emit()

    def show_trail(self, trail: Sequence[str], selection: Sequence[str] = ()) -> None:
        if tuple(trail) != self.trail:
            self.trail, self.selection, self.parts = tuple(trail), tuple(selection), ()
            self._announce()

    def enter(self, address: str) -> None:
        """Go into a state machine or a sub-graph."""
        try:
            self.show_trail(step_into(self._visit, address).trail)
        except KinetreeError as error:
            self.refused.emit(str(error))

    def leave(self, depth: int = -1) -> None:
        """Go back to that many steps from the top graph, by default by one, and select the node that was left."""
        trail = self.trail[:depth]
        self.show_trail(trail, () if follow(self.graph._document, trail).machine else self.trail[depth:][:1])

    def has_node(self, address: str) -> bool:
        try:
            self.document.entry_path("nodes", address)
        except KinetreeError:
            return False
        return True

    def _has_part(self, part: Part) -> bool:
        listed = value_at(node_at(self.document, self.machine or ""), part[:1])
        return self.machine is not None and isinstance(listed, list) and part[1] < len(listed)

    def _replace(self, graph: Graph, name: str, path: Path | None) -> None:
        self.graph, self.name, self.path, self._on_disk = graph, name, path, graph._document
        self.trail, self.selection, self.parts = (), (), ()
        self.opened.emit()
        self.changed.emit()

    def _announce(self) -> None:
        self.trail = self._visit.trail
        self.parts = tuple(filter(self._has_part, self.parts))
        self.selection = tuple(filter(self.has_node, self.selection))
        self.changed.emit()
