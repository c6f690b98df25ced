"""From the opening window to a saved blend of real takes that runs with no editor."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from app.editor.session import OUTPUT

SCRIPT = """
import sys, numpy, graph_core as kt
runner = kt.Character(kt.load(sys.argv[1]))
poses = [(runner.set("speed", speed), runner.step(0.05), runner.positions)[2] for speed in numpy.linspace(0, 5, 100)]
numpy.save(sys.argv[2], poses)
assert not [name for name in sys.modules if name.startswith(("PySide", "OpenGL"))]
"""


def test_three_takes_become_a_synced_gait_that_runs_the_same_headless(designer, data):
    designer.window.setUpdatesEnabled(True)
    designer.session.open("builtin:humanoid")
    designer.press("Ctrl+N")
    designer.drop(*(data / f"bvh/accad/{name}.bvh" for name in ("idle", "walk", "run")))
    assert (designer.data["character"], designer.data["output"]) == ("idle", {"node": "idle"})
    assert not designer.overlaps()

    designer.click(designer.page.cutter.unsync)
    for name in ("idle", "walk", "run"):
        designer.select(name)
        designer.click(designer.page.cutter.cut)
        assert not designer.page.cutter.unsync.isVisible()
    assert designer.nodes["idle"]["sync"] is False
    for name, seconds in {"walk": 1.13, "run": 0.63}.items():
        node = designer.nodes[name]
        assert node["end"] - node["start"] == pytest.approx(seconds, abs=0.08)
        assert [marker["name"] for marker in node["markers"]] == ["left_down", "right_down"]

    designer.add_node("blend 1d", at=designer.header("walk") + QPoint(130, 60))
    for name in ("idle", "walk", "run"):
        designer.drag(designer.output(name), designer.input("blend_1d", "points"))
    designer.drag(designer.output("blend_1d"), designer.input(OUTPUT))
    designer.choose(designer.editor("value").choice, "New variable")
    assert [point["at"] for point in designer.nodes["blend_1d"]["points"]] == pytest.approx([0, 1.3, 4.95], abs=0.15)
    assert not designer.session.graph.problems

    playback, speeds = designer.playback, []
    slider = designer.window.variables.rows["speed"].control.slider

    def watch():
        start = playback.preview.position
        designer.play(2)
        speeds.append(np.linalg.norm(playback.preview.position - start) / 2)
        phases = playback.probe.phases
        assert phases.get("walk", phases.get("run")) == pytest.approx(phases.get("run", phases.get("walk")))

    designer.drag(designer.point(slider, 0), designer.point(slider, 1), each_move=watch)
    assert playback.value("speed") == 5
    assert speeds == sorted(speeds)
    assert speeds[0] < 1.3 and speeds[-1] == pytest.approx(4.95, abs=0.2)

    designer.will_answer(designer.folder / "gait.json")
    designer.press("Ctrl+S")
    designer.press("Ctrl+R")
    poses = []
    for speed in np.linspace(0, 5, 100):
        playback.drive("speed", speed)
        playback.advance(0.05)
        poses.append(playback.preview.positions)
    subprocess.run([sys.executable, "-c", SCRIPT, "gait.json", "poses.npy"], cwd=designer.folder, check=True)
    np.testing.assert_allclose(np.load(designer.folder / "poses.npy"), poses, atol=1e-6)
