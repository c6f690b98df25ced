"""The page of several nodes of one type, or several states or transitions, which are then edited as one."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6 import QtWidgets

from app.editor.inspector.form import Form
from app.editor.inspector.slot import Slot
from app.editor.session import Session
from app.editor.widgets.plain import column, label
from graph_core.document.document import node_values
from graph_core.document.fields import Field, Kind, fields_of
from graph_core.document.library import node_type_of

_OWN_KINDS = {Kind.POSE, Kind.LIST, Kind.INPUTS, Kind.GRAPH, Kind.STATE}  # these make each what it is


def shared_slot(session: Session) -> Slot | None:
    """The whole selection as one slot. None unless it is of several things, all alike."""
    if session.machine:
        slots = [Slot(session, "node", session.machine, part) for part in session.parts]
    else:
        slots = [Slot(session, "node", address) for address in session.selection]
    if len(slots) < 2 or any(_sort(each) != _sort(slots[0]) for each in slots):
        return None
    return replace(slots[0], fellows=tuple(slots[1:])) if _sort(slots[0]) and _shared_fields(slots[0]) else None


def _sort(slot: Slot) -> object:
    return slot.path[0] if slot.path else node_type_of(slot.entry)


def _fields(slot: Slot) -> Sequence[Field]:
    if slot.path:
        return next(field.items for path, field, _ in node_values(slot.entry) if path == slot.path[:1])
    return fields_of(node_type) if (node_type := node_type_of(slot.entry)) else ()


def _shared_fields(slot: Slot) -> list[Field]:
    return [field for field in _fields(slot) if field.kind not in _OWN_KINDS and field.name != "name"]


class SharedPage(QtWidgets.QWidget):
    def __init__(self, slot: Slot) -> None:
        super().__init__()
        self.slot, node_type = slot, node_type_of(slot.entry)
        self.form = Form(slot, _shared_fields(slot), ["type", "muted", *(field.name for field in _fields(slot))])
        things = f"{node_type.title()} nodes" if node_type and not slot.path else slot.path[0]
        self.heading = label(f"{len(slot.fellows) + 1} {things}", "heading")
        layout = column(self, margin=8, spacing=6)
        layout.addWidget(self.heading)
        layout.addWidget(label("A change goes to all of them. ≠ marks a field in which they differ.", "hint", True))
        layout.addWidget(self.form)
        layout.addStretch(1)

    def refresh(self) -> None:
        self.form.refresh()
        self.form.setEnabled(self.slot.session.linked is None)
