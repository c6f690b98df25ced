"""The same motion at the origin and 10 km from it, for all that works with places in the world."""

import numpy as np

import graph_core as kt
from tests.rigs import TICK, var, wire

AWAY = np.array([6000.3, 0, -8000.7])
BUMPS = np.random.default_rng(0).uniform(0, 0.15, (12, 12))
STAGES = {
    "two_bone_ik": {"tip": "right_hand", "target": var("aim")},
    "ccd_ik": {"root": "chest", "tip": "right_hand", "target": var("aim")},
    "look_at": {"target": var("aim")},
    "foot_ik": {},
    "spring_chain": {"roots": ["left_upper_arm"], "gravity": 9.81},
    "lean": {},
}
# The variables that are set, and those that follow a point in the world.
HUMANOIDS = {
    "walking": ({"speed": 1.3, "turn": 20}, []),
    "gaze": ({"gaze/gaze_weight": 1, "gaze/gaze_influence": 3}, ["gaze/gaze_target"]),
    "reach": ({"reach/right_reach": 1}, ["reach/right_reach_target"]),
}


def _staged(kind):
    graph = kt.Graph()
    graph.add_variable("aim", "vector")
    graph.add_node("clip", "walk", asset=graph.add_asset("builtin:mannequin"), clip="walk_turn_left")
    graph.connect(graph.add_node(kind, pose=wire("walk"), **STAGES[kind]))
    return graph


def _film(graph, settings, targets, origin, seconds):
    actor, frames = kt.Character(graph), []
    actor.ground = kt.HeightField(BUMPS, 1.0, origin[::2] - 5)
    actor.place(origin)
    for name, value in settings.items():
        actor.set(name, value)
    for tick in range(round(seconds / TICK)):
        for name in targets:
            actor.set(name, actor.position + np.array([-0.2 + 0.1 * np.sin(tick / 20), 1.3, 0.35]))
        actor.step(TICK)
        frames.append(actor.positions - origin)
    return np.array(frames)


def difference(name, seconds):
    """The most metres between a joint out there and the same joint at the origin, over all frames."""
    setup = (_staged(name), {}, ["aim"]) if name in STAGES else (kt.load("builtin:humanoid"), *HUMANOIDS[name])
    near, far = (_film(*setup, origin, seconds) for origin in (np.zeros(3), AWAY))
    return float(np.linalg.norm(far - near, axis=-1).max())
