"""A scene around a lone graph, since only a scene's characters perform."""

import os
from pathlib import Path
from typing import Any

from app.editor.work import Work
from graph_core.api.graph import Graph
from graph_core.document.document import BUILTIN
from graph_core.replay.reading import is_replay
from graph_core.world.scene.scene import Scene

_WOOD, _IRON = "#b98552", "#1f2023"
_PROPS: dict[str, dict[str, Any]] = {
    "table": {
        "shape": "cylinder",
        "size": [0.7, 0.03, 0.7],
        "position": [-0.95, 0.92, 0.35],
        "color": _WOOD,
        "movable": False,
        "tags": ["surface"],
        "parts": {"leg": {"shape": "cylinder", "size": [0.07, 0.92, 0.07], "position": [0, -0.92, 0], "color": _IRON}},
    },
    "cup": {"type": "builtin:espresso#cup", "position": [-0.75, 0.95, 0.4]},
    "ball": {"shape": "sphere", "size": [0.07, 0.07, 0.07], "position": [-0.85, 0.95, 0.15], "color": "#e2603f"},
}


def around(work: Work, blank: bool) -> Work:
    """The graph keeps its file, its unsaved changes and its undo. In place of a `blank` one comes the humanoid."""
    graph, scene = work.root, Scene()
    assert isinstance(graph, Graph)
    for name, fields in _PROPS.items():
        scene.add("objects", name, **fields)
    file = str(work.path or graph._name)
    # With no file to be read from again, it is written beside the scene when that is saved.
    has_file = file.startswith(BUILTIN) or (os.path.isfile(file) and not is_replay(file))
    file = file if has_file or work.path else f"{Path(work.name).stem}.json"
    if not blank:
        scene.link_graph(file, graph)
    scene.add("characters", "performer", graph=None if blank else file, knows=list(_PROPS))
    staged = Work(scene)
    if not blank:
        staged.adopt(work, has_file)
    return staged
