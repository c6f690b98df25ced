"""A pose in which a humanoid stands upright on flat feet, with a level head. Its arms may be anywhere."""

from itertools import permutations, product

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.floor import flat_feet
from graph_core.motion.retarget.roles import SIDES, Roles
from graph_core.motion.retarget.words import other_side
from graph_core.motion.skeleton import Skeleton, Transforms

LEFT, UP, FORWARD = np.eye(3)

_UPRIGHT = np.cos(np.radians(35))
_LOPSIDED = 0.25  # leg lengths between a joint and the mirror image of its twin
# What is measured from motion is a little off, and differently so in each take. A joint's own axes are not.
_SNAP = np.radians(22)
_FLAT_ENOUGH = np.radians(6)
_SIGNED_AXES = np.array(
    [order * signs for order in permutations(np.eye(3)) for signs in np.array([*product((1, -1), repeat=3)])]
)
_SQUARE_TURNS = quaternions.nearest(_SIGNED_AXES[np.linalg.det(_SIGNED_AXES) > 0])
# In a person: how far the toes are below the ankle, and the top of the head ahead of its joint.
_INSTEP = np.radians(25)
_CROWN = np.radians(12)
_SLIGHT_BEND = np.sin(np.radians(20))


def frame(left: Floats, up: Floats) -> Floats:
    """(..., 4) the rotation that takes +Y to `up`, and +X as near to `left` as it then can."""
    up = unit(up)
    forward = unit(np.cross(left, up))
    return quaternions.nearest(np.stack(np.broadcast_arrays(np.cross(up, forward), up, forward), axis=-1))


def bone_ends(skeleton: Skeleton, roles: Roles, matrices: Floats, role: str, below: str) -> Floats:
    """(..., 3) where the bone of `role` ends: at the role `below`, else at its children or its tip."""
    joint = roles[role]
    if below in roles:
        return matrices[..., roles[below], :3, 3]
    children = np.flatnonzero(skeleton.parents == joint)
    if joint not in skeleton.tips and len(children):
        lengths = np.linalg.norm(skeleton.rest.translations[children], axis=-1)
        return matrices[..., :3, 3][..., children[lengths >= 0.9 * lengths.max()], :].mean(axis=-2)
    return matrices[..., joint, :3, :] @ np.append(skeleton.tips.get(joint, np.zeros(3)), 1)


def _torso(roles: Roles, places: Floats) -> tuple[Floats, Floats]:
    """(..., 3) from the right thigh to the left, and from between them to the neck."""
    left, right = (places[..., roles[f"{side}_upper_leg"], :] for side in SIDES)
    top = next((roles[role] for role in ("neck", "head", "upper_chest", "chest", "spine") if role in roles), None)
    knees = places[..., [roles[f"{side}_lower_leg"] for side in SIDES], :].mean(axis=-2)
    middle = (left + right) / 2
    return left - right, middle - knees if top is None else places[..., top, :] - middle


def is_stance(skeleton: Skeleton, roles: Roles, pose: Transforms) -> bool:
    matrices = skeleton.matrices(pose)
    places = matrices[:, :3, 3]
    left, up = map(unit, _torso(roles, places))
    thigh, knee = (places[roles[f"left_{part}_leg"]] for part in ("upper", "lower"))
    if up[1] < _UPRIGHT or unit(thigh - knee)[1] < _UPRIGHT:
        return False
    if "left_upper_arm" in roles and np.dot(places[roles["left_upper_arm"]] - places[roles["hips"]], left) < 0:
        return False
    middle = (thigh + places[roles["right_upper_leg"]]) / 2
    for role, joint in roles.items():
        twin = roles.get(other_side(role))
        if twin is None:
            continue
        image = places[twin] - 2 * left * np.dot(places[twin] - middle, left)
        if np.linalg.norm(image - places[joint]) > _LOPSIDED * 2 * np.linalg.norm(thigh - knee):
            return False
    return True


def bound_stance(asset: Asset, roles: Roles) -> Transforms:
    """The pose that the meshes are bound in, stood upright on the ground."""
    skeleton = asset.skeleton
    count = len(skeleton.joints)
    bound = skeleton.matrices(skeleton.rest) if asset.skin is None else np.linalg.pinv(asset.skin.inverse_binds[:count])
    places, linear = bound[:, :3, 3], bound[:, :3, :3]
    ends = [roles.get(f"{side}_foot", roles[f"{side}_lower_leg"]) for side in SIDES]
    left, up = _torso(roles, places)
    up = up + places[[roles[f"{side}_upper_leg"] for side in SIDES]].mean(axis=0) - places[ends].mean(axis=0)
    upright = quaternions.inverse(_snapped(frame(left, up), _FLAT_ENOUGH))
    rotations = quaternions.multiply(
        upright, quaternions.nearest(linear * np.sign(np.linalg.det(linear))[:, None, None])
    )
    # A joint that moves no mesh may have any matrix.
    bones = {joint: rotations[joint] for joint in skeleton.branches_to(roles.values())[1] if joint >= roles["hips"]}
    pose = posing.turned(skeleton, skeleton.rest, bones)
    feet = [mesh.vertices[(np.isin(mesh.joints, ends) & (mesh.weights > 0)).any(axis=1)] for mesh in asset.meshes]
    below = quaternions.rotate(upright, np.vstack([places[ends], *feet]) - places[roles["hips"]])
    return posing.placed(skeleton, pose, roles["hips"], -below[:, 1].min() * UP)


def stance_from_motion(clip: Clip, roles: Roles) -> Transforms:
    """For a skeleton whose rest pose is no stance. It faces +Z, and its arms hang."""
    skeleton, motion = clip.skeleton, _Motion(clip, roles)
    spine = {link for role in ("head", "left_shoulder", "right_shoulder", "upper_chest", "chest", "spine", "hips")
             if role in roles for link in skeleton.lineage(roles[role])}  # fmt: skip
    # Each is the body's axes as its joint sees them.
    axes = {joint: motion.mean_axes(joint, motion.torso) for joint in spine if joint >= roles["hips"]}
    if "head" in roles:
        axes[roles["head"]] = motion.head_axes()
    for side in SIDES:
        axes |= motion.leg_axes(side) | motion.arm_axes(side)
    pose = Transforms(np.array(clip.frames.translations[0]), skeleton.rest.rotations, skeleton.rest.scales)
    return posing.turned(skeleton, pose, {joint: quaternions.inverse(each) for joint, each in axes.items()})


def with_flat_feet(clip: Clip, roles: Roles, stance: Transforms) -> Transforms:
    """`stance` with its feet as they lie when planted in `clip`. A bare skeleton's may be tilted with its legs."""
    motion, rotations = _Motion(clip, roles), posing.model_rotations(clip.skeleton, stance)
    tilts = {
        foot: quaternions.between(quaternions.rotate(rotations[foot], up), UP)
        for side in SIDES
        if (foot := roles.get(f"{side}_foot")) is not None and (up := motion.up_when_planted(side)) is not None
    }
    angles = [quaternions.angle(tilt, quaternions.IDENTITY) for tilt in tilts.values()]
    if len(tilts) < 2 or min(angles) < _FLAT_ENOUGH or max(angles) > 2 * _SNAP:
        return stance
    flat = {foot: quaternions.multiply(tilt, rotations[foot]) for foot, tilt in tilts.items()}
    return posing.turned(clip.skeleton, stance, flat)


def _snapped(axes: Floats, within: float = _SNAP) -> Floats:
    angles = quaternions.angle(_SQUARE_TURNS, axes)
    return _SQUARE_TURNS[angles.argmin()] if angles.min() < within else axes


class _Motion:
    """What a clip shows of each joint's axes."""

    def __init__(self, clip: Clip, roles: Roles) -> None:
        skeleton, frames = clip.skeleton, clip.frames
        self.skeleton, self.roles = skeleton, roles
        self.matrices = skeleton.matrices(frames)
        self.places = self.matrices[..., :3, 3]
        self.flat = flat_feet(clip, roles, self.places)
        self.to_local = quaternions.inverse(posing.model_rotations(skeleton, frames))
        self.left, up = map(unit, _torso(roles, self.places))
        self.torso = frame(self.left, up)
        self.upright = up[:, 1] > _UPRIGHT
        # The spine is nearest its stance where the body is straight, and more so if it stands.
        thighs = sum(unit(self.bone(f"{side}_upper_leg", f"{side}_lower_leg")) for side in SIDES) / 2
        merits = 3 * up[:, 1] - 20 * np.sum(up * thighs, axis=-1)
        self.weights = np.exp(merits - merits.max())

    def bone(self, role: str, below: str) -> Floats:
        """(F, 3) in model space."""
        return bone_ends(self.skeleton, self.roles, self.matrices, role, below) - self.places[:, self.roles[role]]

    def seen_by(self, joint: int, vectors: Floats) -> Floats:
        """(3,) the mean direction of (F, 3) `vectors` in the joint's frame."""
        return unit(quaternions.rotate(self.to_local[:, joint], vectors).sum(axis=0))

    def mean_axes(self, joint: int, frames: Floats) -> Floats:
        seen = quaternions.matrices(quaternions.multiply(self.to_local[:, joint], frames))
        return quaternions.nearest(np.tensordot(self.weights, seen, 1))

    def head_axes(self) -> Floats:
        """From the top of the head, if it has one. Else, someone upright holds their head level on the whole."""
        head, crown = self.roles["head"], self.bone("head", "")
        arms = [self.places[:, self.roles[role]] for side in SIDES if (role := f"{side}_upper_arm") in self.roles]
        left = arms[0] - arms[1] if len(arms) == 2 else self.left
        level = self.mean_axes(head, frame(left, UP) if self.upright.any() else self.torso)
        # A head's children may be eyes or a jaw, and not its top.
        is_top = head in self.skeleton.tips or quaternions.rotate(level, UP) @ self.seen_by(head, crown) > _UPRIGHT
        if not (crown.any() and is_top):
            return _snapped(level)
        axes = frame(quaternions.rotate(level, LEFT), self.seen_by(head, crown))
        axes = quaternions.multiply(axes, quaternions.from_vectors(-_CROWN * LEFT))
        # A head turns to the side far more than it tilts, so its facing is given more room.
        square = _snapped(axes, 2 * _SNAP)
        if np.dot(quaternions.rotate(square, UP), quaternions.rotate(axes, UP)) > np.cos(_SNAP / 2):
            return square
        return axes

    def up_when_planted(self, side: str) -> Floats | None:
        """(3,) in the foot's frame, if the body ever stands on it."""
        foot, planted = self.roles[f"{side}_foot"], self.flat[:, SIDES.index(side)]
        return self.seen_by(foot, planted[:, None] * UP) if planted.any() else None

    def _hanging(self, role: str, bone: Floats, left: Floats) -> Floats:
        joint = self.roles[role]
        return _snapped(frame(self.seen_by(joint, left), self.seen_by(joint, -bone)))

    def _hinge(self, upper: Floats, lower: Floats) -> Floats:
        """(F, 3) the axis about which `lower` is bent, the longer the more it is. A slight bend tells nothing."""
        axis = np.cross(unit(upper), unit(lower))
        return axis * np.maximum(np.linalg.norm(axis, axis=-1, keepdims=True) - _SLIGHT_BEND, 0)

    def leg_axes(self, side: str) -> dict[int, Floats]:
        upper, lower, foot, toes = (f"{side}_{part}" for part in ("upper_leg", "lower_leg", "foot", "toes"))
        thigh, shin = self.bone(upper, lower), self.bone(lower, foot)
        left = self._hinge(thigh, shin) + 0.1 * self.left
        axes = {self.roles[role]: self._hanging(role, bone, left) for role, bone in ((upper, thigh), (lower, shin))}
        if foot in self.roles:
            joint = self.roles[foot]
            across, ahead = self.seen_by(joint, left), self.seen_by(joint, self.bone(foot, toes))
            usual = np.cos(_INSTEP) * unit(np.cross(ahead, across)) - np.sin(_INSTEP) * ahead
            planted = self.up_when_planted(side)
            if not ahead.any():
                axes[joint] = _snapped(self.mean_axes(joint, self.torso) if planted is None else frame(across, planted))
            else:
                up = planted if planted is not None and np.dot(planted, usual) > np.cos(_SNAP / 2) else usual
                axes[joint] = _snapped(frame(np.cross(up, ahead), up))
        return axes

    def arm_axes(self, side: str) -> dict[int, Floats]:
        """A forearm or hand that goes straight on in the rest pose is taken to be untwisted there."""
        upper, lower, hand = (f"{side}_{part}" for part in ("upper_arm", "lower_arm", "hand"))
        if upper not in self.roles or lower not in self.roles:
            return {}
        bones = {upper: self.bone(upper, lower), lower: self.bone(lower, hand)}
        if hand in self.roles:
            bones[hand] = self.bone(hand, f"{side}_middle_1")
        left = 0.05 * self.left - self._hinge(bones[upper], bones[lower])
        rest = posing.model_rotations(self.skeleton, self.skeleton.rest)
        axes, above = {self.roles[upper]: self._hanging(upper, bones.pop(upper), left)}, self.roles[upper]
        for role, bone in bones.items():
            joint = self.roles[role]
            step = quaternions.multiply(quaternions.inverse(rest[joint]), rest[above])
            axes[joint] = quaternions.multiply(step, axes[above])
            if bone.any() and np.dot(quaternions.rotate(axes[joint], -UP), self.seen_by(joint, bone)) < _UPRIGHT:
                axes[joint] = self._hanging(role, bone, left)
            above = joint
        return axes
