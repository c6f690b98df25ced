"""Figures for the viewport's tests, posed without the runtime."""

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.asset import Mesh
from graph_core.motion.skeleton import Skeleton, Transforms
from viewport.figure import Figure


def posed(skeleton, pose=None, meshes=(), at=(0, 0, 0), joint_weights=None):
    pose = pose or skeleton.rest
    at = np.array(at, dtype=float)
    world = skeleton.matrices(pose)
    world[:, :3, 3] += at
    skinning = world @ np.linalg.inv(skeleton.matrices(skeleton.rest))
    return Figure(skeleton, meshes, world[:, :3, 3], skeleton.rotations(pose), skinning, at, 0.0, joint_weights)


def skeleton_of(names, parents, offsets, tips=None):
    count = len(names)
    rest = Transforms(np.array(offsets, dtype=float), np.tile(quaternions.IDENTITY, (count, 1)), np.ones((count, 3)))
    return Skeleton(tuple(names), np.array(parents), rest, tips or {})


def stick_person(height=1.8):
    """Feet on the ground, facing +Z. The head is a tip."""
    offsets = np.array([[0, 0.5, 0], [0, 0.3, 0], [0.1, -0.5, 0], [-0.1, -0.5, 0], [0.3, -0.1, 0], [-0.3, -0.1, 0]])
    names = ["Hips", "Chest", "LeftFoot", "RightFoot", "LeftHand", "RightHand"]
    return skeleton_of(names, [-1, 0, 0, 0, 1, 1], offsets * height, {1: np.array([0, 0.2 * height, 0])})


def panel(joint, centre, half=0.2, color=(1, 0, 0)):
    """A square that faces +Z, bound to one joint."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half + centre
    return Mesh(
        "panel",
        corners.astype(np.float32),
        np.tile(np.float32([0, 0, 1]), (4, 1)),
        np.uint32([[0, 1, 2], [0, 2, 3]]),
        np.tile(np.int32([joint, 0, 0, 0]), (4, 1)),
        np.tile(np.float32([1, 0, 0, 0]), (4, 1)),
        np.tile(np.float32(color), (4, 1)),
    )
