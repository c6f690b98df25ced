from dataclasses import replace

import numpy as np
import pytest

from graph_core.errors import KinetreeError
from graph_core.mannequin.baking import bake
from graph_core.mannequin.clips.gaits import WALK
from graph_core.mannequin.curves import alternating, each_step, evaluate
from graph_core.mannequin.poses import through, varied
from graph_core.mannequin.script import Plant, Script
from graph_core.mannequin.skeleton import build_skeleton
from tests.graph_core.mannequin.measures import Stride

SKELETON = build_skeleton()


def baked(script):
    return bake("test", script, SKELETON)


def tracks(script):
    return dict(zip(SKELETON.joints, SKELETON.positions(baked(script).frames).swapaxes(0, 1), strict=True))


@pytest.mark.parametrize("loop", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_curve_passes_smoothly_through_its_keys_and_never_overshoots(seed, loop):
    random = np.random.default_rng(seed)
    times, values = random.permutation(20)[: seed + 1] / 20, random.uniform(-1, 1, seed + 1)
    keys = dict(zip(times, values, strict=True))
    assert evaluate(keys, times, loop) == pytest.approx(values)
    curve = evaluate(keys, np.linspace(-1, 2, 30001), loop)
    assert (curve.min(), curve.max()) == pytest.approx((values.min(), values.max()))
    assert np.abs(np.diff(curve, 2)).max() < 1e-4


def test_loop_wraps_and_one_off_holds():
    keys, times = {0.25: 0, 0.75: 8}, np.array([0, 0.375, 1])
    assert evaluate(keys, times, loop=True) == pytest.approx([4, 1.25, 4])
    assert evaluate(keys, times, loop=False) == pytest.approx([0, 1.25, 8])


def test_half_cycles_repeat():
    assert each_step({0.25: 3}) == {0.25: 3, 0.75: 3}
    assert alternating({0.25: 3}) == {0.25: 3, 0.75: -3}


@pytest.mark.parametrize(
    ("curves", "start", "end", "direction"),
    [
        ({}, "upper_arm", "hand", (0, -1, 0)),
        ({"arm.flex": 90}, "upper_arm", "hand", (0, 0, 1)),
        ({"arm.abduct": 90}, "upper_arm", "hand", (1, 0, 0)),
        ({"elbow.flex": 90}, "lower_arm", "hand", (0, 0, 1)),
        ({"elbow.flex": 90, "arm.twist": 90}, "lower_arm", "hand", (-1, 0, 0)),
        ({"fingers.curl": 100}, "middle_1", "middle_2", (-1, 0, 0)),
        ({"thigh.flex": 90}, "upper_leg", "foot", (0, 0, 1)),
        ({"thigh.abduct": 90}, "upper_leg", "foot", (1, 0, 0)),
        ({"knee.flex": 90}, "lower_leg", "foot", (0, 0, -1)),
        ({"pelvis.bend": 90}, "foot", "upper_leg", (0, 0, 1)),
    ],
)
def test_channels_move_both_sides_as_anatomy_names_them(curves, start, end, direction):
    at = tracks(Script(0.1, curves))
    for side, flip in (("left", (1, 1, 1)), ("right", (-1, 1, 1))):
        bone = at[f"{side}_{end}"][0] - at[f"{side}_{start}"][0]
        assert bone / np.linalg.norm(bone) * flip == pytest.approx(direction, abs=1e-9)


def test_one_sided_channel_adds_to_the_shared_one():
    knee = Stride.of(baked(Script(0.1, {"knee.flex": 20, "left_knee.flex": 30, "right_knee.flex": 5}))).knee
    assert knee == pytest.approx(50)


def test_steady_head_keeps_facing_ahead():
    at = tracks(Script(0.1, {"pelvis.bend": 30, "back.turn": 40, "head.steady": 1}))
    assert at["left_eye"][0] - at["right_eye"][0] == pytest.approx((0.062, 0, 0))


def test_feet_hold_through_a_squat():
    at = tracks(Script(1, {"pelvis.up": {0: -0.01, 1: -0.5}}, (Plant("foot", out=0.15, ahead=0.1),), loop=False))
    assert np.allclose(at["left_foot"], (0.15, 0.08, 0.1))
    assert np.allclose(at["right_toes"], (-0.15, 0.022, 0.23))
    assert at["left_lower_leg"][-1, 2] > 0.3


def test_hips_dip_when_a_plant_is_out_of_reach():
    at = tracks(Script(1, {}, (Plant("left_foot", out=0.09, ahead=0.4),)))
    assert np.allclose(at["left_foot"], (0.09, 0.08, 0.4))
    assert at["left_upper_leg"][:, 1] == pytest.approx(0.08 + np.sqrt(0.84**2 - 0.4**2), abs=0.001)


def test_planted_hands_lie_flat_and_point_ahead():
    curves = {"pelvis.up": -0.48, "pelvis.bend": 85, "pelvis.ahead": {0: 0, 0.5: 0.1}, "arm.flex": 80, "elbow.flex": 9}
    script = Script(1, curves, (Plant("hand", out=0.2, ahead=0.5),))
    at = tracks(script)
    assert np.allclose(at["right_hand"], (-0.2, 0.024, 0.5))
    assert np.allclose(at["left_middle_3"] - at["left_middle_1"], (0, 0, 0.0735))
    assert (baked(script).curves["left_hand_contact"] == 1).all()


def test_turning_walk_follows_its_arc_without_skating():
    clip = baked(replace(WALK, curves={**WALK.curves, "travel.turn": 45}))
    angle, radius = np.radians(45) * WALK.seconds, 1.3 / np.radians(45)
    travel = clip.positions(clip.duration)[0] - clip.positions(0)[0]
    assert travel == pytest.approx((radius * (1 - np.cos(angle)), 0, radius * np.sin(angle)), abs=0.003)
    assert Stride.of(clip).skate < 0.01


def test_one_off_step_marks_its_landing_and_mirrors():
    step = Script(
        1,
        {"travel.ahead": {0: 0, 0.5: 0.4, 1: 0}, "pelvis.up": -0.03, "left_knee.flex": {0.2: 20, 0.45: 60, 0.7: 20}},
        (Plant("right_foot"), Plant("left_foot", 0, 0.2), Plant("left_foot", 0.7, 1, ahead=0.2)),
        loop=False,
    )
    other = replace(step, mirror=True)
    assert baked(step).markers == (("left_down", 0.7),)
    assert baked(other).markers == (("right_down", 0.7),)
    assert tracks(step)["hips"][-1, 2] == pytest.approx(0.2)
    assert np.allclose(tracks(other)["right_toes"], tracks(step)["left_toes"] * (-1, 1, 1))
    assert baked(other).curves["right_foot_contact"].min() == 0


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (Script(1, {"knee.flx": 1}), 'no channel "knee.flx"; did you mean "knee.flex"'),
        (Script(1, plants=(Plant("left_fot"),)), 'no limb "left_fot"; did you mean "left_foot"'),
        (Script(1, plants=(Plant("left_foot", 0.8, 0.2),)), '"left_foot" must lift after it lands'),
    ],
)
def test_mistake_in_a_script_is_named(script, message):
    with pytest.raises(KinetreeError, match=f'clip "test": {message}'):
        baked(script)


def test_a_stepping_foot_goes_from_plant_to_plant_in_an_arc_of_the_height_given():
    plants = (Plant("left_foot", 0, 0.25), Plant("left_foot", 0.75, 1, ahead=0.3))
    foot = tracks(Script(1, {"pelvis.up": -0.1, "knee.flex": 30}, plants, loop=False, step_height=0.1))["left_foot"]
    assert foot[[15, 45]] == pytest.approx(np.array([[0.1, 0.08, 0], [0.1, 0.08, 0.3]]))
    assert foot[30, 2] == pytest.approx(0.15)
    assert foot[:, 1].max() == pytest.approx(0.18, abs=1e-3)


def test_a_held_knee_swings_out_rather_than_into_the_ground():
    curves = {"pelvis.up": -0.83, "pelvis.bend": 90, "thigh.flex": 30, "thigh.twist": -15, "knee.flex": 70}
    at = tracks(Script(1, curves, (Plant("foot", ahead=-0.65, loose=True),)))
    assert at["left_foot"][0] == pytest.approx([0.1, 0.08, -0.65])
    assert at["left_lower_leg"][0, 1] == pytest.approx(0.062)
    assert at["left_lower_leg"][0, 0] > 0.3


def test_poses_make_curves_in_which_one_side_replaces_both():
    first = {"knee.flex": 10, "head.turn": 5}
    curves = through({0: first, 1: varied(first, {"left_knee.flex": 40, "jaw.open": 3})})
    assert curves == {
        "left_knee.flex": {0: 10, 1: 40},
        "right_knee.flex": {0: 10, 1: 10},
        "head.turn": {0: 5, 1: 5},
        "jaw.open": {0: 0, 1: 3},
    }
