"""The canvas as the window sees it: gestures in, edits out."""

from collections.abc import Iterable

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, QPointF

from app.editor.canvas.arrangement import Place, layered
from app.editor.canvas.cards import WIDTH, Socket
from app.editor.canvas.drawing import Drawing
from app.editor.canvas.items import NodeBox, Port
from app.editor.canvas.search import SearchPopup
from app.editor.canvas.viewer import Viewer
from app.editor.list_entries import add_wired_entry
from app.editor.offers import Offer, offers, take
from app.editor.session import OUTPUT, Session
from graph_core.document.document import split_address
from graph_core.document.edits import free_name
from graph_core.document.problems import FieldPath
from graph_core.errors import KinetreeError


class Canvas(QtCore.QObject):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.viewer = Viewer()
        self.drawing = Drawing(session, self.viewer)
        self.search = SearchPopup(self.viewer)
        self.node_menu = QtWidgets.QMenu(self.viewer)
        self.viewer.moved_nodes.connect(self._move)
        self.viewer.wire_dropped.connect(self._drop_wire)
        self.viewer.connection_sliced.connect(self._slice)
        self.viewer.menu_asked.connect(self._open_menu)

    def open_search(self, point: QPoint | None = None, port: Port | None = None) -> None:
        """At the pointer if no `point` is given. The new node is wired to `port`, if it has a match for it."""
        if point is None:
            point = self.viewer.mapFromGlobal(QtGui.QCursor.pos())
            point = (
                point if self.viewer.rect().contains(point) else self.viewer.rect().center() - QPoint(WIDTH // 2, 60)
            )
        spot = self.viewer.mapToScene(point)
        place = spot.x() - WIDTH * bool(port and port.is_input), spot.y()
        self.search.open(point, offers(self.session.document), lambda offer: self._add(offer, place, port))

    def delete_selection(self) -> None:
        ends = [wire.input_port for wire in self.viewer.selected_pipes()]
        nodes = self.session.selection
        with self.session.edit("Delete") as graph:
            self._unwire((port.node_id, port.socket.path) for port in ends)
            graph.remove_nodes(*nodes)

    def select_all(self) -> None:
        self.session.select([self.drawing.address(node) for node in self.drawing.boxes if node != OUTPUT])

    def wire_selection_to_output(self) -> None:
        with self.session.edit("Wire to the output") as graph:
            graph.connect(self.session.selection[0])

    def tidy(self) -> None:
        with self.session.edit("Tidy the layout"):
            self.drawing.store_places(layered(*self.drawing.cards()))
        self.drawing.frame_all()

    def frame_all(self) -> None:
        self.drawing.frame_all()

    def go_to(self, address: str) -> None:
        """Select a node, or the one that holds it, and bring it into view."""
        while address and split_address(address)[0] != self.session.scope:
            address = split_address(address)[0]
        if box := self.drawing.boxes.get(split_address(address)[1]):
            self.session.select([address])
            if not self.viewer.visible_area.contains(box.sceneBoundingRect()) or self.viewer.zoom < 0.5:
                self.viewer.look_at(box.sceneBoundingRect().center(), max(self.viewer.zoom, 0.8))

    def _open_menu(self, point: QPoint) -> None:
        box = self.viewer.node_at(point)
        if box is None or box.id == OUTPUT:
            if self.viewer.editable:
                self.open_search(point)
            return
        if not box.isSelected():
            self.session.select([self.drawing.address(box.id)])
        self.node_menu.popup(self.viewer.mapToGlobal(point))

    def _add(self, offer: Offer, place: Place, port: Port | None) -> None:
        session = self.session
        node = free_name(offer.name, self.drawing.boxes)
        with session.edit(f"Add {node}"):
            take(session, offer._replace(name=node), session.scope)
            self.drawing.place_new([node], place)
            card = self.drawing.cards()[0][node]
            if port and port.is_input and card.outputs and card.outputs[0].signal.feeds(port.socket.signal):
                self._wire(node, card.outputs[0], port.node_id, port.socket)
            elif port and not port.is_input:
                for socket in [each for each in card.inputs if port.socket.signal.feeds(each.signal)][:1]:
                    self._wire(port.node_id, port.socket, node, socket)
        if node in self.drawing.boxes:
            session.select([self.drawing.address(node)])
            self.drawing.reveal([node])

    def _move(self) -> None:
        boxes = self.viewer.selected_nodes()
        with self.session.edit(f"Move {boxes[0].card.title}" if len(boxes) == 1 else "Move nodes"):
            self.drawing.store_places({box.id: (box.x(), box.y()) for box in boxes})

    def _drop_wire(self, start: Port, end: Port | NodeBox | QPointF, lifted: Port | None) -> None:
        if isinstance(end, QPointF):
            if lifted:
                self._slice([(lifted, start)])
            else:
                self.open_search(self.viewer.mapFromScene(end), start)
            return
        if end is start or end is lifted or (lifted and isinstance(end, NodeBox) and end.id == lifted.node_id):
            return
        with self.session.edit("Rewire" if lifted else "Wire"):
            other = end if isinstance(end, Port) else _likeliest_port(end, start)
            if other.is_input == start.is_input:
                sides = "inputs" if start.is_input else "outputs"
                raise KinetreeError(f"a wire joins an output to an input, and these are both {sides}")
            source, target = (other, start) if start.is_input else (start, other)
            # Unwired first, so that the wire in the hand can't be what closes a cycle.
            self._unwire([(lifted.node_id, lifted.socket.path)] if lifted else [])
            self._wire(source.node_id, source.socket, target.node_id, target.socket)

    def _slice(self, pairs: list[tuple[Port, Port]]) -> None:
        with self.session.edit("Unwire"):
            self._unwire((end.node_id, end.socket.path) for end, _ in pairs)

    def _wire(self, source: str, output: Socket, target: str, socket: Socket) -> None:
        graph, address = self.session.graph, self.drawing.address
        if target == OUTPUT:
            graph.connect(address(source), port=output.label)
        elif socket.spare:
            add_wired_entry(self.session, address(source), output.label, address(target), socket.path)
            self.drawing.make_room(target)
        else:
            graph.connect(address(source), address(target), socket.path, output.label)

    def _unwire(self, inputs: Iterable[tuple[str, FieldPath]]) -> None:
        for node, field in inputs:
            if node == OUTPUT:
                self.session.graph.disconnect_output(self.session.scope)
            else:
                self.session.graph.set_field(self.drawing.address(node), field, None)


def _likeliest_port(box: NodeBox, start: Port) -> Port:
    """Where a wire that was dropped on a node's body should go: its first free port of the right type."""
    ports = box.outputs if start.is_input else box.inputs
    if not ports:
        raise KinetreeError(f'"{box.card.title}" has no {"output" if start.is_input else "input"}')
    return min(
        ports,
        key=lambda port: (
            not start.socket.signal.feeds(port.socket.signal),
            port.is_input and bool(port.connected_pipes or port.socket.bound),
        ),
    )
