"""Gestures that make, move and cut wires, as edits."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF

from app.editor.canvas.arrangement import COLUMN
from app.editor.canvas.cards import Socket
from app.editor.canvas.drawing import Drawing
from app.editor.canvas.items import NodeBox, Port, Wire
from app.editor.list_entries import add_wired_entry
from graph_core.document import layout
from graph_core.document.fields import Signal
from graph_core.document.layout import OUTPUT, Place
from graph_core.errors import KinetreeError


class Wiring:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.session = drawing, drawing.session

    def join(self, start: Port, end: Port | NodeBox, lifted: Port | None, route: Sequence[Place]) -> None:
        """A wire from one of several selected nodes to a list's spare port brings them all."""
        if end is start or end is lifted or (lifted and isinstance(end, NodeBox) and end.id == lifted.node_id):
            return
        with self.session.edit("Rewire" if lifted else "Wire"):
            other = end if isinstance(end, Port) else likeliest_port(end, start.socket.signal, not start.is_input)
            if other.is_input == start.is_input:
                sides = "inputs" if start.is_input else "outputs"
                raise KinetreeError(f"a wire joins an output to an input, and these are both {sides}")
            source, target = (other, start) if start.is_input else (start, other)
            # Unwired first, so that the wire in the hand can't be what closes a cycle.
            self.unwire([lifted] if lifted else [])
            for port in [source] if lifted or route else self.brought(source, target.socket):
                if port is source or port.node is not target.node:
                    self.wire(port.node_id, port.socket, target.node_id, target.socket, route)

    def brought(self, source: Port, socket: Socket) -> list[Port]:
        """The outputs that a wire from `source` takes along to that input, from the top down."""
        if not (socket.spare and source.node.isSelected()):
            return [source]
        boxes = sorted(self.drawing.viewer.selected_nodes(), key=NodeBox.y)
        ports = [port for box in boxes for port in box.outputs[:1]]
        return [port for port in ports if port is source or port.socket.signal.feeds(socket.signal)]

    def cut(self, wires: Sequence[Wire]) -> None:
        with self.session.edit("Unwire"):
            self.unwire(wire.input_port for wire in wires)

    def insert(self, box: NodeBox, wire: Wire) -> None:
        """Within an edit: lead a wire through a node, and open a gap for it."""
        way, start, end = box.way_through(wire), wire.output_port, wire.input_port
        assert way is not None
        route = [dot.stored[1] for dot in wire.route]
        before, after = [at for at in route if at[0] < box.x()], [at for at in route if at[0] > box.x() + box.width]
        self.wire(start.node_id, start.socket, box.id, way.socket, before)
        self.wire(box.id, box.outputs[0].socket, end.node_id, end.socket, after)
        self.open_gap(box.id, (box.x(), box.y()), wire)

    def open_gap(self, node: str, wanted: Place, wire: Wire) -> None:
        """Within an edit: give a node a column of its own between the ends of a wire, unless that runs backwards."""
        start, end, drawing = wire.output_port.node, wire.input_port.node, self.drawing
        if start.x() < end.x():
            x = max(wanted[0], start.x() + COLUMN)
            drawing.store_places({}, guessed_too=True)
            if (missing := x + COLUMN - end.x()) > 0:
                drawing.apply(layout.spread, end.x(), missing)
            drawing.place_clear(node, (x, wanted[1]))

    def add_reroute(self, wire: Wire, point: QPointF) -> None:
        route, end = [dot.stored[1] for dot in wire.route], wire.input_port
        route.insert(wire.nearest(point)[1], (point.x(), point.y()))
        with self.session.edit("Add a reroute point"):
            self.drawing.store_places({}, guessed_too=True)
            self.drawing.apply(layout.set_route, end.node_id, end.socket.path, route)

    def wire(self, source: str, output: Socket, target: str, socket: Socket, route: Sequence[Place] = ()) -> None:
        """Within an edit."""
        graph, address, path = self.session.graph, self.drawing.address, socket.path
        if target == OUTPUT:
            graph.connect(address(source), port=output.label)
        elif socket.spare:
            path = add_wired_entry(self.session, address(source), output.label, address(target), path)
            self.drawing.make_room(target)
        else:
            graph.connect(address(source), address(target), path, output.label)
        self.drawing.apply(layout.set_route, target, path, route)

    def unwire(self, inputs: Iterable[Port]) -> None:
        """Within an edit."""
        for port in inputs:
            if port.node_id == OUTPUT:
                self.session.graph.disconnect_output(self.session.scope)
            else:
                self.session.graph.set_field(self.drawing.address(port.node_id), port.socket.path, None)


def likeliest_port(box: NodeBox, signal: Signal, is_input: bool) -> Port:
    """Where what was dropped on a node's body should go: its first free port of the right type."""
    ports = box.inputs if is_input else box.outputs
    if not ports:
        raise KinetreeError(f'"{box.card.title}" has no {"input" if is_input else "output"}')
    return min(ports, key=lambda port: (not signal.feeds(port.socket.signal), is_input and not port.is_free))
