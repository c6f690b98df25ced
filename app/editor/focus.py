"""Which part of the open work is on show, and what is selected there."""

from collections.abc import Sequence

from PySide6 import QtCore

from app.editor.nesting import Part, Visit, follow, node_at, step_into, trail_to
from app.editor.scene.items import Item, exists
from app.editor.work import Work
from graph_core.api.graph import Graph
from graph_core.document.document import Document, value_at
from graph_core.errors import KinetreeError
from graph_core.world.scene.scene import Scene


class Focus(QtCore.QObject):
    """In a scene, `graph` is that of one `character`, and the panels treat it as they would a graph on its own."""

    opened = QtCore.Signal()  # another graph is on show, or another character's; `changed` follows
    changed = QtCore.Signal()
    selected = QtCore.Signal()
    refused = QtCore.Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.graph = Graph()
        self.work = Work(self.graph)
        self.character: str | None = None  # the one of a scene's whose graph is on show
        self.items: tuple[Item, ...] = ()  # what is selected in the scene
        self._picked_last = False  # whether those were selected after any nodes
        self.trail: tuple[str, ...] = ()  # the addresses of the machines and sub-graphs that have been entered
        self.parts: tuple[Part, ...] = ()  # what is selected in the machine on show
        self._visited: tuple[Document, tuple[str, ...], Visit] | None = None
        self.selection: tuple[str, ...] = ()  # node addresses

    @property
    def scene(self) -> Scene | None:
        return self.work.root if isinstance(self.work.root, Scene) else None

    @property
    def has_graph(self) -> bool:
        """False in a scene with no character, and for one whose graph can't be read: `graph` is then blank."""
        return self.scene is None or self.graph is not self.scene.sources.stand_in

    @property
    def inspects_scene(self) -> bool:
        """Whether the scene's selection, rather than the graph's, is the one to show and act on."""
        return self.scene is not None and (self._picked_last or not (self.selection or self.machine))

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

    def pick(self, items: Sequence[Item], keep_character: bool = False) -> None:
        """Select in the scene. A character's graph comes on show, and stays while objects are selected."""
        self.items, self._picked_last, self.selection, self.parts = tuple(items), True, (), ()
        characters = self.scene.setup.characters if self.scene and not keep_character else {}
        self.show_character(next((item.name for item in reversed(items) if item.name in characters), self.character))
        self.selected.emit()

    def show_character(self, name: str | None) -> None:
        if name != self.character:
            self.character = name
            self._announce(anew=True)

    def select(self, addresses: Sequence[str]) -> None:
        """Nodes are selected on the canvas, so this leaves a machine."""
        if addresses and self.machine:
            self.show_trail(trail_to(self.scope))
        if tuple(addresses) != self.selection:
            self._picked_last = False
            self.selection = tuple(addresses)
            self.selected.emit()

    def select_parts(self, parts: Sequence[Part]) -> None:
        if (parts := tuple(filter(self._has_part, parts))) != self.parts:
            self.parts, self._picked_last = parts, False
            self.selected.emit()

    def show_trail(self, trail: Sequence[str], selection: Sequence[str] = ()) -> None:
        if tuple(trail) != self.trail:
            self._picked_last = False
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

    def _graph_on_show(self) -> Graph:
        if isinstance(root := self.work.root, Graph):
            return root
        parts = root.setup.characters
        if self.character not in parts:
            self.character = next(iter(parts), None)
        self.items = tuple(item for item in self.items if exists(root, item))
        return root.sources.stand_in if self.character is None else parts[self.character].graph

    def _announce(self, anew: bool = False) -> None:
        character, graph = self.character, self._graph_on_show()
        if anew or graph is not self.graph or character != self.character:
            self.graph, self.trail, self.selection, self.parts = graph, (), (), ()
            self.opened.emit()
        self.trail = self._visit.trail
        self.parts = tuple(filter(self._has_part, self.parts))
        self.selection = tuple(filter(self.has_node, self.selection))
        self.changed.emit()
