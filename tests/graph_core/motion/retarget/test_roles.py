import re

import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.retarget.rig import joint_roles, rig_of
from graph_core.motion.retarget.roles import ROLES
from graph_core.motion.retarget.words import other_side
from graph_core.motion.skeleton import Skeleton, Transforms
from tests.graph_core.motion.retarget.rigs import alone, asset, first_clip, playing, record, renamed
from tests.graph_core.motion.takes import built_in

MAIN = [
    "hips",
    "head",
    *(f"left_{part}" for part in ["upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot"]),
]
PARTS = [
    "hips",
    "spine",
    "chest",
    "upper_chest",
    "neck",
    "head",
    "shoulder",
    "upper_arm",
    "lower_arm",
    "hand",
    "upper_leg",
    "lower_leg",
    "foot",
    "toes",
]
# A pattern for central joints, one for sided joints, the two sides, and a name for each of PARTS.
SCHEMES = {
    "unreal": "{} {}_{side} l r pelvis spine_01 spine_02 spine_03 neck_01 head clavicle upperarm lowerarm hand thigh "
    "calf foot ball",
    "vroid": "J_Bip_C_{} J_Bip_{side}_{} L R Hips Spine Chest UpperChest Neck Head Shoulder UpperArm LowerArm Hand "
    "UpperLeg LowerLeg Foot ToeBase",
    "vrm": "{} {side}{} left right hips spine chest upperChest neck head Shoulder UpperArm LowerArm Hand UpperLeg "
    "LowerLeg Foot Toes",
    "rigify": "DEF-{} DEF-{}.{side} L R spine spine.001 spine.002 spine.003 spine.004 spine.006 shoulder upper_arm "
    "forearm hand thigh shin foot toe",
    "asf": "{} {side}{} l r root lowerback upperback thorax upperneck head clavicle humerus radius hand femur tibia "
    "foot toes",
    "shouted": "RIG|{} RIG|{side}{} LEFT RIGHT HIPS A B C NECK HEAD COLLAR SHOULDER ELBOW WRIST HIP KNEE ANKLE TOE",
}


def test_the_mannequins_joints_are_named_after_their_roles():
    assert kt.Character(kt.load("builtin:mannequin")).roles == {role: role for role in ROLES}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_naming_scheme_is_understood(scheme):
    central, sided, left, right, *names = SCHEMES[scheme].split()
    words = dict(zip(PARTS, names, strict=True))
    wanted = {part: central.format(words[part]) for part in PARTS[:6]}
    for side, mark in (("left", left), ("right", right)):
        wanted |= {f"{side}_{part}": sided.format(words[part], side=mark) for part in PARTS[6:]}
    # With its sides named the wrong way round, a body shows that its names were read, and not its shape.
    clip = renamed(built_in("walk"), lambda joint: wanted.get(other_side(joint), f"x{ROLES.index(joint)}"))
    found = joint_roles(alone(clip))
    assert {role: found.get(role) for role in wanted} == wanted


@pytest.mark.parametrize(
    ("name", "joints"),
    [
        ("walk", "Hips Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot"),
        ("cmu", "Hips Head LeftShoulder LeftElbow LeftWrist LeftHip LeftKnee LeftAnkle"),
        ("kenney", "Hips Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot"),
        ("knight", "hips head upperarm.l lowerarm.l hand.l upperleg.l lowerleg.l foot.l"),
        ("robot", "Body Head UpperArm.L LowerArm.L Palm2.L UpperLeg.L LowerLeg.L Foot.L"),
        ("figure", "node_2 node_20 node_16 node_17 node_18 node_7 node_8 node_9"),
        ("cesium", "node_2 node_20 node_16 node_17 node_18 node_7 node_8 node_9"),
    ],
)
def test_real_rigs_get_their_roles(data, name, joints):
    roles = joint_roles(asset(data, name))
    assert [roles.get(role, "-") for role in MAIN] == joints.split()


@pytest.mark.parametrize("name", ["mannequin", "walk", "crawl", "cmu", "mixamo", "mocapbank", "quaternius", "kenney"])
def test_shape_alone_gives_the_roles_that_names_do(data, name):
    by_name, by_shape = rig_of(asset(data, name)).roles, rig_of(renamed(first_clip(asset(data, name)))).roles
    fingers = name in ("mannequin", "mixamo", "quaternius")
    compared = [role for role in by_name if not re.search("eye|jaw" if fingers else r"eye|jaw|\d", role)]
    assert {role: by_shape.get(role) for role in compared} == {role: by_name[role] for role in compared}


def test_controls_and_twist_bones_with_a_limbs_name_get_no_role():
    skeleton = built_in("walk").skeleton
    decoys = ("ik_foot_l", "LeftHandIK", "left_lower_leg_twist", "MCH-thigh.L", "LeftKneeCtrl", "foot.L")
    count = len(decoys)
    rest = Transforms(*(np.vstack([track[:1].repeat(count, 0), track]) for track in skeleton.rest))
    parents = np.concatenate([[-1] * count, np.where(skeleton.parents < 0, -1, skeleton.parents + count)])
    roles = rig_of(Skeleton((*decoys, *skeleton.joints), parents, rest)).roles
    assert roles == {role: skeleton.joints.index(role) + count for role in ROLES}


def test_corrections_are_saved_and_used(data, tmp_path):
    graph = playing(data, "knight", "mannequin", clip="walk")
    graph.set_asset("character", roles={"left_hand": "wrist.l", "right_upper_arm": "", "right_lower_arm": ""})
    graph.save(tmp_path / "graph.json")
    _, character = record(kt.load(tmp_path / "graph.json"), 0.3)
    assert character.roles["left_hand"] == "wrist.l" and "right_upper_arm" not in character.roles
    knight = asset(data, "knight")
    turned = np.abs(np.sum(character.local_rotations * knight.skeleton.rest.rotations, axis=1)) < 0.9999
    moves = dict(zip(knight.joints, turned, strict=True))
    assert moves["upperarm.l"] and not moves["upperarm.r"] and not moves["hand.l"]
    assert joint_roles(knight)["left_hand"] == "hand.l"


def test_a_sources_corrections_hold_for_its_clips_in_a_slot_too(data):
    graph = playing(data, "mannequin", "walk")
    graph.set_asset("source", roles={"left_upper_arm": ""})
    graph.connect(graph.add_node("slot", "slot", base={"node": "clip"}))
    _, character = record(graph, 0.1)
    character.play_clip(first_clip(kt.read_asset(data / "bvh/accad/run.bvh")))
    character.step(0.5)
    arms = [character.joints.index(f"{side}_upper_arm") for side in ("left", "right")]
    assert character.weights == {"slot": 1}
    assert (np.abs(character.local_rotations[arms, 3]) > 0.9999).tolist() == [True, False]


@pytest.mark.parametrize(
    ("roles", "role", "cause"),
    [
        ({"lefthand": "left_hand"}, "lefthand", 'no role "lefthand"; did you mean "left_hand"'),
        ({"head": "haed"}, "head", 'no joint "haed"; did you mean "head"'),
        ({"head": 3}, "head", "expected the name of a joint in quotes"),
        ({"neck": "head", "head": "head"}, "head", 'given the role "neck" as well'),
        ({"left_foot": "left_upper_leg", "left_upper_leg": ""}, "left_foot", "should be below"),
    ],
)
def test_a_wrong_correction_is_a_problem_at_its_role(roles, role, cause):
    graph = playing(None, "mannequin", "mannequin")
    graph.set_asset("character", roles=roles)
    problem = graph.problems[0]
    assert problem.field == ("roles", role) and cause in problem.cause


@pytest.mark.parametrize(
    "pair",
    [
        "left_down right_down",
        "eyeBlinkLeft eyeBlinkRight",
        "hand.l hand.r",
        "LThumb RThumb",
        "lfemur rfemur",
        "LEFTARM RIGHTARM",
        "left_to_right right_to_left",
        "land land",
        "bright bright",
        "leftover leftover",
        "ring ring",
        "步 步",
    ],
)
def test_a_name_has_its_side_exchanged(pair):
    name, opposite = pair.split()
    assert (other_side(name), other_side(opposite)) == (opposite, name)
