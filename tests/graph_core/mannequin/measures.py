"""Gait figures from joint positions alone, taken the same way on the mannequin and on the ACCAD takes."""

from dataclasses import replace

import numpy as np

from graph_core.formats.bvh.reader import read_bvh
from graph_core.motion.quaternions import slerp

_ACCAD_PARTS = {
    "upper_leg": "UpLeg",
    "lower_leg": "Leg",
    "foot": "Foot",
    "toes": "ToeBase",
    "upper_arm": "Arm",
    "lower_arm": "ForeArm",
    "hand": "Hand",
}
_ACCAD_NAMES = {"Hips": "hips", "Head": "head"} | {
    side.title() + theirs: f"{side}_{ours}" for ours, theirs in _ACCAD_PARTS.items() for side in ("left", "right")
}
_ACCAD_CYCLES = {"walk": (82, 116), "run": (17, 36)}  # frames
ACCAD_STANDING = (0.09, 0.027)  # metres, of the ankle and the toe joint
ACCAD_HEIGHT = 1.88
FEET = ("left_foot", "left_toes", "right_foot", "right_toes")


class Stride:
    """One cycle, turned to travel along +Z. Lengths are in metres and angles in degrees."""

    def __init__(self, names, positions, frame_time, standing):
        """`positions` is (F, J, 3); `standing` is the height of the ankle and of the toe joint."""
        x, _, z = positions[-1, 0] - positions[0, 0]
        heading = np.arctan2(x, z) if np.hypot(x, z) > 0.01 else 0
        cosine, sine = np.cos(heading), np.sin(heading)
        turned = (positions - positions[0, 0] * (1, 0, 1)) @ [[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]]
        self.at = dict(zip(names, turned.swapaxes(0, 1), strict=True))
        self.frame_time = frame_time
        self.seconds = frame_time * (len(positions) - 1)
        self.speed = self.at["hips"][-1, 2] / self.seconds
        self.feet = np.stack([self.at[joint] for joint in FEET], axis=1)
        self.planted = np.abs(self.feet[..., 1] - np.tile(standing, 2)) < 0.02

    @classmethod
    def of(cls, clip):
        skeleton = clip.skeleton
        standing = skeleton.positions(skeleton.rest)[[skeleton.joints.index(joint) for joint in FEET[:2]], 1]
        return cls(skeleton.joints, skeleton.positions(clip.frames), clip.frame_time, standing)

    @classmethod
    def captured(cls, data, gait):
        (clip,) = read_bvh(data / "bvh" / "accad" / f"{gait}.bvh").clips.values()
        first, last = _ACCAD_CYCLES[gait]
        names = [_ACCAD_NAMES.get(joint, joint) for joint in clip.skeleton.joints]
        return cls(names, clip.skeleton.positions(clip.frames)[first : last + 1], clip.frame_time, ACCAD_STANDING)

    def swing(self, upper, lower):
        """How far a left bone points ahead of straight down."""
        _, y, z = (self.at[f"left_{lower}"] - self.at[f"left_{upper}"]).T
        return np.degrees(np.arctan2(z, -y))

    def bend(self, *joints):
        upper, middle, lower = (self.at[f"left_{joint}"] for joint in joints)
        a, b = middle - upper, lower - middle
        return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=1), np.sum(a * b, axis=1)))

    def twist(self, joint):
        """How far the line between a pair of joints has turned to the left."""
        x, _, z = (self.at[f"left_{joint}"] - self.at[f"right_{joint}"]).T
        return np.degrees(np.arctan2(-z, x))

    @property
    def thigh(self):
        return self.swing("upper_leg", "lower_leg")

    @property
    def knee(self):
        return self.bend("upper_leg", "lower_leg", "foot")

    @property
    def arm(self):
        return self.swing("upper_arm", "lower_arm")

    @property
    def elbow(self):
        return self.bend("upper_arm", "lower_arm", "hand")

    @property
    def bob(self):
        return np.ptp(self.at["hips"][:, 1])

    @property
    def sway(self):
        return np.ptp(self.at["hips"][:, 0])

    @property
    def lift(self):
        return np.ptp(self.at["left_foot"][:, 1])

    @property
    def grounded(self):
        """The share of frames with a planted ankle or toe."""
        return self.planted[:-1].any(axis=1).mean()

    @property
    def skate(self):
        """The mean horizontal speed of the slowest planted joint, over the frames that have one."""
        speeds = np.linalg.norm(np.gradient(self.feet[..., ::2], self.frame_time, axis=0), axis=-1)
        return np.where(self.planted, speeds, np.inf).min(axis=1)[self.planted.any(axis=1)].mean()


def whole(asset):
    """The body and the head as one mesh."""
    body, head = asset.meshes
    names = "vertices", "normals", "joints", "weights", "colors"
    arrays = {name: np.concatenate([getattr(body, name), getattr(head, name)]) for name in names}
    return replace(body, triangles=np.concatenate([body.triangles, head.triangles + len(body.vertices)]), **arrays)


def skinned(asset, poses, chosen=slice(None)):
    """(..., V, 3) the chosen vertices of the body and the head in each pose."""
    skeleton, mesh = asset.skeleton, whole(asset)
    matrices = skeleton.matrices(poses) @ np.linalg.inv(skeleton.matrices(skeleton.rest))
    mixed = np.einsum("...vkij,vk->...vij", matrices[..., mesh.joints[chosen], :3, :], mesh.weights[chosen])
    return np.einsum("...vij,vj->...vi", mixed[..., :3], mesh.vertices[chosen]) + mixed[..., 3]


def sole_heights(asset, poses):
    """(...,) the height of the left foot's lowest vertex."""
    x, y, _ = whole(asset).vertices.T
    return skinned(asset, poses, (x > 0) & (y < 0.04))[..., 1].min(axis=-1)


def halfway(a, b, phases):
    """Poses that are half of each clip at the same phases."""
    first, second = (clip.sample(np.asarray(phases) * clip.duration) for clip in (a, b))
    return first._replace(
        translations=(first.translations + second.translations) / 2,
        rotations=slerp(first.rotations, second.rotations, np.array([0.5])),
    )
