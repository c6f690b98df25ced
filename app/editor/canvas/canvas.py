"""The canvas as the window sees it: gestures in, edits out."""

from collections.abc import Sequence

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, QPointF

from app.editor import theme
from app.editor.canvas.adding import Adding
from app.editor.canvas.annotations import CommentBox, Dot
from app.editor.canvas.arranging import Arranging
from app.editor.canvas.cards import WIDTH
from app.editor.canvas.drawing import Drawing, area_of
from app.editor.canvas.gestures import Movable
from app.editor.canvas.inline import InlineLine
from app.editor.canvas.items import NodeBox, Port, Wire
from app.editor.canvas.restructuring import Restructuring
from app.editor.canvas.search import SearchPopup
from app.editor.canvas.viewer import Viewer
from app.editor.canvas.wiring import Wiring
from app.editor.offers import Offer
from app.editor.session import OUTPUT, Session
from graph_core.document.document import split_address
from graph_core.document.fields import Signal
from graph_core.document.layout import Place

_COMMENT = Offer("Comment", "Unknown", "A titled frame that carries the nodes in it (C).", None, "comment", {})
_PASTE = Offer("Paste", "Unknown", "Paste the copied nodes here (Ctrl+V).", None, "paste", {})


class Canvas(QtCore.QObject):
    node_opened = QtCore.Signal(str)  # the address of one that was double-clicked

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.viewer = viewer = Viewer()
        self.drawing = Drawing(session, viewer)
        self.search, self.line = SearchPopup(viewer), InlineLine(viewer)
        self.wiring = Wiring(self.drawing)
        self.adding = Adding(self.wiring, self.line)
        self.arranging = Arranging(self.drawing, self.line)
        self.restructuring = Restructuring(self.wiring)
        self.node_menu, self.comment_menu, self.part_menu = (QtWidgets.QMenu(viewer) for _ in range(3))
        viewer.signal_of = self.adding.signal_of
        viewer.items_moved.connect(self._move)
        viewer.wire_dropped.connect(self._drop_wire)
        viewer.wires_cut.connect(self.wiring.cut)
        viewer.thing_dropped.connect(self.adding.drop)
        viewer.nudged.connect(self.arranging.nudge)
        viewer.menu_asked.connect(self._open_menu)
        viewer.double_clicked.connect(self._double_click)
        session.changed.connect(self.line.abandon)

    @property
    def pointer(self) -> QPoint:
        """Where the pointer is, or else the middle."""
        point, area = self.viewer.mapFromGlobal(QtGui.QCursor.pos()), self.viewer.rect()
        return point if area.contains(point) else area.center() - QPoint(WIDTH // 2, 60)

    def open_search(self, point: QPoint | None = None, port: Port | None = None) -> None:
        """At the pointer if no `point` is given. With a `port`, it lists what fits that, and wires it."""
        point = self.pointer if point is None else point
        spot = self.viewer.mapToScene(point)

        def take(offer: Offer) -> None:
            if offer is _COMMENT:
                self.arranging.add_comment(spot)
            elif offer is _PASTE:
                self.restructuring.paste(spot)
            else:
                place = spot.x() - WIDTH * bool(port and port.is_input), spot.y() - 38 * bool(port)
                self.adding.add(offer, place, port, name=self.search.name)

        prompt = f"{'Feed' if port.is_input else 'Lead'} this {port.socket.signal}…" if port else ""
        self.search.open(point, [*self.adding.offers(port), *[_COMMENT, _PASTE] * (port is None)], take, prompt)

    def open_search_within(self, wire: Wire, spot: QPointF) -> None:
        def take(offer: Offer) -> None:
            self.adding.add(
                offer, (spot.x() - WIDTH / 2, spot.y() - 38), wire.output_port, into=wire, name=self.search.name
            )

        self.search.open(self.viewer.mapFromScene(spot), self.adding.offers_within(wire), take, "Put into this wire…")

    def delete_selection(self) -> None:
        self.restructuring.delete()

    def select_all(self) -> None:
        self.drawing.select([node for node in self.drawing.boxes if node != OUTPUT], list(self.drawing.comments))

    def wire_selection_to_output(self) -> None:
        with self.session.edit("Wire to the output") as graph:
            graph.connect(self.session.selection[0])

    def tidy(self) -> None:
        self.arranging.tidy()

    def frame_all(self) -> None:
        self.drawing.frame_all()

    def frame_selection(self) -> None:
        items = self.viewer.scene().selectedItems()
        self.viewer.frame(area_of(items)) if items else self.frame_all()

    def go_to(self, address: str) -> None:
        """Select a node, or the one that holds it, and bring it into view."""
        while address and split_address(address)[0] != self.session.scope:
            address = split_address(address)[0]
        if box := self.drawing.boxes.get(split_address(address)[1]):
            self.session.select([address])
            if not self.viewer.visible_area.contains(box.sceneBoundingRect()) or self.viewer.zoom < 0.5:
                self.viewer.look_at(box.sceneBoundingRect().center(), max(self.viewer.zoom, 0.8))

    def _open_menu(self, point: QPoint) -> None:
        viewer = self.viewer
        item, port = viewer.item_at(point), viewer.port_at(point)
        if viewer.editable and port and port.is_input and port.node_id != OUTPUT and not port.socket.spare:
            menu = self._menu_of_input(port)
        elif item is None or item is self.drawing.boxes[OUTPUT]:
            return self.open_search(point) if viewer.editable else None
        else:
            if not item.isSelected():
                viewer.scene().clearSelection()
                item.setSelected(True)
                viewer.selection_settled.emit()
            if isinstance(item, Wire | Dot) and not viewer.editable:
                return
            menu = self.node_menu if isinstance(item, NodeBox) else self.comment_menu
            menu = self._menu_of_wire(item, viewer.mapToScene(point)) if isinstance(item, Wire | Dot) else menu
        menu.popup(viewer.mapToGlobal(point))

    def _menu_of_input(self, port: Port) -> QtWidgets.QMenu:
        menu = self.part_menu
        menu.clear()
        if port.socket.signal is not Signal.POSE:
            if port.is_free:
                menu.addAction(theme.icon("tune"), "Promote to a variable", lambda: self.adding.promote(port))
            menu.addAction(theme.icon("form-textbox"), "Type a value", lambda: self.adding.type_value(port))
        where = self.viewer.mapFromScene(port.centre - QPointF(60, 0))
        menu.addAction(theme.icon("plus"), "Feed it from…", lambda: self.open_search(where, port))
        menu.addAction(theme.icon("restore"), "Unwire" if port.connected_pipes else "Reset", lambda: self._reset(port))
        return menu

    def _menu_of_wire(self, item: Wire | Dot, spot: QPointF) -> QtWidgets.QMenu:
        menu = self.part_menu
        menu.clear()
        if isinstance(item, Wire):
            menu.addAction(theme.icon("plus"), "Insert a node…", lambda: self.open_search_within(item, spot))
            menu.addAction(theme.icon("ray-vertex"), "Add a reroute point", lambda: self.wiring.add_reroute(item, spot))
        menu.addAction(theme.icon("delete-outline"), "Delete", self.delete_selection)
        return menu

    def _reset(self, port: Port) -> None:
        with self.session.edit("Unwire"):
            self.wiring.unwire([port])

    def _double_click(self, point: QPoint) -> None:
        item, port, editable = self.viewer.item_at(point), self.viewer.row_at(point), self.viewer.editable
        if isinstance(item, NodeBox):
            if editable and port and port.socket.signal is not Signal.POSE and not item.card.opens:
                self.adding.type_value(port)
            elif item.id != OUTPUT:
                self.node_opened.emit(self.drawing.address(item.id))
        elif editable and isinstance(item, CommentBox):
            self.arranging.retitle(item)
        elif editable and isinstance(item, Wire):
            self.wiring.add_reroute(item, self.viewer.mapToScene(point))
        elif editable and item is None:
            self.open_search(point)

    def _move(self, items: Sequence[Movable], wire: Wire | None) -> None:
        lone = items[0] if len(items) == 1 and isinstance(items[0], NodeBox) else None
        before = self.session.document
        with self.session.edit(f"{'Insert' if wire else 'Move'} {lone.card.title}" if lone else "Move"):
            self.arranging.store(items)
            if lone and wire:
                self.wiring.insert(lone, wire)
        if self.session.document is before:  # refused, so what was dragged goes back
            self.drawing.update()

    def _drop_wire(self, start: Port, end: Port | NodeBox | QPointF, lifted: Port | None, route: list[Place]) -> None:
        if not isinstance(end, QPointF):
            self.wiring.join(start, end, lifted, route)
        elif lifted:
            self._reset(lifted)
        else:
            self.open_search(self.viewer.mapFromScene(end), start)
