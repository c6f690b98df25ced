"""Blocks on a character, judged by its pose and its events."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import graph_core as kt
from graph_core.replay.inputs import give
from graph_core.replay.worlds import HeardWorld
from tests.graph_core.behaviour.bml.blocks import (
    VASE,
    bml,
    eye_error,
    forward,
    nod,
    passed,
    place,
    play,
    stage,
    warned,
)
from tests.graph_core.world.worlds import STATUE, TICK, alone, box, run, scene_of

HELLO = '<speech id="s"><text>Hello <sync id="m"/>there.</text></speech>'
TOUR = Path(__file__).parents[4] / "examples/scripts/museum_tour.xml"


@pytest.mark.parametrize(("composition", "ends", "starts"), [("MERGE", 3, 1), ("APPEND", 3, 3), ("REPLACE", 1, 1)])
def test_composition(composition, ends, starts):
    world, me = stage()
    me.perform(bml(nod("n", start=0, end=3), "one"))
    events = run(world, 1)
    me.perform(bml(nod("n"), "two", composition))
    found = passed(events + play(world, me)[0])
    assert (found["one:end"], found["two:start"], found["two:end"]) == pytest.approx((ends, starts, starts + 1))
    assert ("one:n:stroke" in found) == (composition != "REPLACE")


def test_an_earlier_block_wins_a_conflict_and_can_be_referred_to():
    world, me = stage()
    me.perform(bml('<gaze id="g" target="vase" start="0" end="3"/>', "one"))
    run(world, 1)
    me.perform(bml('<gaze id="g" target="0 1 5"/>' + nod("n", stroke="one:g:end") + nod("k", end="one:end+1"), "two"))
    events = play(world, me)[0]
    assert warned(events) == ["IMPOSSIBLE_TO_SCHEDULE"] and "two:g:start" not in passed(events)
    assert (passed(events)["two:n:stroke"], passed(events)["two:k:end"]) == pytest.approx((3, 4))


@pytest.mark.parametrize("required", [False, True])
def test_an_unknown_target_leaves_the_speech_unless_it_is_required(required):
    world, me = stage()
    gaze = '<gaze id="g" target="vaze"/>'
    me.perform(bml((f"<required>{gaze}</required>" if required else gaze) + HELLO))
    events, speaking = play(world, me, lambda: me.speaking is not None)
    assert warned(events) == ["NO_SUCH_TARGET"] and speaking.any() != required and bool(passed(events)) != required
    warning = next(event for event in events if event.name == "NO_SUCH_TARGET")
    assert warning.node == "b:g" and 'line 2: "g": the scene has no target "vaze"; did you' in warning.message


def test_the_four_feedback_messages():
    world, me = stage()
    run(world, 0.5)
    me.perform(bml(nod("n", start=1, colour="red")))
    messages = [ElementTree.fromstring(event.feedback) for event in play(world, me)[0] if event.feedback]
    namespace = "{http://www.bml-initiative.org/bml/bml-1.0}"
    found = {(each.tag.removeprefix(namespace), each.get("id")): each for each in messages}
    block, head = found["predictionFeedback", None]
    assert (block.get("globalStart"), block.get("globalEnd"), head.get("stroke")) == ("0.5", "2.5", "1.5")
    assert found["blockProgress", "b:end"].attrib == {"id": "b:end", "globalTime": "2.5", "characterId": "me"}
    assert [found["syncPointProgress", "b:n:stroke"].get(key) for key in ("time", "globalTime")] == ["1.5", "2"]
    assert found["warningFeedback", "b:n"].get("type") == "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"


@pytest.mark.parametrize("repetition", [1, 2])
def test_a_whole_nod_is_thirty_degrees_deep_on_its_stroke(repetition):
    world, me = stage(variables={"breathing/breath_depth": 0})
    level = forward(me, "head")[1]
    me.perform(bml(nod("n", start=0.2, stroke=1.1, amount=1, repetition=repetition)))
    pitches = np.degrees(np.arcsin(level) - np.arcsin(play(world, me, lambda: forward(me, "head")[1])[1]))
    assert pitches[65] == pytest.approx(30, abs=2) and abs(pitches[55:].argmax() + 55 - 65) <= 1
    assert abs(pitches[-1]) < 3  # it sways as it stands


def test_a_gaze_is_on_target_when_ready_and_returns_to_a_shift():
    world, me = stage()
    me.perform(bml('<gazeShift id="r" target="art"/><gaze id="g" target="-2 1.5 3" start="r:end"/>'))
    run(world, 1.4)
    assert eye_error(me, np.array([-2, 1.5, 3])) < 1
    world.move("vase", [1, 1, 3])
    play(world, me), run(world, 1)
    assert eye_error(me, np.array([1, 1.2, 3])) < 1
    me.set("gaze/gaze_weight", 0.0)
    run(world, 1.5)
    assert eye_error(me, np.array([1, 1.2, 3])) > 10


@pytest.mark.parametrize("walk", [True, False])
def test_a_whole_gaze_turns_the_feet_if_they_may_move(walk):
    world, me = stage(heading=120)
    me.perform(bml('<gaze id="g" target="vase" influence="WHOLE" start="0" end="3"/>'), walk=walk)
    run(world, 2.4)
    assert eye_error(me, VASE) < 1 and me.heading == pytest.approx(31 if walk else 120, abs=3)


def test_faces_add_to_a_shift_and_to_what_a_program_set_and_give_it_back():
    world, me = stage()
    me.set("face/au12_left", 0.1)
    shift = '<faceShift id="f"><lexeme lexeme="RAISE_MOUTH_CORNERS" amount="0.3"/></faceShift>'
    me.perform(bml(shift + '<ext:faceFacs id="a" au="12" side="LEFT" amount="0.4" start="f:end"/>'))
    smiles = play(world, me, lambda: [me.curves["au12_left"], me.curves["au12_right"]])[1]
    assert smiles.max(axis=0) == pytest.approx([0.8, 0.3]) and smiles[-1] == pytest.approx([0.4, 0.3])
    me.perform(bml('<faceShift id="f"/>'))
    play(world, me)
    assert (me.get("face/au12_left"), me.get("face/au12_right")) == pytest.approx((0.1, 0))


def test_what_waits_for_a_walk_starts_on_arrival_however_long_the_way_turns_out():
    world, me = alone({"wall": box(0, 1.5, (4, 2, 0.2))}, knows=["*"])
    me.perform(bml('<locomotion id="w" target="0 3"/>' + nod("n", start="w:end+0.5")))
    me.perform(bml(nod("n"), "next", "APPEND"))
    straight = me.schedule(bml('<locomotion id="w" target="0 3"/>', composition="REPLACE")).duration
    events, track = play(world, me, lambda: me.position)
    found = passed(events)
    assert found["b:w:end"] > straight + 1 and not warned(events)
    assert np.linalg.norm(track[round(found["b:w:end"] / TICK) - 1] - [0, 0, 3]) < 0.15
    assert (found["b:n:start"], found["next:start"]) == pytest.approx(found["b:w:end"] + np.array([0.5, 1.5]))


def test_a_walk_with_no_way_or_no_leave_warns_and_the_rest_goes_on():
    world, me = alone({"rock": box(0, 6, (4, 2, 4))}, knows=["*"], scene={"bounds": {"min": [-3, -3], "max": [3, 3]}})
    for walk in (True, False):
        me.perform(bml('<locomotion id="w" target="0 20"/>' + nod("n", start="w:end")), walk=walk)
        events = play(world, me, limit=3)[0]
        assert "CANNOT_CREATE_BEHAVIOR" in warned(events) and "b:n:end" in passed(events)


def test_it_stands_up_before_walking_and_then_goes_back_to_its_own_goal():
    world, me = stage()
    me.perform(bml('<postureShift id="p"><stance type="SITTING"/></postureShift>'))
    play(world, me)
    me.walk_to([-1, 0])
    run(world, 0.5)
    assert place(me, "hips")[1] < 0.65 and np.abs(me.position).max() < 0.01
    me.perform(bml('<locomotion id="w" target="0 1"/>'))
    hips, speeds = play(world, me, lambda: [place(me, "hips")[1], np.linalg.norm(me.velocity)])[1].T
    assert hips[speeds > 0.05].min() > 0.8 and me.position[2] == pytest.approx(1, abs=0.15)
    assert "walk_to" in [event.name for event in run(world, 4)]


@pytest.mark.parametrize("first", ["WAVE", "OFFER"])
def test_an_arm_never_jumps_between_gestures_or_when_it_is_cut_short(first):
    world, me = stage()
    body = f'<gesture id="a" lexeme="{first}" mode="RIGHT_HAND"/>'
    body += '<gesture id="c" lexeme="OFFER" mode="RIGHT_HAND" start="a:strokeEnd-0.1"/>'
    me.perform(bml(body + '<pointing id="p" target="vase" mode="RIGHT_HAND" start="c:strokeEnd" end="9"/>'))
    track = [(world.step(TICK), place(me, "right_hand"))[1] for _ in range(250)]
    me.perform(bml("", "stop", "REPLACE"))
    track += list(play(world, me, lambda: place(me, "right_hand"))[1])
    assert np.linalg.norm(np.diff(track, axis=0), axis=1).max() < 4.5 * TICK
    assert track[249][1] > 1.1 and track[-1][1] < 1


def test_a_target_that_goes_away_ends_its_behaviour():
    world, me = stage()
    me.perform(bml('<pointing id="p" target="vase" start="0" end="9"/>' + nod("n", start="p:end")))
    run(world, 1)
    world.remove("vase")
    events = play(world, me)[0]
    assert warned(events) == ["NO_SUCH_TARGET"] and passed(events)["b:end"] == pytest.approx(2, abs=0.05)


def test_a_graph_without_the_stages_warns_and_still_speaks():
    world, me = stage(graph=STATUE)
    body = '<gaze id="g" target="vase"/><gesture id="e" lexeme="BEAT"/><locomotion id="w" target="vase"/>'
    me.perform(bml(body + nod("n") + HELLO))
    events = play(world, me)[0]
    assert warned(events) == ["CANNOT_CREATE_BEHAVIOR"] * 4 and "b:s:m" in passed(events)


def test_picking_up_and_putting_down_tie_others_to_the_contact():
    cup = {"shape": "cylinder", "size": [0.07, 0.1, 0.07], "position": [-0.15, 0.9, 0.5], "movable": True}
    world, me = alone({"table": box(0, 0.7, (1.2, 0.9, 0.6)), "cup": cup}, knows=["*"])
    body = '<kt:pickUp id="up" target="cup"/><kt:putDown id="down" target="0.1 0.9 0.5" start="up:end"/>'
    me.perform(bml(body + '<wait id="w" start="up:stroke"/>'), walk=False)
    events, held = play(world, me, lambda: bool(me.holding))
    assert not warned(events)
    assert passed(events)["b:w:start"] == pytest.approx((held.argmax() + 1) * TICK, abs=TICK + 1e-6)
    assert world.objects["cup"].position == pytest.approx([0.1, 0.9, 0.5], abs=0.01)


def test_a_snapshot_a_logged_input_and_a_graph_edit_all_carry_a_performance_on():
    scene = scene_of({"vase": box(1.5, 2.5, y=1)}, {"me": {}})
    world, heard = HeardWorld(scene.setup), []
    me, start = world.characters["me"], world.snapshot()
    world.hear = lambda given, _: heard.append(given)
    me.perform(bml('<locomotion id="w" target="0 0.7"/><pointing id="p" target="vase" stroke="s:m"/>' + HELLO))
    run(world, 0.5)
    middle = world.snapshot()
    events, poses = play(world, me, lambda: me.positions)
    world.hear = None
    world.restore(middle)
    again, repeated = play(world, me, lambda: me.positions)
    assert again == events and (repeated == poses).all()
    world.restore(start)
    for given in heard:
        give(world, given)
    assert (me.positions == poses[-1]).all()
    world.restore(middle)
    edited = kt.load("builtin:humanoid")
    edited.add_variable("spare", "float")
    me.use(edited)
    assert np.abs(play(world, me, lambda: me.positions)[1] - poses).max() < 0.01


def test_the_guide_walks_to_the_globe_turns_to_the_visitor_and_points_on_the_word():
    world = kt.load_scene("builtin:museum")
    guide, visitor = world.characters["guide"], world.characters["visitor"]
    guide.perform(TOUR)
    events = []
    while "tour:point:start" not in passed(events) and world.time < 20:
        events += world.step(TICK)
    assert place(guide, "right_hand")[1] < 0.95  # though a rule of its own would have it point
    while "tour:say:this" not in passed(events) and world.time < 20:
        events += world.step(TICK)
    assert passed(events)["tour:point:stroke"] == pytest.approx(passed(events)["tour:say:this"]) and not warned(events)
    x, _, z = visitor.position - guide.position
    assert guide.speaking and guide.heading == pytest.approx(np.degrees(np.arctan2(x, z)), abs=15)
    globe = np.array([-4.5, 0.7, 0])
    assert np.linalg.norm((guide.position - globe)[::2]) < 1.8
    arm, way = (each - place(guide, "right_upper_arm") for each in (place(guide, "right_hand"), globe))
    assert arm @ way / np.linalg.norm(arm) / np.linalg.norm(way) > np.cos(np.radians(15))


@pytest.mark.parametrize(("direction", "way"), [("LEFT", (1, 0)), ("UP", (0, 1)), ("DOWNRIGHT", (-1, -1))])
def test_a_gaze_is_offset_as_the_character_sees_it(direction, way):
    world, me = stage()
    me.perform(bml(f'<gaze id="g" target="0 1.64 50" offsetAngle="20" offsetDirection="{direction}"/>'))
    run(world, 1.2)
    expected = np.sin(np.radians(20)) * np.array(way) / np.linalg.norm(way)
    assert forward(me, "left_eye")[:2] == pytest.approx(expected, abs=0.02)


def test_the_head_stays_where_it_is_shifted_and_a_posture_is_given_up():
    world, me = stage()
    pose = '<posture id="p"><pose part="ARMS" lexeme="ARMS_CROSSED"/></posture>'
    me.perform(bml('<headDirectionShift id="h" target="30 1.6 30"/>' + pose))
    heights = play(world, me, lambda: place(me, "left_hand")[1])[1]
    assert forward(me, "head") == pytest.approx([0.707, 0, 0.707], abs=0.04)
    assert heights[120] > 1.1 and heights[-1] == pytest.approx(heights[0], abs=0.05)


@pytest.mark.parametrize(("z", "warnings"), [(0.45, []), (3, ["out_of_reach"])])
def test_a_reach_is_at_its_target_on_the_stroke_or_warns(z, warnings):
    world, me = stage()
    me.perform(bml(f'<kt:reach id="r" target="0.3 1.2 {z}" mode="LEFT_HAND" stroke="1"/>'))
    events, wrists = play(world, me, lambda: place(me, "left_hand"))
    assert warned(events) == warnings
    assert (np.linalg.norm(wrists[59] - [0.3, 1.2, z]) < 0.01) == (not warnings)


def test_stopping_ends_what_plays_and_what_waits():
    world, me = stage()
    me.perform(bml('<locomotion id="w" target="0 -9"/>' + HELLO, "one"))
    me.perform(bml(nod("n"), "two", "APPEND"))
    run(world, 0.3)
    me.stop_performing()
    assert me.speaking is None
    assert passed(play(world, me, limit=1)[0]) == pytest.approx({"one:end": 0.3, "two:end": 0.3})
    run(world, 1.5)
    assert np.linalg.norm(me.velocity) < 0.01 and np.linalg.norm(me.position) < 0.5
