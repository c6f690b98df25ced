import numpy as np
import pytest

import graph_core as kt
from benchmarks.feet import TICK, Gait, graph_of
from graph_core.motion.measures import second_differences

IDLE = Gait("builtin:mannequin", {"clip": "idle", "events": [{"name": "point", "time": 0.5, "end": 1.5}]})


def hand_path(seconds, **fields):
    character, path = kt.Character(graph_of(IDLE, {"type": "reach", **fields})), []
    for _ in range(round(seconds / TICK)):
        character.step(TICK)
        path.append(character.positions[character.joints.index("right_hand")])
    return np.array(path)


def test_it_is_on_its_target_only_while_the_window_is_open():
    target = [-0.25, 1.4, 0.4]
    path, idle = hand_path(2, target=target, during="point"), hand_path(2, target=target, weight=0)
    assert path[55:89] == pytest.approx(np.tile(target, (34, 1)), abs=0.005)
    assert path[:29] == pytest.approx(idle[:29])
    assert path[118:] == pytest.approx(idle[118:])
    assert second_differences(path[:, None]).max() < 0.02


def test_it_points_at_what_is_too_far_and_ignores_what_is_behind():
    far, idle = hand_path(0.5, target=[-0.2, 1.4, 30])[-1], hand_path(0.5, target=[0, 0, 1], weight=0)[-1]
    assert far[:2] == pytest.approx([-0.2, 1.4], abs=0.06)
    assert far[2] > 0.45
    assert hand_path(0.5, target=[0, 1.4, -3])[-1] == pytest.approx(idle)
