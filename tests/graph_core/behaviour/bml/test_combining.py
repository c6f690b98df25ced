"""Behaviours that meet: on one arm, on the feet, and in a block that is cut short or rescheduled."""

from xml.etree import ElementTree

import numpy as np
import pytest

from tests.graph_core.behaviour.bml.blocks import bml, checked, forward, nod, passed, place, play, stage, times, warned
from tests.graph_core.world.worlds import TICK


def point(name, target, mode="RIGHT_HAND", **pins):
    words = " ".join(f'{key}="{value}"' for key, value in pins.items())
    return f'<pointing id="{name}" target="{target[0]} {target[1]} {target[2]}" mode="{mode}" {words}/>'


def toward(bearing):
    return np.array([4 * np.sin(np.radians(bearing)), 1.5, 4 * np.cos(np.radians(bearing))])


def hardest(places):
    """The greatest acceleration, in m/s²."""
    return np.linalg.norm(np.diff(places, 2, axis=0), axis=-1).max() / TICK**2


def test_an_arm_goes_round_the_front_from_a_target_on_one_side_to_one_on_the_other():
    world, me = stage()
    me.perform(bml(point("p", toward(-140)) + point("q", toward(85), start="p:relax")))
    events, hands = play(world, me, lambda: place(me, "right_hand"))
    assert not warned(events)
    assert hands[np.abs(hands[:, 0]) < 0.1, 2].min() > 0.15
    assert np.linalg.norm(np.diff(hands, axis=0), axis=1).max() / TICK < 6


@pytest.mark.parametrize("bearing", [120, 170, -170])
@pytest.mark.parametrize("also", ["", '<gaze id="g" target="{} {} {}" influence="WHOLE" end="5"/>'])
def test_one_that_stands_turns_to_point_at_what_is_behind_it(bearing, also):
    world, me = stage()
    me.perform(bml(point("p", toward(bearing), start=0, relax=4) + also.format(*toward(bearing))))
    hands = [(world.step(TICK), place(me, "right_hand"))[1] for _ in range(230)]
    arm, way = hands[-1] - place(me, "right_upper_arm"), toward(bearing) - place(me, "right_upper_arm")
    assert arm @ way / np.linalg.norm(arm) / np.linalg.norm(way) > 0.95
    assert np.linalg.norm(np.diff(hands, axis=0), axis=1).max() / TICK < 6
    assert not warned(play(world, me)[0])


def test_one_that_may_not_turn_says_that_it_could_not_point():
    world, me = stage()
    me.perform(bml(point("p", toward(130))), walk=False)
    assert warned(play(world, me)[0]) == ["out_of_reach"]
    assert me.heading == pytest.approx(0, abs=0.1)


def test_a_gesture_shows_on_an_arm_that_is_pointing_which_then_points_again():
    wave = '<gesture id="g" lexeme="WAVE" mode="RIGHT_HAND" stroke="2.5"/>'
    hands = []
    for body in (wave, point("p", (-1, 0.5, 3), start=0, relax=5), wave + point("p", (-1, 0.5, 3), start=0, relax=5)):
        world, me = stage()
        me.perform(bml(body))
        hands.append([(world.step(seconds), place(me, "right_hand"))[1] for seconds in (1.2, 1.3, 2.3)])
    waving, pointing, both = hands
    assert np.array(both) == pytest.approx(np.array([pointing[0], waving[1], pointing[2]]), abs=0.01)


@pytest.mark.parametrize("behaviour", ['<gesture id="g" lexeme="WAVE"/>', point("p", toward(-30))])
def test_an_arm_that_is_cut_short_at_full_speed_does_not_stop_dead(behaviour):
    world, me = stage()
    me.perform(bml(behaviour))
    hands = [(world.step(TICK), place(me, "right_hand"))[1] for _ in range(19)]
    me.perform(bml("", "c", "REPLACE"))
    hands += [(world.step(TICK), place(me, "right_hand"))[1] for _ in range(40)]
    assert hardest(hands) < 60


def test_it_cannot_sit_down_while_it_walks():
    walk, sit = '<locomotion id="w" target="3 3"/>', '<posture id="p" start="{}"><stance type="SITTING"/></posture>'
    assert [(each.type, each.id) for each in checked(walk + sit.format(1)).warnings] == [
        ("IMPOSSIBLE_TO_SCHEDULE", "p")
    ]
    assert not checked(walk + sit.format("w:end")).warnings


def test_a_marker_in_speech_may_refer_to_another_behaviour():
    speech = '<speech id="s"><text>Hello <sync id="m" ref="n:stroke + 0.5"/>there</text></speech>'
    assert times(checked(speech + nod("n", stroke=3)))["s:m"] == pytest.approx(3.5)
    assert [each.type for each in checked(speech).warnings] == ["IMPOSSIBLE_TO_SCHEDULE"]


def test_a_block_is_predicted_again_once_its_walk_is_over_and_so_is_one_that_waited():
    world, me = stage()
    me.perform(bml('<locomotion id="w" target="0 -3"/>' + nod("n", start="w:end")))
    me.perform(bml(nod("n"), "c", "APPEND"))
    me.perform(bml(nod("n"), "d"))
    events, _ = play(world, me)
    told = [(each.name, ElementTree.fromstring(each.feedback)[0]) for each in events if each.kind == "prediction"]
    assert [name for name, _ in told] == ["b", "c", "d", "b", "c"]
    for name, block in told[2:]:
        assert float(block.get("globalEnd")) == pytest.approx(passed(events)[f"{name}:end"], abs=1e-3)


@pytest.mark.parametrize(
    ("direction", "left", "up"), [("POLAR", 0, 1), ("POLAR 90", -1, 0), ("polar 210", 0.5, -0.866), ("NONE", 0, 0)]
)
def test_a_polar_offset_goes_clockwise_from_straight_up(direction, left, up):
    world, me = stage()
    me.perform(bml(f'<gaze id="g" target="0 1.6 100" offsetAngle="20" offsetDirection="{direction}"/>'))
    world.step(1.2)
    assert forward(me, "left_eye")[:2] == pytest.approx(np.sin(np.radians(20)) * np.array([left, up]), abs=0.01)


@pytest.mark.parametrize("lexeme", ["BEAT", "OFFER", "SHRUG", "NEGATE"])
def test_a_low_gesture_in_a_crouch_is_made_above_the_knee(lexeme):
    world, me = stage(variables={"idle/stance": 2})
    me.perform(bml(f'<gesture id="g" lexeme="{lexeme}" mode="RIGHT_HAND" stroke="3"/>'))
    world.step(3)
    assert place(me, "right_hand")[1] > place(me, "right_lower_leg")[1] + 0.05
