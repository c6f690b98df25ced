"""What a type of node shows above its fields, and the registry of those views."""

from collections.abc import Callable, Mapping
from typing import ClassVar, TypeVar

from PySide6 import QtWidgets

from app.editor.inspector.slot import Editor, Slot
from app.editor.playback import Playback


class NodeView(QtWidgets.QWidget):
    """By itself, nothing. Its controls that only drive the preview work in a read-only graph too."""

    covers: tuple[str, ...] = ()  # the fields that it edits, which then need no row
    editors: ClassVar[Mapping[str, type[Editor]]] = {}  # by field, where its kind's doesn't suit

    def __init__(self, slot: Slot, playback: Playback) -> None:
        super().__init__()
        self.slot, self.session, self.playback = slot, slot.session, playback
        self.build()

    def build(self) -> None:
        self.hide()

    def refresh(self) -> None:
        """Take up the document."""


VIEWS: dict[str, type[NodeView]] = {}

_View = TypeVar("_View", bound=type[NodeView])


def views(*types: str) -> Callable[[_View], _View]:
    def register(view: _View) -> _View:
        VIEWS.update(dict.fromkeys(types, view))
        return view

    return register
