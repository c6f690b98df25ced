"""The idle and animation stages, driven as behaviours drive them."""

from functools import cache

import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour.gestures import repertoire
from graph_core.behaviour.postures import POSES, STANCES, change_seconds
from graph_core.mannequin import mannequin
from graph_core.mannequin.clips.gestures import SCRIPTS
from tests.graph_core.mannequin.overlaps import overlaps

SIDES = ("left", "right")
LEXEMES = [name.removeprefix("gesture_").upper() for name in SCRIPTS]
SYNCS = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
GRAZE = 0.02  # metres by which skin may press into skin


@cache
def stages():
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin")
    sided = [f"{side}_{end}" for side in SIDES for end in ("gesture", "gesture_phase", "gesture_weight", "arm_freed")]
    for name in ("stance", "arm_pose", "leg_pose", *sided):
        graph.add_variable(name)
    graph.add_node("subgraph", "idle", file="builtin:stack/idle")
    graph.connect(graph.add_node("subgraph", file="builtin:stack/animation", inputs={"body": {"node": "idle"}}))
    return graph


def give(character, values):
    for name, value in values.items():
        character.set(name, value)


def settled(**values):
    character = kt.Character(stages())
    give(character, values)
    character.step(7)
    return character


def place(character, *joints):
    return character.positions[[character.joints.index(joint) for joint in joints]].squeeze()


def gesturing(character, lexeme, sides, dt, times=None):
    gesture = repertoire(character)[lexeme]
    times = times or gesture.times
    for now in np.arange(dt, times["end"] + dt, dt):
        for side in sides:
            give(character, gesture.values(side, now, times))
        character.step(dt)
        yield now


@pytest.mark.parametrize("lexeme", LEXEMES)
def test_a_gesture_of_both_hands_is_symmetrical_clear_of_the_body_and_ends_at_rest(lexeme):
    character, still = settled(), settled()
    times = repertoire(character)[lexeme].times
    assert tuple(times) == SYNCS and (np.diff([*times.values()]) > 0).all()
    for now in gesturing(character, lexeme, SIDES, 0.2):
        still.step(0.2)
        assert max(overlaps(character).values()) < GRAZE, now
        if times["ready"] < now < times["relax"]:
            left, right = place(character, "left_hand", "right_hand") - place(character, "upper_chest")
            assert left * [-1, 1, 1] == pytest.approx(right, abs=0.04) and left[1] > -0.25
    assert character.positions == pytest.approx(still.positions, abs=1e-5)


@pytest.mark.parametrize("side, other", [SIDES, SIDES[::-1]])
def test_a_stretched_beat_is_lowest_on_its_stroke_and_leaves_the_other_hand(side, other):
    character, times = settled(), dict(zip(SYNCS, (0, 1, 1.2, 1.5, 1.9, 2.2, 3), strict=True))
    path = np.array(
        [
            [now, *place(character, f"{side}_hand", f"{other}_hand")[:, 1]]
            for now in gesturing(character, "BEAT", [side], 1 / 60, times)
        ]
    )
    stroke = path[(path[:, 0] > 1) & (path[:, 0] < 2)]
    assert stroke[stroke[:, 1].argmin(), 0] == pytest.approx(1.5, abs=1 / 59)
    assert np.ptp(stroke[:, 1]) > 0.1 and np.ptp(path[:, 2]) < 0.02


@pytest.mark.parametrize("posture", [{"stance": 1}, {"arm_pose": 1}, {"arm_pose": 2}, {"arm_pose": 3}], ids=str)
def test_a_beat_from_a_posture_goes_round_the_body(posture):
    character = settled(**posture)
    assert max(max(overlaps(character).values()) for _ in gesturing(character, "BEAT", ["left"], 0.1)) < GRAZE


def test_a_designers_clip_becomes_a_lexeme_with_its_missing_markers_filled_in():
    graph = kt.load("builtin:stack/animation")
    clip = graph.add_node(
        "clip", "right_hand/point", asset="mannequin", clip="point", markers=[{"name": "Stroke", "time": 0.45}]
    )
    graph.set_field("right_hand/lexemes", "options", [{"name": "there", "pose": {"node": clip.rpartition("/")[2]}}])
    times = repertoire(kt.Character(graph))["THERE"].times
    assert [times[point] for point in ("ready", "stroke", "end")] == pytest.approx([0.25, 0.45, 2])


@pytest.mark.parametrize("stance, to", [("STANDING", "SITTING"), ("SITTING", "CROUCHING"), ("LYING", "STANDING")])
def test_a_change_of_stance_takes_its_time_with_the_feet_in_place(stance, to):
    character = settled(stance=STANCES[stance])
    toes, seconds = place(character, "left_toes", "right_toes"), change_seconds(STANCES[stance], STANCES[to])
    character.set("stance", STANCES[to])
    for _ in range(round(seconds / 0.1) - 1):
        character.step(0.1)
        assert place(character, "left_toes", "right_toes") == pytest.approx(toes, abs=0.012)
        assert max(overlaps(character).values()) < GRAZE
    assert character.state("idle/posture").transition < 1
    character.step(0.17)
    assert character.state("idle/posture")[::3] == (to.lower(), 1)
    assert character.position == pytest.approx([0, 0, 0], abs=0.05)


def test_the_seat_is_at_the_height_of_a_chair():
    character, body = settled(stance=STANCES["SITTING"]), mannequin().meshes[0]
    mixed = np.einsum("vkij,vk->vij", character.skinning_matrices[body.joints, :3], body.weights)
    skin = np.einsum("vij,vj->vi", mixed[..., :3], body.vertices) + mixed[..., 3]
    assert skin[skin[:, 2] < -0.15, 1].min() == pytest.approx(0.45, abs=0.02)


@pytest.mark.parametrize("stance", ["STANDING", "SITTING"])
@pytest.mark.parametrize(
    "pose", [key for key in POSES if key[1].startswith(key[0]) and "NEUTRAL" not in key[1]], ids=str
)
def test_a_pose_is_clear_of_the_body_and_is_left_again(stance, pose):
    character = settled(stance=STANCES[stance])
    end = "right_hand" if pose[0] == "ARMS" else "right_foot"
    before = place(character, end)
    give(character, POSES[pose])
    character.step(1.6)
    assert np.linalg.norm(place(character, end) - before) > 0.08 and max(overlaps(character).values()) < GRAZE
    give(character, POSES[pose[0], "NEUTRAL"])
    character.step(1.6)
    assert place(character, end) == pytest.approx(before, abs=0.04)


@pytest.mark.parametrize("speed", [0, 1.3])
def test_a_clip_in_the_slot_has_the_legs_only_while_they_are_not_walking(speed):
    graph = kt.Graph()
    graph.add_variable("speed", default=speed)
    walk = graph.add_node("clip", asset=graph.add_asset("builtin:mannequin"), clip="walk")
    graph.connect(graph.add_node("subgraph", file="builtin:stack/animation", inputs={"body": {"node": walk}}))
    character, walker = kt.Character(graph), kt.Character(graph)
    character.play_clip(mannequin().clips["wave"])
    for each in (character, walker):
        each.step(1.2)
    assert place(character, "right_hand")[1] > 1.4
    apart = np.linalg.norm(place(character, "left_foot") - place(walker, "left_foot"))
    assert apart < 0.001 if speed else apart > 0.5
