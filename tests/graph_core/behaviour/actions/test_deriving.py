import json
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.behaviour.actions.deriving.drags import Drag, recording_of
from graph_core.behaviour.actions.deriving.holds import classified
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.behaviour.actions.event_files import read_recording, write_recording
from graph_core.behaviour.actions.events import EventType, Interaction, JointType, Recording, Sample
from graph_core.behaviour.actions.paths import ease
from graph_core.behaviour.actions.plan import Hand, Trajectory
from graph_core.behaviour.actions.reading import read_plan
from graph_core.behaviour.grasps.taxonomies import grasp_named, grasp_names
from tests.graph_core.behaviour.actions.scripts import kitchen, timetable

FRAME = 1 / 60
CUP, ON_TRAY = np.array([0, 1, 0.4]), np.array([-0.3, 1.05, 0.3])


def glide(start, seconds, a, b=None, arc=0.0, turn=(0, 0, 0), facing=None):
    """Samples at 60 Hz of an eased movement."""
    samples, b = [], a if b is None else b
    for time in np.linspace(0, seconds, round(seconds * 60) + 1):
        share = ease(time / seconds)
        position = a + share * np.subtract(b, a) + [0, arc * np.sin(np.pi * share), 0]
        rotation = (facing or Rotation.identity()) * Rotation.from_rotvec(np.multiply(turn, share), degrees=True)
        samples.append(Sample(start + time, tuple(position.tolist()), tuple(rotation.as_quat().tolist())))
    return samples


def work(start, seconds, a, b, states=(None, None)):
    shares = np.linspace(0, 1, 31).tolist()
    return [Sample(start + seconds * s, (0, 0, 0), value=a + (b - a) * ease(s), state=states[s > 0.5]) for s in shares]


def event(kind, start, duration=0.0, hand="right", name="cup", **fields):
    return Interaction(
        f"{kind}{hand[0]}{name}{start:.3f}", EventType(kind), Hand(hand), name, start, duration, **fields
    )


def move(samples, **fields):
    return event("displace", samples[0].time, samples[-1].time - samples[0].time, samples=tuple(samples), **fields)


def hold(samples, reach=1.0, joint=None, **who):
    start, end = samples[0].time, samples[-1].time
    moves = [move(samples, joint=joint, **who)]
    return [
        event("reach", start - reach, reach, **who),
        event("grasp", start, **who),
        *moves,
        event("release", end, **who),
    ]


def served():
    """The example script, with a grasp that flickers for 0.05 s on the way."""
    path = glide(1.5, 1.5, CUP, ON_TRAY, arc=0.08)
    events = [
        event("reach", 0.5, 1, trajectory="out"),
        event("grasp", 1.5, grasp="schlesinger:cylindrical"),
        *(move(path[:40], trajectory="up"), event("release", path[39].time)),
        *(event("grasp", path[42].time), move(path[42:], trajectory="down"), event("release", 3.0)),
    ]
    paths = {"out": [(0, 0.8, 0), (0, 1, 0.2), (0, 1, 0.3)], "up": path[:40], "down": path[42:]}
    paths = {name: tuple(getattr(each, "position", each) for each in points) for name, points in paths.items()}
    return Recording(tuple(events), {name: Trajectory(points) for name, points in paths.items()})


def outcome(events, things=None):
    derived = derive(events if isinstance(events, Recording) else Recording(tuple(events)), things)
    return read_plan(derived.text, kitchen()), re.findall(r"<(\w+)", derived.text.partition("<Actions>")[2]), derived


def test_the_example_comes_back_from_a_recording_with_jitter():
    plan, names, derived = outcome(served())
    assert (names[:4], names.count("Place"), derived.warnings) == (
        ["Parallel", "RightHand", "Manipulate", "Place"],
        1,
        [],
    )
    assert timetable(plan, "right") == [("pick", 0.5, 1.5), ("place", 1.5, 3), ("release", 3, 3), ("relax", 3, 3.8)]
    pick, place = plan.steps[:2]
    assert (pick.grasp, pick.trajectory, place.position) == ("schlesinger:cylindrical", "out", tuple(ON_TRAY))
    assert np.array(plan.trajectories[place.trajectory].points)[[0, -1]] == pytest.approx(np.array([CUP, ON_TRAY]))
    for bare in (
        derive(served(), trajectories=False).text,
        re.sub("(?s)<Trajectories>.*</Trajectories>", "", derived.text),
    ):
        assert read_plan(bare, kitchen()).steps == tuple(replace(step, trajectory=None) for step in plan.steps)


def test_with_the_scene_a_place_is_relative_to_what_it_is_on():
    place = outcome(hold(glide(1, 1, CUP, ON_TRAY + np.array([0.05, 0, 0]), turn=(0, 120, 0))), kitchen())[0].steps[1]
    assert (place.relative_to, place.position, place.orientation) == ("tray", (0, 0.05, 0.05), ((0, 1, 0), 30))


@pytest.mark.parametrize(
    ("way", "arc", "turn", "names"),
    [
        ((0, 0, 0), 0, (0, 0, 0), ["Touch"]),
        ((0.2, 0, 0), 0.009, (0, 40, 0), ["Manipulate", "Shift"]),
        ((0.2, 0, 0), 0.011, (0, 0, 0), ["Manipulate", "Place"]),
        ((0, 0, 0), 0, (0, 16, 0), ["Manipulate", "Turn"]),
        ((0, 0, 0), 0, (0, 14, 0), ["Manipulate", "Shift"]),
        ((0.049, 0, 0), 0, (0, 90, 0), ["Manipulate", "Turn", "Shift"]),
        ((0.051, 0, 0), 0, (0, 90, 0), ["Manipulate", "Shift"]),
    ],
)
def test_movements_are_told_apart_at_the_thresholds(way, arc, turn, names):
    assert outcome(hold(glide(1, 1, CUP, CUP + way, arc, turn)))[1][2:] == names


@pytest.mark.parametrize("angle", [45, -270, 360, 725])
def test_a_turn_keeps_its_whole_angle_about_the_objects_own_axis(angle):
    facing = Rotation.from_euler("y", 90, degrees=True)
    turn = outcome(hold(glide(1, 2, CUP, turn=(angle, 0, 0), facing=facing)))[0].steps[1]
    assert (turn.behaviour, turn.angle, turn.axis) == ("turn", angle, (1, 0, 0))


def test_tipping_and_righting_is_two_turns():
    there = glide(1, 1, CUP, turn=(80, 0, 0))
    back = [each._replace(time=4 - each.time) for each in there[-2::-1]]
    assert [step.angle for step in outcome(hold(there + back))[0].steps if step.angle] == [80, -80]


@pytest.mark.parametrize("noise", [0, 0.0005])
@pytest.mark.parametrize(("rest", "names"), [(0.05, ["Place"]), (0.6, ["Place", "Pause", "Shift"])])
def test_a_rest_becomes_a_pause_through_noise(noise, rest, names):
    last, random = ON_TRAY + np.array([0.3, 0, 0]), np.random.default_rng(3)
    samples = glide(1, 0.7, CUP, ON_TRAY, 0.08) + glide(1.7, rest, ON_TRAY) + glide(1.7 + rest, 0.7, ON_TRAY, last)
    plan, found, _ = outcome(
        hold([each._replace(position=tuple(random.normal(each.position, noise))) for each in samples])
    )
    assert found[3:] == names
    assert plan.steps[-3].position == pytest.approx(last, abs=0.002)
    assert plan.steps[-2].start == pytest.approx(2.4 + rest, abs=FRAME)


def test_a_slow_movement_is_no_rest():
    plan = outcome(hold([Sample(1 + n / 60, (0.001 * n / 600, 1, 0)) for n in range(6001)]))[0]
    assert [step.position for step in plan.steps if step.position] == [(0.01, 1, 0)]


def test_joints_become_slide_rotate_and_change_state():
    plan, names, _ = outcome(
        hold(work(1, 1, 0, 0.25), joint=JointType.SLIDING, name="drawer")
        + hold(work(3, 1, 0, 100) + work(4.5, 1, 100, 30), joint=JointType.HINGED, name="door")
        + hold(work(7, 0.3, 0, 0.004, ("off", "on")), joint=JointType.BUTTON, name="button")
    )
    assert names == ["Parallel", "RightHand", "Slide", "Rotate", "Rotate", "ChangeState"]
    moved = [(step.to, step.state) for step in plan.steps if step.to]
    assert moved == [(0.25, None), (100, None), (30, None), (0.004, "on")]
    assert timetable(plan, "right")[-3] == ("push", 7, 7.3)


def test_a_gap_starts_a_part_and_each_active_hand_has_a_unit():
    def carry(start, **who):
        return hold(glide(start, 1, CUP, ON_TRAY), **who)

    plan, names, _ = outcome(carry(1) + carry(1.5, hand="left", name="pot") + carry(4) + carry(8.1))
    assert [name for name in names if name not in ("Manipulate", "Place")] == [
        *("Parallel", "RightHand", "LeftHand", "Parallel", "RightHand")
    ]
    assert [step.end for step in plan.steps if step.behaviour == "pick"] == [1, 1.5, 4, 8.1]


def test_two_hands_on_one_object_are_bimanual():
    samples = glide(1, 1, CUP, ON_TRAY)
    assert outcome(hold(samples) + hold(samples, hand="left"))[1] == ["Parallel", "BiManual", "Manipulate", "Place"]


def test_leftovers_are_warned_of():
    strays = [event("reach", 5, 1, name="pot--"), event("release", 8, hand="left")]
    _, names, derived = outcome(hold(glide(1, 1, CUP, ON_TRAY))[:-1] + strays)
    assert (names.count("Place"), len(derived.warnings)) == (1, 3)
    assert "no grasp followed: reachrpot--5.000 (reach of pot-- at 5 s)" in "\n".join(derived.warnings)


def test_any_jumble_of_events_gives_a_script_that_plays():
    random, steps = np.random.default_rng(0), 0
    for _ in range(40):
        events = []
        for _ in range(6):
            who = {"hand": str(random.choice(list(Hand))), "name": str(random.choice(["cup", "pot"]))}
            start, seconds = random.uniform(3, 20), random.uniform(0.02, 2)
            samples = [Sample(start + seconds * share, tuple(random.random(3))) for share in (0, 0.5, 1)]
            events += [each for each in hold(samples, random.uniform(0, 3), **who) if random.random() > 0.1]
        steps += len(outcome([events[index] for index in random.permutation(len(events))])[0].steps)
    assert steps > 400


def test_hand_shapes_are_classified_through_noise():
    random = np.random.default_rng(0)
    for name in grasp_names():
        grasp = grasp_named(name)
        for share in (0.4, 0.6, 0.9):
            angles = {
                digit: np.add(each, share * np.subtract(grasp.closed[digit], each))
                for digit, each in grasp.open.items()
            }
            assert classified({digit: tuple(random.normal(each, 4)) for digit, each in angles.items()}) == name
    pointing = dict.fromkeys(("middle", "ring", "little"), (0, 85, 95, 60)) | {"index": (0, 0, 0, 0)}
    assert classified(pointing) == "kinetree:press"


def test_drags_become_actions_and_a_still_pointer_a_pause():
    carried = glide(0.2, 1, CUP, ON_TRAY, 0.1)[:-8] + glide(2, 1, ON_TRAY, ON_TRAY + np.array([0.2, 0, 0]))[8:]
    press = [Sample(3.1, (0, 0, 0), value=0, state="off"), Sample(3.3, (0, 0, 0), value=0.004, state="on")]
    drags = [Drag("cup", carried), Drag("button", press, joint=JointType.BUTTON), Drag("tray", [Sample(4, (0, 0, 0))])]
    plan, names, derived = outcome(recording_of(drags))
    assert (names[2:], derived.warnings) == (["Manipulate", "Place", "Pause", "Shift", "ChangeState", "Touch"], [])
    assert timetable(plan, "right")[0] == ("pick", 0, 1)


def test_a_recording_is_saved_and_read_back(tmp_path):
    recording = served()
    shaped = replace(recording.events[1], shape={"thumb": (1, 2, 3, 4)})
    recording = replace(recording, events=(recording.events[0], shaped, *recording.events[2:]))
    write_recording(recording, tmp_path / "a.json")
    assert read_recording(tmp_path / "a.json") == recording


def written(tmp_path, **fields):
    ends = {"from": {"position": [0, 1, 0]}, "to": {"position": [1, 1, 0]}}
    moved = {
        "ID": 7,
        "type": "Displace",
        "hand": "RIGHT",
        "object": "cup",
        "start": 1,
        "duration": 1,
        "raw": [1],
    } | ends
    events = [{"type": "raw", "volts": 3}, moved | fields]
    (tmp_path / "a.json").write_text(json.dumps({"format": "kinetree.events", "version": 1, "events": events}))
    return tmp_path / "a.json"


def test_raw_sensor_data_is_dropped_and_ends_are_enough(tmp_path):
    (found,) = read_recording(written(tmp_path)).events
    assert (found.id, found.samples) == ("7", (Sample(1, (0, 1, 0)), Sample(2, (1, 1, 0))))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"start": -1}, "start"),
        ({"start": float("nan")}, "start"),
        ({"type": "grab"}, 'did you mean "grasp"'),
        ({"to": None}, 'needs "from" and "to"'),
        ({"to": {"value": 3}}, 'give the event its "joint"'),
        ({"to": {"position": [0, 0, 0], "rotation": [0, 1, 0, 90]}}, "quaternion of length 1"),
        ({"samples": [{"time": 5, "position": [0, 0, 0]}]}, "in order of time"),
        ({"object": "a\0"}, "hidden characters"),
    ],
)
def test_a_faulty_event_is_refused_with_its_place(tmp_path, fields, cause):
    with pytest.raises(kt.KinetreeError, match=rf"a\.json: events\[1\].*{cause}"):
        read_recording(written(tmp_path, **fields))
