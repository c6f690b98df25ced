"""Which joints of a character become rigid parts, and their shapes, masses and limits."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, Indices, frozen, unit
from graph_core.motion.asset import Asset
from graph_core.motion.bones import bone_ends
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import Rig, rig_of
from graph_core.motion.retarget.roles import ARM, SIDES, SPINE, role_above, sided
from graph_core.motion.retarget.stance import FORWARD, LEFT, UP
from graph_core.physics.capsules import Capsule, around_bones, around_skin, skin_points
from graph_core.physics.engines import Engine, Part

MOST_PARTS = 32
LARGEST_STATE = 100_000  # numbers that an engine may keep for a character
_SHORTEST_BONE = 0.04  # of the body's size
_LIGHTEST = 0.008  # of the whole; an engine can't hold a heavy part by a far lighter one

# For the left side in a T-pose: the bone, the axis of bending, and in degrees the bend, the lean and the twist.
# A limp body stays within less than a gymnast can reach, and the chain of the spine adds up.
_RANGES = {
    "hips": (UP, LEFT, (0, 0), (0, 0), 0),
    **dict.fromkeys(SPINE, (UP, LEFT, (-14, 25), (-14, 14), 15)),
    **dict.fromkeys(("neck", "head"), (UP, LEFT, (-22, 25), (-18, 18), 35)),
    "left_upper_arm": (LEFT, -FORWARD, (-65, 105), (-65, 70), 80),
    "left_lower_arm": (LEFT, -UP, (3, 135), (-2, 2), 70),
    "left_hand": (LEFT, -FORWARD, (-45, 50), (-20, 20), 10),
    "left_upper_leg": (-UP, -LEFT, (-15, 105), (-35, 15), 35),
    "left_lower_leg": (-UP, LEFT, (2, 130), (-1, 1), 8),
    "left_foot": (FORWARD, LEFT, (-25, 50), (-12, 12), 15),
}
_SHOULDER = np.radians(-40) * UP  # the middle of an arm's reach is ahead of the T-pose
_ANY_JOINT = (-40, 40), (-25, 25), (-12, 12)
_MIRROR = np.array([-1, 1, 1])


@dataclass(frozen=True, eq=False)
class Ragdoll:
    parts: tuple[Part, ...]  # none is pinned, and they weigh 1 in all
    joints: Indices  # (P,)
    axes: Floats  # (P, 4) a joint's rotation in model space, times this, is its part's
    owners: Indices  # (J,) the part at or above each joint in the skeleton; -1 for none
    arms: tuple[tuple[int, ...], ...]  # the three parts of each


@kept_while_used(recent=8)
def ragdoll_of(character: Asset) -> Ragdoll:
    rig = rig_of(character)
    skeleton, pose = rig.skeleton, rig.skeleton.rest if rig.lack else rig.body.t_pose()
    frames, turns = skeleton.matrices(pose), posing.model_rotations(skeleton, pose)
    places, tails = frames[:, :3, 3], np.einsum("jik,jk->ji", frames[:, :3, :3], bone_ends(skeleton))
    size = float(np.ptp(np.concatenate([places, places + tails]), axis=0).max())
    if not size > 1e-6:
        raise KinetreeError("this character has no bone of any length to make a ragdoll of")
    roles = {} if rig.lack else {role: joint for role, joint in rig.roles.items() if _left(role) in _RANGES}
    joints = list(roles.values()) or _longest_bones(rig, np.linalg.norm(tails, axis=1) / size)

    owners = np.full(len(skeleton.joints) + 1, -1)
    for joint, parent in enumerate(skeleton.parents):
        owners[joint] = joints.index(joint) if joint in joints else owners[parent]
    parents = [_part_above(role, roles) for role in roles] or owners[skeleton.parents[joints]].tolist()
    facing = quaternions.IDENTITY if rig.lack else rig.body.facing
    ahead = quaternions.matrices(facing)  # a point on its left is as it would be on a body that faces +Z
    skin, skin_joints = skin_points(character, frames)

    capsules: list[Capsule] = []
    for part, joint in enumerate(joints):
        capsule = around_skin((skin[owners[skin_joints] == part] - places[joint]) @ ahead, size)
        if capsule is None:
            below = [child for child, parent in zip(joints, parents, strict=True) if parent == part]
            ends = places[below] if below else (places + tails)[owners[:-1] == part]
            capsule = around_bones((ends - places[joint]) @ ahead, size, [*roles][part] if roles else "")
        capsules.append(capsule)
    volumes = np.array([capsule.volume for capsule in capsules])
    masses = np.maximum(volumes / volumes.sum(), _LIGHTEST)
    ranges = [_human_range(role) for role in roles] or [_any_range(tail) for tail in tails[joints]]
    offsets = (places[joints] - places[joints][np.maximum(parents, 0)]) @ ahead
    parts = tuple(
        Part(skeleton.joints[joint], parent, False, mass, frozen(offset), frozen(ends), radius, *map(frozen, limits))
        for joint, parent, mass, offset, (ends, radius), limits in zip(
            joints, parents, (masses / masses.sum()).tolist(), offsets, capsules, ranges, strict=True
        )
    )
    axes = quaternions.multiply(quaternions.inverse(turns[joints]), facing)
    arms = [sided(side, ARM[1:]) for side in SIDES]
    whole = tuple(tuple(map([*roles].index, arm)) for arm in arms if roles.keys() >= set(arm))
    return Ragdoll(parts, np.array(joints), axes, owners[:-1], whole)


@dataclass(frozen=True, eq=False)
class Rigged:
    """A ragdoll as one node uses it, built in an engine."""

    ragdoll: Ragdoll
    parts: tuple[Part, ...]
    engine: Engine
    mass: float

    def __reduce__(self) -> tuple[Any, ...]:
        """An engine needn't pickle."""
        return set_up, (self.ragdoll, tuple(part.pinned for part in self.parts), self.mass, type(self.engine))


@kept_while_used(recent=8)
def set_up(ragdoll: Ragdoll, pinned: tuple[bool, ...], mass: float, kind: type[Engine]) -> Rigged:
    parts = tuple(
        part._replace(pinned=pin, mass=part.mass * mass) for part, pin in zip(ragdoll.parts, pinned, strict=True)
    )
    try:
        engine = kind(parts)
    except Exception as error:
        raise KinetreeError(f"it failed to build the ragdoll: {type(error).__name__}: {error}") from None
    size = getattr(engine, "state_size", None)
    if not isinstance(size, Integral) or not 0 <= int(size) <= LARGEST_STATE:
        raise KinetreeError(f"its state_size must be a whole number from 0 to {LARGEST_STATE}, not {size!r:.80}")
    return Rigged(ragdoll, parts, engine, mass)


def _left(role: str) -> str:
    return role.replace("right", "left")


def _part_above(role: str, roles: Mapping[str, int]) -> int:
    above = role_above(role, roles)
    return -1 if above is None else [*roles].index(above)


def _longest_bones(rig: Rig, lengths: Floats) -> list[int]:
    """The hips, and of the joints below them those with long bones, parents first."""
    below = {rig.anatomy.hips}
    for joint, parent in enumerate(rig.skeleton.parents):
        if parent in below:
            below.add(joint)
    long = [joint for joint in sorted(below - {rig.anatomy.hips}) if lengths[joint] >= _SHORTEST_BONE]
    if not long or len(long) >= MOST_PARTS:
        # As in a snake: parts are spread evenly, each of several joints.
        long = long or sorted(below - {rig.anatomy.hips})
        long = long[:: len(long) // (MOST_PARTS - 1) + 1]
    return [rig.anatomy.hips, *long]


def _human_range(role: str) -> tuple[Floats, Floats, Floats]:
    bone, hinge, bend, lean, twist = _RANGES[_left(role)]
    centre = _SHOULDER * role.endswith("upper_arm")
    if role != _left(role):
        bone, hinge, centre, lean = bone * _MIRROR, -hinge * _MIRROR, -centre * _MIRROR, (-lean[1], -lean[0])
    axes = np.array([hinge, np.cross(bone, hinge), bone], float)
    return quaternions.from_vectors(centre), axes, np.array([bend, lean, (-twist, twist)], float)


def _any_range(tail: Floats) -> tuple[Floats, Floats, Floats]:
    """It bends most in the plane that parts its left from its right."""
    bone = unit(tail) if np.linalg.norm(tail) > 1e-9 else UP
    aside = LEFT if abs(bone[0]) < 0.9 else FORWARD
    hinge = unit(aside - bone * (aside @ bone))
    return quaternions.IDENTITY, np.array([hinge, np.cross(bone, hinge), bone]), np.array(_ANY_JOINT, float)
