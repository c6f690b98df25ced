"""A gait's cycle made to go another way: round a circle, sideways or on the spot, with its feet still planted.

Each foot is followed from its footprint, which passes under the body while the foot is down and is carried ahead while
it swings. The footprint is sent along the new path, the foot goes with it, and the leg is solved.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion import footing, posing, quaternions
from graph_core.motion.anatomy import Anatomy, Leg
from graph_core.motion.arrays import Floats, frozen
from graph_core.motion.bearing import Ground, follow, in_space, on_ground
from graph_core.motion.easing import smoothstep
from graph_core.motion.matching import mean_velocity
from graph_core.motion.paws import reach
from graph_core.motion.prepared import PreparedClip, Warp
from graph_core.motion.skeleton import Skeleton, Transforms

_GRAVITY = 9.81
# The share of the balancing lean that is shown, and the most, in radians.
_BANK, _STEEPEST = 0.35, np.radians(18)
_GLANCE, _FURTHEST_GLANCE = 0.12, np.radians(15)  # seconds of the turn by which the chest leads, and the most
_KNEE_FOLLOWS = 0.75  # of the foot's turn
# What is left of the swing of the body, and of the roll and lift of a foot, in a stride of no length.
_QUIET_BODY, _QUIET_FOOT = 0.3, 0.45
_DRAGGING, _SWINGING = 0.15, 1.3  # a foot's speed over the ground, as a share of its mean
_MID_SWING = np.sin(np.pi / 4)  # of an arch, over the middle half of a swing
_SOLE = -0.5, 1.55  # its heel and its tip, along the way from the ankle to the toe joint
_ON_THE_SPOT = 1e-3  # m/s
_STRAIGHTEST = 0.99  # of a leg's length
_DEEPEST = 0.05  # leg lengths by which the hips are lowered to bring the feet within reach


class _Course(NamedTuple):
    velocity: complex  # m/s in the character's frame
    turn: float  # radians a second

    def after(self, seconds: Floats) -> tuple[Ground, Ground]:
        """Where the character is, and its facing, as seen from where it was `seconds` before."""
        turned = self.turn * seconds
        return self.velocity * seconds * np.exp(0.5j * turned) * np.sinc(turned / (2 * np.pi)), np.exp(1j * turned)


def warp_cycle(cycle: PreparedClip, skeleton: Skeleton, anatomy: Anatomy, warp: Warp) -> PreparedClip:
    velocity, turn, lift, strafe, clearance = warp
    sideways, forward, degrees = mean_velocity(cycle)
    old = _Course(complex(forward, sideways), np.radians(degrees))
    new = _Course(
        (old.velocity if velocity is None else complex(velocity[1], velocity[0])) + 1j * strafe,
        old.turn if turn is None else np.radians(turn),
    )
    x, height, z, heading = cycle.path.T
    feet = follow(skeleton, anatomy, cycle.frames).feet
    if not anatomy.legs or any(leg.knee is None for leg in anatomy.legs):
        raise KinetreeError("only a character whose legs have knees can be warped, and none were found")
    passing = on_ground(feet) * np.exp(1j * heading)[:, None, None] + (z + 1j * x)[:, None, None]
    swings = np.abs(np.diff(passing, axis=0)).min(axis=-1)
    if cycle.duration == 0 or footing.stands(feet, anatomy.leg_length) or not swings.sum(axis=0).all():
        raise KinetreeError("only a cycle that takes steps can be warped, and this cut takes none")

    # How much of its stride is left, along the way that it went.
    stride = min(abs((new.velocity / old.velocity).real), 1) if abs(old.velocity) > _ON_THE_SPOT else 1.0
    quiet = 1 - stride if len(anatomy.legs) == 2 else (1 - stride) / 2
    rotations = posing.model_rotations(skeleton, cycle.frames)
    goals = [
        _footwork(leg, feet[:, index], rotations[:, leg.ankle], swings[:, index], cycle.duration, old, new, quiet)
        for index, leg in enumerate(anatomy.legs)
    ]
    # A foot is raised as it gathers speed, so that it leaves and meets the ground where it did.
    paces = (np.vstack([swings[-1], swings]) + np.vstack([swings, swings[0]])) / (2 * swings.mean(axis=0))
    for goal, pace in zip(goals, paces.T, strict=True):
        goal.place[:, 1] += lift * smoothstep((pace - _DRAGGING) / (_SWINGING - _DRAGGING))
    for index, (leg, goal) in enumerate(zip(anatomy.legs, goals, strict=True) if clearance else ()):
        goal.place[:, 1] += _arch(goal, feet[:, index], rotations[:, leg.ankle], swings[:, index], clearance)
    frames = _carried(skeleton, anatomy, _quieted(cycle.frames, quiet * (1 - _QUIET_BODY)), old, new)
    frames = _stood(skeleton, anatomy, frames, goals)

    ground, _ = new.after(times := np.linspace(0, cycle.duration, len(heading)))
    path = np.column_stack([in_space(ground, height), new.turn * times])
    return replace(cycle, frames=Transforms(*map(frozen, frames)), path=frozen(path))


class _Goal(NamedTuple):
    """Of one ankle, in model space."""

    place: Floats  # (F, 3)
    rotation: Floats  # (F, 4)
    yaw: Floats  # (F,) radians by which the warp has turned it
    down: Floats  # (F,) from 1 while the foot is planted to 0


def _footwork(
    leg: Leg, foot: Floats, rotation: Floats, swing: Floats, duration: float, old: _Course, new: _Course, quiet: float
) -> _Goal:
    """`foot` (F, 2, 3) is the ankle and the toe, and `swing` (F - 1,) how far it moves over the ground in a frame."""
    ankle, toe = foot.swapaxes(0, 1)
    # Seconds since the middle of the stance: it runs with the clock while the foot is down, and back as it swings.
    since = duration * (np.linspace(0, 1, len(ankle)) - np.append(0, np.cumsum(swing)) / swing.sum())
    down = np.append(1 - smoothstep((swing - swing.min()) / (0.5 * swing.mean())), 0)
    since -= np.average(since, weights=down)
    flat = down * (ankle[:, 1] <= np.average(ankle[:, 1], weights=down) + 1e-9)

    ground, facing = old.after(since)
    track, turns = ground + facing * on_ground(ankle), quaternions.multiply(_yaws(facing), rotation)
    footprint, level = np.average(track, weights=flat), np.average(ankle[:, 1], weights=flat)
    lying = quaternions.nearest(np.average(quaternions.matrices(turns), axis=0, weights=flat))
    kept = 1 - quiet * (1 - _QUIET_FOOT)
    # Going sideways or round on the spot, the feet stand far enough apart not to cross.
    wider = abs(new.velocity.imag - old.velocity.imag) * duration / 4 * max(quiet, 0.3)
    wider += abs(new.turn - old.turn) * duration / 3 * quiet * abs(footprint.imag)
    track = footprint + kept * (track - footprint) + 1j * wider * (1 if leg.side == "left" else -1)
    turns = quaternions.slerp(np.broadcast_to(lying, turns.shape), turns, np.full((len(turns), 1), kept))

    # A foot that rolls less would cut the corner, and put its toe in the ground.
    to_toe = quaternions.rotate(quaternions.multiply(turns, quaternions.inverse(rotation)), toe - ankle)
    toe_level = np.average(toe[:, 1], weights=flat)
    height = np.maximum(level + kept * (ankle[:, 1] - level), toe_level + kept * (toe[:, 1] - toe_level) - to_toe[:, 1])

    ground, facing = new.after(since)
    place = in_space((track - ground) / facing, height)
    return _Goal(place, quaternions.multiply(_yaws(1 / facing), turns), (old.turn - new.turn) * since, down)


def _arch(goal: _Goal, foot: Floats, rotation: Floats, swing: Floats, clearance: float) -> Floats:
    """(F,) what to raise a foot by, smoothly, for both heel and toe to clear the ground in the middle of its way."""
    to_toe = quaternions.rotate(
        quaternions.multiply(goal.rotation, quaternions.inverse(rotation)), foot[:, 1] - foot[:, 0]
    )
    flat = np.argmin(np.where(goal.down >= goal.down.max() / 2, 2 * goal.place[:, 1] + to_toe[:, 1], np.inf))
    ends = np.outer(_SOLE, to_toe[flat] * [1, 0, 1]) + np.array([0, min(to_toe[flat, 1], -goal.place[flat, 1]), 0])
    rolls = quaternions.multiply(goal.rotation, quaternions.inverse(goal.rotation[flat]))
    heights = goal.place[:, 1:2] + quaternions.rotate(rolls[:, None], ends)[..., 1]
    sole = (heights - heights[flat]).min(axis=1)
    way = np.append(0, np.cumsum(swing)) / swing.sum()
    shape = np.sin(np.pi * ((way - way[np.argmax(goal.down)]) % 1))
    middle = shape >= min(_MID_SWING, shape.max())
    return shape * max(((clearance - sole[middle]) / shape[middle]).max(), 0.0)


def _yaws(facing: Ground) -> Floats:
    return quaternions.about_y(np.angle(facing))


def _quieted(frames: Transforms, share: float) -> Transforms:
    """`frames`, `share` of the way to their mean."""
    if share == 0:
        return frames
    mean = np.broadcast_to(quaternions.nearest(quaternions.matrices(frames.rotations).mean(axis=0)), frames[1].shape)
    rotations = quaternions.slerp(frames.rotations, mean, np.full((*mean.shape[:2], 1), share))
    return Transforms(frames[0] + share * (frames[0].mean(axis=0) - frames[0]), rotations, frames.scales)


def _carried(skeleton: Skeleton, anatomy: Anatomy, frames: Transforms, old: _Course, new: _Course) -> Transforms:
    """The body banked into the turn, with its chest leading."""
    leans = [_BANK * np.arctan(course.velocity.real * course.turn / _GRAVITY) for course in (old, new)]
    bank = quaternions.from_vectors(np.array([0, 0, -np.clip(leans[1] - leans[0], -_STEEPEST, _STEEPEST)]))
    hips, rotations = anatomy.hips, posing.model_rotations(skeleton, frames)
    turned = {hips: quaternions.multiply(bank, rotations[:, hips])}
    if anatomy.chest is not None:
        glance = quaternions.about_y(np.clip(_GLANCE * (new.turn - old.turn), -_FURTHEST_GLANCE, _FURTHEST_GLANCE))
        turned[anatomy.chest] = quaternions.multiply(quaternions.multiply(bank, glance), rotations[:, anatomy.chest])
    place = quaternions.rotate(bank, posing.matrix_of(skeleton, frames, hips)[:, :3, 3])
    return posing.placed(skeleton, posing.turned(skeleton, frames, turned), hips, place)


def _stood(skeleton: Skeleton, anatomy: Anatomy, frames: Transforms, goals: list[_Goal]) -> Transforms:
    """`frames` with each leg reaching its goal, and the hips as much lower throughout as planted feet need."""
    places, rotations = skeleton.positions(frames), posing.model_rotations(skeleton, frames)
    drop = 0.0
    for leg, goal in zip(anatomy.legs, goals, strict=True):
        bones = np.linalg.norm(np.diff(places[:, [leg.thigh, leg.knee or 0, leg.ankle]], axis=1), axis=-1)
        line, longest = places[:, leg.thigh] - goal.place, _STRAIGHTEST * np.median(bones.sum(axis=1))
        short = line[:, 1] - np.sqrt(np.maximum(longest**2 - np.abs(on_ground(line)) ** 2, 0))
        drop = max(drop, np.max(short * goal.down))
    lowered = np.array([0, min(drop, _DEEPEST * anatomy.leg_length), 0])
    frames = posing.placed(skeleton, frames, anatomy.hips, places[:, anatomy.hips] - lowered)

    bent: dict[int, Floats] = {}
    for leg, goal in zip(anatomy.legs, goals, strict=True):
        assert leg.knee is not None
        chain, twist = [leg.thigh, leg.knee, leg.ankle], quaternions.about_y(_KNEE_FOLLOWS * goal.yaw)[:, None]
        top = places[:, [leg.thigh]]
        twisted, turns = places.copy(), rotations.copy()
        twisted[:, chain] = top - lowered + quaternions.rotate(twist, places[:, chain] - top)
        turns[:, chain] = quaternions.multiply(twist, rotations[:, chain])
        bent |= reach(leg, leg.knee, twisted, turns, goal.place - twisted[:, leg.ankle]) | {leg.ankle: goal.rotation}
        if leg.knee not in skeleton.lineage(leg.ankle):
            frames = posing.placed(skeleton, frames, leg.ankle, goal.place)
    return posing.turned(skeleton, frames, bent)
