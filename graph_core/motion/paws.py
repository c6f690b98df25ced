"""Loops of four legs keyed on the spot. Each paw slides at a speed of its own, so no travel suits them all."""

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.anatomy import Anatomy, Leg
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.bearing import Ground, follow, in_space, on_ground
from graph_core.motion.clip import Moment
from graph_core.motion.easing import smoothstep
from graph_core.motion.root_motion import Path
from graph_core.motion.skeleton import Skeleton, Transforms

# Leg lengths: how high a paw that is down may be, and the most that a swinging one is raised to.
_LOW = 0.05
_CLEARANCE = 0.25
_LONGEST_STRIDE = 4.0  # leg lengths; a loop that goes further holds several
# A paw that keeps up with this share of the body's travel is swinging, however low it is.
_CARRIED = 0.75
# Shares of a stride: the shortest stance, and how long a paw takes to get going and to get clear of the ground.
_SHORTEST = 0.06
_RELEASE = 0.06
_LIFT = 0.12
# A knee that is straighter than the first gives way more and more, and stops at the second.
_SOFT_KNEE = np.radians([40, 12])


def plant_paws(
    skeleton: Skeleton, anatomy: Anatomy, frames: Transforms, path: Path
) -> tuple[Transforms, tuple[Moment, ...]]:
    """A closed loop with each paw either still on the ground, which goes by as `path` says, or well clear of it.

    A paw that skims the ground would drag in any blend with a clip in which it is down. Also gives the landings of the
    hind paws, in shares of the loop.
    """
    size, count = anatomy.leg_length, len(path.ground) - 1
    paws, facing = follow(skeleton, anatomy, frames).feet[:, :, 1], np.exp(1j * path.heading)[:, None]
    rises = paws[..., 1] - follow(skeleton, anatomy, posing.repeated(skeleton.rest, 1)).feet[:, :, 1, 1]
    if abs(floor := np.median(np.percentile(rises, 10, axis=0))) > _LOW * size:
        rises -= floor
    slides = np.diff(on_ground(paws) * facing + path.ground[:, None], axis=0) / facing[1:]
    travel = np.mean(np.diff(path.ground) / facing[1:, 0])
    down = (rises[1:] + rises[:-1] < 2 * _LOW * size) & (
        (slides * travel.conjugate()).real < _CARRIED * abs(travel) ** 2
    )
    stride = min(count, _LONGEST_STRIDE * size / max(abs(travel), 1e-9))

    moves, landings = np.zeros(paws.shape), []
    for index, leg in enumerate(anatomy.legs):
        stances = _stances(down[:, index], _SHORTEST * stride)
        if len(stances) < 3:
            continue
        away = _time_from(stances, 3 * count + 1) / stride
        clearance = np.clip(rises[:, index].max(), 0, _CLEARANCE * size) * smoothstep(
            away[count : 2 * count + 1] / _LIFT
        )
        moves[:, index] = in_space(_held(slides[:, index], stances, away), np.maximum(clearance - rises[:, index], 0))
        if index < 2:
            landings += [Moment(f"{leg.side}_down", at / count - 1) for at in stances[:, 0] if count <= at < 2 * count]

    places, rotations = skeleton.positions(frames), posing.model_rotations(skeleton, frames)
    bent: dict[int, Floats] = {}
    for leg, move in zip(anatomy.legs, moves.swapaxes(0, 1), strict=True):
        if leg.knee is not None and leg.knee in skeleton.lineage(leg.ankle) and move.any():
            bent |= reach(leg, leg.knee, places, rotations, move)
    return posing.turned(skeleton, frames, bent), tuple(sorted(landings, key=lambda landing: landing.time))


def _stances(down: np.ndarray, shortest: float) -> np.ndarray:
    """(S, 2) first and last frames, over three laps of `down` (F - 1,). Brief breaks and touches don't count."""
    edges = np.flatnonzero(np.diff(np.tile(down, 3), prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return edges
    apart = edges[1:, 0] - edges[:-1, 1] > shortest
    joined = np.column_stack([edges[np.append(True, apart), 0], edges[np.append(apart, True), 1]])
    return joined[joined[:, 1] - joined[:, 0] > shortest]


def _time_from(stances: np.ndarray, count: int) -> Floats:
    """(count,) frames to the nearest stance."""
    frames = np.arange(count)
    following = np.minimum(np.searchsorted(stances[:, 1], frames), len(stances) - 1)
    nearby = stances[[np.maximum(following - 1, 0), following]]
    return np.abs(np.clip(frames, nearby[..., 0], nearby[..., 1]) - frames).min(axis=0).astype(float)


def _held(slides: Ground, stances: np.ndarray, away: Floats) -> Ground:
    """(F,) offsets that undo `slides` (F - 1,) in each stance, about its middle. The swings make up for it."""
    between = (away[1:] + away[:-1]) / 2
    undone = np.concatenate([[0], np.cumsum((smoothstep(between / _RELEASE) - 1) * np.tile(slides, 3))])
    swung = np.concatenate([[0], np.cumsum(smoothstep(between / (2 * _RELEASE)))])
    middles = [undone[first : last + 1].mean() for first, last in stances]
    offsets = (undone - np.interp(swung, swung[stances[:, 0]], middles))[len(slides) : 2 * len(slides) + 1]
    offsets[-1] = offsets[0]
    return offsets


def reach(leg: Leg, knee: int, places: Floats, rotations: Floats, move: Floats) -> dict[int, Floats]:
    """Rotations in model space that take the ankle `move` (F, 3) further, or above that place if it is out of reach.

    A fore leg is often dead straight, so the knee bends the way that it mostly does in the clip.
    """
    thigh, shin = np.diff(places[:, [leg.thigh, knee, leg.ankle]], axis=1).swapaxes(0, 1)
    bends, goal = np.cross(thigh, shin), thigh + shin + move
    usual = quaternions.rotate(quaternions.inverse(rotations[:, leg.thigh]), bends).sum(axis=0)
    hinge = quaternions.rotate(rotations[:, leg.thigh], unit(usual))

    def dot(a: Floats, b: Floats) -> Floats:
        return np.sum(a * b, axis=-1)

    cosine, sine = dot(thigh, shin) - dot(thigh, hinge) * dot(shin, hinge), dot(bends, hinge)
    was = np.arctan2(sine, cosine)
    wanted = np.cos(was) + (dot(goal, goal) - dot(thigh + shin, thigh + shin)) / (2 * np.hypot(sine, cosine) + 1e-18)
    free = np.maximum(np.cos(was), np.cos(_SOFT_KNEE[0]))
    give = np.maximum(np.cos(_SOFT_KNEE[1]) - free, 1e-9)
    bend = np.arccos(np.clip(np.minimum(wanted, free) + give * np.tanh(np.maximum(wanted - free, 0) / give), -1, 1))
    fold = quaternions.from_vectors(hinge * (bend - was)[:, None])

    span = thigh + quaternions.rotate(fold, shin)
    depth = np.sqrt(np.maximum(dot(span, span) - np.abs(on_ground(goal)) ** 2, (goal[:, 1] / 2) ** 2))
    goal[:, 1] = np.maximum(goal[:, 1], -depth)
    aim = quaternions.between(span, goal)
    return {
        leg.thigh: quaternions.multiply(aim, rotations[:, leg.thigh]),
        knee: quaternions.multiply(quaternions.multiply(aim, fold), rotations[:, knee]),
        leg.ankle: rotations[:, leg.ankle],
    }
