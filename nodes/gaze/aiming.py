"""Where each group of joints should end up for a gaze. Points and angles are in the kernel's level frame."""

import math

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, curve, inline, number, part, to_model, vector
from graph_core.runtime.records import Hook

from .arms import tether
from .eyes import EYE_PITCH, EYE_YAW, Angles, angles_of, link_at, swivel
from .layout import (
    BACK,
    CHEST,
    EYES,
    HEAD,
    HEAD_TARGET,
    HEAD_WEIGHT,
    INFLUENCE,
    OFFSET,
    OFFSET_DIRECTION,
    PITCHES,
    TARGET,
    WEIGHT,
    YAWS,
    Turns,
    arms_of,
    attention_at,
    bone_at,
    settings_at,
)

_ROOM = len(Hook)
_ROUNDS = 3  # of aiming, since each turn moves the eyes that aim
_PAST_BEHIND = math.radians(165)  # a target goes this far round the other side before the head swings over
_PROBE = 0.25  # of the trunk's turn, at a time, in search of where a hand would be out of reach


@inline
def aim_body(
    s: Call, into: v.Quaternion, chest: v.Quaternion, head: v.Quaternion, posed: Angles
) -> tuple[Turns, Angles, float, float]:
    """The turns that it should end with, the head's direction but for the gaze, and the yaws of the two targets.

    `into` takes model space to the frame. `chest` and `head` are the animated bearings, and `posed` the head's angles.
    """
    attention = attention_at(s, s.stage.state)
    stoop = angles_of(v.rotate(into, v.rotate(chest, v.FORWARD)))[1]
    root = _measure(s, into, head)
    target, head_target = point_in(s, TARGET, into), point_in(s, HEAD_TARGET, into)

    goals: Turns = (0.0, 0.0), (0.0, 0.0), (0.0, 0.0)
    aim = resting = posed
    head_side, leeway = 0.0, 1.0
    for attempt in range(_ROUNDS):
        eyes = _carried(s, root, posed[0], goals, EYES, 1.0)
        if number(s, HEAD_WEIGHT) > 0:
            head_side, pitch = kept_side(v.minus(head_target, eyes), attention.head_side)
            resting = mixed(posed, _in_reach(head_side, pitch, posed, stoop, 1.0), number(s, HEAD_WEIGHT))
        aim = kept_side(beside(s, v.minus(target, eyes)), attention.side)
        if attempt == 0 and number(s, INFLUENCE) > 1:
            leeway = _leeway(s, into, root, posed[0], _shared_out(s, aim, resting, posed, stoop, 1.0))
        goals = _shared_out(s, aim, resting, posed, stoop, leeway)
    return goals, resting, aim[0], head_side


@inline
def point_in(s: Call, place: int, into: v.Quaternion) -> v.Vector:
    given = vector(s, place)
    return v.rotate(into, to_model(s, given) if settings_at(s, s.stage.settings).in_world else given)


@inline
def _measure(s: Call, into: v.Quaternion, head: v.Quaternion) -> v.Vector:
    """Note the bones, and return where the first starts."""
    settings = settings_at(s, s.stage.settings)
    root = place = v.rotate(into, joints.model_position(s, link_at(s, s.stage.table, 1).joint))
    for index in range(settings.links):
        if index + 1 < settings.links:
            step = v.minus(v.rotate(into, joints.model_position(s, link_at(s, s.stage.table, index + 2).joint)), place)
        else:
            # Sight runs along a line, so how far the eyes lie along it doesn't matter.
            step = v.rotate(into, v.rotate(head, (settings.eyes_x, settings.eyes_y, 0.0)))
        bone, place = bone_at(s, s.stage.hooks + _ROOM, index), v.plus(place, step)
        bone.x, bone.y, bone.z = step
    return root


@part
def _carried(s: Call, place: v.Vector, facing: float, turns: Turns, until: int, share: float) -> v.Vector:
    """Where a group would start, after a `share` of the turns. That of the eyes is the start of the line of sight."""
    yaw = pitch = 0.0
    for index in range(settings_at(s, s.stage.settings).links):
        link, bone = link_at(s, s.stage.table, index + 1), bone_at(s, s.stage.hooks + _ROOM, index)
        if link.group < until:
            yaw, pitch = yaw + turns[link.group][0] * link.share, pitch + turns[link.group][1] * link.share
            step, still = (bone.x, bone.y, bone.z), yaw == 0 and pitch == 0
            place = v.plus(place, step if still else v.rotate(swivel(facing, yaw * share, pitch * share), step))
    return place


@inline
def _leeway(s: Call, into: v.Quaternion, root: v.Vector, facing: float, turns: Turns) -> float:
    """How much of its turn the trunk can make, and leave each hand that is held within reach."""
    settings, leeway = settings_at(s, s.stage.settings), 1.0
    yaw, pitch = turns[BACK][0] + turns[CHEST][0], turns[BACK][1] + turns[CHEST][1]
    for side in range(2):
        hold = min(curve(s, side), 1.0) if settings.reads_holds else 0.0
        if hold > 0:
            shoulder, hand, span = tether(s, arms_of(settings)[side])
            hand = v.rotate(into, hand)
            collar = v.minus(v.rotate(into, shoulder), _carried(s, root, facing, turns, HEAD, 0.0))
            share, slack = 0.0, span - v.length(v.minus(v.rotate(into, shoulder), hand))
            while share < 1 and slack > 0:
                share, before = share + _PROBE, slack
                shoulder = v.rotate(swivel(facing, yaw * share, pitch * share), collar)
                slack = span - v.length(v.minus(v.plus(_carried(s, root, facing, turns, HEAD, share), shoulder), hand))
                if slack <= 0:
                    leeway = min(leeway, 1 - hold * (1 - share + _PROBE * slack / (slack - before)))
    return leeway


@part
def beside(s: Call, toward: v.Vector) -> v.Vector:
    toward, angle = v.unit(toward, v.FORWARD), math.radians(number(s, OFFSET))
    if angle == 0:
        return toward
    right, way = v.unit(v.cross(toward, v.UP), (-1.0, 0.0, 0.0)), math.radians(number(s, OFFSET_DIRECTION))
    aside = v.plus(v.times(right, math.cos(way)), v.times(v.cross(right, toward), math.sin(way)))
    return v.plus(v.times(toward, math.cos(angle)), v.times(aside, math.sin(angle)))


@part
def kept_side(toward: v.Vector, side: float) -> Angles:
    """Its angles, which don't flip as it passes behind, nor spin as it passes overhead."""
    yaw, pitch = angles_of(toward)
    if abs(yaw) > _PAST_BEHIND and yaw * side < 0:
        yaw += math.copysign(math.tau, side)
    return yaw * min(math.cos(pitch) / math.cos(PITCHES[HEAD] + EYE_PITCH), 1.0), pitch


@inline
def _in_reach(yaw: float, pitch: float, posed: Angles, stoop: float, freedom: float) -> Angles:
    """Within the neck's limits, or at `freedom` 0 within the eyes'. Where the animation goes is always allowed."""
    most_yaw, most_pitch = mixed((EYE_YAW, EYE_PITCH), (YAWS[HEAD], PITCHES[HEAD]), freedom)
    return (
        clamp(yaw, min(-most_yaw, posed[0]), max(most_yaw, posed[0])),
        clamp(pitch, min(stoop - most_pitch, posed[1]), max(stoop + most_pitch, posed[1])),
    )


@inline
def mixed(a: Angles, b: Angles, share: float) -> Angles:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


@part
def _shared_out(s: Call, aim: Angles, resting: Angles, posed: Angles, stoop: float, leeway: float) -> Turns:
    """Each group that is let takes a part of the angle in proportion to its limit; the trunk, `leeway` of that."""
    links, influence, weight = settings_at(s, s.stage.settings).links, number(s, INFLUENCE), number(s, WEIGHT)
    back = chest = 0.0
    for index in range(links):
        link = link_at(s, s.stage.table, index + 1)
        back += (link.group == BACK) * link.share * clamp(influence - 2, 0.0, 1.0)
        chest += (link.group == CHEST) * link.share * clamp(influence - 1, 0.0, 1.0)
    yaws = back * YAWS[BACK] + chest * YAWS[CHEST]
    pitches = back * PITCHES[BACK] + chest * PITCHES[CHEST]
    across = clamp(aim[0] / (yaws + YAWS[HEAD]), -1.0, 1.0) * leeway
    up = clamp((aim[1] - stoop) / (pitches + PITCHES[HEAD]), -1.0, 1.0) * leeway

    # A head with no eye joints does the eyes' work too.
    has_eyes, turns = s.stage.table_count > links + 1, min(influence, 1.0)
    wanted = _in_reach(aim[0] - across * yaws, aim[1] - up * pitches, posed, stoop, 1.0 if has_eyes else turns)
    head = mixed(resting, wanted, weight * (turns if has_eyes else 1.0))
    across, up = across * weight, up * weight
    return (
        (across * back * YAWS[BACK], up * back * PITCHES[BACK]),
        (across * chest * YAWS[CHEST], up * chest * PITCHES[CHEST]),
        (head[0] - posed[0], head[1] - posed[1]),
    )
