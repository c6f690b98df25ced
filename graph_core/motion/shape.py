"""A skeleton as the lengths of its bones, and the limbs in it that mirror each other."""

from itertools import combinations, product
from typing import Literal, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Transforms

_SAMPLED_FRAMES = 24
# Shares of a limb's length.
_MIRROR_TOLERANCE = 0.12
_NEGLIGIBLE = 0.02
_ANKLE_BEYOND = 0.7
# A pair of limbs shorter than this share of the longest pair is fingers, ears or the like.
_SHORTEST_LIMB = 0.4
_MOST_BRANCHES = 12

Side = Literal["left", "right"]


class Pair(NamedTuple):
    """Two limbs that mirror each other, each as its joints from below the fork to its end."""

    fork: int
    limbs: tuple[list[int], list[int]]
    length: float


class Shape:
    """A skeleton as its bones' lengths, with a few poses of the clip."""

    def __init__(self, clip: Clip) -> None:
        self.skeleton = skeleton = clip.skeleton
        self.parents: Indices = skeleton.parents
        step = -(-clip.frame_count // _SAMPLED_FRAMES)
        self.matrices = skeleton.matrices(Transforms(*(track[::step] for track in clip.frames)))
        self.positions = self.matrices[..., :3, 3]
        self.rotations = clip.frames.rotations[::step]  # local
        self.at_rest = skeleton.positions(skeleton.rest)
        lengths = np.linalg.norm(self.positions - self.positions[:, self.parents], axis=-1)
        self.bones = np.where(self.parents < 0, 0, np.median(lengths, axis=0))

        self.children: list[list[int]] = [[] for _ in self.parents]
        self.reach = self.bones.copy()  # from a joint's parent to the furthest end below it
        for joint in reversed(range(len(self.parents))):
            self.children[joint].sort(key=lambda child: (-self.reach[child], child))
            if self.children[joint]:
                self.reach[joint] += self.reach[self.children[joint][0]]
            if self.parents[joint] >= 0:
                self.children[self.parents[joint]].append(joint)

    def limb(self, joint: int) -> list[int]:
        """The longest chain from `joint` down, less the joints that sit on their parents."""
        chain = [joint]
        while self.children[chain[-1]]:
            chain.append(self.children[chain[-1]][0])
        return [link for link in chain if self.bones[link] > _NEGLIGIBLE * self.reach[joint]]

    def distance(self, joint: int, other: int) -> float:
        return float(np.median(np.linalg.norm(self.positions[:, joint] - self.positions[:, other], axis=-1)))

    def ankle_place(self, limb: list[int]) -> int:
        along = np.cumsum(self.bones[limb])
        return max(int(np.argmax(along >= _ANKLE_BEYOND * along[-1])), min(2, len(limb) - 1))

    def drop(self, pair: Pair, positions: Floats) -> Floats:
        """How far the limbs' ends hang under their fork, as a share of their length."""
        ends = positions[..., [limb[-1] for limb in pair.limbs], 1].mean(axis=-1)
        return (positions[..., pair.fork, 1] - ends) / pair.length


def mirrored_pairs(shape: Shape) -> list[Pair]:
    """Pairs of sibling limbs whose bones match in length, those nearest the root first."""
    pairs = []
    for fork, children in enumerate(shape.children):
        if len(children) < 2:
            continue
        tops = [child for child in children[:_MOST_BRANCHES] if len(shape.limb(child)) >= 2]
        matches = [_match(shape, a, b) for a, b in combinations(tops, 2)]
        used: set[int] = set()
        for mismatch, a, b in sorted(matches):
            if mismatch < _MIRROR_TOLERANCE and used.isdisjoint((a[0], b[0])):
                used |= {a[0], b[0]}
                pairs.append(Pair(fork, (a, b), float(shape.bones[a + b].sum() / 2)))

    depths = np.zeros(len(shape.parents))
    for joint, parent in enumerate(shape.parents):
        depths[joint] = depths[parent] + shape.bones[joint] if parent >= 0 else 0
    pairs = [pair for pair in pairs if not _are_controls(shape, pair, pairs)]
    longest = max((pair.length for pair in pairs), default=0)
    limb_sized = [pair for pair in pairs if pair.length >= _SHORTEST_LIMB * longest]
    return sorted(limb_sized, key=lambda pair: (depths[pair.fork], -pair.length))


def _are_controls(shape: Shape, pair: Pair, pairs: list[Pair]) -> bool:
    """IK targets and poles come in pairs too. They hang from a root bone on the ground, which the body stands over."""
    for other in pairs:
        is_over = shape.at_rest[other.fork, 1] - shape.at_rest[pair.fork, 1] > 0.5 * other.length
        if is_over and shape.drop(other, shape.at_rest) > 0.5 and pair.fork in shape.skeleton.lineage(other.fork):
            return bool(shape.drop(pair, shape.at_rest) < 0.5)
    return False


def _match(shape: Shape, top: int, other: int) -> tuple[float, list[int], list[int]]:
    """How unlike the limbs from two joints are, and those limbs."""
    a, b = shape.limb(top), shape.limb(other)
    mismatch = _mismatch(shape.bones[a], shape.bones[b])
    if mismatch < _MIRROR_TOLERANCE:
        return mismatch, a, b
    # One of them may hold a prop. They are followed down together for as long as their bones match.
    together, steps = [], [(top, other)]
    while steps := [(i, j) for i, j in steps if abs(shape.bones[i] - shape.bones[j]) <= _NEGLIGIBLE * shape.bones[i]]:
        i, j = max(steps, key=lambda step: shape.reach[list(step)].min())
        together += [(i, j)] if shape.bones[i] > _NEGLIGIBLE * shape.reach[[top, other]].min() else []
        steps = list(product(shape.children[i][:_MOST_BRANCHES], shape.children[j][:_MOST_BRANCHES]))
    if len(together) < 3:
        return mismatch, a, b
    return _MIRROR_TOLERANCE / 2, [i for i, _ in together], [j for _, j in together]


def _mismatch(a: Floats, b: Floats) -> float:
    shared = min(len(a), len(b))
    difference = np.abs(a[:shared] - b[:shared]).sum() + a[shared:].sum() + b[shared:].sum()
    return float(difference / max(a.sum(), b.sum()))
