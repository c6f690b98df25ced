"""Performing action scripts and saved plans."""

import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.world.witness import Witness
from tests.graph_core.behaviour.performing.bars import (
    SHELF,
    cup,
    espresso,
    finish,
    in_hand,
    joint,
    kitchen,
    marks,
    script,
    turned,
    warnings,
)
from tests.graph_core.behaviour.performing.skins import Skin, depths
from tests.graph_core.world.worlds import alone, box, run, said

TRAY = box(0.1, 0.45, (0.2, 0.05, 0.2), 0.95, movable=False)
SERVE = """<RightHand id="serve" startTime="0.5" relaxDuration="0.8">
  <Manipulate id="moveCup" object="cup" reachDuration="1" graspType="schlesinger:cylindrical">
    <Place id="set" position="0 0.05 0" relativeTo="tray" duration="1.5"/>
  </Manipulate>
</RightHand>"""
EXAMPLE = script(SERVE, cup="movable", tray="fixed")
ESPRESSO_TIMES = {
    "insert:start": 1,
    "lock:start": 2.5,
    "lock:end": 3,
    "switch:start": 3.5,
    "load:end": 4,
    "pressButton:end": 4.6,
    "switch:end": 5.5,
    "serve:start": 7.5,
    "setDown:start": 8.5,
    "serve:end": 11,
}


def moving(components, hand="RightHand", name="cup", **others):
    return script(
        f'<{hand}><Manipulate object="{name}">{components}</Manipulate></{hand}>', **{name: "movable"}, **others
    )


def is_served(world, machine_x=0.05):
    things = world.objects
    assert things["portafilter"].position == pytest.approx([machine_x, 1.2, 0.42], abs=0.01)
    assert things["cup"].position == pytest.approx([-0.25, 1.05, 0.35], abs=0.01)
    return (
        max(turned(things["portafilter"], 160), turned(things["cup"], -20)) < 2
        and things["machine.button"].state == "on"
    )


def shifted(by):
    world, barista = espresso()
    for name in ("machine", "cup"):
        world.move(name, world.objects[name].position + np.array([by, 0, 0]))
    return world, barista


def test_the_example_keeps_its_times_and_so_does_its_reuse():
    world, me = kitchen(knows=(), tray=TRAY)
    me.perform(script(SERVE + '<ReuseContainer id="again" ref="serve"/>', cup="movable", tray="fixed"))
    held = []
    events = finish(world, me, lambda: me.holding and held.append(world.time))
    times = [marks(events)[name] for name in ("moveCup:start", "set:start", "set:end", "serve:end", "again:end")]
    assert times == [0.5, 1.5, 3, 3.8, 7.6]
    assert [held[0], max(time for time in held if time < 4)] == pytest.approx([1.5, 3 - 1 / 60])
    assert world.objects["cup"].position == pytest.approx([0.1, 1, 0.45], abs=1e-3)
    assert not warnings(events)


def test_a_placed_object_arcs_up_and_goes_only_where_the_hand_takes_it():
    world, me = kitchen()
    thing, places, offsets = world.objects["cup"], [], []
    me.perform(moving('<Place position="0.3 0 0" relativeTo="self" duration="1"/>'))
    finish(
        world, me, lambda: (places.append(thing.position), me.holding and offsets.append(in_hand(me, "right", thing)))
    )
    assert np.ptp(offsets, axis=0).max() < 1e-5
    assert np.max(places, axis=0)[1] == pytest.approx(0.95 + 0.08, abs=0.003)
    # The least jerk has a top speed of 15/8 of the mean.
    assert np.abs(np.diff(places, axis=0)[:, 0]).max() == pytest.approx(0.3 * 15 / 8 / 60, rel=0.03)


@pytest.mark.parametrize("height", [1.55, 1.75, 1.95])
def test_any_body_makes_espresso_in_the_same_time_with_its_skin_out_of_everything(height):
    world, barista = espresso(height)
    skin, deepest, gripped = Skin(barista), [0.0], []

    def look():
        if round(world.time * 60) % 6 == 0:
            deepest.extend(depths(world, skin.points).values())
        if barista.holding.get("right") and not gripped:
            gripped.extend([world.time, joint(barista, "right_middle_3")[0] - world.objects["cup"].position])

    barista.perform("builtin:espresso", walk=False)
    events = finish(world, barista, look)
    assert {name: marks(events)[name] for name in ESPRESSO_TIMES} == ESPRESSO_TIMES
    assert is_served(world)
    assert not warnings(events)
    assert max(deepest) < 0.004
    assert gripped[0] == pytest.approx(8.5)
    assert np.hypot(*gripped[1][::2]) == pytest.approx(0.036 + 0.01, abs=0.008)
    assert barista.position == pytest.approx([0, 0, 0], abs=1e-3)


def test_the_unchanged_script_passes_with_the_machine_a_little_aside():
    world, barista = shifted(0.1)
    barista.perform("builtin:espresso")
    events = finish(world, barista)
    assert is_served(world, 0.15)
    assert (marks(events)["serve:end"], warnings(events)) == (11, [])


def test_it_walks_over_to_a_machine_two_metres_away():
    world, barista = shifted(2)
    barista.perform("builtin:espresso")
    track = []
    events = finish(world, barista, lambda: track.append(barista.position))
    assert is_served(world, 2.05)
    assert not warnings(events)
    assert np.max(track, axis=0)[0] > 1.7
    times = marks(events)
    assert times["insert:start"] > 3
    assert times["lock:end"] - times["insert:start"] == pytest.approx(2, abs=1 / 60)


def test_told_not_to_walk_it_reports_the_shortfall_and_leaves_everything_at_rest():
    world, barista = shifted(2)
    barista.perform("builtin:espresso", walk=False)
    events = finish(world, barista)
    (warning,) = (event for event in events if event.kind == "warning")
    assert warning.name == "out_of_reach"
    assert 'line 13: "insert": the left hand falls' in warning.message
    assert 0.9 < float(warning.message.split("falls ")[1].split()[0]) < 1.6
    assert "insert:end" not in marks(events)
    assert world.objects["portafilter"].position == pytest.approx([0.25, 1.05, 0.35], abs=1e-3)
    assert (barista.holding, barista.get("reach/left_reach")) == ({}, 0)


def test_a_failure_in_mid_air_leaves_the_object_in_the_hand():
    world, me = kitchen()
    me.perform(
        moving('<Place position="0 0.2 0" relativeTo="self" duration="0.5"/><Place position="0 3 0"/>'), walk=False
    )
    assert warnings(finish(world, me)) == ["out_of_reach"]
    assert me.holding == {"right": "cup"}
    me.put_down("table")
    assert not warnings(finish(world, me))
    assert world.objects["cup"].position[1] == pytest.approx(0.95, abs=1e-3)


def test_a_shift_keeps_to_its_plane_and_a_turn_may_be_over_a_half():
    world, me = kitchen()
    thing, poses = world.objects["cup"], []
    me.perform(moving('<Shift position="0.1 0.5 0.05" relativeTo="self"/><Pause duration="0.2"/><Turn angle="270"/>'))
    assert not warnings(finish(world, me, lambda: poses.append([*thing.position, thing.heading])))
    assert np.ptp(poses, axis=0)[1] < 1e-3
    assert thing.position == pytest.approx([-0.05, 0.95, 0.47], abs=1e-3)
    assert np.unwrap(np.array(poses)[:, 3], period=360)[-1] == pytest.approx(270, abs=0.5)


@pytest.mark.parametrize(
    ("name", "action", "hand", "value", "state"),
    [
        ("machine.knob", '<Rotate object="it" to="180"/>', "left", 180, "steam"),
        ("grinder.slider", '<Slide object="it" to="0.12"/>', "right", 0.12, "fine"),
        ("cupboard.door", '<ChangeState object="it" state="open" duration="1"/>', "left", 70, "open"),
    ],
)
def test_a_joint_moves_with_the_hand_that_is_on_it(name, action, hand, value, state):
    world, barista = espresso()
    thing, unit, aways = world.objects[name], f"{hand.title()}Hand", []
    barista.place([thing.position[0], 0, -0.02])
    text = script(f"<{unit}>{action}</{unit}>", it="articulated").replace("kind=", f'sceneName="{name}" kind=')
    barista.perform(text)
    handle = world.objects["cupboard.handle"] if "door" in name else thing

    def look():
        if 0 < thing.value < value:
            aways.append(np.linalg.norm(joint(barista, f"{hand}_hand")[0] - handle.position))

    events = finish(world, barista, look)
    assert (thing.value, thing.state, said(events, "state")) == (value, state, [f"{name}:{state}"])
    assert len(aways) > 50
    assert max(aways) < 0.22
    assert np.ptp(aways) < 0.01
    assert not warnings(events)


@pytest.mark.parametrize("is_joined", [False, True])
def test_two_hands_keep_to_opposite_sides_of_one_object(is_joined):
    world, me = kitchen(cup=cup(0.6), crate=box(0, 0.47, (0.3, 0.16, 0.2), 0.95))
    action = '<Manipulate object="crate"><Place position="0.1 0 0.05" relativeTo="self"/></Manipulate>'
    joining = '<LeftHand><Synchronize unit="lead" duration="2"/></LeftHand>'
    units = f'<Parallel><RightHand id="lead">{action}</RightHand>{joining}</Parallel>'
    me.perform(script(units if is_joined else f"<BiManual>{action}</BiManual>", crate="movable"), walk=False)
    crate, wrists = world.objects["crate"], []

    def look():
        if me.holding == {"left": "crate", "right": "crate"}:
            wrists.append([joint(me, f"{side}_hand")[0] - crate.position for side in ("left", "right")])

    assert not warnings(finish(world, me, look))
    assert len(wrists) == 60
    assert np.ptp(wrists, axis=0).max() < 0.002
    assert wrists[0][0][0] > 0.15 > -0.15 > wrists[0][1][0]
    assert crate.position == pytest.approx([0.1, 0.95, 0.52], abs=1e-3)
    assert world.time == pytest.approx(2.8)


def test_one_hand_finishes_before_the_feet_leave_for_the_other():
    world, me = kitchen(shelf=SHELF, jar=cup(-1.85, 1.1, 0))
    near = '<Manipulate object="cup"><Place position="0.1 0 0" relativeTo="self"/><Turn angle="30"/></Manipulate>'
    far = '<LeftHand startTime="2.1"><Touch object="jar"/></LeftHand>'
    me.perform(script(f"<Parallel><RightHand>{near}</RightHand>{far}</Parallel>", cup="movable", jar="movable"))
    assert not warnings(finish(world, me))
    assert world.objects["cup"].position == pytest.approx([-0.05, 0.95, 0.42], abs=1e-3)
    assert turned(world.objects["cup"], 30) < 0.1
    assert me.position[0] < -1.2


def test_it_looks_for_what_has_moved_and_follows_what_moves_during_the_reach():
    world, me = kitchen(tray=TRAY)
    world.move("cup", [-0.3, 0.95, 0.5])
    me.perform(EXAMPLE)
    events = run(world, 1.3)
    world.move("cup", [-0.2, 0.95, 0.4])
    events += finish(world, me)
    assert world.objects["cup"].position == pytest.approx([0.1, 1, 0.45], abs=1e-3)
    assert marks(events)["serve:end"] > 4.3
    assert not warnings(events)


def test_one_hand_sets_out_smoothly_while_the_other_has_the_trunk_bent():
    world, me = kitchen(table=box(0, 0.7, (1.4, 0.75, 0.76)), cup=cup(-0.1, 0.75, 0.65), jar=cup(0.2, 0.75, 0.45))
    units = '<RightHand><Touch object="cup" duration="3"/></RightHand>'
    units += '<LeftHand startTime="1"><Touch object="jar"/></LeftHand>'
    me.perform(script(f"<Parallel>{units}</Parallel>", cup="movable", jar="movable"), walk=False)
    wrists = []
    assert not warnings(finish(world, me, lambda: wrists.append(joint(me, "left_hand")[0])))
    assert np.linalg.norm(np.diff(wrists, 2, axis=0), axis=1).max() < 0.015


def test_the_eyes_are_on_the_tray_before_the_cup_sets_out_for_it():
    world, me = kitchen(tray=TRAY)
    me.perform(EXAMPLE)
    run(world, 0.45)
    assert me.get("reach/right_reach") == 0
    assert me.get("gaze/gaze_target") == pytest.approx([-0.15, 1, 0.42])
    run(world, 1)
    assert me.get("gaze/gaze_target") == pytest.approx([0.1, 1, 0.45], abs=0.06)
    finish(world, me)
    assert me.get("gaze/gaze_weight") == 0


def test_an_arm_through_something_is_reported_and_the_script_goes_on():
    world, me = kitchen(tray=TRAY, bar=box(0, 0.17, (1.2, 0.5, 0.03), 0.8, movable=False))
    me.apply_root_motion = False
    me.perform(EXAMPLE, walk=False)
    events = finish(world, me)
    assert [event.message.split(": ")[-1] for event in events if event.name == "arm_collision"] == [
        'the right arm goes through "bar"'
    ]
    assert "serve:end" in marks(events)


def test_a_saved_plan_can_be_edited_and_performed():
    world, me = kitchen(tray=TRAY)
    plan = kt.plan_script(EXAMPLE)
    assert plan.count('position="0 0.05 0"') == 1
    me.perform(plan.replace('position="0 0.05 0"', 'position="0.04 0.05 0"'))
    assert marks(finish(world, me))["serve:end"] == 3.8
    assert world.objects["cup"].position == pytest.approx([0.14, 1, 0.45], abs=1e-3)


def test_a_bad_script_is_refused_before_anything_moves():
    _, me = kitchen()
    with pytest.raises(kt.KinetreeError, match=r'line 1.*no object "tray"'):
        me.perform(EXAMPLE)
    assert not me.performing
    statue = alone({"cup": cup(), "tray": TRAY}, graph="statue.json")[1]
    with pytest.raises(kt.KinetreeError, match="reach stage"):
        statue.perform(EXAMPLE)


def test_a_script_derived_from_a_performance_ends_the_same_on_another_body():
    (world, barista), (again, other) = espresso(), espresso(1.6)
    witness = Witness(barista)
    barista.perform("builtin:espresso")
    finish(world, barista, witness.watch)
    derived = derive(witness.recording, again.objects)
    assert "reachTrajectory" in derived.text
    again.move("machine", [0.08, 1.03, 0.66])
    other.perform(derived.text)
    assert not warnings(finish(again, other)) + derived.warnings
    assert is_served(again, 0.08)
