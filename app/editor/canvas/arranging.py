"""Commands that move things on the canvas, and those of comments."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from app.editor.canvas import arrangement
from app.editor.canvas.annotations import CommentBox, Dot
from app.editor.canvas.arrangement import MARGIN, TITLE
from app.editor.canvas.drawing import Drawing, area_of
from app.editor.canvas.gestures import Movable
from app.editor.canvas.inline import InlineLine
from app.editor.canvas.items import NodeBox
from graph_core.document import layout
from graph_core.document.layout import OUTPUT, Place

_EMPTY_COMMENT = 320, 200


class Arranging:
    def __init__(self, drawing: Drawing, line: InlineLine) -> None:
        self.drawing, self.session, self.viewer, self.line = drawing, drawing.session, drawing.viewer, line

    def store(self, items: Sequence[Movable], by: QPointF | None = None) -> None:
        """Within an edit: write where these stand on the canvas now, or that far from there."""

        def place(item: Movable) -> Place:
            return _pair(item.pos() + (by or QPointF()))

        drawing = self.drawing
        drawing.store_places({box.id: place(box) for box in items if isinstance(box, NodeBox)})
        if dots := {dot.stored: place(dot) for dot in items if isinstance(dot, Dot)}:
            drawing.apply(layout.move_reroutes, dots)
        for box in (item for item in items if isinstance(item, CommentBox)):
            drawing.apply(layout.change_comment, box.name, at=place(box), size=(box.area.width(), box.area.height()))

    def nudge(self, by: QPointF) -> None:
        """Presses in a row on one selection are one step."""
        items = self.viewer.carried()
        with self.session.edit("Nudge", gesture=("nudge", frozenset(items))):
            self.store(items, by)
            for dot in (item for item in items if isinstance(item, Dot)):
                dot.setPos(dot.pos() + by)  # so that it is known again, and stays selected

    def align(self, axis: int, share: float) -> None:
        with self.session.edit("Align"):
            self.drawing.store_places(arrangement.aligned(self._selected_areas(), axis, share))

    def distribute(self, axis: int) -> None:
        with self.session.edit("Distribute"):
            self.drawing.store_places(arrangement.distributed(self._selected_areas(), axis))

    def tidy(self) -> None:
        """Several selected nodes where they stand, or else the whole graph. Comments keep what they hold."""
        drawing, chosen = self.drawing, self.viewer.carried()
        whole = sum(isinstance(item, NodeBox) for item in chosen) < 2
        items: list[Movable] = [*drawing.boxes.values(), *drawing.comments.values()] if whole else chosen
        nodes = {box.id: box for box in items if isinstance(box, NodeBox)}
        frames = sorted((box for box in items if isinstance(box, CommentBox)), key=CommentBox.zValue, reverse=True)
        keys: dict[Movable, str] = {box: node for node, box in nodes.items()}
        keys |= {box: f"/comment/{box.name}" for box in frames}
        groups = {keys[box]: [keys[each] for each in self.viewer.held_by(box) if each in keys] for box in frames}
        cards, links = drawing.cards()
        links = [link for link in links if link.source in nodes and link.target in nodes]
        empty = {keys[box]: (box.area.width(), box.area.height()) for box in frames}
        areas = arrangement.grouped({node: cards[node] for node in nodes}, links, groups, empty)
        shift = QPointF()
        if not whole:
            old, new = area_of(items), [QRectF(*area) for area in areas.values()]
            shift = old.topRight() - QPointF(max(area.right() for area in new), min(area.top() for area in new))
        places = {key: _pair(QPointF(x, y) + shift) for key, (x, y, _, _) in areas.items()}
        with self.session.edit("Tidy the layout"):
            drawing.store_places({node: places[node] for node in sorted(nodes, key=lambda node: node == OUTPUT)})
            for box in frames:
                drawing.apply(layout.change_comment, box.name, at=places[keys[box]], size=areas[keys[box]][2:])
            for link in links:
                if drawing.wires[link].route:
                    drawing.apply(layout.set_route, link.target, link.field, ())
        if whole:
            drawing.frame_all()

    def add_comment(self, spot: QPointF) -> None:
        """Around the selection, or else at `spot`. Its title is typed at once, in the same step."""
        items, session, gesture, name = self.viewer.carried(), self.session, object(), ""
        area = area_of(items).adjusted(-MARGIN, -MARGIN - TITLE, MARGIN, MARGIN)
        area = area if items else QRectF(spot.x(), spot.y(), *_EMPTY_COMMENT)
        with session.edit("Add a comment", gesture) as graph:
            self.drawing.store_places({}, guessed_too=True)
            size = area.width(), area.height()
            document, name = layout.add_comment(session.document, session.scope, "Comment", _pair(area.topLeft()), size)
            graph._apply("Add a comment", document)
        if box := self.drawing.comments.get(name):
            self.drawing.select([], [name])
            self.retitle(box, gesture)

    def retitle(self, box: CommentBox, gesture: object = None) -> None:
        assert box.comment is not None
        area = self.viewer.mapFromScene(box.title_bar).boundingRect()
        self.line.open(area, box.comment.title, partial(self._set_title, box.name, gesture))

    def color(self, color: str) -> None:
        with self.session.edit("Colour the comment"):
            for name in self.drawing.selected_comments:
                self.drawing.apply(layout.change_comment, name, color=color)

    def _set_title(self, name: str, gesture: object, title: str) -> None:
        with self.session.edit("Retitle the comment", gesture):
            self.drawing.apply(layout.change_comment, name, title=title)

    def _selected_areas(self) -> dict[str, arrangement.Area]:
        return {box.id: (box.x(), box.y(), box.width, box.height) for box in self.viewer.selected_nodes()}


def _pair(point: QPointF) -> Place:
    return point.x(), point.y()
