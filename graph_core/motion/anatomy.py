"""Hips, legs and sides, found from a skeleton's shape and its motion. Joint names play no part."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices, unit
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


class Leg(NamedTuple):
    side: Side
    thigh: int
    ankle: int
    toe: int | None


@dataclass(frozen=True)
class Anatomy:
    hips: int  # where the legs meet; the first root of a thing with no legs
    legs: tuple[Leg, ...] = ()  # none; or left, right; or those as hind legs, then the fore left and right
    chest: int | None = None  # a joint up the spine
    leg_length: float = 0.0  # metres from the hips to the toe, along the bones

    @property
    def foot_joints(self) -> list[int]:
        """The ankles and toes."""
        return [joint for leg in self.legs for joint in (leg.ankle, leg.toe) if joint is not None]


class _Pair(NamedTuple):
    """Two limbs that mirror each other, each as its joints from below the fork to its end."""

    fork: int
    limbs: tuple[list[int], list[int]]
    length: float


class _Shape:
    """A skeleton as its bones' lengths, with a few poses of the clip."""

    def __init__(self, clip: Clip) -> None:
        self.skeleton = skeleton = clip.skeleton
        self.parents: Indices = skeleton.parents
        step = -(-clip.frame_count // _SAMPLED_FRAMES)
        self.matrices = skeleton.matrices(Transforms(*(track[::step] for track in clip.frames)))
        self.positions = self.matrices[..., :3, 3]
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

    def ankle_place(self, limb: list[int]) -> int:
        along = np.cumsum(self.bones[limb])
        return int(np.argmax(along >= _ANKLE_BEYOND * along[-1]))

    def drop(self, pair: _Pair, positions: Floats) -> Floats:
        """How far the limbs' ends hang under their fork, as a share of their length."""
        ends = positions[..., [limb[-1] for limb in pair.limbs], 1].mean(axis=-1)
        return (positions[..., pair.fork, 1] - ends) / pair.length


@lru_cache(maxsize=128)
def find_anatomy(clip: Clip) -> Anatomy:
    shape = _Shape(clip)
    pairs = _mirrored_pairs(shape)
    hind = _leg_pair(shape, pairs)
    if hind is None:
        return Anatomy(hips=0)
    others = [pair for pair in pairs if pair.fork != hind.fork]
    fore = next((pair for pair in others if _stand_together(shape, hind, pair)), None)

    across = _across(shape, hind)
    leftward = across * _handedness(shape, hind, fore, across)
    legs = [leg for pair in (hind, fore) if pair for leg in _legs(shape, pair, leftward)]
    return Anatomy(hind.fork, tuple(legs), others[0].fork if others else _up_the_spine(shape, hind), hind.length)


def _up_the_spine(shape: _Shape, legs: _Pair) -> int | None:
    tops = {joint for limb in legs.limbs for joint in shape.skeleton.lineage(limb[0])}
    spine = next((shape.limb(child) for child in shape.children[legs.fork] if child not in tops), [])
    return spine[:2][-1] if spine else None


def _mirrored_pairs(shape: _Shape) -> list[_Pair]:
    """Pairs of sibling limbs whose bones match in length, those nearest the root first."""
    pairs = []
    for fork, children in enumerate(shape.children):
        if len(children) < 2:
            continue
        limbs = [limb for child in children[:_MOST_BRANCHES] if len(limb := shape.limb(child)) >= 2]
        matches = [(_mismatch(shape.bones[a], shape.bones[b]), a, b) for a, b in combinations(limbs, 2)]
        used: set[int] = set()
        for mismatch, a, b in sorted(matches):
            if mismatch < _MIRROR_TOLERANCE and used.isdisjoint((a[0], b[0])):
                used |= {a[0], b[0]}
                pairs.append(_Pair(fork, (a, b), float(shape.bones[a + b].sum() / 2)))

    depths = np.zeros(len(shape.parents))
    for joint, parent in enumerate(shape.parents):
        depths[joint] = depths[parent] + shape.bones[joint] if parent >= 0 else 0
    longest = max((pair.length for pair in pairs), default=0)
    limb_sized = [pair for pair in pairs if pair.length >= _SHORTEST_LIMB * longest]
    return sorted(limb_sized, key=lambda pair: (depths[pair.fork], -pair.length))


def _mismatch(a: Floats, b: Floats) -> float:
    shared = min(len(a), len(b))
    difference = np.abs(a[:shared] - b[:shared]).sum() + a[shared:].sum() + b[shared:].sum()
    return float(difference / max(a.sum(), b.sum()))


def _leg_pair(shape: _Shape, pairs: list[_Pair]) -> _Pair | None:
    """The first pair that hangs down, at rest or in the clip. Failing that, a body with arms too is lying down."""
    for pair in pairs:
        if shape.drop(pair, shape.at_rest) > 0.5 or np.median(shape.drop(pair, shape.positions)) > 0.5:
            return pair if pair is pairs[0] or _reaches_lower(shape, pair, pairs[0]) else pairs[0]
    return pairs[0] if len(pairs) > 1 else None


def _reaches_lower(shape: _Shape, pair: _Pair, other: _Pair) -> bool:
    heights = [np.median(shape.positions[:, [limb[-1] for limb in each.limbs], 1]) for each in (pair, other)]
    return bool(heights[0] < heights[1] - 0.2 * pair.length)


def _stand_together(shape: _Shape, hind: _Pair, fore: _Pair) -> bool:
    """Whether the rest pose is on all fours. The clip can't tell, since a person may crawl."""
    heights = [shape.at_rest[[limb[-1] for limb in pair.limbs], 1].mean() for pair in (hind, fore)]
    hanging = all(shape.drop(pair, shape.at_rest) > 0.5 for pair in (hind, fore))
    return bool(hanging and abs(heights[0] - heights[1]) < 0.15 * hind.length)


def _across(shape: _Shape, pair: _Pair) -> Floats:
    """(F, 3) unit vectors from the top of the second limb to the top of the first."""
    return unit(shape.positions[:, pair.limbs[0][0]] - shape.positions[:, pair.limbs[1][0]])


def _handedness(shape: _Shape, hind: _Pair, fore: _Pair | None, across: Floats) -> float:
    """1 if `across` points to the body's left, else -1."""
    if fore:
        clue = unit(np.cross([0, 1, 0], shape.positions[:, fore.fork] - shape.positions[:, hind.fork]))
    else:
        clue = _hinges(shape, hind.limbs[0]) + _hinges(shape, hind.limbs[1])
    agreement = np.mean(np.sum(clue * across, axis=-1))
    if abs(agreement) < 0.3:
        agreement = np.mean(np.sum(shape.matrices[:, hind.fork, :3, 0] * across, axis=-1))
    return 1.0 if agreement >= 0 else -1.0


def _hinges(shape: _Shape, limb: list[int]) -> Floats:
    """(F, 3) toward the left, whatever the posture: a knee bends backward, and a foot points forward."""
    place = shape.ankle_place(limb)
    top, knee, ankle = (shape.positions[:, limb[index]] for index in (0, max(place - 1, 0), place))
    if place + 1 < len(limb):
        foot = shape.positions[:, limb[place + 1]] - ankle
    else:
        foot = shape.matrices[:, limb[place], :3, :3] @ shape.skeleton.tips.get(limb[place], np.zeros(3))
    shin = unit(ankle - knee)
    return np.cross(unit(knee - top), shin) + 2 * np.cross(unit(foot), shin)


def _legs(shape: _Shape, pair: _Pair, leftward: Floats) -> list[Leg]:
    limbs = pair.limbs if np.sum(_across(shape, pair) * leftward) >= 0 else pair.limbs[::-1]
    sides: tuple[Side, Side] = ("left", "right")
    legs = []
    for side, limb in zip(sides, limbs, strict=True):
        ankle, *beyond = limb[shape.ankle_place(limb) :]
        legs.append(Leg(side, limb[0], ankle, beyond[0] if beyond else None))
    return legs
