"""When each foot of a clip is on the ground, and how far it has to go when it isn't."""

from dataclasses import dataclass, replace

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Flags, Floats, frozen
from graph_core.motion.bearing import Ground, on_ground
from graph_core.motion.caching import kept_while_used
from graph_core.motion.easing import smoothstep
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.motion.soles import Sole, Stance

# Leg lengths. A foot is down within `_LOW` of the floor, which a clip may have as high as `_HIGHEST_FLOOR`.
_LOW = 0.05
_HIGHEST_FLOOR = 0.08
_SAME_POSE = 0.02
_SCUFF = 0.2  # a foot that stays low and goes less far than this between two contacts has only slid
_STILL = 0.3  # leg lengths a second; or, if that is more,
_SLIP = 0.2  # this share of the character's speed
# Seconds.
_SHORTEST_SWING = 0.08
_LONGEST_SCUFF = 0.3
_EASE = 0.1


@dataclass(frozen=True, eq=False)
class Contacts:
    """One foot through the F frames of a prepared clip."""

    down: Flags  # (F,)
    weight: Floats  # (F,) 1 while it is down, easing to 0 before and after
    to_go: Floats  # (F,) metres over the ground to where it next lands. It rises from 0 again while the foot is down


def contact_curve(sole: Sole) -> str:
    return f"{sole.name}.contact"


def to_go_curve(sole: Sole) -> str:
    return f"{sole.name}.to_go"


def find_contacts(clip: PreparedClip, skeleton: Skeleton, stance: Stance) -> dict[str, Contacts]:
    """By the name of each foot of `stance`, which `soles.stance_of` gives. A foot is down while it is low and still."""
    if not stance.soles:
        return {}
    part, kept = skeleton.branches_to(sole.leg.ankle for sole in stance.soles)
    frames = Transforms(*(track[:, kept] for track in clip.frames))
    ankles = [kept.index(sole.leg.ankle) for sole in stance.soles]
    places, turns = part.positions(frames)[:, ankles], part.rotations(frames)[:, ankles]
    sizes = np.array([sole.leg_length for sole in stance.soles])
    loops = bool((np.linalg.norm(places[-1] - places[0], axis=-1) < _SAME_POSE * sizes).all())
    return {
        sole.name: _follow(clip, sole, places[:, index], turns[:, index], loops)
        for index, sole in enumerate(stance.soles)
    }


@kept_while_used(recent=32)
def with_contacts(clip: PreparedClip, skeleton: Skeleton, stance: Stance) -> PreparedClip:
    """`clip` with two curves for each foot. It keeps any of those names that it has already."""
    if all(name(sole) in clip.curves for sole in stance.soles for name in (contact_curve, to_go_curve)):
        return clip
    found, curves = find_contacts(clip, skeleton, stance), {}
    for sole in stance.soles:
        curves[contact_curve(sole)] = frozen(found[sole.name].weight)
        curves[to_go_curve(sole)] = frozen(found[sole.name].to_go)
    return replace(clip, curves={**curves, **clip.curves})


def _follow(clip: PreparedClip, sole: Sole, ankle: Floats, turn: Floats, loops: bool) -> Contacts:
    count, frame_time = len(ankle), max(clip.duration / (len(ankle) - 1), 1e-6)
    points = ankle[:, None] + quaternions.rotate(turn[:, None], np.array([sole.heel, sole.ball]))
    heights = (points[..., 1] - [sole.heel_height, sole.ball_height]).min(axis=1) + clip.path[:, 1]
    path, facing = on_ground(clip.path[:, :3]), np.exp(1j * clip.path[:, 3])
    track = path[:, None] + facing[:, None] * on_ground(points)
    own = slice(0, count)
    if loops:
        # With a cycle before it and one after, a step that spans the seam is like any other.
        own = slice(count - 1, 2 * count - 1)
        track, path = (_thrice(each, path[-1], facing[-1]) for each in (track, path))
        heights = np.concatenate([heights[:-1], heights[:-1], heights])

    speeds = np.abs(np.diff(track, axis=0)).min(axis=1) / frame_time
    still = speeds < np.maximum(_STILL * sole.leg_length, _SLIP * np.abs(np.diff(path)) / frame_time)
    floor = np.clip(heights.min(), 0, _HIGHEST_FLOOR * sole.leg_length)
    low = heights < floor + _LOW * sole.leg_length
    down = (np.append(still, False) | np.append(False, still)) & low
    # The ball stands for the foot, as it stays put while the heel lifts.
    frames, ball = np.arange(len(down)), track[:, 1]
    since, until = _frames_to(down[::-1])[::-1], _frames_to(down)
    left, landed = (np.clip(each, 0, len(down) - 1).astype(int) for each in (frames - since, frames + until))
    lifts, airborne = np.cumsum(~low), (since + until - 1) * frame_time
    slides = (lifts[landed] == lifts[left]) & (np.abs(ball[landed] - ball[left]) < _SCUFF * sole.leg_length)
    down |= airborne < np.where(slides, _LONGEST_SCUFF, _SHORTEST_SWING)
    weight = np.where(down, 1.0, 1 - smoothstep(np.minimum(since, until) * frame_time / _EASE))

    to_go = np.where(down, 0, np.abs(ball[landed] - ball))
    edges = ~down | np.append(False, ~down[:-1])
    to_go = np.interp(frames, frames[edges], to_go[edges]) if edges.any() else np.zeros(len(down))
    return Contacts(down[own], weight[own], to_go[own])


def _thrice(cycle: Ground, travel: complex, turn: complex) -> Ground:
    return np.concatenate([(cycle[:-1] - travel) / turn, cycle[:-1], travel + turn * cycle])


def _frames_to(flags: Flags) -> Floats:
    """(F,) how many frames there are to the next that is set; infinity after the last."""
    frames = np.arange(len(flags))
    return np.minimum.accumulate(np.where(flags, frames, np.inf)[::-1])[::-1] - frames
