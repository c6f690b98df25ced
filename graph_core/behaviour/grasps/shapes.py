"""A type of grasp as the motion of one particular hand, from open to closed."""

from dataclasses import dataclass

import numpy as np

from graph_core.behaviour.grasps.hand import INDEX, THUMB, Hand
from graph_core.behaviour.grasps.taxonomies import Angles, Grasp
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.roles import FINGERS

WIDEST = -0.25  # how far past open a digit goes for something large, as a share of its closing
ROOM = 0.15  # and how far short of the surface it waits
ALONG = np.array([0.5, 1.0])  # where a bone has its spheres
_AHEAD = np.array([0.0, 0.0, 1.0])
# How the curls of three joints are shared out in a digit that has one, two or three.
_MERGED = np.array([[[1, 0.6, 0.2], [0, 0, 0], [0, 0, 0]], [[1, 0.25, 0], [0, 0.75, 0.5], [0, 0, 0]], np.eye(3)])
_SQUEEZED = 0.75  # the space between pads that have met, over their radii together


@dataclass(frozen=True, eq=False)
class Shape:
    hand: Hand
    # (5, 3, 3) rotation vectors: each bone's turn from the one before it, and the first's from the hand frame.
    open: Floats
    closed: Floats

    def turns(self, closing: Floats) -> Floats:
        """(..., 5, 3, 4) at (...) shares of the way from open to closed."""
        return quaternions.from_vectors(self.open + closing[..., None, None, None] * (self.closed - self.open))

    def spheres(self, closing: Floats) -> Floats:
        """(..., 5, 6, 3) centres along each digit, in the hand frame. The last is the pad at its tip."""
        return _spheres(self.hand, self.turns(closing))


def spans(hand: Hand) -> Floats:
    """(5, 3) the bones' lengths, with each digit's last ending at the centre of its pad."""
    last = np.count_nonzero(hand.lengths, axis=1)[:, None] - 1 == np.arange(3)
    return np.maximum(hand.lengths - last * hand.radii[:, None], 0)


def pads(spheres: Floats, grasp: Grasp) -> tuple[Floats, Floats]:
    """(..., 3) the points of the thumb and of the fingers that a pinch brings together."""
    if grasp.hold == "side":
        return spheres[..., THUMB, -1, :], spheres[..., INDEX, 2, :]
    fingers = [FINGERS.index(name) for name in grasp.digits if name != "thumb"] or [INDEX]
    return spheres[..., THUMB, -1, :], spheres[..., fingers, -1, :].mean(axis=-2)


@kept_while_used(recent=64)
def shape_of(hand: Hand, grasp: Grasp) -> Shape:
    start, end = _vectors(hand, grasp.open), _vectors(hand, grasp.closed)
    if grasp.hold not in ("pinch", "side"):
        return Shape(hand, start, end)
    # Proportions differ from hand to hand. The fingers curl as far as brings them within the thumb's reach, and the
    # thumb is swung to meet them.
    scales = np.ones((33, 5, 1, 1))
    scales[:, [FINGERS.index(name) for name in grasp.digits if name != "thumb"]] = np.linspace(0.6, 1.4, 33)[
        :, None, None, None
    ]
    spheres = _spheres(hand, quaternions.from_vectors(end * scales))
    thumb, goal = (pad - hand.bases[THUMB] for pad in pads(spheres, grasp))
    facing = np.array([hand.thumbward, 0, 0] if grasp.hold == "side" else [0, -0.6, -0.8])
    goal = goal + facing * _SQUEEZED * (hand.radii[THUMB] + hand.radii[INDEX])
    best = np.abs(np.linalg.norm(goal, axis=1) - np.linalg.norm(thumb, axis=1)).argmin()
    swing = quaternions.between(thumb[best], goal[best])
    start, end = start * scales[best], end * scales[best]
    for vectors in (start, end):
        aimed = quaternions.multiply(swing, quaternions.from_vectors(vectors[THUMB, 0]))
        vectors[THUMB, 0] = quaternions.to_vectors(aimed)
    return Shape(hand, start, end)


def _vectors(hand: Hand, by_digit: Angles) -> Floats:
    angles = np.radians([by_digit[name] for name in FINGERS])
    angles[THUMB, 2:] *= -1
    curls = np.einsum("dab,db->da", _MERGED[np.count_nonzero(hand.lengths, axis=1) - 1], angles[:, 1:])
    hinges = np.tile([1.0, 0.0, 0.0], (5, 1))
    hinges[THUMB] = np.sin(angles[THUMB, 0]), hand.thumbward * np.cos(angles[THUMB, 0]), 0
    vectors = curls[..., None] * hinges[:, None]
    vectors[INDEX:, 0, 1] = hand.thumbward * angles[INDEX:, 0]
    return vectors


def _spheres(hand: Hand, turns: Floats) -> Floats:
    point, turn, spheres = hand.bases, quaternions.IDENTITY, []
    for bone, span in enumerate(spans(hand).T):
        turn = quaternions.multiply(turn, turns[..., bone, :])
        line = quaternions.rotate(turn, _AHEAD) * span[:, None]
        spheres += [point + share * line for share in ALONG]
        point = point + line
    return np.stack(spheres, axis=-2)
