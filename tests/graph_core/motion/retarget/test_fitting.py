from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.errors import KinetreeError
from graph_core.motion.measures import foot_skate
from graph_core.motion.retarget.mirroring import mirror_clip
from graph_core.motion.retarget.rig import correct_roles, rig_of
from graph_core.motion.retarget.roles import ROLES
from graph_core.motion.skeleton import Skeleton, Transforms
from tests.graph_core.motion.retarget import rigs
from tests.graph_core.motion.retarget.rigs import asset, first_clip, fitted, limb_error, places, renamed
from tests.graph_core.motion.takes import built_in, chain, under_root_bone, with_track

CHARACTERS = ["mannequin", "quaternius", "knight", "cesium", "kenney"]
RIGGINGS = {
    "nameless": renamed,
    "other axes": rigs.with_other_axes,
    "A-pose": rigs.in_a_pose,
    "all at once": lambda clip: under_root_bone(
        renamed(rigs.with_other_axes(rigs.in_a_pose(clip), 1)), Rotation.from_euler("x", -90, True), 0.01
    ),
}
# Without its tip, the last bone of a finger has no direction.
BODY = [joint for joint in built_in("run").skeleton.joints if not joint.endswith(("_3", "eye", "jaw"))]


@pytest.mark.parametrize("rigging", RIGGINGS)
def test_the_same_motion_on_another_rig_comes_back_as_it_was(rigging):
    clip = built_in("run")
    back = fitted(RIGGINGS[rigging](clip), asset(None, "mannequin"))
    errors = rigs.rotation_errors(back, clip)
    assert max(errors[joint] for joint in BODY) < 1
    assert np.abs(places(back) - places(clip)).max() < 0.01


@pytest.mark.parametrize("rigging", RIGGINGS)
def test_another_rig_is_given_the_motion_that_it_would_have_had(rigging):
    clip = built_in("run")
    wanted = RIGGINGS[rigging](clip)
    assert np.abs(places(fitted(clip, wanted.skeleton)) - places(wanted))[:, 1:].max() < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_a_rest_pose_that_is_no_stance_is_found_from_the_motion(seed):
    clip = built_in("walk")
    back = fitted(rigs.with_other_axes(clip, seed, zeroed=True), asset(None, "mannequin"))
    roles = rig_of(clip).roles
    assert limb_error(places(back), roles, places(clip), roles) < 10
    errors = rigs.rotation_errors(back, clip)
    assert max(errors[joint] for joint in ("hips", "upper_chest", "head", "left_foot", "right_upper_leg")) < 10


def test_a_mirrored_ancestor_changes_nothing():
    clip = built_in("run")
    rest = clip.skeleton.rest
    flipped = np.array([[-1.0, 1, 1], [-1, 1, 1], *rest.scales[1:]])
    rigged = under_root_bone(renamed(clip)).skeleton
    rigged = replace(rigged, rest=rigged.rest._replace(scales=flipped))
    assert np.abs(places(fitted(clip, rigged))[:, 1:] - places(clip)).max() < 0.01


@pytest.mark.parametrize("name", CHARACTERS)
def test_the_blended_gaits_drive_each_character_with_its_feet_planted(data, name):
    source, rig = rig_of(asset(data, "walk")), rig_of(asset(data, name))
    feet, heights = rigs.standing_feet(rig)
    size = rig.body.places[rig.roles["left_upper_leg"], 1] / 1.01  # the actor's hip joints are that high
    for weight in (1, 0.5, 0):
        theirs, actor = rigs.record(rigs.gait_blend(data, "walk", weight), 2.3)
        ours, character = rigs.record(rigs.gait_blend(data, name, weight), 2.3)
        assert limb_error(ours, rig.roles, theirs, source.roles) < 10
        assert character.position == pytest.approx(size * actor.position, rel=0.05, abs=0.01)
    assert foot_skate(ours, 1 / 60, feet, heights) < 1.5 * foot_skate(
        theirs, 1 / 60, *rigs.standing_feet(source)
    ) * max(size, 1)
    assert np.abs((ours[:, feet, 1] - heights).min(axis=1)).max() < 0.02 * max(size, 1)
    assert np.ptp(ours[:, rig.roles["hips"], 1]) < 0.045


@pytest.mark.parametrize("source", ["idle", "cmu", "mixamo", "mocapbank", "other", "cesium", "robot", "kenney"])
def test_any_humanoid_drives_the_mannequin(data, source):
    theirs, mannequin = asset(data, source), asset(data, "mannequin")
    clip = first_clip(theirs)
    ours = rigs.fit_clip(clip, rig_of(theirs), rig_of(mannequin))
    assert limb_error(places(ours), rig_of(mannequin).roles, places(clip), rig_of(theirs).roles) < 10
    toes = places(ours)[:, [mannequin.joints.index(f"{side}_toes") for side in rigs.SIDES], 1]
    assert 0.005 < toes.min() < 0.06


def test_someone_standing_has_flat_feet_a_level_head_and_palms_toward_the_thighs(data):
    mannequin = asset(data, "mannequin")
    clip = fitted(first_clip(asset(data, "idle")), mannequin)
    matrices = dict(zip(mannequin.joints, mannequin.skeleton.matrices(clip.sample(1.0)), strict=True))
    for joint in ("head", "hips", "left_foot", "right_foot"):
        assert np.degrees(np.arccos(matrices[joint][1, 1])) < 8, joint
    left, forward = matrices["hips"][:3, 0], matrices["hips"][:3, 2]
    assert matrices["head"][:3, 2] @ forward > 0.95
    # The back of the mannequin's hand is its +Y.
    assert matrices["left_hand"][:3, 1] @ left > 0.6 and matrices["right_hand"][:3, 1] @ left < -0.6
    assert matrices["left_foot"][1, 3] == pytest.approx(0.08, abs=0.005)


def test_the_same_rig_with_other_proportions_keeps_its_own_bones():
    clip = built_in("walk")
    tall = rigs.stretched(clip.skeleton, {"lower_leg": 1.5, "foot": 1.5, "toes": 1, "hand": 0.7})
    played = fitted(clip, tall)
    assert np.abs(played.frames.translations[:, 1:] - tall.rest.translations[1:]).max() < 1e-9
    travel = [np.ptp(each.frames.translations[:, 0, 2]) for each in (played, clip)]
    assert travel[0] / travel[1] == pytest.approx((1.5 * 0.84 + 0.08) / 0.92, rel=0.01)
    assert foot_skate(places(played), clip.frame_time, *rigs.standing_feet(rig_of(tall))) < 2


def test_a_joint_with_no_role_follows_its_namesake():
    def with_tail(skeleton):
        rest = Transforms(*(np.vstack([track, track[1]]) for track in skeleton.rest))
        return Skeleton((*skeleton.joints, "tail"), np.append(skeleton.parents, 0), rest)

    mannequin, wag = built_in("walk").skeleton, Rotation.from_euler("y", 40, True).as_quat()
    source = with_tail(mannequin)
    clip = replace(chain(1), skeleton=source, frames=Transforms(*(track[None] for track in source.rest)))
    played = fitted(with_track(clip, -1, rotations=wag), with_tail(rigs.stretched(mannequin, {"foot": 1.3})))
    assert played.frames.rotations[0, -1] == pytest.approx(wag)


@pytest.mark.parametrize("alter", [lambda clip: clip, rigs.with_other_axes], ids=["same axes", "other axes"])
def test_an_animal_twice_the_size_takes_its_clips_by_name(data, alter):
    fox, large = asset(data, "fox"), kt.read_asset(rigs.file_of(data, "fox"), scale=0.02)
    played = fitted(fox.clips["Run"], alter(large.clips["Run"]).skeleton)
    assert places(played) == pytest.approx(2 * places(fox.clips["Run"]), abs=1e-4)


def test_feet_that_hang_from_the_root_stay_on_their_shins(data):
    robot = asset(data, "robot")
    joints = [robot.joints.index(joint) for joint in ("LowerLeg.L", "Foot.L")]
    knee, foot = places(fitted(built_in("run"), robot))[:, joints].swapaxes(0, 1)
    length = np.linalg.norm(np.subtract(*robot.skeleton.positions(robot.skeleton.rest)[joints]))
    assert np.linalg.norm(knee - foot, axis=1) == pytest.approx(length, abs=1e-4)
    assert np.ptp(foot[:, 1]) > 0.3


def test_control_bones_are_not_left_behind(data):
    positions, character = rigs.record(rigs.playing(data, "knight", "run", loop=False), 1.4)
    assert np.linalg.norm(character.position) > 2
    assert np.linalg.norm(positions[-1] - character.position, axis=1).max() < 1.5


def test_curves_and_markers_carry_over_and_the_work_is_done_once(data):
    clip, knight = built_in("walk"), asset(data, "knight")
    played = fitted(clip, knight)
    assert played.markers == clip.markers != () and played.curves.keys() == clip.curves.keys() != set()
    assert fitted(clip, knight) is played


@pytest.mark.parametrize(
    ("character", "source", "lack"),
    [("fox", "mannequin", "the character stands on four legs"), ("knight", "fox", "skeleton stands on four legs")],
)
def test_no_match_is_a_problem_that_lists_the_joints(data, character, source, lack):
    [problem] = rigs.playing(data, character, source).problems
    assert lack in problem.cause and '"b_Hip_01"' in problem.cause and '"hips"' in problem.cause


def test_a_prop_is_refused_by_a_humanoid():
    with pytest.raises(KinetreeError, match='has no joint for "hips"'):
        fitted(chain(2), asset(None, "mannequin"))


def test_a_clip_of_one_joint_leaves_it_where_the_character_has_it():
    nod, mannequin = Rotation.from_euler("x", 20, True).as_quat(), asset(None, "mannequin")
    played = fitted(kt.make_clip({"head": None}, {"head": nod}), mannequin)
    assert played.frames.translations[0] == pytest.approx(mannequin.skeleton.rest.translations)
    assert played.frames.rotations[0, mannequin.joints.index("head")] == pytest.approx(nod)


@pytest.mark.parametrize("seed", range(12))
def test_any_corrections_give_problems_or_a_finite_pose(seed):
    random, mannequin = np.random.default_rng(seed), asset(None, "mannequin")
    roles = [role for role in ROLES if not role[-1].isdigit()]
    wanted = {
        str(role): str(random.choice(["", *roles], p=[0.5] + [0.5 / len(roles)] * len(roles)))
        for role in random.choice(roles, 5)
    }
    odd, plain = rig_of(correct_roles(mannequin, wanted)[0]), rig_of(renamed(built_in("walk")))
    for clip, source, target in ((built_in("walk"), odd, plain), (renamed(built_in("walk")), plain, odd)):
        try:
            played = mirror_clip(rigs.fit_clip(clip, source, target), target)
        except KinetreeError as error:
            assert "has no joint for" in str(error)
        else:
            assert np.isfinite(places(played)).all()


def test_feet_that_hang_from_the_root_stay_on_their_shins_through_a_seam(data):
    robot, actor = asset(data, "robot"), asset(data, "walk")
    played, source = (rigs.record(rigs.gait_blend(data, name, 1), 1)[0] for name in ("robot", "walk"))
    assert rigs.limb_error(played, rig_of(robot).roles, source, rig_of(actor).roles) < 10


def test_a_hand_with_no_wrist_turns_in_one_piece(data):
    robot = asset(data, "robot")
    played = places(fitted(asset(data, "quaternius").clips["Sword_Attack"], robot))
    knuckles = played[:, [robot.joints.index(name) for name in ("Palm1.R", "Index.R", "Ring1.R", "Thumb.R")]]
    assert np.ptp(np.linalg.norm(knuckles[:, :, None] - knuckles[:, None], axis=-1), axis=0).max() < 1e-3
