"""Writing blocks, and playing them."""

import numpy as np
from scipy.spatial.transform import Rotation

from graph_core.behaviour import scripts
from tests.graph_core.world.worlds import TICK, alone, box

NAMESPACES = (
    'xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:kt="urn:kinetree:bml" '
    'xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0"'
)
VASE = np.array([1.5, 1.2, 2.5])  # its middle


def bml(body, name="b", composition="MERGE"):
    return f'<bml {NAMESPACES} id="{name}" composition="{composition}">\n{body}\n</bml>'


def nod(name, **pins):
    return f'<head id="{name}" lexeme="NOD" ' + " ".join(f'{key}="{value}"' for key, value in pins.items()) + "/>"


def checked(body):
    return scripts.check(scripts.Script(bml(body)))


def times(schedule):
    return {f"{each.id}:{sync}": time for each in schedule.behaviours for sync, time in each.times.items()}


def stage(**fields):
    return alone({"vase": box(1.5, 2.5, (0.4, 0.4, 0.4), y=1, tags=["art"])}, **fields)


def play(world, me, each=None, limit=40):
    """To the end. Returns the events, and what `each` read on every frame."""
    events, readings, end = [], [], world.time + limit
    while me.performing:
        assert world.time < end
        events += world.step(TICK)
        readings.append(each and each())
    return events, np.array(readings)


def passed(events):
    return {event.name: event.time for event in events if event.kind == "bml"}


def warned(events):
    return [event.name for event in events if event.kind == "warning" and event.name != "no_voice"]


def place(me, role):
    return me.positions[me.joints.index(me.roles[role])]


def forward(me, role):
    return Rotation.from_quat(me.rotations[me.joints.index(me.roles[role])]).apply([0, 0, 1])


def eye_error(me, target):
    way = target - place(me, "left_eye")
    return np.degrees(np.arccos(min(forward(me, "left_eye") @ way / np.linalg.norm(way), 1)))
