"""Adding nodes from the search and from the panels, and giving inputs their values."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF

from app.editor.canvas.arrangement import COLUMN
from app.editor.canvas.cards import WIDTH
from app.editor.canvas.dragging import Dragged, DraggedClip, DraggedVariable
from app.editor.canvas.inline import InlineLine, source_text, typed_source
from app.editor.canvas.items import NodeBox, Port, Wire
from app.editor.canvas.wiring import Wiring, likeliest_port
from app.editor.nesting import is_clip, node_at
from app.editor.offers import Offer, clip_offers, fitting, offers, take
from app.editor.variables import promote_field, variables_seen
from graph_core.document import expressions
from graph_core.document.document import value_at
from graph_core.document.edits import free_name
from graph_core.document.fields import Signal
from graph_core.document.layout import OUTPUT, Place
from graph_core.errors import KinetreeError

_NEW_VARIABLE = Offer("New variable", "Values", "Promote this input to a variable with a slider.", None, "promote", {})


class Adding:
    def __init__(self, wiring: Wiring, line: InlineLine) -> None:
        self.wiring, self.drawing, self.session, self.line = wiring, wiring.drawing, wiring.session, line

    def offers(self, port: Port | None) -> list[Offer]:
        """Everything, or what a wire from `port` could lead to."""
        document = self.session.document
        if port is None:
            return [*offers(document), *self._variables(Signal.ANY)]
        nodes = fitting(offers(document), port.socket.signal, port.is_input)
        takes_value = port.is_input and port.socket.signal is not Signal.POSE
        return [_NEW_VARIABLE, *self._variables(port.socket.signal), *nodes] if takes_value else nodes

    def offers_within(self, wire: Wire) -> list[Offer]:
        return fitting(self.offers(wire.output_port), wire.input_port.socket.signal, as_source=True)

    def add(
        self,
        offer: Offer,
        place: Place,
        port: Port | None,
        select: bool = True,
        into: Wire | None = None,
        name: str = "",
    ) -> None:
        """The new node is wired to `port`, and on to where `into` leads. A graph's first pose feeds its output."""
        if port and offer is _NEW_VARIABLE:
            return self.promote(port)
        if port and offer.family == "Variables":
            return self._set(port, {"var": offer.name})
        session, drawing, wire = self.session, self.drawing, self.wiring.wire
        node = free_name((name or offer.name).replace("/", "_"), drawing.boxes)
        in_view = drawing.in_view() if port else {}  # a loose node pushes none aside
        with session.edit(f"Add {node}"):
            take(session, offer._replace(name=node), session.scope)
            drawing.place_new([node], place)
            card = drawing.cards()[0][node]
            if port is None and len(drawing.boxes) == 1 and card.outputs[0].signal is Signal.POSE:
                port = drawing.boxes[OUTPUT].inputs[0]
            if port and port.is_input:
                wire(node, card.outputs[0], port.node_id, port.socket)
            elif port:
                self._lead(port, node, place, into)
        if node in drawing.boxes:
            if select:
                session.select([drawing.address(node)])
            pushed = [other for other, place in in_view.items() if drawing.boxes[other].pos() != place]
            drawing.reveal([node, *pushed])

    def _lead(self, port: Port, node: str, place: Place, into: Wire | None) -> None:
        """Within an edit. What is led from the graph's final pose becomes that, or adding it would show nothing."""
        wiring, card = self.wiring, self.drawing.cards()[0][node]
        socket = next((each for each in card.inputs if port.socket.signal.feeds(each.signal)), None)
        if socket is None:
            return
        sources = [port] if into else wiring.brought(port, socket)
        for source in sources:
            wiring.wire(source.node_id, source.socket, node, socket)
        final = self.drawing.boxes[OUTPUT].inputs[0].connected_pipes
        into = into or next((wire for wire in final if wire.output_port in sources), None)
        if into and card.outputs[0].signal.feeds((end := into.input_port).socket.signal):
            wiring.wire(node, card.outputs[0], end.node_id, end.socket)
            wiring.open_gap(node, place, into)

    def signal_of(self, thing: Dragged) -> Signal:
        if isinstance(thing, DraggedClip):
            return Signal.POSE
        type = variables_seen(self.session.document, self.session.scope).get(thing.name)
        return type.signal if type else Signal.ANY

    def drop(self, thing: Dragged, target: Port | NodeBox | QPointF) -> None:
        """On a clip node, a clip takes the place of the one that it plays.

        The new node isn't selected, as the inspector would then cover the list that more are to be dragged from.
        """
        signal, every = self.signal_of(thing), clip_offers(self.session.document)
        if isinstance(thing, DraggedVariable):
            offer = _variable_offer(thing.name)
        elif found := [each for each in every if each.fields in ({"asset": thing.asset}, thing._asdict())]:
            offer = found[0]
        else:
            return self.session.refused.emit(f'"{thing.asset}" no longer has a clip "{thing.clip}"')
        if isinstance(target, QPointF):
            return self.add(offer, (target.x() - WIDTH / 2, target.y() - 12), None, select=False)
        box = target if isinstance(target, NodeBox) else target.node
        address = self.drawing.address(box.id)
        if signal is Signal.POSE and is_clip(node_at(self.session.document, address)):
            with self.session.edit(f"Play {offer.name} in {box.id}") as graph:
                for field in ("asset", "clip", "start", "end", "markers", "events"):  # times belong to the old clip
                    graph.set_field(address, field, offer.fields.get(field))
            return
        try:
            port = target if isinstance(target, Port) and target.is_input else likeliest_port(box, signal, True)
            if not signal.feeds(port.socket.signal):
                taken = f'"{port.socket.label}" of "{box.card.title}" takes a {port.socket.signal}'
                raise KinetreeError(f'"{thing[-1]}" gives a {signal}, but {taken}')
        except KinetreeError as error:
            return self.session.refused.emit(str(error))
        self.add(offer, (box.x() - COLUMN, port.centre.y() - 38), port, select=False)

    def promote(self, port: Port) -> None:
        promote_field(self.session, self.drawing.address(port.node_id), port.socket.path)

    def type_value(self, port: Port) -> None:
        raw = node_at(self.session.document, self.drawing.address(port.node_id))
        viewer, source = self.drawing.viewer, value_at(raw, port.socket.path)
        area = viewer.mapFromScene(port.row).boundingRect().translated(QPoint(8, 0))
        text = port.socket.note if source is None else source_text(source)
        self.line.open(area, text, partial(self._enter, port), "number, variable or expression")

    def _enter(self, port: Port, text: str) -> None:
        with self.session.edit(f"Change {port.socket.label} of {port.node_id}"):
            self._set(port, typed_source(text, variables_seen(self.session.document, self.session.scope)))

    def _set(self, port: Port, source: object) -> None:
        with self.session.edit(f"Change {port.socket.label} of {port.node_id}") as graph:
            graph.set_field(self.drawing.address(port.node_id), port.socket.path, source)

    def _variables(self, signal: Signal) -> list[Offer]:
        seen = variables_seen(self.session.document, self.session.scope)
        return [_variable_offer(name) for name, type in seen.items() if type and type.signal.feeds(signal)]


def _variable_offer(name: str) -> Offer:
    """As a node, a variable is an expression that only names it."""
    fields = {"expr": expressions.rename("x", {"x": name}, node=False)}
    return Offer(f"{name}  (variable)", "Variables", f'The value of "{name}".', "expression", name, fields)
