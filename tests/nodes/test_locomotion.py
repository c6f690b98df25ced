import numpy as np
import pytest

import graph_core as kt
from benchmarks.feet import TICK, Gait, flight, gaits, graph_of, grounds, incline, measure, record, size_of
from graph_core.motion import measures
from graph_core.motion.terrains import PREVIEW_GROUNDS
from tests.rigs import build, causes, motion, var, wire

WALK, RUN, IDLE = (Gait("builtin:mannequin", {"clip": name}) for name in ("walk", "run", "idle"))
FOOT_IK = {"type": "foot_ik"}
FEET = {"left_foot": 0.08, "left_toes": 0.022, "right_foot": 0.08, "right_toes": 0.022}  # standing heights


def warp(**fields):
    return {"type": "gait_warp", **fields}


def walker(gait, *stages, ground=None):
    character = kt.Character(graph_of(gait, *stages))
    character.ground = ground
    return character


def at(character, joint):
    return character.positions[character.joints.index(joint)]


def skate(character, frames):
    return measures.foot_skate(frames, TICK, [character.joints.index(name) for name in FEET], list(FEET.values()))


@pytest.mark.parametrize("ground", list(grounds()))
def test_the_captured_walk_neither_sinks_nor_skates_on_slopes_and_stairs(data, ground):
    gait, ground = dict(gaits(data))["ACCAD walk"], grounds()[ground]
    figures = measure(gait, ground, FOOT_IK, seconds=8)
    assert figures.penetration < 1
    assert figures.skate <= measure(gait, incline(0), seconds=3).skate


def test_without_foot_ik_the_walk_sinks_into_the_same_ground():
    assert measure(WALK, incline(20), seconds=2).penetration > 5


@pytest.mark.parametrize("name", ["knight walk", "fox walk"])
def test_imported_skeletons_need_no_set_up(data, name):
    gait = dict(gaits(data))[name]
    for ground in ("20° down", "15/35 stairs up"):
        assert measure(gait, grounds(size_of(gait))[ground], FOOT_IK, seconds=4).penetration < 1


def test_four_legs_pitch_the_body_with_the_slope(data):
    def pitch(degrees):
        fox = walker(Gait(data / "gltf" / "Fox.glb", {"clip": "Survey"}), FOOT_IK, ground=incline(degrees))
        fox.step(1)
        _, y, z = at(fox, "b_Spine02_03") - at(fox, "b_Hip_01")
        return np.degrees(np.arctan2(y, z))

    assert pitch(20) - pitch(0) == pytest.approx(20, abs=0.5)


def test_feet_that_hang_from_a_root_bone_go_with_their_legs(data):
    gait = Gait(data / "gltf" / "RobotExpressive.glb", {"clip": "Idle"})
    level, sloped = (walker(gait, FOOT_IK, ground=lambda points, by=by: by * points[:, 0]) for by in (0, 0.2))
    foot = level.joints.index(level.roles["left_foot"])
    level.step(0.5), sloped.step(0.5)
    x, rise = level.positions[foot, 0], sloped.positions[foot, 1] - level.positions[foot, 1]
    assert rise == pytest.approx(0.2 * x, rel=0.25)


def test_a_standing_foot_takes_the_slope_and_the_hips_come_down_for_the_lower_one():
    level, sloped = walker(IDLE), walker(IDLE, FOOT_IK, ground=incline(20))
    kerb = walker(IDLE, FOOT_IK, ground=lambda points: -0.2 * (points[:, 0] > 0.02))
    for character in (level, sloped, kerb):
        character.step(1)
    flat, tilted = (at(each, "left_toes") - at(each, "left_foot") for each in (level, sloped))
    assert np.degrees(np.arctan2(*tilted[1:]) - np.arctan2(*flat[1:])) == pytest.approx(20, abs=1)
    assert [at(kerb, foot)[1] for foot in ("left_foot", "right_foot")] == pytest.approx([-0.12, 0.08], abs=0.005)
    assert at(level, "hips")[1] - at(kerb, "hips")[1] == pytest.approx(0.2, abs=0.02)


def test_a_height_field_and_its_callback_give_the_same_pose_with_bones_of_the_same_length():
    field = kt.HeightField(np.random.default_rng(0).uniform(0, 0.3, (12, 12)), origin=(-5, -2))
    first, second = (walker(WALK, warp(), FOOT_IK, ground=ground) for ground in (field, lambda points: field(points)))
    first.step(3), second.step(3)
    assert first.positions == pytest.approx(second.positions, abs=1e-4)
    assert np.linalg.norm(at(first, "left_foot") - at(first, "left_lower_leg")) == pytest.approx(0.42, abs=1e-4)


def test_locking_holds_a_foot_that_the_clip_slides():
    sliding = Gait("builtin:mannequin", {"clip": "walk", "velocity": [0, 0, 1.1]})
    assert measure(sliding, incline(0), FOOT_IK | {"lock": 0}, seconds=3).skate > 12
    figures = measure(sliding, incline(0), FOOT_IK, seconds=3)
    assert figures.skate < 2
    assert figures.pop < 1.5


def test_a_standing_character_that_is_pushed_keeps_its_feet_and_then_steps():
    character = walker(IDLE, FOOT_IK)
    character.step(1)
    start, heights = at(character, "left_foot"), []
    for tick in range(240):
        character.place([min(tick, 30) * 0.005, 0, 0])
        character.step(TICK)
        heights.append(at(character, "left_foot")[1])
        if tick == 15:
            assert at(character, "left_foot") == pytest.approx(start, abs=0.005)
    assert max(heights) > start[1] + 0.03
    assert at(character, "left_foot") == pytest.approx(np.add(start, [0.15, 0, 0]), abs=0.03)


def test_on_a_treadmill_the_feet_are_not_held():
    plain, planted = walker(WALK), walker(WALK, FOOT_IK)
    for character in (plain, planted):
        character.apply_root_motion = False
        character.step(2.2)
    for foot in FEET:
        assert at(planted, foot) == pytest.approx(at(plain, foot), abs=0.01)


def test_steps_of_no_time_and_snapshots_change_nothing_later():
    stages = warp(direction=30), {"type": "lean"}, FOOT_IK
    calm, fussed = (walker(WALK, *stages, ground=flight(0.15, 0.35)) for _ in range(2))
    for _ in range(90):
        calm.step(TICK), fussed.step(TICK), fussed.step(0)
        saved = fussed.snapshot()
        fussed.step(0.1)
        fussed.restore(saved)
    assert fussed.positions == pytest.approx(calm.positions, abs=1e-5)


@pytest.mark.parametrize("stage", [FOOT_IK, warp(direction=70, stride=0.5, steepness=9), {"type": "lean"}])
def test_weight_0_gives_the_input(stage):
    plain, staged = walker(WALK), walker(WALK, stage | {"weight": 0})
    plain.step(0.7), staged.step(0.7)
    assert np.array_equal(plain.local_rotations, staged.local_rotations)
    assert staged.position == pytest.approx(plain.position, abs=1e-9)


@pytest.mark.parametrize(
    ("feet", "cause"),
    [
        (["left_fot"], 'no joint "left_fot"'),
        (["hips"], "needs a knee and a thigh"),
        (["left_foot", "left_toes"], 'is on the same leg as "left_foot"'),
    ],
)
def test_feet_that_make_no_legs_are_named(feet, cause):
    assert cause in causes(graph_of(WALK, FOOT_IK | {"feet": feet}))


def test_a_skeleton_with_no_legs_is_named():
    assert "no legs" in causes(build([motion("a")], {"ik": FOOT_IK | {"pose": wire("a")}}))


def test_only_the_named_feet_are_planted():
    character = walker(IDLE, FOOT_IK | {"feet": ["left_foot"]}, ground=lambda points: 0.1 * (abs(points[:, 0]) > 0.03))
    character.step(1)
    assert at(character, "left_foot")[1] > at(character, "right_foot")[1] + 0.04
    assert "right_foot.contact" not in character.curves


@pytest.mark.parametrize("name", list(PREVIEW_GROUNDS))
def test_a_preview_ground_is_level_at_the_origin_and_can_be_walked(name):
    ground = PREVIEW_GROUNDS[name]()
    assert not ground(np.array([[0, 0], [0.5, 0.5], [-0.5, -0.5]])).any()
    assert 1 < np.ptp(ground(np.column_stack([np.zeros(300), np.linspace(470, 500, 300)]))) < 3
    assert measure(WALK, ground, warp(), FOOT_IK, seconds=14).penetration < 1


@pytest.mark.parametrize(
    ("stride", "steepness", "direction"),
    [
        (0.5, 0, 0),
        (1.25, 0, 0),
        (1, 25, 0),
        (1, -25, 0),
        *((1, 0, angle) for angle in (45, 90, -120, 180)),
        (1, 15, 140),
    ],
)
def test_a_warped_walk_goes_as_asked_without_sliding_or_crossing_its_legs(stride, steepness, direction):
    character = walker(WALK, warp(stride=stride, steepness=steepness, direction=direction))
    frames = record(character, 2.5)
    x, y, z = character.velocity
    assert np.exp(1j * np.arctan2(x, z)) == pytest.approx(np.exp(1j * np.radians(direction)), abs=0.01)
    assert y == pytest.approx(z * np.tan(np.radians(steepness)), abs=0.01)
    if not steepness:
        assert np.hypot(x, z) == pytest.approx(1.3 * stride, rel=0.01)

    joint = {name: frames[:, index] for index, name in enumerate(character.joints)}
    leftward = joint["left_upper_leg"] - joint["right_upper_leg"]
    assert np.sum((joint["left_foot"] - joint["right_foot"]) * leftward, axis=1).min() > 0
    assert measures.second_differences(frames[:, :-1]).max() < 0.03
    frames[..., 1] -= frames[..., 2] * np.tan(np.radians(steepness))
    assert skate(character, frames) < 0.03 * 130  # 3% of its speed
    assert measures.penetration(frames[:, :-1]).max() < 0.005


def test_direction_can_go_all_the_way_round_and_jump_with_no_pop():
    graph = graph_of(WALK)
    graph.add_variable("direction")
    graph.connect(graph.add_node("gait_warp", pose=graph.to_dict()["output"], direction=var("direction")))
    character, frames = kt.Character(graph), []
    character.step(1)
    for direction in [*range(0, 720, 2), *[180] * 100, *[-60] * 100]:
        character.set("direction", direction)
        character.step(TICK)
        frames.append(character.positions - character.position)
    assert measures.second_differences(np.array(frames)).max() < 0.03


def test_a_warp_takes_its_steepness_from_a_ground_and_does_not_climb_it_twice():
    character = walker(WALK, warp(steepness=-10), ground=incline(20))
    character.step(3)
    assert character.curves["pose.steepness"] == pytest.approx(20, abs=0.01)
    assert character.position[1] == pytest.approx(character.position[2] * np.tan(np.radians(20)))


def test_it_leans_into_a_turn_as_balance_asks_and_leaves_the_feet():
    plain, leaning = walker(RUN), walker(RUN, {"type": "lean"})
    for character in (plain, leaning):
        for tick in range(180):
            character.place(heading=tick * 20 * TICK - 179 * 20 * TICK)
            character.step(TICK)
    before, after = (at(each, "neck") - at(each, "hips") for each in (plain, leaning))
    wanted = np.arctan(5 * np.radians(20) / 9.81)
    assert np.arctan2(*after[:2]) - np.arctan2(*before[:2]) == pytest.approx(wanted, rel=0.1)
    lower = min(("left_toes", "right_toes"), key=lambda toes: at(plain, toes)[1])
    assert at(leaning, lower) == pytest.approx(at(plain, lower), abs=0.02)


@pytest.mark.parametrize(("goal", "sign"), [(5, 1), (0.5, -1)])
def test_it_leans_forward_to_speed_up_and_back_to_slow_down(goal, sign):
    plain, leaning = kt.load("builtin:humanoid"), kt.load("builtin:humanoid")
    leaning.connect(leaning.add_node("lean", pose=leaning.to_dict()["output"]))
    heads = []
    for character in map(kt.Character, (plain, leaning)):
        character.set("speed", 3)
        character.step(2)
        character.go_to("speed", goal, rate=2)
        character.step(0.9)
        heads.append(at(character, "head")[2])
    assert 0.1 < sign * (heads[1] - heads[0]) < 0.25


@pytest.mark.parametrize("clip", ["lie", "crawl"])
@pytest.mark.parametrize("ground", [flight(0.15, 0.35), flight(-0.17, 0.29), PREVIEW_GROUNDS["slope"]()])
def test_a_lying_body_rests_on_the_edges_of_stairs_and_crawls_over_them_smoothly(clip, ground):
    character = walker(Gait("builtin:mannequin", {"clip": clip}), FOOT_IK, ground=ground)
    character.place([0, 0, 0.1])
    frames = record(character, 3)[:, :-1]
    over = frames[..., 1] - ground(frames[..., ::2].reshape(-1, 2)).reshape(frames.shape[:2])
    assert over.min() > -0.025 and np.median(over.min(axis=1)) < 0.06
    assert measures.second_differences(frames).max() < 0.02


def test_steep_stairs_neither_catch_a_toe_nor_whip_a_runners_knee():
    steep = flight(0.17, 0.29)
    walk, run = (measure(gait, steep, FOOT_IK, seconds=6) for gait in (WALK, RUN))
    assert walk.penetration < 1.5 and run.penetration < 1 and run.pop < 3
    assert measure(RUN, steep, warp(), FOOT_IK, seconds=6).pop < 1.6
