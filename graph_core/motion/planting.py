"""Keeping planted feet where they are, by bending the legs a little.

Points are (F, legs, 2, ...): each ankle, and the front of that foot. Lengths are metres.
"""

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.anatomy import Anatomy
from graph_core.motion.arrays import Floats
from graph_core.motion.bearing import Ground, in_space
from graph_core.motion.easing import smoothstep
from graph_core.motion.skeleton import Skeleton, Transforms

_CONTACT_HEIGHT = 0.04  # leg lengths
# Seconds in which a foot gives up its offset: in the air, and on the ground.
_RELEASE = 0.08
_HOLD = 1.5
# Leg lengths. It keeps a knee that is nearly straight from snapping.
_DAMPING = 0.04
_LARGEST_BEND = np.radians(7)


def contacts(rises: Floats, leg_length: float) -> Floats:
    """From 1 for a point at its height when standing, to 0 for one that has risen clear of the ground."""
    return 1 - smoothstep(rises / (_CONTACT_HEIGHT * leg_length))


def anchor(strays: Ground, contact: Floats, frame_time: float, loop_turn: float | None) -> Ground:
    """(F, legs) the least offsets of the feet that keep `strays` (F, legs, 2) from changing while in `contact`.

    A loop, which ends turned by `loop_turn` radians, gets offsets that loop.
    """
    # Only a clip whose feet need mending should wait for this to load.
    from scipy.linalg import solveh_banded

    if len(strays) < 2:
        return np.zeros(strays.shape[:2], dtype=complex)
    weights = np.minimum(contact[1:], contact[:-1]) ** 2
    slides = np.sum(weights * np.diff(strays, axis=0), axis=-1) / np.maximum(weights.sum(axis=-1), 1e-12)
    grips = weights.max(axis=-1) * (_HOLD / frame_time) ** 2
    pulls, laps = grips * slides, 0
    if loop_turn is not None:
        laps = int(np.clip(np.ceil(8 * _HOLD / (len(slides) * frame_time)), 1, 32))
        pulls = np.concatenate([pulls * np.exp(1j * loop_turn * lap) for lap in range(-laps, laps + 1)])
        grips = np.tile(grips, (2 * laps + 1, 1))

    offsets = []
    for pull, grip in zip(pulls.T, grips.T, strict=True):
        springs = np.pad(grip + (_RELEASE / frame_time) ** 2, 1)
        bands = np.stack([-springs[:-1], 1 + springs[:-1] + springs[1:]])
        offsets.append(solveh_banded(bands, np.diff(np.pad(pull, 1)))[laps * len(slides) :][: len(strays)])
    solved = np.stack(offsets, axis=1)
    if loop_turn is not None:
        solved[-1] = solved[0] * np.exp(1j * loop_turn)
    return solved


def bend(thighs: Floats, shins: Floats, moves: Floats) -> tuple[Floats, Floats]:
    """(..., 4) small turns in model space for the bones `thighs` and `shins` (..., 3) that move the ankle by `moves`.

    Neither turns by more than 7 degrees, so the ankle may fall short.
    """
    bones = np.stack([thighs, shins])
    lengths = np.linalg.norm(bones, axis=-1)[..., None, None]
    stiffness = np.sum(lengths**2 * np.eye(3) - bones[..., :, None] * bones[..., None, :], axis=0)
    stiffness += ((_DAMPING * lengths.sum(axis=0)) ** 2 + 1e-18) * np.eye(3)
    turns = np.cross(bones, np.linalg.solve(stiffness, moves[..., None])[..., 0])
    share = np.linalg.norm(turns, axis=-1, keepdims=True).max(axis=0) / _LARGEST_BEND
    thigh, shin = quaternions.from_vectors(turns / (1 + share**4) ** 0.25)
    return thigh, shin


def move_feet(skeleton: Skeleton, anatomy: Anatomy, frames: Transforms, offsets: Ground) -> Transforms:
    """`frames` with each foot moved by `offsets` (F, legs) and not turned, as far as a small bend can take it."""
    places, rotations = skeleton.positions(frames), posing.model_rotations(skeleton, frames)
    bent: dict[int, Floats] = {}
    for leg, offset in zip(anatomy.legs, offsets.T, strict=True):
        if leg.knee is None:
            continue
        thighs, shins = np.diff(places[:, [leg.thigh, leg.knee, leg.ankle]], axis=1).swapaxes(0, 1)
        turns = np.stack(bend(thighs, shins, in_space(offset, np.zeros(len(offset)))), axis=1)
        pair = quaternions.multiply(turns, rotations[:, [leg.thigh, leg.knee]])
        if leg.knee not in skeleton.lineage(leg.ankle):
            span = quaternions.rotate(turns, np.stack([thighs, shins], axis=1)).sum(axis=1)
            frames = posing.placed(skeleton, frames, leg.ankle, places[:, leg.thigh] + span)
        bent |= {leg.thigh: pair[:, 0], leg.knee: pair[:, 1], leg.ankle: rotations[:, leg.ankle]}
    return posing.turned(skeleton, frames, bent)
