"""What holds for every clip, and for those that are made to follow one another."""

from functools import cache

import numpy as np
import pytest

import graph_core as kt
from graph_core.mannequin import mannequin
from graph_core.motion.measures import second_differences
from tests.graph_core.mannequin.measures import skinned

CLIPS, SKELETON = mannequin().clips, mannequin().skeleton
# Metres a second to the left and forward, and degrees a second to the left.
GAITS = {
    "stroll": (0, 0.5, 0),
    "walk_backwards": (0, -0.8, 0),
    "side_step_left": (0.55, 0, 0),
    "side_step_right": (-0.55, 0, 0),
    "sidle_left": (0.5, 0, 0),
    "walk_turn_left": (0, 1.3, 50),
    "walk_turn_right": (0, 1.3, -50),
    "step_in_place": (0, 0, 0),
    "turn_left": (0, 0, 90),
    "stroll_circle_left": (0, 0.5, 90),
    "walk_circle_left": (0, 1.3, 90),
    "jog_circle_left": (0, 3, 90),
    "run_circle_left": (0, 5, 90),
    "prowl": (0, 1.05, 0),
    "sneak": (0, 0.8, 0),
    "limp": (0, 0.65, 0),
    "limp_crouched": (0, 0.65, 0),
    "crawl": (0, 0.4, 0),
    "drag": (0, 0.26, 0),
}
GESTURES = [
    "beat",
    "offer",
    "wave",
    "shrug",
    "negate",
    "self",
    "count",
    "size",
    "thumbs_up",
    "come_here",
    "think",
    "stop",
]
# The loops that a clip starts from and ends in, at their first frames. None is mid-stride, or dead.
ENDS = {
    "stand_to_walk": ("idle", None),
    "walk_to_stand": ("stroll", "idle"),
    "stoop_to_prowl": ("stoop", None),
    "prowl_to_stoop": ("prowl", "stoop"),
    "crouch_to_sneak": ("crouch", None),
    "sneak_to_crouch": ("sneak", "crouch"),
    "crouch_to_lie": ("crouch", "lie"),
    "lie_to_crouch": ("lie", "crouch"),
    **dict.fromkeys(["attack", "grab", "dodge", "wave", "point", "hit_small", "hit_big"], ("idle", "idle")),
    **{f"{name}_lying": ("lie", "lie") for name in ["attack", "grab", "dodge", "hit_small", "hit_big"]},
    **{f"gesture_{name}": ("idle", "idle") for name in GESTURES},
    **dict.fromkeys(
        ["cross_arms", "hands_on_hips", "hands_behind", "open_arms", "cross_legs", "part_legs"], ("idle", None)
    ),
    **dict.fromkeys(["cross_legs_seated", "part_legs_seated"], ("sit", None)),
    "sit_down": ("idle", "sit"),
    "stand_up": ("sit", "idle"),
    "squat_down": ("idle", "squat"),
    "squat_up": ("squat", "idle"),
    "lie_down": ("squat", "recline"),
    "get_up": ("recline", "squat"),
    "die": ("idle", None),
    "die_crouched": ("crouch", None),
    "die_lying": ("lie", None),
}
NAMES = ["idle", "walk", "jog", "run", "stoop", "crouch", "lie", "sit", "squat", "recline", *GAITS, *ENDS]
every_clip = pytest.mark.parametrize("name", NAMES)


@cache
def positions(name):
    return SKELETON.positions(CLIPS[name].frames)


def shape(name, frame):
    return positions(name)[frame] - positions(name)[frame, 0] * (1, 0, 1)


def test_the_clips_have_their_permanent_names():
    assert sorted(CLIPS) == sorted([*NAMES, "reaches", "reaches_seated"])


@every_clip
def test_skin_stays_out_of_the_ground_and_only_running_leaves_it(name):
    clip = CLIPS[name]
    lowest = skinned(mannequin(), clip.sample(np.linspace(0, clip.duration, 24)), slice(None, None, 3))[..., 1].min(1)
    assert lowest.min() > -0.01
    assert lowest.max() < 0.01 or name.startswith(("jog", "run"))


@every_clip
def test_no_joint_snaps(name):
    clip = CLIPS[name]
    assert second_differences(SKELETON.positions(clip.sample(np.arange(0, clip.duration, 1 / 60)))).max() < 0.06


@every_clip
def test_a_limb_in_contact_keeps_a_point_in_place(name):
    for curve, contact in CLIPS[name].curves.items():
        end = SKELETON.joints.index(curve.removesuffix("_contact"))
        points = positions(name)[:, [end, end + 1]]
        moves = np.linalg.norm(np.diff(points[..., ::2], axis=0), axis=-1).min(axis=1) / CLIPS[name].frame_time
        # The median, since both joints move a little while a foot rocks on its heel.
        held = (contact[1:] == 1) & (contact[:-1] == 1)
        assert not held.any() or np.median(moves[held]) < 0.005, curve


@pytest.mark.parametrize("name", GAITS)
def test_gait_loops_and_carries_a_character_at_its_velocity(name):
    clip, graph = CLIPS[name], kt.Graph()
    assert np.allclose(clip.frames.rotations[0, 1:], clip.frames.rotations[-1, 1:], atol=1e-6)
    graph.connect(graph.add_node("clip", asset=graph.add_asset("builtin:mannequin"), clip=name))
    walker = kt.Character(graph)
    walker.step(0.002)
    (left, _, ahead), turn = walker.root_delta
    # In a turn the hips, which the character follows, keep inside the path and so go a little slower.
    assert (left / 0.002, ahead / 0.002, turn / 0.002) == pytest.approx(
        GAITS[name], abs=0.04 if GAITS[name][2] else 0.005
    )


@pytest.mark.parametrize("name", ENDS)
def test_clip_starts_and_ends_on_the_loops_that_it_joins(name):
    for frame, loop in zip((0, -1), ENDS[name], strict=True):
        if loop:
            # A stop lands its foot as wide as it will stand, which is wider than it walks.
            allowed = 0.05 if loop in GAITS else 0.005
            assert np.linalg.norm(shape(name, frame) - shape(loop, 0), axis=-1).max() < allowed, loop


def test_every_death_ends_in_one_pose():
    assert shape("die", -1) == pytest.approx(shape("die_crouched", -1), abs=1e-3)
    assert shape("die", -1) == pytest.approx(shape("die_lying", -1), abs=1e-3)


@pytest.mark.parametrize("name", ["side_step_left", "side_step_right", "sidle_left"])
def test_side_steps_never_cross_the_feet(name):
    left, right = (positions(name)[:, SKELETON.joints.index(f"{side}_foot"), 0] for side in ("left", "right"))
    assert (left - right).min() > 0.1
