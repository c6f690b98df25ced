"""Unsaved work as the JSON of an autosave, and back."""

from pathlib import Path
from typing import Any

import msgspec

from app.editor.journal import Step
from app.editor.work import Work
from graph_core.api.graph import Graph
from graph_core.document.document import Document
from graph_core.document.history import History
from graph_core.world.scene.scene import Scene


class _Copy(msgspec.Struct):
    data: dict[str, Any]
    folder: str
    file: str

    @classmethod
    def of(cls, document: Document) -> "_Copy":
        return cls(document.data, str(document.folder), document.file)

    @property
    def document(self) -> Document:
        return Document(self.data, Path(self.folder), self.file)


class _Change(msgspec.Struct):
    source: str  # the name that its messages give
    saved: _Copy
    edited: _Copy


class Rescue(msgspec.Struct):
    """Later releases must read it, so a new field needs a default."""

    name: str
    path: str | None
    is_scene: bool
    root: _Change
    graphs: dict[str, _Change]  # a scene's edited ones
    borrowed: list[str]
    stamps: dict[str, str]

    @classmethod
    def of(cls, work: Work) -> "Rescue":
        """It shares the documents, which never change, so it is quick to make and safe on another thread."""

        def change(source: str, holder: History) -> _Change:
            return _Change(source, _Copy.of(work.as_saved(holder)), _Copy.of(holder.document))

        root, edited = work.root, work.edited_graphs
        holders = [work.holder, *(graph._history for graph in edited.values())]
        return cls(
            work.name,
            str(work.path) if work.path else None,
            isinstance(root, Scene),
            change(root.name if isinstance(root, Scene) else root._name, work.holder),
            {key: change(graph._name, graph._history) for key, graph in edited.items()},
            sorted(work.borrowed),
            {str(path): work.stamps[path] for path, holder in work.files.items() if holder in holders},
        )

    def work(self) -> Work:
        """With the changes as steps that can be undone."""
        root = Scene(self.root.saved.document, self.root.source) if self.is_scene else _graph(self.root)
        graphs = {key: _graph(change) for key, change in self.graphs.items()}
        if isinstance(root, Scene):
            root.sources.graphs |= graphs
        work = Work(root, self.name, Path(self.path) if self.path else None)
        work.borrowed = set(self.borrowed)
        work.stamps |= {Path(file): stamp for file, stamp in self.stamps.items()}
        changes = [(work.holder, self.root), *((graphs[key]._history, each) for key, each in self.graphs.items())]
        for holder, change in changes:
            work.watch(holder)
            if not change.edited.document.same_as(holder.document):
                work.journal.record(Step("Recover", holder, holder.document, None))
                holder.document = change.edited.document
        return work


def _graph(change: _Change) -> Graph:
    graph = Graph()
    graph._history, graph._name = History(change.saved.document), change.source
    return graph
