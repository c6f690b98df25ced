import numpy as np
import pytest

import graph_core as kt
from examples import ninja_script
from graph_core.motion import measures
from tests.graph_core.graphs.recording import Recording

# What must have had half of the weight at some moment of each step. An action hides those under it from `weights`.
SEEN = [
    ("stand", {"stand"}),
    ("walk", {"stand_to_walk", "walk"}),
    ("run", {"jog", "run"}),
    ("sneak", {"sneak"}),
    ("attack while sneaking", {"attack", "sneak"}),
    ("run", {"run"}),
    ("grab a sword in full run", {"grab", "run"}),
    ("take a small hit", {"hit_small", "run"}),
    ("limp", {"limp"}),
    ("limp uphill", {"limp"}),
    ("and down again", {"limp"}),
    ("back away", {"limp"}),
    ("dodge and attack at once", {"attack", "limp"}),
    ("take a big hit", {"hit_big"}),
    ("stop", {"walk_to_stand", "stand"}),
    ("lie down", {"crouch", "crouch_to_lie", "lie"}),
    ("die", {"die_lying"}),
]


def test_the_script_visits_what_it_should_with_no_pop():
    ninja = kt.Character(kt.load("builtin:ninja"))
    recording, held = Recording(ninja), []
    for (caption, seconds), (wanted, clips) in zip(ninja_script.script(ninja), SEEN, strict=True):
        first = len(recording.weights)
        finished = {event.name.rpartition("/")[2] for event in recording.run(seconds) if event.kind == "finished"}
        frames = recording.weights[first:]
        assert caption == wanted
        assert {node.rpartition("/")[2] for frame in frames for node in frame if frame[node] > 0.5} >= clips, caption
        if caption.startswith("grab"):
            assert np.linalg.norm(ninja.velocity) >= 3
            hand = recording.positions[first:, ninja.joints.index("left_hand")]
            assert np.linalg.norm(hand - ninja.get("sword_at"), axis=1).min() < 0.1
        if caption == "limp uphill":
            assert ninja.velocity[1] / ninja.velocity[2] == pytest.approx(np.tan(np.radians(15)), abs=0.01)
        if caption == "back away":
            assert ninja.velocity[2] < 0 < ninja.velocity[0]
        held.append(ninja.props["sword"].held)
        if caption in ("dodge and attack at once", "take a big hit", "stop", "lie down", "die"):
            assert recording.positions[first:, :, 1].min() > ninja.position[1] - 0.01
        if caption.startswith("dodge"):
            assert finished >= {"dodge_layer", "attack_layer"}
    pop, where = recording.worst_pop()
    assert pop <= 1.5, where
    assert abs(ninja.position[1]) < 0.03
    assert measures.penetration(recording.positions[: 20 * 60]).max() < 0.01
    assert held == [False] * 6 + [True] * 10 + [False]


def test_it_prints_each_step_and_its_events(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["ninja_script.py"])
    ninja_script.main()
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [caption for caption, _ in SEEN]
    entered = [line.split()[-1] for line in lines if "entered" in line]
    assert entered[-8:] == ["sneak", "walk", "run", "walk", "stand", "crouch", "lie", "dead"]
