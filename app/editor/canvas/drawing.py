"""Keeping the canvas's items equal to the document, by changing only those that differ."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6 import QtCore, QtWidgets

from app.editor.canvas.activity import show_activity
from app.editor.canvas.annotations import Dot, show_comments, show_routes
from app.editor.canvas.arrangement import COLUMN, GAP, Place, completed, free_place, nearest_place, stored_places
from app.editor.canvas.cards import WIDTH, Card, CardReader, Link
from app.editor.canvas.items import LEGIBLE_ZOOM, NodeBox, Wire
from app.editor.canvas.viewer import Viewer, Viewpoint
from app.editor.session import OUTPUT, Session
from graph_core.api.preview import Probe
from graph_core.document import layout
from graph_core.document.document import Document, join_address, split_address

_EMPTY_HINT = "Drop motion files here, or press Tab to add a node."
_INNER_HINT = "Press Tab to add a node. Input nodes and variables in here become ports outside."


def area_of(items: Iterable[QtWidgets.QGraphicsItem]) -> QtCore.QRectF:
    area = QtCore.QRectF()
    for item in items:
        area |= item.sceneBoundingRect()
    return area


class Drawing(QtCore.QObject):
    def __init__(self, session: Session, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.session, self.viewer = session, viewer
        self.boxes: dict[str, NodeBox] = {}
        self.wires: dict[Link, Wire] = {}
        self.comments = viewer.comments
        self.dots: dict[layout.Reroute, Dot] = {}
        self.previewed: str | None = None  # the address of the node that plays alone
        self._reader = CardReader()
        self._places: tuple[Any, dict[str, Place]] = None, {}  # the last layout that was read, and its places
        self._probe: Probe | None = None
        self._scope: str | None = None
        # Places for nodes that have none in the file. They enter it only once the user arranges something.
        self._guessed: dict[str, Place] = {}
        self._left: dict[str, tuple[dict[str, Place], Viewpoint]] = {}  # each scope as it was last seen
        session.opened.connect(self._forget)
        session.changed.connect(self.update)
        session.selected.connect(self._show_selection)
        session.renamed.connect(self._follow_rename)
        viewer.selection_settled.connect(self.report_selection)

    def address(self, node: str) -> str:
        return join_address(self.session.scope, node)

    def cards(self) -> tuple[dict[str, Card], list[Link]]:
        """As the document is now, which within an edit is ahead of what is drawn."""
        return self._reader.read(self.session.document, self.session.scope)

    def update(self) -> None:
        session, is_new = self.session, self._scope != self.session.scope
        if is_new:
            if self._scope is not None:
                self._left[self._scope] = self._guessed, self.viewer.viewpoint
            self.viewer.scene().clearSelection()
            self._scope, self._reader = session.scope, CardReader()
            self._guessed, viewpoint = self._left.get(session.scope, ({}, None))
        cards, links = self._reader.read(session.document, session.scope, session.problems)
        self.viewer.cancel_gesture()
        self.viewer.editable = session.linked is None
        unplaced = cards.keys() - self.boxes.keys() - self._guessed.keys() - self._stored().keys()
        added = self._update_items(cards, links)
        body = session.document.at(session.document.body_path(session.scope))
        show_comments(self.viewer.scene(), self.comments, layout.comments_in(body))
        self.dots = show_routes(self.viewer.scene(), self.dots, self.wires, body)
        self.show_previewed(self.previewed)
        if self._probe and added:  # while paused, no other comes
            boxes = {node: box for node, box in self.boxes.items() if box in added}
            show_activity(self._probe, self.address(""), boxes, {k: w for k, w in self.wires.items() if w in added})
        self._show_selection()
        if self.viewer.hint != (hint := "" if len(cards) > 1 else _INNER_HINT if session.scope else _EMPTY_HINT):
            self.viewer.hint = hint
            self.viewer.viewport().update()
        if is_new:
            self.viewer.look_at(*viewpoint) if viewpoint else self.frame_all()
        elif unplaced:  # added from the inspector or a machine
            self.reveal(list(unplaced))

    def frame_all(self) -> None:
        area = area_of([*self.boxes.values(), *self.comments.values(), *self.dots.values()])
        if len(self.boxes) == 1:
            area.adjust(-2 * COLUMN, 0, 0, 0)  # room for the nodes to come
        self.viewer.frame(area)

    def in_view(self) -> dict[str, QtCore.QPointF]:
        """The nodes that show whole, and where."""
        visible = self.viewer.visible_area
        return {node: box.pos() for node, box in self.boxes.items() if visible.contains(box.sceneBoundingRect())}

    def reveal(self, nodes: Sequence[str]) -> None:
        """Unless they are in view already. A framed graph stays framed while it can be read; else it scrolls."""
        viewer, area = self.viewer, area_of(self.boxes[node] for node in nodes if node in self.boxes)
        visible = viewer.visible_area
        if area.isNull() or visible.contains(area):
            return
        area.adjust(-GAP, -GAP, GAP, GAP)
        if viewer.viewpoint is None and viewer.zoom_to_fit(area_of(self.boxes.values())) >= LEGIBLE_ZOOM:
            return self.frame_all()
        if area.width() > visible.width() or area.height() > visible.height():
            return viewer.frame(area)
        across = min(area.left() - visible.left(), 0) + max(area.right() - visible.right(), 0)
        down = min(area.top() - visible.top(), 0) + max(area.bottom() - visible.bottom(), 0)
        viewer.pan(QtCore.QPointF(across, down))

    @property
    def selected_comments(self) -> list[str]:
        return [name for name, box in self.comments.items() if box.isSelected()]

    def carried_names(self) -> tuple[list[str], list[str]]:
        """The nodes and the comments that are selected, or held by a comment that is."""
        items = set(self.viewer.carried())
        nodes = [node for node, box in self.boxes.items() if box in items and node != OUTPUT]
        return nodes, [name for name, box in self.comments.items() if box in items]

    def select(self, nodes: Sequence[str], comments: Sequence[str] = ()) -> None:
        self.viewer.scene().clearSelection()
        items: list[QtWidgets.QGraphicsItem] = [self.boxes[node] for node in nodes]
        for item in [
            *items,
            *(self.comments[n] for n in comments if n in self.comments),
        ]:
            item.setSelected(True)
        self.viewer.selection_settled.emit()

    def apply(self, edit: Callable[..., Document], *arguments: Any, **fields: Any) -> None:
        """Within an edit: one that takes the document and the scope first."""
        self.session.graph._apply("Arrange", edit(self.session.document, self.session.scope, *arguments, **fields))

    def as_placed(self) -> Document:
        """The document, with the places that were only guessed."""
        unplaced = self.boxes.keys() & self._guessed.keys() - self._stored().keys()
        nodes = self.session.document.section(*self.session.document.body_path(self.session.scope), "nodes")
        places = {node: self._guessed[node] for node in sorted(unplaced) if node in nodes or node == OUTPUT}
        return layout.place_nodes(self.session.document, self.session.scope, places)

    def store_places(self, moved: Mapping[str, Place], guessed_too: bool = False) -> None:
        """Within an edit. Once a node gets its first place the others do too, so that it reopens as it looks."""
        if guessed_too or moved.keys() - self._stored().keys():
            self.session.graph._apply("Arrange", self.as_placed())
        self.apply(layout.place_nodes, moved)

    def stored_areas(self, nodes: Sequence[str], comments: Sequence[str]) -> list[QtCore.QRectF]:
        """Of those that have a place in the document as it is now."""
        document, (cards, _), places = self.session.document, self.cards(), self._stored()
        stored = layout.comments_in(document.at(document.body_path(self.session.scope)))
        areas = [QtCore.QRectF(*places[node], WIDTH, cards[node].height) for node in nodes if node in places]
        return areas + [QtCore.QRectF(*stored[name].at, *stored[name].size) for name in comments if name in stored]

    def place_new(self, nodes: Sequence[str], near: Place | None) -> None:
        """Within an edit: give nodes that were just added a free place, by default in a column of sources."""
        cards, _ = self.cards()
        taken = [((box.x(), box.y()), float(box.height)) for box in self.boxes.values()]
        pointed = near is not None and len(nodes) == 1
        if near is None:
            output = self.boxes[OUTPUT]
            near = min(min(place for place, _ in taken), (output.x() - 2 * COLUMN, output.y() - 130))
        places = {}
        for node in nodes:
            places[node] = (nearest_place if pointed else free_place)(near, cards[node].height, taken)
            taken.append((places[node], cards[node].height))
        self.store_places(places, guessed_too=True)

    def place_clear(self, node: str, wanted: Place) -> None:
        """Within an edit: as near as it can stand to there without covering another."""
        (cards, _), places = self.cards(), self._stored()
        taken = [(places[other], float(cards[other].height)) for other in cards.keys() & places.keys() - {node}]
        self.store_places({node: nearest_place(wanted, cards[node].height, taken)})

    def make_room(self, *nodes: str) -> None:
        """Within an edit: push down the nodes that these have grown over, and those that they then cover."""
        (cards, _), places = self.cards(), self._guessed | self._stored()
        pushing = [(places[node], float(cards[node].height)) for node in nodes if node in places]
        others = sorted((places[node][1], node) for node in cards.keys() & places.keys() - set(nodes))
        moved = {}
        for top, node in others:
            place = free_place(places[node], cards[node].height, pushing)
            # What merely stands close above them stays.
            covered = any(abs(x - place[0]) < WIDTH and y < top + cards[node].height for (x, y), _ in pushing)
            if place[1] > top + 1 and covered:
                moved[node] = place
                pushing.append((place, cards[node].height))
        self.store_places(moved)

    def show_previewed(self, address: str | None) -> None:
        """Mark that node, or the one that holds it."""
        self.previewed = address
        prefix = self.address("")
        marked = address[len(prefix) :].partition("/")[0] if address and address.startswith(prefix) else None
        for node, box in self.boxes.items():
            box.show_previewed(node == marked)

    def show_probe(self, probe: Probe) -> None:
        self._probe = probe
        show_activity(probe, self.address(""), self.boxes, self.wires)

    def _stored(self) -> dict[str, Place]:
        document = self.session.document
        section = document.at((*document.body_path(self.session.scope), "layout"))
        if section is not self._places[0]:
            self._places = section, stored_places(document, self.session.scope)
        return self._places[1]

    def _update_items(self, cards: dict[str, Card], links: list[Link]) -> set[object]:
        """Returns the new items."""
        added: set[object] = set()
        stale = {node for node, box in self.boxes.items() if node not in cards or not box.has_ports_of(cards[node])}
        wanted = set(links)
        for link in [each for each in self.wires if each not in wanted or {each.source, each.target} & stale]:
            wire = self.wires.pop(link)
            wire.delete()
            wire.input_port.update()
            wire.output_port.update()
        for node in stale:
            self.boxes.pop(node).delete()

        known = {node: place for node, place in (self._guessed | self._stored()).items() if node in cards}
        for node, place in completed(cards, links, known).items():
            if node not in known:
                self._guessed[node] = place
            if node not in self.boxes:
                self.boxes[node] = NodeBox(node, cards[node])
                self.boxes[node].setPos(*place)  # before its ports have a scene to tell
                self.viewer.scene().addItem(self.boxes[node])
                added.add(self.boxes[node])
            elif self.boxes[node].card != cards[node]:
                self.boxes[node].show_card(cards[node])
            self.boxes[node].setPos(*place)
        for link in links:
            if link not in self.wires:
                self.wires[link] = self._draw_wire(link)
                added.add(self.wires[link])
        return added

    def _draw_wire(self, link: Link) -> Wire:
        start = next(port for port in self.boxes[link.source].outputs if port.socket.label == link.port)
        end = next(port for port in self.boxes[link.target].inputs if port.socket.path == link.field)
        wire = Wire(start.socket.signal)
        self.viewer.scene().addItem(wire)
        wire.set_connections(start, end)
        wire.draw_path(start, end)
        start.update()
        end.update()
        return wire

    def _forget(self) -> None:
        self._scope, self._left = None, {}

    def _follow_rename(self, subject: str, old: str, new: str) -> None:
        if subject == "node" and (place := self._guessed.get(split_address(old)[1])):
            self._guessed[split_address(new)[1]] = place

    def _show_selection(self) -> None:
        chosen, prefix = set(self.session.selection), self.address("")
        for node, box in self.boxes.items():
            # The session can't hold the Output node, so that stays as the mouse left it.
            if node != OUTPUT and box.isSelected() != (prefix + node in chosen):
                box.setSelected(not box.isSelected())

    def report_selection(self) -> None:
        if not self.session.machine:
            boxes = self.viewer.selected_nodes()
            self.session.select(sorted(self.address(box.id) for box in boxes if box.id != OUTPUT))
