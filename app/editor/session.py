"""The open graph or scene, and all that the panels share about it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6 import QtCore

from app.editor.focus import Focus
from app.editor.journal import Step
from app.editor.work import Work
from graph_core.api.character import Character
from graph_core.api.graph import Graph
from graph_core.document.document import Document, join_address, split_address
from graph_core.document.history import History
from graph_core.document.layout import OUTPUT as OUTPUT
from graph_core.document.problems import Problem, Subject
from graph_core.errors import KinetreeError
from graph_core.world.scene.conduct import node_problems
from graph_core.world.scene.scene import Scene

_READ_ONLY = "this graph is in a file of its own; to change it, open that file or make it inline"
_NO_GRAPH = "there is no graph to edit: add a character to the scene, or mend the one that has a problem"


def draft_of(document: Document) -> Graph:
    """A graph to try things on, which leaves the open one and its history alone."""
    draft = Graph()
    draft._history = History(document)
    return draft


class Session(Focus):
    """Opens, edits, undoes and saves the work, and knows its problems."""

    replaced = QtCore.Signal()  # another `work` took this one's place; `opened` follows
    renamed = QtCore.Signal(str, str, str)  # subject, old and new name; `changed` follows
    noted = QtCore.Signal(str)
    faulted = QtCore.Signal()  # `faults` changed
    face_asked = QtCore.Signal()  # a close-up of the character is wanted
    joint_asked: Any = QtCore.Signal(object)  # by this button, which wants one picked in the viewport

    def __init__(self) -> None:
        super().__init__()
        self._editing = False
        self.posed: Character | None = None  # the character that is playing, by which new points are placed
        self.faults: list[Problem] = []  # of the nodes whose own code raises as it plays

    @property
    def name(self) -> str:
        return self.work.name

    @property
    def path(self) -> Path | None:
        return self.work.path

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
        return [problem for problem in self.graph.problems if problem.field not in excused] + self._passing

    @property
    def _passing(self) -> list[Problem]:
        """Those of its nodes that the graph's file can't know of: what they raise, and the names that a scene lacks."""
        if self.scene is None or not self.has_graph:
            return self.faults
        return [*node_problems(self.graph._compilation().for_scene, self.scene.setup.words), *self.faults]

    @property
    def all_problems(self) -> list[Problem]:
        """In a scene: its own, and those of every character's graph."""
        return self.scene.problems + self.faults if self.scene else self.problems

    def problems_of(self, subject: Subject, name: str) -> list[Problem]:
        owner = self.scene if self.scene and subject in ("object", "region", "character") else self.graph
        return [each for each in (*owner.problems, *self._passing) if (each.subject, each.name) == (subject, name)]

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
