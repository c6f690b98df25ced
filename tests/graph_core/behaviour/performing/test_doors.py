"""Doors and drawers, which need room to move in and may go further than an arm."""

import numpy as np
import pytest

from tests.graph_core.behaviour.performing.bars import TABLE, finish, marks, script, warnings
from tests.graph_core.world.worlds import alone, box

LEVER = {"position": [-0.33, 1.02, -0.075], "axis": [1, 0, 0], "size": [0.12, 0.02, 0.02]}
WALLS = {"west": box(-1.45, 1.5, (2, 2.2, 0.1)), "east": box(1.45, 1.5, (2, 2.2, 0.1))}


def opened(objects, action, hand="Right"):
    """The world afterwards, the events, and how far the body went in ticks in which the door moved."""
    world, me = alone(objects, knows=["*"])
    me.perform(script(f"<{hand}Hand>{action}</{hand}Hand>", door="articulated"))
    track = []
    events = finish(world, me, lambda: track.append([world.objects["door"].value, *me.position]))
    steps = np.diff(track, axis=0)
    return world, me, events, np.abs(steps[steps[:, 0] != 0, 1:]).sum()


@pytest.mark.parametrize("hand", ["Left", "Right"])
def test_it_stands_clear_of_a_cupboard_door_that_swings_toward_it(hand):
    door = box(0, 0.69, (0.5, 0.5, 0.02), 0.95, joint={"pivot": [0.25, 0, 0], "axis": [0, -1, 0]})
    world, _, events, shoved = opened({"table": TABLE, "door": door}, '<Rotate object="door" to="90"/>', hand)
    assert (world.objects["door"].value, warnings(events)) == (90, [])
    assert shoved < 1e-3


def test_a_drawer_does_not_push_whoever_pulls_it():
    handle = {"position": [0, 0.075, -0.295], "axis": [1, 0, 0], "size": [0.14, 0.016, 0.016]}
    joint = {"type": "sliding", "axis": [0, 0, -1], "max": 0.35}
    drawer = box(0, 0.78, (0.5, 0.15, 0.5), 0.65, joint=joint, grasps=[handle])
    world, _, events, shoved = opened({"door": drawer}, '<Slide object="door" to="0.35"/>')
    assert (world.objects["door"].value, warnings(events)) == (0.35, [])
    assert shoved < 1e-3


@pytest.mark.parametrize(("way", "to"), [(-1, 85), (1, 60)], ids=["pulled", "pushed"])
def test_a_room_door_is_opened_in_stages_from_its_own_side(way, to):
    door = box(0, 1.5, (0.85, 2, 0.04), joint={"pivot": [0.425, 0, 0], "axis": [0, way, 0]}, grasps=[LEVER])
    world, me, events, shoved = opened(WALLS | {"door": door}, f'<Rotate id="open" object="door" to="{to}"/>')
    assert (world.objects["door"].value, warnings(events)) == (to, [])
    assert shoved < 1e-3
    assert me.position[2] < 1.6
    assert [event.name for event in events if event.kind == "action"] == ["open:start", "open:end"]
    assert marks(events)["open:end"] == pytest.approx(world.time - 0.8, abs=0.05)
