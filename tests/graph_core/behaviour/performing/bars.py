"""Rooms to handle things in, and watching that done."""

import numpy as np
from scipy.spatial.transform import Rotation

from graph_core.world.scene.scene import Scene
from graph_core.world.world import World
from tests.graph_core.world.worlds import TICK, alone, box

TABLE = box(0, 0.7, (1.4, 0.95, 0.76), tags=["surface"])  # its edge is 0.32 m ahead
SHELF = box(-2, 0, (0.5, 1.1, 1.2), tags=["surface"])


def cup(x=-0.15, y=0.95, z=0.42, **fields):
    return {"shape": "cylinder", "size": [0.07, 0.1, 0.07], "position": [x, y, z], **fields}


def kitchen(knows=("*",), me=None, **objects):
    return alone({"table": TABLE, "cup": cup()} | objects, knows=list(knows), **(me or {}))


def espresso(height=None):
    scene = Scene.open("builtin:espresso")
    if height:
        scene.set_field("barista", "height", height)
    world = World(scene.setup)
    return world, world.characters["barista"]


def script(actions, **objects):
    declared = "".join(f'<Object id="{name}" kind="{kind}"/>' for name, kind in objects.items())
    return f'<ActionScript version="1"><Objects>{declared}</Objects><Actions>{actions}</Actions></ActionScript>'


def finish(world, agent, each_tick=lambda: None, longest=60):
    events, end = [], world.time + longest
    while agent.performing:
        assert world.time < end, "it never ended"
        events += world.step(TICK)
        each_tick()
    return events


def warnings(events):
    return [event.name for event in events if event.kind == "warning"]


def marks(events):
    """The first time of each."""
    return {event.name: round(event.time, 6) for event in reversed(events) if event.kind == "action"}


def joint(agent, role):
    index = agent.joints.index(agent.roles[role])
    return agent.positions[index], Rotation.from_quat(agent.rotations[index])


def in_hand(agent, side, thing):
    """An object's position and rotation vector, from the hand's joint."""
    place, turn = joint(agent, f"{side}_hand")
    return np.r_[
        turn.inv().apply(thing.position - place), (turn.inv() * Rotation.from_quat(thing.rotation)).as_rotvec()
    ]


def turned(thing, heading):
    return np.degrees(
        (Rotation.from_quat(thing.rotation) * Rotation.from_euler("y", -heading, degrees=True)).magnitude()
    )
