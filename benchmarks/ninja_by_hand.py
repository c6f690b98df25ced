"""Build the whole ninja from an empty graph with mouse and keys, count the gestures, and play it beside the real one.

Run `python -m benchmarks.ninja_by_hand` on a 1600x900 display that has a window manager, such as Xvfb with openbox.

It works from the output backwards. It reads the window to find things, and changes nothing but through its events.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

import graph_core as kt
from app.editor.canvas.inline import source_text
from app.editor.chart.routing import box_at
from app.editor.inspector.form import Form
from app.editor.inspector.machine import ActionEntry
from app.editor.session import OUTPUT, Session
from app.editor.theme import apply_theme
from app.editor.window import EditorWindow
from benchmarks.hand import NO_KEYS, Hand
from examples.ninja_script import FPS, script
from graph_core.document.document import value_at
from graph_core.document.fields import Kind
from graph_core.document.library import node_types
from graph_core.runtime.warming import warm

NINJA = Path(kt.__file__).parent / "graphs" / "ninja.json"


def wires(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], str]]:
    if isinstance(value, dict) and "node" in value:
        yield path, value["node"]
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from wires(inner, (*path, key)) if key != "graph" else ()


def fill_form(hand: Hand, form: Form, raw: dict[str, Any]) -> None:
    for name, row in form.rows.items():
        if name != "asset":  # the search has chosen it
            fill(hand, row.editor, raw.get(name, row.editor.field.default))


def fill(hand: Hand, editor: Any, want: Any) -> None:
    """Make a field hold `want`, unless it does already or that is a wire."""
    kind, have = editor.field.kind, editor.field.default if editor.slot.value is None else editor.slot.value
    if want in (None, have) or value_at(want, ("node",)):
        return
    match kind:
        case Kind.VALUE if "var" in (want if isinstance(want, dict) else ()):
            hand.choose(editor.choice, want["var"])
        case Kind.VALUE if isinstance(want, dict) and not editor.number.isVisible():
            hand.choose(editor.choice, "Expression")
            hand.enter(editor.expression.line, want["expr"])
        case Kind.VALUE | Kind.LITERAL | Kind.NUMBERS if isinstance(want, list):
            for box, number in zip(getattr(editor, "vector", editor).boxes, want, strict=True):
                if box.value != number:
                    hand.enter(box, source_text(number))
        case Kind.VALUE | Kind.LITERAL | Kind.NUMBER:
            hand.enter(getattr(editor, "number", editor).box, source_text(want))
        case Kind.TEXT | Kind.JOINT:
            hand.enter(getattr(editor, "joint", editor).line, want)
        case Kind.FLAG:
            hand.click(hand.reach(editor.box, QPoint(7, editor.box.height() // 2)))
        case Kind.INPUTS:
            fill_form(hand, editor.form, want)
        case Kind.MASK:
            fill_mask(hand, editor, want)
        case Kind.LIST:
            fill_list(hand, editor, want)
        case _:
            hand.choose(editor.choice, want)


def fill_mask(hand: Hand, editor: Any, want: dict[str, float]) -> None:
    for joint, weight in ({"hips": 0} | want).items():
        item = editor.items[joint]
        line, have = editor.tree.visualItemRect(item), float(item.text(1))
        if weight == (not have) and editor.tree.viewport().rect().contains(line.center()):
            hand.click(hand.reach(editor.tree.viewport(), QPoint(line.left() + 9, line.center().y())))
        elif weight != have:
            hand.enter(editor.finder.line, joint)
            hand.enter(editor.weight, source_text(weight))


def fill_list(hand: Hand, editor: Any, want: list[dict[str, Any]]) -> None:
    for index, raw in enumerate(want):
        if index == len(editor.entries):
            hand.click(editor.add)
        if isinstance(entry := editor.entries[index], ActionEntry):
            fill(hand, entry.variable, raw["var"])
            hand.choose(entry.verb, "glides to")
            fill(hand, entry.rows["go_to"].editor, raw["go_to"])
        else:
            for part in entry.parts:
                fill_form(hand, part, raw) if isinstance(part, Form) else fill(hand, part, raw.get(part.field.name))


class Builder:
    def __init__(self, window: EditorWindow) -> None:
        self.window, self.hand = window, Hand(window)
        self.viewer, self.drawing = window.canvas.viewer, window.canvas.drawing

    @property
    def page(self) -> Any:
        return self.window.inspector.page

    def graph(self, body: dict[str, Any]) -> None:
        variables = body.get("variables", {})
        rows = {name: self.variable(name, raw) for name, raw in variables.items()}
        self.feed(body, OUTPUT, (), body["output"]["node"])
        for (name, field), node in wires(variables):
            self.hand.click(rows[name].unfold)
            self.hand.choose(rows[name].form.rows[field].editor.choice, node)
        self.canvas_key("Ctrl+L")

    def variable(self, name: str, raw: dict[str, Any]) -> Any:
        hand, panel = self.hand, self.window.variables
        hand.click(panel.add_button)
        if any(action.text() == name for action in panel.add_menu.actions()):
            hand.pick(panel.add_menu, name)
        else:
            hand.pick(panel.add_menu, raw["type"].capitalize())
        if self.drawing.address(name) not in panel.rows:
            hand.write(name)
        QTest.qWait(50)  # for the panel to scroll to it
        row = panel.rows[self.drawing.address(name)]
        if any(value_at(row.slot.entry, (key,)) != raw[key] for key in raw.keys() - {"fall_back"}):
            hand.click(row.unfold)
            assert row.form
            fill_form(hand, row.form, raw)
            hand.click(row.unfold)
        return row

    def feed(self, body: dict[str, Any], target: str, path: tuple[Any, ...], source: str) -> None:
        """Wire an input. A source that isn't there yet is made by dropping the wire on empty canvas."""
        ports = {port.socket.path: port for port in self.drawing.boxes[target].inputs}
        end, raw = (ports.get(path) or ports[path[:1]]).centre, body["nodes"][source]
        if source in self.drawing.boxes:
            tail, head = self.in_view(self.drawing.boxes[source].outputs[0].centre, end)
            return self.hand.drag(tail, head)
        self.hand.drag(self.in_view(end)[0], self.empty_near(end - QPointF(70, 0)))
        what = raw.get("clip") or node_types()[raw["type"]].title().lower()
        self.hand.write(what if what == source else f"{source} = {what}")
        if "graph" in raw:
            self.hand.double_click(self.header(source))
            self.graph(raw["graph"])
            self.canvas_key("Esc")
        if "states" in raw:
            return self.machine(body, source)
        if "points" not in raw:
            fill_form(self.hand, self.page.form, raw)
        for inner, feeder in wires(raw):
            self.feed(body, source, inner, feeder)
        if "points" in raw:  # which came with their wires
            self.hand.click(self.header(source))
            fill_form(self.hand, self.page.form, raw)

    def machine(self, body: dict[str, Any], name: str) -> None:
        """A state with the pose of the one before it starts as a copy of that."""
        hand, view, raw = self.hand, self.window.workspace.chart.view, body["nodes"][name]

        def at(state: str, down: float = 0) -> QPoint:
            box = box_at(view.places[state])
            return view.mapTo(self.window, view.to_widget(box.center() + QPointF(0, down * box.height())))

        def key(keys: str) -> None:
            hand.hover(view.mapTo(self.window, QPoint(4, 4)))
            hand.press(keys)

        for index, state in enumerate(raw["states"]):
            if index and state["pose"] == raw["states"][index - 1]["pose"]:
                key("Ctrl+D")
            else:
                if index:
                    key("Esc")
                self.feed(body, name, ("states", index, "pose"), state["pose"]["node"])
                hand.double_click(self.header(name))
                hand.click(at(next(title for title, box in view.boxes.items() if box.part == ("states", index))))
            hand.press("F2")
            hand.write(state["name"])
            fill_form(hand, self.page.form, state)
        left = list(raw["transitions"])
        while left:
            transition = left.pop(0)
            back = transition | {"from": transition["to"], "to": transition["from"]}
            keys = Qt.KeyboardModifier.ShiftModifier if left[:1] == [back] and left.pop(0) else NO_KEYS
            hand.drag(at(transition["from"], 0.5), at(transition["to"]), keys)
            fill_form(hand, self.page.form, transition)
        key("Ctrl+L")
        key("Esc")

    def controls(self, listed: list[dict[str, Any]]) -> None:
        hand, mapping = self.hand, self.window.mapping
        hand.press("F3")
        hand.write("controls")
        while len(mapping.rows) > len(listed):
            hand.click(mapping.rows[-1].remove)
        for row, raw in zip(mapping.rows, listed, strict=True):
            if row.inputs.text() != ", ".join(raw["inputs"]):
                hand.enter(row.inputs, " ".join(raw["inputs"]))
            hand.choose(row.target, raw.get("var") or f"state {raw['state']}")
            for name in sorted(raw.keys() & {"value", "fast"}):
                hand.enter(getattr(row, name), str(raw[name]))
            hand.choose(row.mode, raw.get("mode", "hold"))

    def header(self, node: str) -> QPoint:
        return self.in_view(self.drawing.boxes[node].pos() + QPointF(70, 12))[0]

    def in_view(self, *spots: QPointF) -> list[QPoint]:
        if not all(self.viewer.rect().contains(self.viewer.mapFromScene(spot)) for spot in spots):
            self.canvas_key("Home")
        return [self.viewer.mapTo(self.window, self.viewer.mapFromScene(spot)) for spot in spots]

    def empty_near(self, spot: QPointF) -> QPoint:
        viewer, wanted, clearance = self.viewer, self.viewer.mapFromScene(spot), QPoint(7, 7)
        grid = [QPoint(x, y) for x in range(8, viewer.width(), 24) for y in range(8, viewer.height(), 24)]
        grid.sort(key=lambda point: (point - wanted).manhattanLength())
        clear = (point for point in grid if not viewer.items(QtCore.QRect(point - clearance, point + clearance)))
        return viewer.mapTo(self.window, next(clear))

    def canvas_key(self, keys: str) -> None:
        self.hand.hover(spot := self.empty_near(QPointF()))
        if not self.viewer.hasFocus():
            self.hand.click(spot)
        self.hand.press(keys)


def played(file: str) -> tuple[np.ndarray, list[kt.Event]]:
    """(frames, joints, 3) in metres, and the events."""
    ninja, poses, events = kt.Character(kt.load(file)), [], []
    for _, seconds in script(ninja):
        for _ in range(round(seconds * FPS)):
            events += ninja.step(1 / FPS)
            poses.append(ninja.positions.copy())
    return np.array(poses), events


def main() -> int:
    application = QtWidgets.QApplication([])
    warm()
    apply_theme(application)
    window = EditorWindow(Session())
    window.playback.stop()
    window.resize(1600, 880)
    window.show()
    QTest.qWaitForWindowActive(window)
    window.setUpdatesEnabled(False)  # painting in software would be most of the time
    builder, data = Builder(window), json.loads(NINJA.read_text())
    builder.graph(data)
    builder.controls(data["controls"])
    with tempfile.TemporaryDirectory() as folder:
        builder.hand.save_as(str(path := Path(folder) / "ninja.json"))
        same_controls = json.loads(path.read_text())["controls"] == data["controls"]
        (poses, events), (true_poses, true_events) = played(str(path)), played("builtin:ninja")
    window.close()
    counts, gap = builder.hand.counts, np.abs(poses - true_poses).max()
    print(f"{counts.total()} gestures: {', '.join(f'{count} {name}' for name, count in counts.most_common())}")
    print(f"over {len(poses)} frames, no joint is further than {gap:g} m from where builtin:ninja has it")
    print(f"the same {len(events)} events: {events == true_events}; the same controls: {same_controls}")
    return int(gap > 0 or events != true_events or not same_controls)


if __name__ == "__main__":
    sys.exit(main())
