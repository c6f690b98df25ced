"""A skeleton as solid shapes: a mesh with one matrix for each bone and one for each joint's ball."""

import re

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from graph_core.motion.skeleton import Skeleton
from viewport import colors

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_WAIST = 0.2  # how far along a bone it is widest
_SLENDERNESS = 0.15  # a short bone's half-width over its length
_WIDEST = 0.021  # any bone's half-width over the body's size
_BALL = 0.62  # a joint's radius over its bone's half-width


class Bones:
    """The B bones of a skeleton: each runs from a joint to a child of it, or to its tip."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.body = _body_joints(skeleton)
        children = self.body[np.isin(skeleton.parents[self.body], self.body)]
        self._children = children
        self._tipped = np.array(list(skeleton.tips), dtype=int)
        self._tips = np.array(list(skeleton.tips.values()), dtype=float).reshape(-1, 3)
        rest = skeleton.matrices(skeleton.rest)
        self._tips *= np.linalg.norm(rest[self._tipped, :3, :3], axis=1)
        self._heads = np.concatenate([skeleton.parents[children], self._tipped]).astype(int)
        # (B + balls,) the joint that moves each part of the mesh.
        self.owners: Indices = np.concatenate([self._heads, self.body])
        # A collar bone or hip starts on the midline, but belongs to the side that it leads to.
        sided = np.concatenate([children, self._tipped, self.body])
        self.mesh = _mesh(len(self._heads), np.array([_color(skeleton.joints[joint]) for joint in sided]))

    def tails(self, positions: Floats, rotations: Floats) -> Floats:
        """(B, 3) where each bone ends, in the space of `positions`."""
        tips = positions[self._tipped] + quaternions.rotate(rotations[self._tipped], self._tips)
        return np.concatenate([positions[self._children], tips])

    def matrices(self, positions: Floats, rotations: Floats, size: float) -> Floats:
        """(B + balls, 4, 4) that carry the parts of `mesh` onto a pose of a body `size` metres across."""
        count = len(self._heads)
        along = self.tails(positions, rotations) - positions[self._heads]
        length = np.linalg.norm(along, axis=1)
        width = np.minimum(length * _SLENDERNESS, size * _WIDEST)
        turn = quaternions.matrices(rotations[self._heads])
        direction = along / np.maximum(length, 1e-12)[:, None]
        across = np.einsum("bij,bj->bi", turn, _perpendicular(np.einsum("bji,bj->bi", turn, direction)))

        radius = np.full(len(positions), size * _WIDEST * (0.1 if count else 3))
        np.maximum.at(radius, self._heads, width)
        placed = np.zeros((len(self.owners), 4, 4))
        placed[:count, :3, 0] = across * width[:, None]
        placed[:count, :3, 1] = along
        placed[:count, :3, 2] = np.cross(across, direction) * width[:, None]
        placed[count:, :3, :3] = np.eye(3) * _BALL * radius[self.body, None, None]
        placed[:, :3, 3] = positions[self.owners]
        placed[:, 3, 3] = 1
        return placed


def _body_joints(skeleton: Skeleton) -> Indices:
    """All joints but a root that only carries the hips: it may lie on the floor, or metres behind."""
    parents = skeleton.parents
    offspring = np.bincount(parents[parents >= 0], minlength=len(parents))
    carries_hips = np.isin(np.arange(len(parents)), parents[offspring >= 3])
    return np.flatnonzero(~((parents < 0) & (offspring == 1) & carries_hips))


def _perpendicular(direction: Floats) -> Floats:
    """(B, 3) unit vectors across `direction`. They jump only near one slanting line, which bones seldom lie on."""
    pole = np.array([0.53, -0.29, 0.797])
    across = np.cross(direction, pole)
    return across / np.maximum(np.linalg.norm(across, axis=1, keepdims=True), 1e-12)


def _color(joint: str) -> Floats:
    words = {word.lower() for word in _WORDS.findall(joint)}
    if "l" in words or any(word.startswith("left") for word in words):
        return colors.linear(colors.LEFT_BONE)
    if "r" in words or any(word.startswith("right") for word in words):
        return colors.linear(colors.RIGHT_BONE)
    return colors.linear(colors.CENTRE_BONE)


def _spindle() -> tuple[Floats, Floats, Indices]:
    """Vertices, normals and triangles of a flat-shaded octahedron from the origin to y = 1."""
    ring = np.array([[1, _WAIST, 0], [0, _WAIST, -1], [-1, _WAIST, 0], [0, _WAIST, 1]])
    following = np.roll(ring, -1, axis=0)
    upper = np.stack([ring, following, np.tile([0.0, 1, 0], (4, 1))], axis=1)
    lower = np.stack([following, ring, np.zeros((4, 3))], axis=1)
    faces = np.concatenate([upper, lower])
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return faces.reshape(-1, 3), np.repeat(normals, 3, axis=0), np.arange(24).reshape(-1, 3)


def _ball(rings: int = 5, sides: int = 10) -> tuple[Floats, Floats, Indices]:
    """Vertices, normals and triangles of a unit sphere."""
    down, around = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.arange(sides) * 2 * np.pi / sides, indexing="ij")
    points = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=-1)
    here = np.arange((rings + 1) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    # Each quad is two triangles, but at the poles one of them has no area.
    upright = np.stack([here[:-2], here[1:-1], beside[1:-1]], axis=-1)
    hanging = np.stack([here[1:-1], beside[2:], beside[1:-1]], axis=-1)
    triangles = np.concatenate([upright, hanging])
    return points.reshape(-1, 3), points.reshape(-1, 3), triangles.reshape(-1, 3)


def _mesh(bone_count: int, part_colors: Floats) -> Mesh:
    spindle, ball = _spindle(), _ball()
    parts = [spindle] * bone_count + [ball] * (len(part_colors) - bone_count)
    sizes = [len(vertices) for vertices, _, _ in parts]
    starts = np.cumsum([0, *sizes[:-1]])
    part = np.repeat(np.arange(len(parts)), sizes)
    return Mesh(
        name="bones",
        vertices=np.concatenate([vertices for vertices, _, _ in parts]).astype(np.float32),
        normals=np.concatenate([normals for _, normals, _ in parts]).astype(np.float32),
        triangles=np.concatenate([shape[2] + start for shape, start in zip(parts, starts, strict=True)]).astype(
            np.uint32
        ),
        joints=np.repeat(part[:, None], 4, axis=1).astype(np.int32),
        weights=np.tile(np.array([1, 0, 0, 0], np.float32), (len(part), 1)),
        colors=part_colors[part].astype(np.float32),
    )
