"""The open graph or scene, and all that the panels share about it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6 import QtCore

from app.editor.journal import Step
from app.editor.nesting import Part, Visit, follow, node_at, step_into, trail_to
from app.editor.scene.items import Item, exists
from app.editor.work import Work
from graph_core.api.character import Character
from graph_core.api.graph import Graph
from graph_core.document.document import Document, join_address, split_address, value_at
from graph_core.document.history import History
from graph_core.document.layout import OUTPUT as OUTPUT
from graph_core.document.problems import Problem, Subject
from graph_core.errors import KinetreeError
from graph_core.world.scene.scene import Scene

_READ_ONLY = "this graph is in a file of its own; to change it, open that file or make it inline"
_NO_GRAPH = "there is no graph to edit: add a character to the scene, or mend the one that has a problem"


def draft_of(document: Document) -> Graph:
    """A graph to try things on, which leaves the open one and its history alone."""
    draft = Graph()
    draft._history = History(document)
    return draft


class Session(QtCore.QObject):
    """In a scene, `graph` is that of one `character`, and the panels treat it as they would a graph on its own."""

    replaced = QtCore.Signal()  # another `work` took this one's place; `opened` follows
    opened = QtCore.Signal()  # another graph is on show, or another character's; `changed` follows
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
        self.work = Work(self.graph)
        self.character: str | None = None  # the one of a scene's whose graph is on show
        self.items: tuple[Item, ...] = ()  # what is selected in the scene
        self._picked_last = False  # whether those were selected after any nodes
        self._editing = False
        self.trail: tuple[str, ...] = ()  # the addresses of the machines and sub-graphs that have been entered
        self.parts: tuple[Part, ...] = ()  # what is selected in the machine on show
        self._visited: tuple[Document, tuple[str, ...], Visit] | None = None
        self.selection: tuple[str, ...] = ()  # node addresses
        self.posed: Character | None = None  # the character that is playing, by which new points are placed
        self.faults: list[Problem] = []  # of the nodes whose own code raises as it plays

    @property
    def scene(self) -> Scene | None:
        return self.work.root if isinstance(self.work.root, Scene) else None

    @property
    def name(self) -> str:
        return self.work.name

    @property
    def path(self) -> Path | None:
        return self.work.path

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

    @property
    def modified(self) -> bool:
        return bool(self.work.unsaved)

    @property
    def undo_label(self) -> str | None:
        steps = self.work.journal.undoable
        return steps[-1].label if steps else None

    @property
    def redo_label(self) -> str | None:
        steps = self.work.journal.redoable
        return steps[-1].label if steps else None

    @property
    def is_blank(self) -> bool:
        return not any(value for key, value in self.graph._document.data.items() if key not in ("format", "version"))

    @property
    def problems(self) -> list[Problem]:
        """That a blank graph has no character and no output is nobody's mistake."""
        excused = (("character",), ("output",)) if self.is_blank else ()
        return [problem for problem in self.graph.problems if problem.field not in excused] + self.faults

    @property
    def all_problems(self) -> list[Problem]:
        """In a scene: its own, and those of every character's graph."""
        return self.scene.problems + self.faults if self.scene else self.problems

    def problems_of(self, subject: Subject, name: str) -> list[Problem]:
        owner = self.scene if self.scene and subject in ("object", "region", "character") else self.graph
        return [each for each in (*owner.problems, *self.faults) if (each.subject, each.name) == (subject, name)]

    def player_of(self, problem: Problem) -> str | None:
        """A character whose graph has that problem. None if it is the scene's own, or there is no scene."""
        parts = self.scene.setup.characters if self.scene else {}
        players = (name for name in (self.character or "", *parts) if name in parts)
        problems = ((name, parts[name].compilation.for_scene.problems) for name in players)
        found = (name for name, listed in problems if any(each is problem for each in listed))
        return self.character if problem in self.faults else next(found, None)

    def new(self) -> None:
        self.take_up(Work(Graph()))

    def new_scene(self) -> None:
        self.take_up(Work(Scene()))

    def open(self, file: str, as_copy: bool = False) -> None:
        """Raises, and keeps the present work, where `file` is neither a graph nor a scene."""
        self.take_up(Work.open(file, as_copy))

    def take_up(self, work: Work) -> None:
        self.work, self.character, self.items = work, None, ()
        self.replaced.emit()
        self._announce(anew=True)

    def save(self, path: Path) -> list[Path]:
        """Returns the graphs' files that were written along with a scene's."""
        written = self.work.save(path)
        self._announce()
        return written

    def reload(self, label: str, path: Path, document: Document, stamp: str) -> None:
        """Take what one of the work's files now holds, as a step that can be undone."""
        holder = self.work.files[path]
        self.work.note_read(path, document, stamp)
        if holder.document.same_as(document):
            self._announce()
        else:
            with self._step(holder, label, None):
                holder.document = document

    @contextmanager
    def edit(self, label: str, gesture: object = None) -> Iterator[Graph]:
        """One undo step. A refusal ends the block, changes nothing and is shown to the user."""

        def refusal() -> str | None:
            """Asked after the edit, which may be the one that makes a linked graph inline."""
            return self.linked and _READ_ONLY if self.has_graph else _NO_GRAPH

        with self._step(self.graph._history, label, gesture, refusal):
            yield self.graph

    @contextmanager
    def edit_scene(self, label: str, gesture: object = None) -> Iterator[Scene]:
        """As `edit`, and in the same history."""
        assert self.scene
        with self._step(self.scene.history, label, gesture):
            yield self.scene

    def undo(self) -> None:
        self._show_step(self.work.journal.undo())

    def redo(self) -> None:
        self._show_step(self.work.journal.redo())

    def abandon(self, gesture: object) -> None:
        """Take back a drag that was cancelled."""
        self._show_step(self.work.journal.abandon(gesture))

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

    def rename_thing(self, name: str, new_name: str) -> None:
        with self.edit_scene(f"Rename {name}") as scene:
            scene.rename(name, new_name)
            self.items = tuple(item._replace(name=new_name) if item.name == name else item for item in self.items)
            self.character = new_name if self.character == name else self.character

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

    @contextmanager
    def _step(
        self, holder: History, label: str, gesture: object, refusal: Callable[[], str | None] = lambda: None
    ) -> Iterator[None]:
        step, outermost, self._editing = Step(label, holder, holder.document, self.character), not self._editing, True
        self.work.watch(holder)
        try:
            with holder.editing(label, gesture):
                yield
                if reason := refusal():
                    raise KinetreeError(reason)
        except KinetreeError as error:
            self.refused.emit(refusal() or str(error))
        finally:
            self._editing = not outermost
        if holder.document is not step.document:
            if outermost:
                self.work.journal.record(step, gesture)
            self._announce()

    def _show_step(self, step: Step | None) -> None:
        """A graph that an undo changed is brought on show, so that nothing changes unseen."""
        if step is None:
            return
        if step.holder in (self.work.holder, self.graph._history):
            self._announce()
        else:
            self.character = step.character
            self._announce(anew=True)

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
