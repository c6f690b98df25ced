"""The machine on show as the window sees it: gestures in, edits out."""

from collections.abc import Iterable, Mapping

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint

from app.editor import theme
from app.editor.canvas.arrangement import Place, stored_places
from app.editor.canvas.search import SearchPopup
from app.editor.chart import edits
from app.editor.chart.placing import HEIGHT, WIDTH, completed, free_place, tidy_places
from app.editor.chart.reading import read_chart
from app.editor.chart.routing import box_at
from app.editor.chart.view import ChartView, Hit
from app.editor.nesting import node_at
from app.editor.offers import Offer, pose_offers, take, type_offers
from app.editor.playback import Playback
from app.editor.session import Session
from graph_core.document.document import ANY_STATE, join_address, split_address
from graph_core.document.edits import free_name
from graph_core.document.fields import Signal
from graph_core.document.library import node_types

_NO_STATES = "Double-click, or press Tab, to add a state."
_NO_ARROWS = "Drag from a state's edge to another to make a transition."
_SILENT = "It isn't playing: it doesn't feed the output, or has no weight there now."


class Chart(QtCore.QObject):
    node_asked = QtCore.Signal(str)  # the address of a state's pose

    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__()
        self.session, self.playback = session, playback
        self.view = view = ChartView()
        self.search = SearchPopup(view, "Choose the new state's pose…")
        self.state_menu, self.arrow_menu = QtWidgets.QMenu(view), QtWidgets.QMenu(view)
        self.state_menu.addAction(theme.icon("flag-outline"), "Make it the start", self._make_start)
        self.state_menu.addAction(theme.icon("refresh"), "Add a transition to itself", self._add_loop)
        keys = QtGui.QKeySequence("Ctrl+D")
        self.duplicate = self.state_menu.addAction(theme.icon("content-duplicate"), "Duplicate", keys, self._duplicate)
        self.duplicate.setShortcutContext(QtCore.Qt.ShortcutContext.WidgetShortcut)
        view.addAction(self.duplicate)
        self._shown: str | None = None
        self._guessed: dict[str, Place] = {}  # they enter the file once the user arranges something
        view.picked.connect(session.select_parts)
        view.moved.connect(self._move)
        view.joined.connect(self._join)
        view.play_asked.connect(lambda state: playback.play_state(self._machine, state))
        view.double_clicked.connect(self._double_click)
        view.menu_asked.connect(self._open_menu)
        session.changed.connect(self._update)
        session.selected.connect(self._show_selection)
        playback.sampled.connect(self._show_live)

    def open_search(self, point: QPoint | None = None, source: str | None = None, both_ways: bool = False) -> None:
        """Add a state at `point` or the pointer, with a transition from `source`."""
        view, document = self.view, self.session.document
        if point is None:
            point = view.mapFromGlobal(QtGui.QCursor.pos())
            point = point if view.rect().contains(point) else view.rect().center()
        spot = view.to_chart(point)
        place = spot.x() - WIDTH / 2, spot.y() - HEIGHT / 2
        types = [each for each in type_offers(document) if Signal.POSE in node_types()[each.name].outputs.values()]
        every = [*pose_offers(document, self.session.scope, self._machine), *types]
        self.search.open(point, every, lambda offer: self._add_state(offer, place, source, both_ways))

    def delete_selection(self) -> None:
        edits.remove_parts(self.session, self.session.parts)

    def select_all(self) -> None:
        self.session.select_parts([box.part for box in self.view.boxes.values() if box.part])

    def enter_selection(self) -> None:
        if name := self._selected_state():
            self._go_to_pose(name)

    def tidy(self) -> None:
        with self.session.edit("Tidy the layout"):
            self._store_places(tidy_places(self._names(), self.view.arrows))
        self.frame_all()

    def frame_all(self) -> None:
        self.view.frame_all()

    def frame_selection(self) -> None:
        view = self.view
        names = [name for name, box in view.boxes.items() if box.part in self.session.parts]
        view.frame_states(names) if names else view.frame_all()

    @property
    def _machine(self) -> str:
        return self.session.machine or ""

    def _names(self, boxes: Mapping[str, object] | None = None) -> list[str]:
        """The start first."""
        return sorted(boxes or self.view.boxes, key=lambda name: name == ANY_STATE)

    def _selected_state(self) -> str | None:
        return next((name for name, box in self.view.boxes.items() if (box.part,) == self.session.parts), None)

    def _update(self) -> None:
        session, view = self.session, self.view
        is_new, self._shown = self._shown != session.machine, session.machine
        if session.machine is None:
            return
        boxes, arrows = read_chart(node_at(session.document, self._machine), session.problems_of("node", self._machine))
        prefix = split_address(self._machine)[1] + "/"
        stored = stored_places(session.document, session.scope)
        known = {name: stored[prefix + name] for name in boxes if prefix + name in stored}
        guessed = {} if is_new else self._guessed
        # A state that was renamed keeps its guessed place, which its new name doesn't have.
        was = {box.part: guessed[name] for name, box in view.boxes.items() if name in guessed and name not in boxes}
        kept = {name: place for name, box in boxes.items() if (place := guessed.get(name) or was.get(box.part))}
        places = completed(self._names(boxes), arrows, kept | known)
        self._guessed = {name: place for name, place in places.items() if name not in known}
        view.editable = session.linked is None
        view.show_chart(boxes, arrows, places)
        if is_new:
            view.frame_all()
        self._show_selection()
        self._show_live()

    def _show_selection(self) -> None:
        self.view.selection = self.session.parts
        self.view.update()

    def _show_live(self) -> None:
        view, live = self.view, self.playback.probe.machines.get(self._machine)
        hint = _NO_STATES if len(view.boxes) < 2 else _NO_ARROWS if not view.arrows else "" if live else _SILENT
        if (live, hint) != (view.live, view.hint):
            view.live, view.hint = live, hint
            view.update()

    def _store_places(self, moved: Mapping[str, Place]) -> None:
        """Within an edit: write these places, and those that were only guessed, so that it reopens as it looks."""
        document, node = self.session.document, split_address(self._machine)[1]
        path = (*document.body_path(self.session.scope), "layout")
        guessed = {name: at for name, at in self._guessed.items() if name == ANY_STATE or self.view.boxes[name].part}
        places = {f"{node}/{name}": [round(x), round(y)] for name, (x, y) in (guessed | dict(moved)).items()}
        self.session.graph._set(path, document.section(*path) | places)

    def _move(self, places: dict[str, Place]) -> None:
        with self.session.edit("Move states"):
            self._store_places(places)

    def _join(self, source: str, end: str | QPoint, both_ways: bool) -> None:
        if isinstance(end, QPoint):
            self.open_search(end, source, both_ways)
        else:
            edits.add_transition(self.session, source, end, both_ways)

    def _duplicate(self) -> None:
        indices, places = [index for field, index in self.session.parts if field == "states"], dict(self.view.places)
        if indices:
            with self.session.edit("Duplicate"):
                copies = edits.copy_states(self.session, indices)
                for name, copy in copies.items():
                    places[copy] = free_place(places[name], places.values())
                self._store_places({copy: places[copy] for copy in copies.values()})
            self._reveal(copies.values())

    def _add_state(self, offer: Offer, place: Place, source: str | None, both_ways: bool) -> None:
        session, view = self.session, self.view
        name, part = (
            free_name(self.search.name or offer.name, view.boxes),
            ("states", len(edits.listed(session, "states"))),
        )
        with session.edit(f"Add the state {name}") as graph:
            graph.set_field(self._machine, part, {"name": name})
            graph.connect(take(session, offer, session.scope), self._machine, (*part, "pose"))
            self._store_places({name: free_place(place, view.places.values())})
            if source is not None:
                transitions = [
                    *edits.listed(session, "transitions"),
                    *edits.transitions_between(source, name, both_ways),
                ]
                graph.set_field(self._machine, "transitions", transitions)
            session.parts = (part,)
        self._reveal([name])

    def _reveal(self, names: Iterable[str]) -> None:
        view = self.view
        for name in view.places.keys() & set(names):
            rect = box_at(view.places[name])
            if not all(view.rect().contains(view.to_widget(each)) for each in (rect.topLeft(), rect.bottomRight())):
                view.frame_all()

    def _double_click(self, hit: Hit, point: QPoint) -> None:
        if hit.what:
            self._go_to_pose(hit.name)
        elif self.view.editable:
            self.open_search(point)

    def _go_to_pose(self, name: str) -> None:
        if pose := self.view.boxes[name].pose:
            self.node_asked.emit(join_address(self.session.scope, pose))

    def _open_menu(self, hit: Hit, point: QPoint) -> None:
        if hit.part:
            if hit.part not in self.session.parts:
                self.session.select_parts([hit.part])
            (self.arrow_menu if hit.what == "arrow" else self.state_menu).popup(self.view.mapToGlobal(point))
        elif self.view.editable:
            self.open_search(point)

    def _make_start(self) -> None:
        if self._selected_state() is not None:
            edits.make_start(self.session, self.session.parts[0][1])

    def _add_loop(self) -> None:
        if (name := self._selected_state()) is not None:
            edits.add_transition(self.session, name, name)
