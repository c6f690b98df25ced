"""The kernel of the gaze node.

Angles are taken in a frame that faces as the animated chest does and is level, so that a head turns without rolling.
The table holds the joint that the neck stands on, then the joints that turn, up to the head, and then the eyes.
"""

import math

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import (
    Call,
    body_of,
    clamp,
    curve,
    elapsed,
    inline,
    number,
    part,
    to_model,
    vector,
    view,
)
from graph_core.runtime.records import Hook, InProgram, InRow, InWork

from .arms import Arm, held, let_hang, tether
from .easing import Turn, ease, settle
from .eyes import (
    EYE_PITCH,
    EYE_YAW,
    NEAREST,
    Angles,
    angles_of,
    bearing,
    direction_of,
    link_at,
    roll_eye,
    seen_from,
    sight,
    swivel,
)

_TARGET, _HEAD_TARGET, _WEIGHT, _HEAD_WEIGHT, _INFLUENCE, _OFFSET, _OFFSET_DIRECTION, _SPEED = range(8)
BACK, CHEST, HEAD, EYES = range(4)

# By group.
_YAWS = tuple(map(math.radians, (30, 15, 90)))
_PITCHES = tuple(map(math.radians, (15, 6, 45)))
_SPEEDS = tuple(map(math.radians, (60, 60, 180, 500)))
_LAGS = 0.07, 0.06, 0.045  # seconds

_ROOM = len(Hook)
_ROUNDS = 3  # of aiming, since each turn moves the eyes that aim
_PAST_BEHIND = math.radians(165)  # a target goes this far round the other side before the head swings over
_PROBE = 0.25  # of the trunk's turn, at a time, in search of where a hand would be out of reach
_STILL = math.radians(0.02)

Turns = tuple[Angles, Angles, Angles]  # by group


class Settings(InProgram):
    links: int  # that turn
    in_world: int
    reads_holds: int
    eyes_x: float  # from the head, to its left and up
    eyes_y: float
    left_upper_arm: int
    left_lower_arm: int
    left_hand: int
    right_upper_arm: int
    right_lower_arm: int
    right_hand: int


class Attention(InRow):
    busy: float = 0  # whether it has yet to come back to rest
    orders: float = 0  # a digest of the inputs
    unchanged: int = 0  # ticks for which they have been
    side: float = 0  # the yaw of the target
    head_side: float = 0


class Bone(InWork):
    """From a joint to the next, or from the head to the line of sight, in the frame."""

    x: float
    y: float
    z: float


_settings_at, _attention_at, _turn_at, _bone_at = view(Settings), view(Attention), view(Turn), view(Bone)


def look(s: Call) -> None:
    settings, attention, dt = _settings_at(s, s.stage.settings), _attention_at(s, s.stage.state), elapsed(s)
    head_link, chest = link_at(s, s.stage.table, settings.links), bearing(s, link_at(s, s.stage.table, 0))
    frame = _levelled(chest)
    into, head = v.inverse(frame), bearing(s, head_link)
    posed = angles_of(v.rotate(into, v.rotate(head, v.FORWARD)))
    stoop = angles_of(v.rotate(into, v.rotate(chest, v.FORWARD)))[1]
    root = _measure(s, into, head)
    target, head_target = _point(s, _TARGET, into), _point(s, _HEAD_TARGET, into)

    goals: Turns = (0.0, 0.0), (0.0, 0.0), (0.0, 0.0)
    aim = resting = posed
    head_side, leeway = 0.0, 1.0
    for attempt in range(_ROUNDS):
        eyes = _carried(s, root, posed[0], goals, EYES, 1.0)
        if number(s, _HEAD_WEIGHT) > 0:
            head_side, pitch = _kept_side(v.minus(head_target, eyes), attention.head_side)
            resting = _mixed(posed, _in_reach(head_side, pitch, posed, stoop, 1.0), number(s, _HEAD_WEIGHT))
        aim = _kept_side(_offset(s, v.minus(target, eyes)), attention.side)
        if attempt == 0 and number(s, _INFLUENCE) > 1:
            leeway = _leeway(s, into, root, posed[0], _shared_out(s, aim, resting, posed, stoop, 1.0))
        goals = _shared_out(s, aim, resting, posed, stoop, leeway)

    # A character that is made looking at something has been looking at it.
    first = body_of(s).posed == 1
    steady = _note_orders(s) if dt > 0 else True
    for group in range(EYES):
        turn, (yaw, pitch), speed = _turn_at(s, s.stage.states, group), goals[group], number(s, _SPEED)
        if first:
            settle(turn, yaw, pitch)
        elif dt > 0:
            own = posed[0] if group == HEAD else 0.0
            stops = min(-_YAWS[group] - own, 0.0), max(_YAWS[group] - own, 0.0)
            ease(turn, (yaw, pitch), stops, _SPEEDS[group] * speed, _LAGS[group] / speed, steady, dt)
    back, chest_turn = _turn_at(s, s.stage.states, BACK), _turn_at(s, s.stage.states, CHEST)
    if abs(back.yaw) + abs(back.pitch) + abs(chest_turn.yaw) + abs(chest_turn.pitch) < 1e-6:
        _turn_body(s, frame, posed[0])
    else:
        left, right = _arms(settings)
        before = held(s, left), held(s, right)
        _turn_body(s, frame, posed[0])
        let_hang(s, left, before[0], before[1])
        let_hang(s, right, before[1], before[0])
    if s.stage.table_count > settings.links + 1:
        _turn_eyes(s, frame, target, resting, aim[0], first)
    if dt > 0 or first:
        attention.side, attention.head_side = aim[0] * (number(s, _WEIGHT) > 0), head_side
        _rest_if_done(s)


@inline
def _point(s: Call, place: int, into: v.Quaternion) -> v.Vector:
    given = vector(s, place)
    return v.rotate(into, to_model(s, given) if _settings_at(s, s.stage.settings).in_world else given)


@inline
def _levelled(chest: v.Quaternion) -> v.Quaternion:
    """Upright for a trunk that stands or stoops, and going over to the trunk's own frame as it lies down."""
    up = v.rotate(chest, v.UP)
    share = clamp((up[1] - 0.1) / 0.4, 0.0, 1.0)
    share = share * share * (3 - 2 * share)
    return v.product(v.arc(up, v.plus(v.times(v.UP, share), v.times(up, 1 - share))), chest)


@inline
def _measure(s: Call, into: v.Quaternion, head: v.Quaternion) -> v.Vector:
    """Note the bones, and return where the first starts."""
    settings = _settings_at(s, s.stage.settings)
    root = place = v.rotate(into, joints.model_position(s, link_at(s, s.stage.table, 1).joint))
    for index in range(settings.links):
        if index + 1 < settings.links:
            step = v.minus(v.rotate(into, joints.model_position(s, link_at(s, s.stage.table, index + 2).joint)), place)
        else:
            # Sight runs along a line, so how far the eyes lie along it doesn't matter.
            step = v.rotate(into, v.rotate(head, (settings.eyes_x, settings.eyes_y, 0.0)))
        bone, place = _bone_at(s, s.stage.hooks + _ROOM, index), v.plus(place, step)
        bone.x, bone.y, bone.z = step
    return root


@part
def _carried(s: Call, place: v.Vector, facing: float, turns: Turns, until: int, share: float) -> v.Vector:
    """Where a group would start, after a `share` of the turns. That of the eyes is the start of the line of sight."""
    yaw = pitch = 0.0
    for index in range(_settings_at(s, s.stage.settings).links):
        link, bone = link_at(s, s.stage.table, index + 1), _bone_at(s, s.stage.hooks + _ROOM, index)
        if link.group < until:
            yaw, pitch = yaw + turns[link.group][0] * link.share, pitch + turns[link.group][1] * link.share
            step, still = (bone.x, bone.y, bone.z), yaw == 0 and pitch == 0
            place = v.plus(place, step if still else v.rotate(swivel(facing, yaw * share, pitch * share), step))
    return place


@inline
def _leeway(s: Call, into: v.Quaternion, root: v.Vector, facing: float, turns: Turns) -> float:
    """How much of its turn the trunk can make, and leave each hand that is held within reach."""
    settings, leeway = _settings_at(s, s.stage.settings), 1.0
    yaw, pitch = turns[BACK][0] + turns[CHEST][0], turns[BACK][1] + turns[CHEST][1]
    for side in range(2):
        hold = min(curve(s, side), 1.0) if settings.reads_holds else 0.0
        if hold > 0:
            shoulder, hand, span = tether(s, _arms(settings)[side])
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


@inline
def _arms(settings: Settings) -> tuple[Arm, Arm]:
    return (
        (settings.left_upper_arm, settings.left_lower_arm, settings.left_hand),
        (settings.right_upper_arm, settings.right_lower_arm, settings.right_hand),
    )


@part
def _offset(s: Call, toward: v.Vector) -> v.Vector:
    toward, angle = v.unit(toward, v.FORWARD), math.radians(number(s, _OFFSET))
    if angle == 0:
        return toward
    right, way = v.unit(v.cross(toward, v.UP), (-1.0, 0.0, 0.0)), math.radians(number(s, _OFFSET_DIRECTION))
    aside = v.plus(v.times(right, math.cos(way)), v.times(v.cross(right, toward), math.sin(way)))
    return v.plus(v.times(toward, math.cos(angle)), v.times(aside, math.sin(angle)))


@part
def _kept_side(toward: v.Vector, side: float) -> Angles:
    """Its angles, which don't flip as it passes behind, nor spin as it passes overhead."""
    yaw, pitch = angles_of(toward)
    if abs(yaw) > _PAST_BEHIND and yaw * side < 0:
        yaw += math.copysign(math.tau, side)
    return yaw * min(math.cos(pitch) / math.cos(_PITCHES[HEAD] + EYE_PITCH), 1.0), pitch


@inline
def _in_reach(yaw: float, pitch: float, posed: Angles, stoop: float, freedom: float) -> Angles:
    """Within the neck's limits, or at `freedom` 0 within the eyes'. Where the animation goes is always allowed."""
    most_yaw, most_pitch = _mixed((EYE_YAW, EYE_PITCH), (_YAWS[HEAD], _PITCHES[HEAD]), freedom)
    return (
        clamp(yaw, min(-most_yaw, posed[0]), max(most_yaw, posed[0])),
        clamp(pitch, min(stoop - most_pitch, posed[1]), max(stoop + most_pitch, posed[1])),
    )


@inline
def _mixed(a: Angles, b: Angles, share: float) -> Angles:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


@part
def _shared_out(s: Call, aim: Angles, resting: Angles, posed: Angles, stoop: float, leeway: float) -> Turns:
    """Each group that is let takes a part of the angle in proportion to its limit; the trunk, `leeway` of that."""
    links, influence, weight = _settings_at(s, s.stage.settings).links, number(s, _INFLUENCE), number(s, _WEIGHT)
    back = chest = 0.0
    for index in range(links):
        link = link_at(s, s.stage.table, index + 1)
        back += (link.group == BACK) * link.share * clamp(influence - 2, 0.0, 1.0)
        chest += (link.group == CHEST) * link.share * clamp(influence - 1, 0.0, 1.0)
    yaws = back * _YAWS[BACK] + chest * _YAWS[CHEST]
    pitches = back * _PITCHES[BACK] + chest * _PITCHES[CHEST]
    across = clamp(aim[0] / (yaws + _YAWS[HEAD]), -1.0, 1.0) * leeway
    up = clamp((aim[1] - stoop) / (pitches + _PITCHES[HEAD]), -1.0, 1.0) * leeway

    # A head with no eye joints does the eyes' work too.
    has_eyes, turns = s.stage.table_count > links + 1, min(influence, 1.0)
    wanted = _in_reach(aim[0] - across * yaws, aim[1] - up * pitches, posed, stoop, 1.0 if has_eyes else turns)
    head = _mixed(resting, wanted, weight * (turns if has_eyes else 1.0))
    across, up = across * weight, up * weight
    return (
        (across * back * _YAWS[BACK], up * back * _PITCHES[BACK]),
        (across * chest * _YAWS[CHEST], up * chest * _PITCHES[CHEST]),
        (head[0] - posed[0], head[1] - posed[1]),
    )


@inline
def _note_orders(s: Call) -> bool:
    """Whether the inputs have held still for long enough that no change of theirs is taken for the body's sway."""
    attention, orders = _attention_at(s, s.stage.state), 0.0
    for place in range(_SPEED):
        orders += v.dot(vector(s, place), (1.0, math.e, math.pi)) * math.sqrt(place + 1.5)
    attention.unchanged = min(attention.unchanged + 1, 2) if orders == attention.orders and attention.busy else 0
    attention.orders = orders
    return attention.unchanged == 2


@part
def _turn_body(s: Call, frame: v.Quaternion, facing: float) -> None:
    yaw, pitch, before = 0.0, 0.0, v.IDENTITY
    for index in range(_settings_at(s, s.stage.settings).links):
        link = link_at(s, s.stage.table, index + 1)
        turn = _turn_at(s, s.stage.states, link.group)
        if turn.yaw != 0 or turn.pitch != 0:
            yaw, pitch = yaw + turn.yaw * link.share, pitch + turn.pitch * link.share
            now = seen_from(frame, swivel(facing, yaw, pitch))
            joints.turn_in_model_space(s, link.joint, v.product(now, v.inverse(before)))
            before = now


@inline
def _turn_eyes(s: Call, frame: v.Quaternion, target: v.Vector, resting: Angles, side: float, first: bool) -> None:
    """They make for where the gaze will end up, from wherever the head has got to."""
    links, weight, into = _settings_at(s, s.stage.settings).links, number(s, _WEIGHT), v.inverse(frame)
    head = bearing(s, link_at(s, s.stage.table, links))
    left = v.rotate(into, joints.model_position(s, link_at(s, s.stage.table, links + 1).joint))
    right = v.rotate(into, joints.model_position(s, link_at(s, s.stage.table, links + 2).joint))
    toward, seen = v.minus(target, v.times(v.plus(left, right), 0.5)), v.product(v.inverse(head), frame)
    yaw, pitch = _mixed(resting, _kept_side(_offset(s, toward), side), weight)
    facing = angles_of(v.rotate(v.inverse(seen), v.FORWARD))[0]
    line = direction_of(clamp(yaw, facing - math.pi / 2, facing + math.pi / 2), pitch)
    inward = v.times(v.minus(right, left), 0.5 * weight / max(v.length(toward), NEAREST))
    for index in range(2):
        eye, turn = link_at(s, s.stage.table, links + 1 + index), _turn_at(s, s.stage.states, EYES + index)
        now = angles_of(sight(s, eye, head))
        yaw, pitch = angles_of(v.rotate(seen, v.plus(line, v.times(inward, 1.0 - 2 * index))))
        yaw = clamp(yaw, -EYE_YAW, EYE_YAW) - now[0] * weight - turn.yaw
        pitch = clamp(pitch, -EYE_PITCH, EYE_PITCH) - now[1] * weight - turn.pitch
        most = _SPEEDS[EYES] * number(s, _SPEED) * elapsed(s)
        share = 1.0 if first else min(most / (math.hypot(yaw, pitch) + 1e-12), 1.0)
        turn.yaw, turn.pitch = turn.yaw + yaw * share, turn.pitch + pitch * share
        roll_eye(s, eye, head, now, now[0] + turn.yaw, now[1] + turn.pitch)


@inline
def _rest_if_done(s: Call) -> None:
    busy = number(s, _WEIGHT) > 0 or number(s, _HEAD_WEIGHT) > 0
    for group in range(EYES + 2):
        turn = _turn_at(s, s.stage.states, group)
        busy |= abs(turn.yaw) + abs(turn.pitch) + 0.1 * (abs(turn.yaw_rate) + abs(turn.pitch_rate)) > _STILL
    _attention_at(s, s.stage.state).busy = busy
    if not busy:
        for group in range(EYES + 2):
            settle(_turn_at(s, s.stage.states, group), 0.0, 0.0)
