"""How the editor's canvas copes with large graphs. Run it under a display: `xvfb-run python -m benchmarks.editor`.

Each time runs from the edit, or from opening the file, until the window has been painted. It is the CPU time of the
window's thread, with the wall clock's beside it. An edit is judged by the wall's, as software OpenGL draws on other
threads. The whole graph is in view, which is the canvas's worst case.
"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6 import QtWidgets
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from app.editor.garbage import collected_by_the_event_loop
from app.editor.session import Session
from app.editor.theme import apply_theme
from app.editor.window import EditorWindow
from graph_core.runtime.warming import warm

NODES = 500
MOST_SECONDS_TO_SHOW = 0.1
MOST_GROWTH = 12  # of the time to open, for ten times the nodes


def blend_tree(count: int) -> dict[str, Any]:
    """A binary tree of blends over clips, all of them playing, with no layout."""
    nodes: dict[str, Any] = {}
    for index in range(count):
        if 2 * index + 2 < count:
            a, b = ({"node": f"n{2 * index + side}"} for side in (1, 2))
            nodes[f"n{index}"] = {"type": "blend", "a": a, "b": b, "weight": {"var": "mix"}}
        else:
            nodes[f"n{index}"] = {"type": "clip", "asset": "body", "clip": ("walk", "jog", "run")[index % 3]}
    head = {"format": "kinetree.graph", "version": 1, "assets": {"body": {"file": "builtin:mannequin"}}}
    variables = {"mix": {"type": "float", "default": 0.4}}
    return head | {"character": "body", "variables": variables, "nodes": nodes, "output": {"node": "n0"}}


def timed(act: Callable[[], object]) -> tuple[float, float]:
    cpu, wall = time.thread_time(), time.perf_counter()
    act()
    for _ in range(3):  # the scene tells its view of changes on one turn, and the window paints on the next
        QtWidgets.QApplication.processEvents()
    return time.thread_time() - cpu, time.perf_counter() - wall


def edits(window: EditorWindow) -> dict[str, Callable[[int], object]]:
    session, canvas = window.session, window.canvas

    offer = next(offer for offer in canvas.adding.offers(None) if offer.type == "layer")

    def change(turn: int) -> None:
        with session.edit("Change") as graph:
            graph.set_field("n1", "weight", 0.1 + turn / 20)

    def rewire(turn: int) -> None:
        with session.edit("Wire") as graph:
            graph.connect(f"n{NODES - 1 - turn}", "n100", "a")

    def add(turn: int) -> None:
        canvas.adding.add(offer, (-600, 200 * turn), None)

    return {
        "change a field": change,
        "wire": rewire,
        "add a node": add,
        "rename": lambda turn: session.rename("node", f"n{200 + turn}", f"renamed_{turn}"),
        "move": lambda turn: canvas.arranging.nudge(QPointF(4, 0)),
        "mute": lambda turn: canvas.restructuring.toggle_mute(),
        "duplicate": lambda turn: canvas.restructuring.duplicate(),
        "undo": lambda turn: session.undo(),
    }


def main() -> None:
    os.environ.setdefault("LIBGL_ALWAYS_SOFTWARE", "1")
    warm()
    application = QtWidgets.QApplication([])
    apply_theme(application)
    window = EditorWindow(Session())
    window.playback.stop()
    window.show()
    QTest.qWaitForWindowExposed(window)

    def medians(times: list[tuple[float, float]]) -> list[float]:
        return [statistics.median(each) for each in zip(*times, strict=True)]

    with tempfile.TemporaryDirectory() as folder, collected_by_the_event_loop():  # as the editor runs
        opening = {}
        for count, turns in ((NODES // 10, 5), (NODES * 10, 1), (NODES, 5)):
            file = Path(folder) / f"{count}.json"
            file.write_text(json.dumps(blend_tree(count)))
            times = []
            for _ in range(turns):
                timed(window.session.new)
                times.append(timed(partial(window.session.open, str(file))))
            opening[count], wall = medians(times)
            print(f"open {count:5} nodes  {opening[count] * 1000:6.0f} ms  (wall {wall * 1000:.0f})")
        for count in (NODES, NODES * 10):
            growth = opening[count] / opening[count // 10]
            print(f"{count // 10} to {count} nodes: {growth:.1f} times  {'met' if growth <= MOST_GROWTH else 'MISSED'}")
        for name, edit in edits(window).items():
            times = []
            for turn in range(15):
                timed(partial(window.session.select, ["n40"]))
                times.append(timed(partial(edit, turn)))
            cpu, wall = medians(times)
            verdict = "met" if wall <= MOST_SECONDS_TO_SHOW else "MISSED"
            print(f"{name:16} {cpu * 1000:6.0f} ms  (wall {wall * 1000:.0f})  {verdict}")


if __name__ == "__main__":
    main()
