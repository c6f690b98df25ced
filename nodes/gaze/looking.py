"""The kernel of the gaze node.

Angles are taken in a frame that faces as the animated chest does and is level, so that a head turns without rolling.
"""

import math

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, body_of, clamp, elapsed, inline, number, part, vector
from graph_core.runtime.kit.easing import eased

from .aiming import aim_body, beside, kept_side, mixed, point_in
from .arms import held, let_hang
from .easing import ease, settle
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
    socket_of,
    swivel,
)
from .layout import (
    BACK,
    CHEST,
    EYES,
    HEAD,
    HEAD_WEIGHT,
    LAGS,
    SPEED,
    SPEEDS,
    TARGET,
    WEIGHT,
    YAWS,
    arms_of,
    attention_at,
    settings_at,
    turn_at,
)

_STILL = math.radians(0.02)


def look(s: Call) -> None:
    settings, attention, dt = settings_at(s, s.stage.settings), attention_at(s, s.stage.state), elapsed(s)
    head_link, chest = link_at(s, s.stage.table, settings.links), bearing(s, link_at(s, s.stage.table, 0))
    frame = _levelled(chest)
    into, head = v.inverse(frame), bearing(s, head_link)
    posed = angles_of(v.rotate(into, v.rotate(head, v.FORWARD)))
    goals, resting, side, head_side = aim_body(s, into, chest, head, posed)

    # A character that is made looking at something has been looking at it.
    first = body_of(s).posed == 1
    steady = _note_orders(s) if dt > 0 else True
    for group in range(EYES):
        turn, (yaw, pitch), speed = turn_at(s, s.stage.states, group), goals[group], number(s, SPEED)
        if first:
            settle(turn, yaw, pitch)
        elif dt > 0:
            own = posed[0] if group == HEAD else 0.0
            stops = min(-YAWS[group] - own, 0.0), max(YAWS[group] - own, 0.0)
            ease(turn, (yaw, pitch), stops, SPEEDS[group] * speed, LAGS[group] / speed, steady, dt)
    back, chest_turn = turn_at(s, s.stage.states, BACK), turn_at(s, s.stage.states, CHEST)
    if abs(back.yaw) + abs(back.pitch) + abs(chest_turn.yaw) + abs(chest_turn.pitch) < 1e-6:
        _turn_body(s, frame, posed[0])
    else:
        left, right = arms_of(settings)
        before = held(s, left), held(s, right)
        _turn_body(s, frame, posed[0])
        let_hang(s, left, before[0], before[1])
        let_hang(s, right, before[1], before[0])
    if s.stage.table_count > settings.links + 1:
        _turn_eyes(s, frame, point_in(s, TARGET, into), resting, side, first)
    if dt > 0 or first:
        attention.side, attention.head_side = side * (number(s, WEIGHT) > 0), head_side
        _rest_if_done(s)


@inline
def _levelled(chest: v.Quaternion) -> v.Quaternion:
    """Upright for a trunk that stands or stoops, and going over to the trunk's own frame as it lies down."""
    up = v.rotate(chest, v.UP)
    share = eased((up[1] - 0.1) / 0.4)
    return v.product(v.arc(up, v.plus(v.times(v.UP, share), v.times(up, 1 - share))), chest)


@inline
def _note_orders(s: Call) -> bool:
    """Whether the inputs have held still for long enough that no change of theirs is taken for the body's sway."""
    attention, orders = attention_at(s, s.stage.state), 0.0
    for place in range(SPEED):
        orders += v.dot(vector(s, place), (1.0, math.e, math.pi)) * math.sqrt(place + 1.5)
    attention.unchanged = min(attention.unchanged + 1, 2) if orders == attention.orders and attention.busy else 0
    attention.orders = orders
    return attention.unchanged == 2


@part
def _turn_body(s: Call, frame: v.Quaternion, facing: float) -> None:
    yaw, pitch, before = 0.0, 0.0, v.IDENTITY
    for index in range(settings_at(s, s.stage.settings).links):
        link = link_at(s, s.stage.table, index + 1)
        turn = turn_at(s, s.stage.states, link.group)
        if turn.yaw != 0 or turn.pitch != 0:
            yaw, pitch = yaw + turn.yaw * link.share, pitch + turn.pitch * link.share
            now = seen_from(frame, swivel(facing, yaw, pitch))
            joints.turn_in_model_space(s, link.joint, v.product(now, v.inverse(before)))
            before = now


@inline
def _turn_eyes(s: Call, frame: v.Quaternion, target: v.Vector, resting: Angles, side: float, first: bool) -> None:
    """They make for where the gaze will end up, from wherever the head has got to."""
    links, weight, into = settings_at(s, s.stage.settings).links, number(s, WEIGHT), v.inverse(frame)
    head = bearing(s, link_at(s, s.stage.table, links))
    left = v.rotate(into, socket_of(s, link_at(s, s.stage.table, links + 1)))
    right = v.rotate(into, socket_of(s, link_at(s, s.stage.table, links + 2)))
    toward, seen = v.minus(target, v.times(v.plus(left, right), 0.5)), v.product(v.inverse(head), frame)
    yaw, pitch = mixed(resting, kept_side(beside(s, toward), side), weight)
    facing = angles_of(v.rotate(v.inverse(seen), v.FORWARD))[0]
    line = direction_of(clamp(yaw, facing - math.pi / 2, facing + math.pi / 2), pitch)
    inward = v.times(v.minus(right, left), 0.5 * weight / max(v.length(toward), NEAREST))
    for index in range(2):
        eye, turn = link_at(s, s.stage.table, links + 1 + index), turn_at(s, s.stage.states, EYES + index)
        now = angles_of(sight(s, eye, head))
        yaw, pitch = angles_of(v.rotate(seen, v.plus(line, v.times(inward, 1.0 - 2 * index))))
        yaw = clamp(yaw, -EYE_YAW, EYE_YAW) - now[0] * weight - turn.yaw
        pitch = clamp(pitch, -EYE_PITCH, EYE_PITCH) - now[1] * weight - turn.pitch
        most = SPEEDS[EYES] * number(s, SPEED) * elapsed(s)
        share = 1.0 if first else min(most / (math.hypot(yaw, pitch) + 1e-12), 1.0)
        turn.yaw, turn.pitch = turn.yaw + yaw * share, turn.pitch + pitch * share
        roll_eye(s, eye, head, now, now[0] + turn.yaw, now[1] + turn.pitch)


@inline
def _rest_if_done(s: Call) -> None:
    busy = number(s, WEIGHT) > 0 or number(s, HEAD_WEIGHT) > 0
    for group in range(EYES + 2):
        turn = turn_at(s, s.stage.states, group)
        busy |= abs(turn.yaw) + abs(turn.pitch) + 0.1 * (abs(turn.yaw_rate) + abs(turn.pitch_rate)) > _STILL
    attention_at(s, s.stage.state).busy = busy
    if not busy:
        for group in range(EYES + 2):
            settle(turn_at(s, s.stage.states, group), 0.0, 0.0)
