from functools import cache

import numpy as np
import pytest

from graph_core.mannequin import mannequin
from tests.graph_core.mannequin.measures import ACCAD_HEIGHT, Stride, halfway, sole_heights

CLIPS, SKELETON = mannequin().clips, mannequin().skeleton
GAITS = {"walk": 1.3, "jog": 3.0, "run": 5.0}
every_clip = pytest.mark.parametrize("name", ["idle", *GAITS])
every_gait = pytest.mark.parametrize("name", GAITS)


@cache
def stride(name):
    return Stride.of(CLIPS[name])


def span(values):
    return values.min(), values.max()


def test_idle_comes_first_and_clips_are_baked_once():
    assert list(CLIPS)[:4] == ["idle", "walk", "jog", "run"]
    assert mannequin().clips["walk"] is CLIPS["walk"]
    assert "fly" not in CLIPS
    assert CLIPS.get("fly") is None


@every_clip
def test_loop_closes_but_for_its_travel(name):
    clip = CLIPS[name]
    travel = clip.positions(clip.duration) - clip.positions(0)
    assert np.allclose(travel, (0, 0, GAITS.get(name, 0) * clip.duration), atol=1e-6)
    assert np.allclose(clip.frames.rotations[0], clip.frames.rotations[-1], atol=1e-6)
    assert np.allclose(np.linalg.norm(clip.frames.rotations, axis=-1), 1)
    assert clip.frame_time <= 1 / 60


@every_clip
def test_toes_keep_their_place_while_the_foot_is_in_contact_and_down(name):
    clip = CLIPS[name]
    for side in ("left", "right"):
        toes = stride(name).at[f"{side}_toes"]
        down = (clip.curves[f"{side}_foot_contact"] == 1) & (toes[:, 1] < 0.022 + 1e-9)
        assert down.mean() > 0.15
        assert np.abs(np.diff(toes, axis=0))[down[1:] & down[:-1]].max() < 1e-6


@every_clip
def test_sole_touches_the_ground_in_contact_and_never_sinks(name):
    clip = CLIPS[name]
    soles, contact = sole_heights(mannequin(), clip.frames), clip.curves["left_foot_contact"]
    assert soles.min() > -0.002
    assert soles[contact == 1].max() < 0.005
    assert (soles[contact == 0] > 0.005).all()


@every_clip
def test_knee_never_locks_or_snaps(name):
    knee = stride(name).knee
    assert knee.min() > 2
    # Degrees a frame, each frame. The sharpest change is the impact of landing.
    assert np.abs(np.diff([*knee, knee[1]], 2)).max() < 7


@every_gait
def test_markers_are_heel_strikes_half_a_stride_apart(name):
    clip = CLIPS[name]
    assert clip.markers == (("left_down", 0), ("right_down", pytest.approx(clip.duration / 2)))
    for side, frame in (("left", 0), ("right", clip.frame_count // 2)):
        contact = clip.curves[f"{side}_foot_contact"][:-1]
        assert contact[frame] == pytest.approx(1)
        assert contact[frame - 1] < 1
        assert stride(name).at[f"{side}_toes"][frame, 1] > 0.03
        assert stride(name).at[f"{side}_foot"][frame, 2] > stride(name).at["hips"][frame, 2] + 0.15


@every_gait
def test_foot_leaves_from_its_toes(name):
    last = np.argmax(CLIPS[name].curves["left_foot_contact"] < 1) - 1
    assert stride(name).at["left_foot"][last, 1] > 0.14


@pytest.mark.parametrize(("name", "low", "high"), [("walk", 0, 0), ("jog", 0.15, 0.4), ("run", 0.4, 0.6)])
def test_only_the_running_gaits_fly(name, low, high):
    left = sole_heights(mannequin(), CLIPS[name].frames)[:-1]
    assert low <= np.mean(np.minimum(left, np.roll(left, len(left) // 2)) > 0.005) <= high


@pytest.mark.parametrize(("name", "sign"), [("walk", 1), ("jog", -1), ("run", -1)])
def test_walker_vaults_over_the_stance_leg_and_runner_sinks_into_it(name, sign):
    at = stride(name).at
    half = len(at["hips"]) // 2
    midstance = np.abs(at["left_foot"] - at["hips"])[:half, 2].argmin()
    assert sign * (at["hips"][midstance, 1] - at["hips"][:, 1].mean()) > stride(name).bob / 4
    assert at["hips"][midstance, 0] - at["hips"][:, 0].mean() > 0.005
    assert at["left_upper_leg"][midstance, 1] > at["right_upper_leg"][midstance, 1]
    assert stride(name).knee[: half // 2].max() > stride(name).knee[0] + 10


@every_gait
def test_arms_and_chest_counter_the_legs_under_a_steady_head(name):
    gait = stride(name)
    assert np.corrcoef(gait.arm, gait.thigh)[0, 1] < -0.8
    assert np.corrcoef(gait.twist("upper_arm"), gait.twist("upper_leg"))[0, 1] < -0.8
    assert np.ptp(gait.twist("eye")) < 4


def test_idle_breathes_and_shifts_its_weight():
    idle = stride("idle")
    assert 0.03 < idle.sway < 0.06
    assert 0.002 < np.ptp((idle.at["left_upper_arm"] + idle.at["right_upper_arm"])[:, 1] / 2) < 0.015
    assert idle.skate < 1e-6
    assert CLIPS["idle"].markers == ()


@pytest.mark.parametrize("name", ["walk", "run"])
def test_gait_matches_the_captured_take(data, name):
    ours, real = stride(name), Stride.captured(data, name)
    assert ours.speed == pytest.approx(real.speed, rel=0.02)
    assert ours.seconds == pytest.approx(real.seconds, rel=0.1)
    for length in ("bob", "sway", "lift"):
        assert getattr(ours, length) / 1.75 == pytest.approx(getattr(real, length) / ACCAD_HEIGHT, rel=0.2), length
    for angle in ("thigh", "knee", "arm"):
        assert span(getattr(ours, angle)) == pytest.approx(span(getattr(real, angle)), abs=10), angle
    assert ours.elbow.max() == pytest.approx(real.elbow.max(), abs=10)
    assert ours.grounded == pytest.approx(real.grounded, abs=0.15)
    assert ours.skate < real.skate


@pytest.mark.parametrize("name", ["walk", "run"])
def test_limbs_follow_the_captured_curves_through_the_stride(data, name):
    strides = stride(name), Stride.captured(data, name)
    phases = np.linspace(0, 1, 100, endpoint=False)
    for angle in ("thigh", "knee", "arm"):
        curves = []
        for gait in strides:
            # The takes have no markers, so both start where the ankle is furthest ahead.
            ahead = (gait.at["left_foot"] - gait.at["hips"])[:-1, 2]
            times = (np.arange(len(ahead)) - ahead.argmax()) / len(ahead)
            curves.append(np.interp(phases, times, getattr(gait, angle)[:-1], period=1))
        assert np.corrcoef(curves)[0, 1] > 0.85, angle


@pytest.mark.parametrize(
    ("slower", "faster"),
    [
        ("idle", "stroll"),
        ("stroll", "walk"),
        ("walk", "jog"),
        ("jog", "run"),
        ("idle", "stoop"),
        ("stoop", "crouch"),
        ("walk", "prowl"),
        ("prowl", "sneak"),
        ("lie", "crawl"),
    ],
)
def test_even_blend_of_neighbours_keeps_a_foot_near_the_ground(slower, faster):
    heights = SKELETON.positions(halfway(CLIPS[slower], CLIPS[faster], np.linspace(0, 1, 101)))[..., 1]
    assert -0.005 < heights.min() < 0.03
