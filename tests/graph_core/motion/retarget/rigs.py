"""The mannequin rigged in other ways, real characters, and measures of how alike two motions are."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.assets import cached_asset
from graph_core.motion.asset import Asset
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Skeleton, Transforms
from tests.graph_core.motion.takes import GAITS

FILES = {
    "quaternius": "gltf/AnimationLibrary_Godot_Standard.gltf",
    "knight": "gltf/Knight.glb",
    "cesium": "gltf/CesiumMan.glb",
    "figure": "gltf/RiggedFigure.glb",
    "robot": "gltf/RobotExpressive.glb",
    "fox": "gltf/Fox.glb",
    "kenney": "fbx/kenney_character_7700_binary.fbx",
    "cmu": "bvh/dialects/cmu_131_01.bvh",
    "mixamo": "bvh/dialects/freebvh.bvh",
    "mocapbank": "bvh/dialects/mocapbank.bvh",
    "other": "bvh/other/walk.bvh",
}
SIDES = ("left", "right")
LIMBS = [
    (f"{side}_{top}", f"{side}_{end}")
    for side in SIDES
    for top, end in [
        ("upper_arm", "lower_arm"),
        ("lower_arm", "hand"),
        ("upper_leg", "lower_leg"),
        ("lower_leg", "foot"),
    ]
]


def file_of(data, name):
    """Any other name is that of an ACCAD take."""
    return "builtin:mannequin" if name == "mannequin" else data / FILES.get(name, f"bvh/accad/{name}.bvh")


def asset(data, name):
    return cached_asset(file_of(data, name), 0.01 if name == "fox" else None)


def first_clip(asset):
    return next(iter(asset.clips.values()))


def alone(clip):
    return Asset(clip.skeleton, {clip.name: clip})


def fitted(clip, character):
    return fit_clip(clip, rig_of(clip), rig_of(character))


def places(clip):
    return clip.skeleton.positions(clip.frames)


def renamed(clip, rename=None):
    names = [f"q{index}" if rename is None else rename(name) for index, name in enumerate(clip.skeleton.joints)]
    return replace(clip, skeleton=replace(clip.skeleton, joints=tuple(names)))


def from_matrices(clip, rest, frames, parents=None):
    """`clip` with its joints at other (J, 4, 4) and (F, J, 4, 4) rigid transforms in model space."""
    parents = clip.skeleton.parents if parents is None else np.array(parents)

    def local(matrices):
        above = np.where((parents < 0)[:, None, None], np.eye(4), matrices[..., parents, :, :])
        relative = np.linalg.inv(above) @ matrices
        shape = relative.shape[:-2]
        rotations = Rotation.from_matrix(relative[..., :3, :3].reshape(-1, 3, 3)).as_quat().reshape(*shape, 4)
        return Transforms(relative[..., :3, 3].copy(), rotations, np.ones((*shape, 3)))

    return replace(clip, skeleton=Skeleton(clip.skeleton.joints, parents, local(rest)), frames=local(frames))


def with_other_axes(clip, seed=0, zeroed=False):
    """The same motion with each joint's axes turned at random. `zeroed` is as in BVH: no joint is turned at rest."""
    skeleton = clip.skeleton
    axes = np.tile(np.eye(4), (len(skeleton.joints), 1, 1))
    axes[:, :3, :3] = Rotation.random(len(axes), rng=np.random.default_rng(seed)).as_matrix()
    other = from_matrices(clip, skeleton.matrices(skeleton.rest) @ axes, skeleton.matrices(clip.frames) @ axes)
    rest = other.skeleton.rest._replace(rotations=np.tile([0.0, 0, 0, 1], (len(axes), 1)))
    return replace(other, skeleton=replace(other.skeleton, rest=rest)) if zeroed else other


def in_a_pose(clip):
    """The same motion, on a skeleton that rests with its arms lowered by 50 degrees and no joint turned."""
    skeleton = clip.skeleton
    rotations = np.array(skeleton.rest.rotations)
    for side, degrees in zip(SIDES, (-50, 50), strict=True):
        rotations[skeleton.joints.index(f"{side}_upper_arm")] = Rotation.from_euler("z", degrees, True).as_quat()
    rest = skeleton.matrices(skeleton.rest._replace(rotations=rotations))
    axes = np.tile(np.eye(4), (len(rest), 1, 1))
    axes[:, :3, :3] = rest[:, :3, :3].swapaxes(1, 2)
    return from_matrices(clip, rest @ axes, skeleton.matrices(clip.frames) @ axes)


def stretched(skeleton, factors):
    """{part of a name: how many times further from its parent such a joint is}, stood on the ground again."""
    scales = [next((factor for part, factor in factors.items() if part in name), 1) for name in skeleton.joints]
    translations = skeleton.rest.translations * np.array(scales)[:, None]
    rest = skeleton.rest._replace(translations=translations)
    translations[0, 1] += skeleton.positions(skeleton.rest)[:, 1].min() - skeleton.positions(rest)[:, 1].min()
    return replace(skeleton, rest=rest)


def limb_error(positions, roles, source_positions, source_roles):
    """The most degrees between a limb and the source's, in any frame."""

    def directions(positions, roles):
        bones = np.stack([positions[:, roles[end]] - positions[:, roles[top]] for top, end in limbs])
        return bones / np.linalg.norm(bones, axis=-1, keepdims=True)

    limbs = [(top, end) for top, end in LIMBS if end in roles and end in source_roles]
    cosines = np.sum(directions(positions, roles) * directions(source_positions, source_roles), axis=-1)
    return np.degrees(np.arccos(np.clip(cosines.min(), -1, 1)))


def rotation_errors(clip, original):
    """{joint: the most degrees between its rotations in model space}"""
    a, b = (each.skeleton.rotations(each.frames) for each in (clip, original))
    degrees = np.degrees(2 * np.arccos(np.minimum(np.abs(np.sum(a * b, axis=-1)), 1))).max(axis=0)
    return dict(zip(clip.skeleton.joints, degrees, strict=True))


def standing_feet(rig):
    """The ankles and toes, and their heights in the rig's stance."""
    joints = [rig.roles[role] for side in SIDES for role in (f"{side}_foot", f"{side}_toes") if role in rig.roles]
    heights = rig.body.places[joints, 1]
    return joints, heights - heights[0] + rig.ankle_height


def playing(data, character, source, **fields):
    graph = kt.Graph()
    for name, file in (("character", character), ("source", source)):
        graph.add_asset(file_of(data, file), name, scale=0.01 if file == "fox" else None)
    graph.set_character("character")
    graph.connect(graph.add_node("clip", "clip", asset="source", **fields))
    return graph


def gait_blend(data, character, weight):
    """One cycle of the ACCAD walk, blended with one of the run."""
    graph = kt.Graph()
    graph.set_character(graph.add_asset(file_of(data, character), "character"))
    for name, (first, last, _) in GAITS.items():
        graph.add_node("clip", name, asset=graph.add_asset(file_of(data, name), name), start=first / 30, end=last / 30)
    graph.connect(graph.add_node("blend", "gait", a={"node": "walk"}, b={"node": "run"}, weight=weight))
    return graph


def record(graph, seconds=4):
    """(F, J, 3) at 60 Hz, and the character as it ends."""
    character, frames = kt.Character(graph), []
    for _ in range(round(60 * seconds)):
        character.step(1 / 60)
        frames.append(character.positions)
    return np.array(frames), character
