"""Playing one humanoid's motion on another, role by role."""

from typing import NamedTuple

import numpy as np

from graph_core.motion import planting, posing, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.bearing import in_space, on_ground
from graph_core.motion.clip import Clip
from graph_core.motion.easing import smoothstep
from graph_core.motion.retarget.body import Body
from graph_core.motion.retarget.floor import flat_ankle_heights
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.roles import FINGERS, SIDES, SPINE, role_above
from graph_core.motion.retarget.stance import FORWARD, UP
from graph_core.motion.seams import gaps
from graph_core.motion.skeleton import Transforms

Bearings = dict[int, Floats]  # joint -> (F, 4), as a Body defines them

# Leg lengths: how much lower a foot must be to bear the weight alone, and how high it is when it bears none.
_LOWER_FOOT = 0.02
_AIRBORNE = 0.2
_OVER_THE_FOOT = 0.35  # leg lengths from the ankle up to the hip
_DEEPEST = 0.015  # leg lengths under the ground
_CLOSED = 1e-3  # radians between the ends of a clip that was made to loop


class _Legs(NamedTuple):
    """(F, 2, 3) each, in metres and model space."""

    hips: Floats
    thighs: Floats
    shins: Floats
    feet: Floats

    @property
    def points(self) -> Floats:
        """(F, 2, 2, 3) each ankle, and the front of that foot."""
        ankles = self.hips + self.thighs + self.shins
        return np.stack([ankles, ankles + self.feet], axis=2)


def transfer(clip: Clip, source: Rig, target: Rig) -> Transforms:
    """Limbs take their directions from the source. Spine, head and feet turn as far from the stance as its own do."""
    theirs, ours = source.body, target.body
    places = theirs.skeleton.positions(clip.frames)
    if source.is_captured and (flat := flat_ankle_heights(clip, theirs.roles, places, theirs.leg_length)) is not None:
        places[..., 1] -= (flat - source.ankle_height)[:, None]
    played = _source_bearings(theirs, clip.frames, places)
    hips = places[:, [theirs.roles[f"{side}_upper_leg"] for side in SIDES]]
    _raise_toes(source, played, hips)
    bearings = {joint: played[:, theirs.roles[role]] for role, joint in ours.roles.items() if _is_played(role, theirs)}
    bearings |= _spine(theirs, ours, played)

    model = _legs(theirs, dict(enumerate(played.swapaxes(0, 1))), hips)
    loops = len(places) > 2 and gaps(clip.frames)[theirs.roles["hips"] + 1 :].max(initial=0) < _CLOSED
    return _posed(ours, bearings, _plant(source, target, model, bearings, clip.frame_time, loops))


def _posed(body: Body, bearings: Bearings, hips: Floats) -> Transforms:
    """The stance, with some joints at `bearings` and the hips at `hips` (F, 3)."""
    skeleton, followers = body.skeleton, _followers(body)
    bearings = dict(bearings)
    for joint, leader in followers.items():
        if joint not in bearings and leader in bearings:
            held = quaternions.multiply(quaternions.inverse(body.bearings[leader]), body.bearings[joint])
            bearings[joint] = quaternions.multiply(bearings[leader], held)
    from_bearing = quaternions.inverse(body.axes)
    rotations = {joint: quaternions.multiply(bearing, from_bearing[joint]) for joint, bearing in bearings.items()}
    pose = posing.turned(skeleton, posing.repeated(body.stance, len(hips)), rotations)
    pose = posing.placed(skeleton, pose, body.roles["hips"], hips)
    for joint, leader in followers.items():
        offset = np.linalg.pinv(posing.matrix_of(skeleton, body.stance, leader)) @ np.append(body.places[joint], 1)
        pose = posing.placed(skeleton, pose, joint, posing.matrix_of(skeleton, pose, leader)[:, :3] @ offset)
    return pose


def _is_played(role: str, source: Body) -> bool:
    side, _, part = role.partition("_")
    return role in source.roles and (not part.startswith(FINGERS) or f"{side}_hand" in source.roles)


def _source_bearings(body: Body, frames: Transforms, places: Floats) -> Floats:
    """(F, J, 4). Joints between two roles may bend or slide, so each bone is aimed at where its end really is."""
    bearings = quaternions.multiply(posing.model_rotations(body.skeleton, frames), body.axes)
    for role, bone in body.bones.items():
        if bone.below in body.roles:
            joint = body.roles[role]
            actual = places[:, body.roles[bone.below]] - places[:, joint]
            aim = quaternions.between(quaternions.rotate(bearings[:, joint], bone.along), actual)
            bearings[:, joint] = quaternions.multiply(aim, bearings[:, joint])
    return bearings


def _stretches(body: Body) -> list[tuple[list[int], Floats]]:
    """From the hips to the chest, and from there to the head: the joints, and how far along each one's bone is."""
    top = next((body.roles[role] for role in SPINE[::-1] if role in body.roles), body.roles["hips"])
    stretches = []
    for first, last, roles in ((body.roles["hips"], top, SPINE), (top, body.roles.get("head", top), ("neck", "head"))):
        lineage = body.skeleton.lineage(last)
        chain = lineage[lineage.index(first) :] if first in lineage else [first, last]
        start = min((chain.index(body.roles[role]) for role in roles if body.roles.get(role) in chain[1:]), default=1)
        chain = chain[:1] + chain[start:]
        lengths = np.linalg.norm(np.diff(body.places[chain], axis=0), axis=-1) + 1e-9
        middles = np.cumsum([0, *(lengths + np.append(lengths[1:], lengths[-1:])) / 2])
        stretches.append((chain, middles / max(middles[-1], 1e-9)))
    return stretches


def _spine(source: Body, target: Body, played: Floats) -> Bearings:
    """Each joint bends as the source's spine does that far along it, however many joints either has."""
    bearings = {}
    for (theirs, marks), (ours, shares) in zip(_stretches(source), _stretches(target), strict=True):
        for joint, place in zip(ours[1:], np.interp(shares[1:], marks, range(len(marks))), strict=True):
            before, after = theirs[int(place)], theirs[min(int(place) + 1, len(theirs) - 1)]
            bearings[joint] = quaternions.slerp(played[:, before], played[:, after], np.array([place % 1]))
    return bearings


def _legs(body: Body, bearings: Bearings, hips: Floats) -> _Legs:
    bones = []
    for part, vectors in (("upper_leg", body.thighs), ("lower_leg", body.shins), ("foot", body.feet)):
        joints = [body.roles.get(f"{side}_{part}", -1) for side in SIDES]
        # A foot that the clip doesn't turn goes with its shin.
        joints = [
            joint if joint in bearings else body.roles[f"{side}_lower_leg"]
            for joint, side in zip(joints, SIDES, strict=True)
        ]
        bones.append(quaternions.rotate(np.stack([bearings[joint] for joint in joints], axis=1), vectors))
    return _Legs(hips, *bones)


def _rises(rig: Rig, legs: _Legs) -> Floats:
    """(F, 2, 2) how far each ankle and toe is above its height in a flat foot on the ground."""
    return legs.points[..., 1] - rig.ankle_height - np.outer(rig.body.feet[:, 1], [0, 1])


def _stood_on(legs: _Legs, leg_length: float) -> Floats:
    """(F, 2) 0 to 1. A foot that is stood on is never under the ground, but one that lies has a lower ankle."""
    return smoothstep(-(legs.thighs + legs.shins)[..., 1] / (_OVER_THE_FOOT * leg_length))


def _raise_toes(rig: Rig, played: Floats, hips: Floats) -> None:
    """Tilt the feet in `played` (F, J, 4) out of the ground. A captured foot is rigid, and digs in as it pushes off."""
    body = rig.body
    legs = _legs(body, dict(enumerate(played.swapaxes(0, 1))), hips)
    rises, lengths = _rises(rig, legs), np.linalg.norm(legs.feet, axis=-1)
    depths = np.maximum(np.minimum(rises[..., 0], 0) - rises[..., 1], 0) * _stood_on(legs, body.leg_length)
    # A foot that points straight down could as well be tilted one way as the other, and would flip between them.
    depths *= smoothstep(2 * np.abs(on_ground(legs.feet)) / np.maximum(lengths, 1e-9))
    heights = np.minimum(legs.feet[..., 1] + depths, lengths)
    ahead = unit(legs.feet * [1, 0, 1]) * np.sqrt(np.maximum(lengths**2 - heights**2, 0))[..., None]
    tilts = quaternions.between(legs.feet, ahead + heights[..., None] * UP)
    for leg, side in enumerate(SIDES):
        if (foot := body.roles.get(f"{side}_foot")) is not None:
            played[:, foot] = quaternions.multiply(tilts[:, leg], played[:, foot])


def _plant(source: Rig, target: Rig, model: _Legs, bearings: Bearings, frame_time: float, loops: bool) -> Floats:
    """Bend the legs in `bearings` until the feet meet the ground as the `model` does. Gives the hips, (F, 3)."""
    body, size = target.body, source.body.leg_length
    scale, hips = body.leg_length / size, body.roles["hips"]
    sockets = np.stack([body.offset(hips, body.place(f"{side}_upper_leg")) for side in SIDES])
    sockets = quaternions.rotate(bearings[hips][:, None], sockets)
    # A foot rolls over the ground, so a tall one lengthens the stride as a longer leg would.
    stride = (body.leg_length + target.ankle_height) / (size + source.ankle_height)
    pelvis = model.hips.mean(axis=1) * [stride, scale, stride] - sockets.mean(axis=1)
    pelvis[:, 1] += target.ankle_height - scale * source.ankle_height
    legs = _legs(body, bearings, pelvis[:, None] + sockets)

    rises = _rises(source, model)
    clearance = rises.min(axis=-1)
    ahead = on_ground(quaternions.rotate(bearings[hips][[0, -1]], FORWARD))
    turn = float(np.angle(ahead[1] * ahead[0].conjugate())) if loops else None
    strays = on_ground(legs.points - stride * model.points)
    offsets = planting.anchor(strays, planting.contacts(rises, size), frame_time, turn)
    lifts = scale * (clearance - _stood_on(model, size) * np.minimum(clearance, 0)) - _rises(target, legs).min(axis=-1)

    # The hips make up what the supporting leg lacks, and each leg bends for what is left.
    near = 1 - smoothstep(clearance / (_AIRBORNE * size))
    support = np.exp((clearance.min(axis=1, keepdims=True) - clearance) / (_LOWER_FOOT * size))
    support *= near.max(axis=1, keepdims=True) / support.sum(axis=1, keepdims=True)
    rise = np.sum(support * lifts, axis=1)
    moves = in_space(offsets, near * (lifts - rise[:, None]))
    for part, turns in zip(("upper_leg", "lower_leg"), planting.bend(legs.thighs, legs.shins, moves), strict=True):
        for leg, side in enumerate(SIDES):
            joint = body.roles[f"{side}_{part}"]
            bearings[joint] = quaternions.multiply(turns[:, leg], bearings[joint])
    short = moves - (_legs(body, bearings, legs.hips).points - legs.points)[:, :, 0]
    pelvis += np.sum(support[..., None] * short, axis=1)
    pelvis[:, 1] += rise
    # Where two feet pull apart further than the legs can bend, one in the air looks better than one in the ground.
    sunk = -_rises(target, _legs(body, bearings, pelvis[:, None] + sockets)).min(axis=-1) * _stood_on(model, size)
    pelvis[:, 1] += np.maximum(sunk.max(axis=1) - _DEEPEST * body.leg_length, 0)
    return pelvis


def _followers(body: Body) -> dict[int, int]:
    """What to follow, for each joint that the hierarchy leaves behind: an IK target, or a foot under the root."""
    skeleton, roles = body.skeleton, body.roles
    followers = {}
    for role, joint in roles.items():
        above = role_above(role, roles)
        if above and roles[above] not in skeleton.lineage(joint) and joint not in skeleton.lineage(roles[above]):
            # A finger beside the hand, not under it, takes its own bone of the palm along.
            lineage = skeleton.lineage(joint)
            if above.endswith("_hand") and (forearm := int(skeleton.parents[roles[above]])) in lineage[:-1]:
                followers[lineage[lineage.index(forearm) + 1]] = roles[above]
            followers[joint] = roles[above]
    ancestors = skeleton.lineage(roles["hips"])
    leaders = [roles[role] for role in ("hips", "left_foot", "right_foot", "left_hand", "right_hand") if role in roles]
    holders = set(skeleton.branches_to(roles.values())[1])
    for joint in np.flatnonzero(np.isin(skeleton.parents, [-1, *ancestors[:-1]])).tolist():
        if joint not in holders:
            followers[joint] = leaders[np.linalg.norm(body.places[leaders] - body.places[joint], axis=1).argmin()]
    return followers
