"""Commands on the selected nodes: the clipboard, deleting, muting, and folding into sub-graphs."""

from collections.abc import Callable

from PySide6 import QtGui
from PySide6.QtCore import QPointF

from app.editor.canvas.annotations import Dot
from app.editor.canvas.arrangement import COLUMN, GAP, free_shift
from app.editor.canvas.drawing import area_of
from app.editor.canvas.wiring import Wiring
from app.editor.nesting import inlined, node_at
from app.editor.session import draft_of
from graph_core.document import bypass, fragments, layout
from graph_core.document.addresses import every_node
from graph_core.document.collapsing import collapse
from graph_core.document.document import INNER_GRAPH, Document, Json, split_address, value_at
from graph_core.document.edits import free_name
from graph_core.document.expanding import expand
from graph_core.document.fields import Signal
from graph_core.document.layout import OUTPUT
from graph_core.document.wiring import outputs_of
from graph_core.errors import KinetreeError

_FURTHEST_SHIFT = 600  # beyond it, new nodes are better left on top of the others than out of sight


class Restructuring:
    def __init__(self, wiring: Wiring) -> None:
        self.wiring, self.drawing, self.session = wiring, wiring.drawing, wiring.session

    def copy(self) -> None:
        nodes, comments = self.drawing.carried_names()
        if nodes or comments:
            text = fragments.copy(self.drawing.as_placed(), self.session.scope, nodes, comments)
            QtGui.QGuiApplication.clipboard().setText(text)

    def cut(self) -> None:
        self.copy()
        for item in self.drawing.viewer.carried():
            item.setSelected(True)
        self.drawing.report_selection()
        self.delete("Cut")

    def paste(self, spot: QPointF) -> None:
        session, added = self.session, None
        with session.edit("Paste"):
            text, document = QtGui.QGuiApplication.clipboard().text(), self.drawing.as_placed()
            added = self._add(lambda down: fragments.paste(document, session.scope, text, (spot.x(), spot.y() + down)))
        self._show(added)

    def duplicate(self) -> None:
        session, (nodes, comments), added = self.session, self.drawing.carried_names(), None
        scope = session.scope
        if nodes or comments:
            document, down = self.drawing.as_placed(), area_of(self.drawing.viewer.carried()).height() + GAP
            with session.edit("Duplicate"):
                added = self._add(
                    lambda more: fragments.duplicate(document, scope, nodes, comments, (GAP, down + more))
                )
            self._show(added)

    def delete(self, label: str = "Delete") -> None:
        """A comment goes without what it holds."""
        drawing, viewer = self.drawing, self.drawing.viewer
        dots = [item.stored for item in viewer.scene().selectedItems() if isinstance(item, Dot)]
        with self.session.edit(label) as graph:
            if dots:
                drawing.apply(layout.move_reroutes, dict.fromkeys(dots))
            drawing.apply(layout.remove_comments, drawing.selected_comments)
            self.wiring.unwire(wire.input_port for wire in viewer.selected_pipes())
            graph.remove_nodes(*self.session.selection)

    def dissolve(self) -> None:
        with self.session.edit("Delete and reconnect") as graph:
            graph._apply("Dissolve", bypass.dissolve(self.session.document, self.session.selection))

    @property
    def all_muted(self) -> bool:
        nodes = [node_at(self.session.document, address) for address in self.session.selection]
        return bool(nodes) and all(map(bypass.is_muted, nodes))

    def toggle_mute(self) -> None:
        mute = not self.all_muted
        with self.session.edit("Mute" if mute else "Unmute") as graph:
            graph._apply("Mute", bypass.set_muted(self.session.document, self.session.selection, mute))

    def collapse(self) -> None:
        """A lone selected comment gives the sub-graph its name."""
        session, drawing = self.session, self.drawing
        nodes, comments = drawing.carried_names()
        titles = [box.comment.title for name in drawing.selected_comments if (box := drawing.comments[name]).comment]
        wanted = titles[0].replace("/", " ").strip()[:40] if len(titles) == 1 else ""
        name = free_name(wanted or "group", drawing.boxes)
        with session.edit("Collapse into a sub-graph"):
            self._take(collapse(drawing.as_placed(), session.scope, nodes, name, comments, self._is_vector))
            drawing.make_room(name)
            session.selection = (drawing.address(name),)
        inside = every_node(value_at(node_at(session.document, drawing.address(name)), (INNER_GRAPH,)))
        if dicing := [node for node, _, raw in inside if value_at(raw, ("type",)) in ("random", "noise")]:
            session.noted.emit(f'"{dicing[0]}" draws other random numbers now, as they go by its address.')
        elif name in drawing.boxes and (left := [node for node in nodes if node in drawing.boxes]):
            session.noted.emit(f'"{left[0]}" stays outside the sub-graph, as it is needed here too.')

    def expand(self) -> None:
        session, drawing, added = self.session, self.drawing, None
        address = session.selection[0]
        box = drawing.boxes[split_address(address)[1]]
        with session.edit(f"Expand {box.id}"):
            document = drawing.as_placed()
            if isinstance(value_at(node_at(document, address), ("file",)), str):
                document = inlined(document, address)
            self._take((first := expand(document, address)).document)
            new = drawing.stored_areas(first.nodes, first.comments)
            old = [each.sceneBoundingRect() for each in drawing.boxes.values() if each is not box]
            if any(area.intersects(other) for area in new for other in old):
                missing = min(area.left() for area in new) - box.x()
                first = expand(layout.spread(document, session.scope, box.x() - COLUMN / 2, min(missing, -1)), address)
                session.graph._apply("Expand", first.document)
                drawing.make_room(*first.nodes)
            added = first
        self._show(added)

    def select_sources(self) -> None:
        """Add all that feeds the selection to it."""
        waiting, found = self.drawing.viewer.selected_nodes(), set()
        while waiting:
            if (box := waiting.pop()).id not in found:
                found.add(box.id)
                waiting += [wire.output_port.node for port in box.inputs for wire in port.connected_pipes]
        self.drawing.select(sorted(found - {OUTPUT}))

    def _is_vector(self, wire: Json) -> bool:
        address = self.drawing.address(wire["node"])
        signals = outputs_of(self.session.document, address) if self.session.has_node(address) else {}
        if (signal := signals.get(str(wire.get("port")), next(iter(signals.values()), None))) is not Signal.ANY:
            return signal is Signal.VECTOR
        values = self.session.graph._compilation().outputs.get(address)
        return isinstance(values, tuple) and len(values) == 3

    def _take(self, document: Document) -> None:
        """Within an edit that should change no pose, and so must bring no new error."""
        graph = self.session.graph
        had, has = ([p for p in each.problems if p.severity == "error"] for each in (graph, draft_of(document)))
        if len(has) > len(had):
            cause = next((p for p in has if p.cause not in {old.cause for old in had}), has[0])
            raise KinetreeError(f"that would break the graph: {cause}")
        graph._apply("Restructure", document)

    def _add(self, make: Callable[[float], fragments.Pasted]) -> fragments.Pasted:
        """Within an edit. `make` is told how far down its nodes have to go to cover no others."""
        added = make(0)
        self.session.graph._apply("Add", added.document)
        new = [area.getRect() for area in self.drawing.stored_areas(added.nodes, ())]
        down = free_shift(new, [(box.x(), box.y(), box.width, box.height) for box in self.drawing.boxes.values()])
        if 0 < down <= _FURTHEST_SHIFT:
            added = make(down)
            self.session.graph._apply("Add", added.document)
        return added

    def _show(self, added: fragments.Pasted | None) -> None:
        if added and not self.session.linked:
            self.drawing.select(added.nodes, added.comments)
            self.drawing.reveal(added.nodes)
