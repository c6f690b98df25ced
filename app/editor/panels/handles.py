"""What the viewport shows of a graph's nodes: their points as gizmos, and the selected one's chain and limits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6 import QtCore

from app.editor import theme
from app.editor.inspector.slot import Slot
from app.editor.joints import find_joint
from app.editor.live import storage_of, value_of
from app.editor.nesting import node_at
from app.editor.playback import Playback
from app.editor.points import Frame, frame_of, is_point, node_fields, setting
from graph_core.api.preview import Preview
from graph_core.document import expressions
from graph_core.document.document import join_address, split_address, value_at
from graph_core.document.fields import Kind, Signal
from viewport.chains import draw_branch, draw_chain
from viewport.gizmos import Gizmo
from viewport.grips import Placement
from viewport.overlay import Overlay
from viewport.view import Subject
from viewport.widget import ViewportWidget

_MOST_NODES = 8
_VARIABLE = theme.SIGNAL_COLORS[Signal.VECTOR]


class Handles(QtCore.QObject):
    """Those of the selected nodes; or, if they have none, the gizmos of the nodes on show that are playing."""

    def __init__(self, playback: Playback, viewport: ViewportWidget) -> None:
        super().__init__(viewport)
        self.playback, self.session, self.viewport = playback, playback.session, viewport
        self.shown = True

    def set_shown(self, shown: bool) -> None:
        self.shown = shown
        self.refresh()

    def refresh(self) -> None:
        view, preview = self.viewport.view, self.playback.preview
        was, overlay = view.overlays.get("chains"), Overlay()
        view.overlays["chains"] = overlay
        if self.shown and preview and view.subject and view.subject.figure.skeleton is preview._skeleton:
            for address in self.session.selection[:_MOST_NODES]:
                self._draw_joints(overlay, address, preview, view.subject)
        if was or overlay:
            self.viewport.update()
        self.refresh_gizmos()

    def refresh_gizmos(self) -> None:
        gizmos: dict[object, Gizmo] = {}
        if self.shown and (preview := self.playback.preview):
            playing = sorted(
                each for each in self.playback.probe.inputs if split_address(each)[0] == self.session.scope
            )
            for nodes in (self.session.selection[:_MOST_NODES], playing[:_MOST_NODES]):
                gizmos = gizmos or {each.key: each for node in nodes for each in self._gizmos(node, preview)}
        if gizmos or self.viewport.view.gizmos.shown:
            self.viewport.view.gizmos.shown = list(gizmos.values())
            self.viewport.update()

    def _draw_joints(self, overlay: Overlay, address: str, preview: Preview, subject: Subject) -> None:
        if chain := preview.chain(address):
            draw_chain(overlay, chain, subject.figure, subject.body.size)
            return
        raw = node_at(self.session.document, address)
        for field in (field for field in node_fields(raw) if field.kind in (Kind.JOINT, Kind.JOINTS)):
            names = setting(raw, field.name)
            for name in names if isinstance(names, list) else [names]:
                if (joint := find_joint(preview._simulation.program.character, name)) is None:
                    continue
                if field.name == "roots":
                    draw_branch(overlay, joint, subject.figure)
                else:
                    overlay.dots(subject.figure.positions[joint], theme.ACCENT, 8)
                    overlay.label(subject.figure.positions[joint], name, theme.ACCENT)

    def _gizmos(self, address: str, preview: Preview) -> Iterator[Gizmo]:
        raw, scope = node_at(self.session.document, address), self.session.scope
        fields = node_fields(raw)
        if not any(field.handle for field in fields) or (frame := frame_of(raw, preview)) is None:
            return
        vectors = [field.name for field in fields if field.signal is Signal.VECTOR and setting(raw, field.name)]
        # A stage's inputs have no names, but the vectors that are set come in the order of their fields.
        given = [each for each in self.playback.probe.inputs.get(address, ()) if len(each) == 3]
        running = dict(zip(vectors, given, strict=True)) if len(given) == len(vectors) else {}
        for name in (field.name for field in fields if field.handle):
            source = self._behind(setting(raw, name), running.get(name))
            value = None if source is None else value_of(self.playback, scope, source)
            variable = None if value is None else storage_of(self.session, scope, source)
            point = np.asarray(running.get(name) if source is not None and value is None else value, object).tolist()
            if not is_point(point):
                continue
            at, title = Placement(frame.to_world(point), frame.axes), address.removeprefix(join_address(scope, ""))
            text = name if address in self.session.selection[:1] else f"{title}: {name}"
            if variable:
                mover = _Mover(self.playback, variable, frame, at, point)
                yield Gizmo((variable, frame.carried), at, mover, source["var"], _VARIABLE, carried=frame.carried)
            elif is_point(source) and self.session.linked is None:
                mover = _Mover(self.playback, Slot(self.session, "node", address, (name,)), frame, at, point)
                yield Gizmo((address, name), at, mover, text, carried=frame.carried)
            else:
                yield Gizmo((address, name), at, None, text)

    def _behind(self, source: Any, point: Any) -> Any:
        """For a wire from an expression that is passing a vector variable on, that variable. Else `source`."""
        scope = self.session.scope
        text = value_at(
            node_at(self.session.document, join_address(scope, str(value_at(source, ("node",))))), ("expr",)
        )
        for name in expressions.names(text, node=False) if point and isinstance(text, str) else ():
            value = value_of(self.playback, scope, {"var": name})
            if np.shape(value) == (3,) and np.allclose(value, point):
                return {"var": name}
        return source


class _Mover:
    """Writes a drag to a literal's slot, or to a variable."""

    def __init__(self, playback: Playback, to: Slot | str, frame: Frame, start: Placement, point: Any) -> None:
        self._playback, self._to, self._frame, self._start, self._point = playback, to, frame, start, point
        self._document = playback.session.graph._document

    def __call__(self, placement: Placement, gesture: object) -> None:
        # A coordinate that the drag leaves alone keeps all its digits.
        shift = self._frame.axes @ (placement.position - self._start.position)
        point = [
            old if abs(by) < 1e-9 else new
            for old, new, by in zip(self._point, self._frame.from_world(placement.position), shift, strict=True)
        ]
        session = self._playback.session
        if isinstance(self._to, str):
            self._playback.drive(self._to, point)
        elif placement is not self._start:
            self._to.set(point, gesture)
        elif session.graph._document is not self._document:
            session.undo()
