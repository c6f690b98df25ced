"""Running the command line in this process."""

import json
import sys

import pytest

from app.cli import main

# A root that goes along +Z at 1 m/s for 2 s, with a joint half a metre above it.
SLIDE = """HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 3 Xposition Yposition Zposition
  JOINT [bold]top
  {
    OFFSET 0 0.5 0
  }
}
MOTION
Frames: 3
Frame Time: 1
0 1 0
0 1 1
0 1 2
"""


def kinetree(capsys, *arguments):
    """The exit status, the output and the errors."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "argv", ["kinetree", *map(str, arguments)])
        main()
    return stop.value.code, *capsys.readouterr()


def slide_graph(folder, name="graph.json", **nodes):
    """A graph that plays SLIDE at the variable `pace`, with any further `nodes`."""
    (folder / "slide.bvh").write_text(SLIDE)
    graph = {
        "format": "kinetree.graph",
        "version": 1,
        "assets": {"slide": {"file": "slide.bvh"}},
        "character": "slide",
        "variables": {"pace": {"type": "float", "default": 1}},
        "nodes": {"slide": {"type": "clip", "asset": "slide", "speed": {"var": "pace"}}, **nodes},
        "output": {"node": "slide"},
    }
    (folder / name).write_text(json.dumps(graph))
    return folder / name
