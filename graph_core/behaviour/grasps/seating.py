"""The ways in which a shape can lie in a hand that makes a given grasp."""

import functools
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.grasps import solids
from graph_core.behaviour.grasps.hand import INDEX, THUMB, Hand
from graph_core.behaviour.grasps.shapes import ROOM, WIDEST, Shape, pads, shape_of
from graph_core.behaviour.grasps.taxonomies import Grasp
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.retarget.roles import FINGERS

_X, _Y, _Z = np.eye(3, dtype=float)
_CLOSINGS = np.linspace(WIDEST, 1, 21)
_PASSING = np.array([0.2, 0.4, 0.6, 0.8])  # shares of a digit's way to what it closes on
_INTO_THE_PALM = unit(np.array([0.0, -0.85, 0.5]))
# In lengths of the hand: how far a pinch goes over an edge, the most that a palm spans, and the most that a grip is
# moved along what it holds.
_BITE, _SPAN, _SHIFT = 0.09, 0.55, 0.25
_HANDLE, _SLANT = 0.25, np.radians(42)  # the thickest handle, likewise, and how far across the palm it can lie
_PALM = 1.7  # half its thickness, in radii of a finger
_TURNS = np.arange(16) * np.pi / 8


class Seats(NamedTuple):
    """N ways, in the hand frame."""

    centres: Floats  # (N, 3) of the shape
    rotations: Floats  # (N, 4)
    approaches: Floats  # (N, 3) the way that the hand travels to it
    costs: Floats  # (N,) 0 for a firm, square grip
    open: Floats  # (N, K, 3) spheres that stand for the hand
    closed: Floats
    passing: Floats  # (N, M, 3) the fingertips, along their arcs from one to the other
    passing_radii: Floats  # (M,)
    radii: Floats  # (K,)


@functools.lru_cache(maxsize=64)
def seats(hand: Hand, grasp: Grasp, kind: int, size: tuple[float, ...], way: tuple[float, ...] | None = None) -> Seats:
    """One of each set of ways that the shape's symmetry makes alike. A fingertip comes along `way`, if given."""
    shape, half = shape_of(hand, grasp), np.array(size) / 2
    axes, shifts, costs = _presentations(grasp, kind, way)
    width, depth, breadth = (2 * solids.extents(kind, half, axes[:, axis]) for axis in range(3))
    anchors, frames, closing, too_wide = _mouths(shape, grasp, width)
    kept = np.flatnonzero(too_wide <= too_wide.min() + 0.12 * hand.size)
    # A handle may also lie aslant, from the index finger's knuckle to the heel of the hand, as a tool's does.
    handles = np.flatnonzero(
        (grasp.hold == "palm") & (np.maximum(width, depth) < _HANDLE * hand.size) & (breadth > 2 * width)
    )
    kept, aslant = np.concatenate([kept, handles]), slice(len(kept), None)
    axes, shifts, costs, width, depth, breadth, anchors, frames, closing, too_wide = (
        each[kept] for each in (axes, shifts, costs, width, depth, breadth, anchors, frames, closing, too_wide)
    )
    frames[aslant] = quaternions.rotate(quaternions.about_y(-hand.thumbward * _SLANT), frames[aslant])
    costs[aslant] += 0.1
    to_hand, inward = frames.swapaxes(1, 2) @ axes, frames[:, 1]
    anchors = anchors + frames[:, 2] * (shifts * np.minimum(breadth / 2, _SHIFT * hand.size))[:, None]

    palm, palm_radii = _palm(hand)
    radii = np.concatenate([hand.girths.repeat(2), palm_radii])
    palms = np.broadcast_to(palm, (len(axes), *palm.shape))
    opened = np.hstack([shape.spheres(np.clip(closing - ROOM, WIDEST, 0)).reshape(len(axes), -1, 3), palms])

    # The shape slides in toward the hand, and stops at the first thing that it meets.
    is_pinched = grasp.hold in ("pinch", "side")
    nearest = np.maximum(depth / 2 - _BITE * hand.size, 0) * is_pinched
    furthest = np.linalg.norm(half) + 0.6 * hand.size
    seen = (opened - anchors[:, None]) @ to_hand
    free, step = np.full(len(axes), furthest), hand.size / 16
    free = np.minimum(free, depth / 2 + 0.6 * hand.size)
    for stride in [step] * 12 + [step / 2**halving for halving in range(1, 7)]:
        trial = np.maximum(free - stride, nearest)
        gaps = solids.distances(kind, half, seen - trial[:, None, None] * axes[:, None, 1]) - radii
        free = np.where(gaps.min(axis=1) > 0, trial, free)
    centres = anchors + free[:, None] * inward

    sweep = shape.spheres(_CLOSINGS)
    local = (sweep.reshape(1, -1, 3) - centres[:, None]) @ to_hand
    gaps = solids.distances(kind, half, local).reshape(len(axes), *sweep.shape[:-1])
    gaps = (gaps - hand.girths.repeat(2, axis=1)).min(axis=-1)
    touching = gaps < 1e-3
    stops = np.where(touching.any(axis=1), touching.argmax(axis=1), len(_CLOSINGS) - 1)
    closed = np.hstack([sweep[stops, np.arange(5)].reshape(len(axes), -1, 3), palms])
    firsts = np.clip(closing - ROOM, WIDEST, 0)[:, None, None]
    moments = np.searchsorted(_CLOSINGS, firsts + _PASSING[:, None] * (_CLOSINGS[stops][:, None] - firsts) - 1e-9)
    passing = sweep[moments, np.arange(5), -1].reshape(len(axes), -1, 3)
    pressing = np.array([name in grasp.digits for name in FINGERS]) * [3, 1, 1, 0.7, 0.3]
    missed = np.clip(gaps.min(axis=1) / hand.radii, 0, 1) @ pressing
    costs = costs + 1.5 * missed + 0.5 * shifts**2 + 100 * too_wide / hand.size
    if grasp.hold != "fingertip":
        costs += (8 if is_pinched else 2) * (width - width.min()) / hand.size
    if grasp.hold in ("palm", "hook"):
        costs += 3 * (1 - breadth / np.maximum(breadth, np.maximum(width, depth)))
    tips = np.tile(hand.girths[:, -1], len(_PASSING))
    return Seats(centres, quaternions.nearest(to_hand), inward, costs, opened, closed, passing, tips, radii)


def symmetries(kind: int, size: Floats) -> Floats:
    """(S, 4) turns that leave the shape as it is."""
    if kind == solids.BOX or not np.isclose(size[0], size[2], rtol=0.02):
        return quaternions.IDENTITY[None]
    around = quaternions.about_y(np.arange(24) * np.pi / 12)
    if kind == solids.CYLINDER or not np.isclose(size[0], size[1], rtol=0.02):
        return around
    return quaternions.multiply(around[:, None], quaternions.from_vectors(np.outer([0, -0.8, 0.8], _Z))).reshape(-1, 4)


def _presentations(grasp: Grasp, kind: int, way: tuple[float, ...] | None) -> tuple[Floats, Floats, Floats]:
    """(N, 3, 3) rows in the shape's frame: what the digits close along, the hand's way in, and square to both.

    With them, (N,) how far along that third the grip is moved, from -1 to 1, and (N,) what each slant costs.
    """
    if way is not None:
        start = unit(np.cross(way, np.eye(3)[np.abs(way).argmin()]))
        across = quaternions.rotate(quaternions.from_vectors(np.outer(_TURNS, way)), start)
        return _rows(across, np.tile(way, (len(across), 1))), 0 * _TURNS, 0 * _TURNS
    pairs = [(_X, _Z), (_Y, _Z), (-_Y, _Z), (_Z, _X), *([(-_X, _Z), (-_Z, _X)] if kind == solids.BOX else [])]
    slants = np.abs(np.sin(2 * _TURNS)) * (kind != solids.SPHERE)
    square = {"fingertip": 0.1, "palm": 0.9, "hook": 0.9}.get(grasp.hold, 1.1) > slants
    across = np.repeat([axis for axis, _ in pairs], square.sum(), axis=0)
    inward = np.vstack(
        [quaternions.rotate(quaternions.from_vectors(np.outer(_TURNS[square], axis)), start) for axis, start in pairs]
    )
    costs = np.tile(slants[square], len(pairs)) * (0.8 if grasp.hold in ("palm", "hook") else 0.2)
    shifts = np.array([0.0] if grasp.hold == "fingertip" or kind == solids.SPHERE else [0, -0.55, 0.55])
    return np.tile(_rows(across, inward), (len(shifts), 1, 1)), shifts.repeat(len(costs)), np.tile(costs, len(shifts))


def _rows(across: Floats, inward: Floats) -> Floats:
    across, inward = np.broadcast_arrays(across, inward)
    return np.stack([across, inward, np.cross(across, inward)], axis=-2)


def _mouths(shape: Shape, grasp: Grasp, width: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For (N,) widths: where the hand takes hold, the rows of `_presentations` in the hand frame, how far it has then
    closed, and by how much that is too wide for it."""
    hand, zero = shape.hand, np.zeros(len(width))
    knuckles = hand.bases[INDEX:].mean(axis=0)
    inward: Floats
    if grasp.hold in ("pinch", "side"):
        thumb, fingers = pads(shape.spheres(_CLOSINGS), grasp)
        sideways = grasp.hold == "side"
        apart = np.abs(thumb - fingers)[:, 0] if sideways else np.linalg.norm(thumb - fingers, axis=1)
        apart = np.minimum.accumulate(apart) - hand.radii[THUMB] - hand.radii[INDEX]
        closing = np.interp(width, apart[::-1], _CLOSINGS[::-1])
        thumb, fingers = pads(shape.spheres(closing), grasp)
        anchors, across = (thumb + fingers) / 2, unit((fingers - thumb) * ([1, 0, 0] if sideways else [0, 1, 1]))
        if sideways:
            anchors[:, 0] = fingers[:, 0] + hand.thumbward * (hand.girths[INDEX, 1] + width / 2 + 1e-4)
        inward = np.cross(across, np.cross(anchors - (hand.bases[THUMB] + hand.bases[INDEX]) / 2, across))
        widest = np.interp(WIDEST + ROOM, _CLOSINGS, apart)
        return anchors, _rows(across, unit(inward)), closing, np.maximum(width - widest, 0)
    if grasp.hold == "fingertip":
        index = shape.spheres(np.zeros(()))[INDEX]
        anchors, inward, width = np.tile(index[-1], (len(width), 1)), unit(index[-1] - index[0]), zero
    elif grasp.hold == "hook":
        ahead = hand.lengths[INDEX:, 0].mean() - hand.girths[INDEX, 1] - width / 2
        anchors, inward = knuckles + np.maximum(ahead, 0)[:, None] * _Z, -_Y
    else:
        anchors, inward = np.tile(knuckles * [1, 1, 0.8], (len(width), 1)), _INTO_THE_PALM
    frames = np.tile(_rows(unit(np.cross(inward, _X)), inward), (len(width), 1, 1))
    return anchors, frames, zero + 1, np.maximum(width - _SPAN * hand.size, 0)


def _palm(hand: Hand) -> tuple[Floats, Floats]:
    """(K, 3) centres and (K,) radii."""
    radius, knuckles = float(hand.radii[INDEX:].mean()), hand.bases[INDEX:]
    rows: list[Floats] = [
        knuckles,
        knuckles * [0.9, 1, 0.8],
        knuckles * [0.8, 1, 0.55],
        knuckles[::3] * [0.5, 1, 0.25],
        np.zeros((1, 3)),
    ]
    radii = np.repeat([1.05, 1.35, 1.5, 1.6, 1.8], [len(row) for row in rows]) * _PALM * radius
    return np.vstack(rows), radii
