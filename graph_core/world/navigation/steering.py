"""The kernels that walk a path: where to aim, how to pass others, and what a body bumps into.

Directions are radians from +Z toward +X.
"""

import math

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime.kernels.jit import part, standalone
from graph_core.world.navigation import footprints as f
from graph_core.world.navigation.footprints import BODY_RADIUS, distance, gap, local, room_along, to_segment

LOOKAHEAD = 0.6
ACCELERATION = 1.5
BRAKING = 1.2  # what is planned for; the rest makes up for a gait's uneven pace
APART = 0.7  # between the centres of two characters
FORESIGHT = 2.0  # seconds

_SIGHT_LINE = BODY_RADIUS + 0.03  # the room that the line to the aim needs; a grid's path may have a little over it
_SHORTEST_LOOK = 0.15
_BEND_LENGTH = 0.6  # metres over which a bend is turned
_PROBES, _PROBE = 8, 0.1
_COURTESY = 0.2  # more than APART, taken where there is room, since a walker can't change course at once
_SWERVES, _SWERVE = 9, math.radians(10)


@part
def _along(path: Floats, leg: int, x: float, z: float, metres: float) -> tuple[float, float]:
    """The point of the path that far on from (x, z), which lies on `leg`."""
    for corner in range(leg + 1, len(path)):
        left = math.hypot(path[corner, 0] - x, path[corner, 1] - z)
        if left > metres:
            return x + (path[corner, 0] - x) * metres / left, z + (path[corner, 1] - z) * metres / left
        x, z, metres = path[corner, 0], path[corner, 1], metres - left
    return x, z


@standalone
def aim(
    path: Floats, leg: int, footprints: Floats, x: float, z: float, heading: float, speed: float, turn_rate: float
) -> tuple[int, float, float, float, float, float]:
    """The leg that it is on, its distance from the path, the metres left, the aim's x and z, and the top safe speed."""
    astray, share = to_segment(x, z, path[leg, 0], path[leg, 1], path[leg + 1, 0], path[leg + 1, 1])
    while leg + 2 < len(path):
        away, further = to_segment(x, z, path[leg + 1, 0], path[leg + 1, 1], path[leg + 2, 0], path[leg + 2, 1])
        if away > astray + 1e-9:
            break
        leg, astray, share = leg + 1, away, further
    on_x = path[leg, 0] + share * (path[leg + 1, 0] - path[leg, 0])
    on_z = path[leg, 1] + share * (path[leg + 1, 1] - path[leg, 1])
    left = math.hypot(path[leg + 1, 0] - x, path[leg + 1, 1] - z)
    for corner in range(leg + 1, len(path) - 1):
        left += math.hypot(path[corner + 1, 0] - path[corner, 0], path[corner + 1, 1] - path[corner, 1])

    needed = min(_SIGHT_LINE, room_along(footprints, x, z, x, z, _SIGHT_LINE) - 1e-3)
    look = max(LOOKAHEAD, LOOKAHEAD * speed / 1.4)
    aim_x, aim_z = _along(path, leg, on_x, on_z, look)
    while look > _SHORTEST_LOOK and room_along(footprints, x, z, aim_x, aim_z, _SIGHT_LINE) < needed:
        look -= 0.075
        aim_x, aim_z = _along(path, leg, on_x, on_z, look)

    # Slow for each bend within braking distance, and for whatever stands straight ahead.
    stride = max(1.0, speed * speed / (2 * BRAKING) / (_PROBES * _PROBE)) * _PROBE
    top = math.inf
    for probe in range(_PROBES):
        ahead = probe * stride
        if leg + 2 < len(path) and ahead + _BEND_LENGTH < left:
            ax, az = _along(path, leg, on_x, on_z, ahead)
            bx, bz = _along(path, leg, on_x, on_z, ahead + _BEND_LENGTH / 2)
            cx, cz = _along(path, leg, on_x, on_z, ahead + _BEND_LENGTH)
            ax, az, cx, cz = bx - ax, bz - az, cx - bx, cz - bz
            bend = abs(math.atan2(ax * cz - az * cx, ax * cx + az * cz))
            top = min(top, math.sqrt((turn_rate * _BEND_LENGTH / max(bend, 1e-6)) ** 2 + 2 * BRAKING * ahead))
    needed = min(needed, BODY_RADIUS + 0.01)
    for probe in range(_PROBES, -1, -1):
        ahead = (probe + 0.5) * stride
        if room_along(footprints, x, z, x + ahead * math.sin(heading), z + ahead * math.cos(heading), needed) >= needed:
            break
        top = min(top, math.sqrt(2 * BRAKING * max(ahead - stride, 0.0)))
    return leg, astray, left, aim_x, aim_z, top


@standalone
def give_way(
    others: Floats, footprints: Floats, bounds: Floats, x: float, z: float, direction: float, speed: float, left: float
) -> tuple[float, float, int]:
    """The direction and speed nearest to those wanted that keep clear of `others`, (n, 4) as x, z and their rates.

    Also returns which of them is most in the way, or -1 if none is. `left` is the metres to the goal.
    """
    foresight = min(FORESIGHT, left / max(speed, 1e-6))
    wanted_x, wanted_z = speed * math.sin(direction), speed * math.cos(direction)
    spare, culprit = _spare(others, x, z, wanted_x, wanted_z, foresight)
    if spare >= (_COURTESY if left > 2 * APART else 0.0):
        return direction, speed, -1
    best, best_direction, best_speed = math.inf, direction, 0.0
    needed = min(_SIGHT_LINE, room_along(footprints, x, z, x, z, _SIGHT_LINE) - 1e-3)
    for swerve in range(-_SWERVES, _SWERVES + 1):
        way = direction + swerve * _SWERVE
        for quarters in range(4, 0, -1):
            pace = speed * quarters / 4
            vx, vz = pace * math.sin(way), pace * math.cos(way)
            spare = _spare(others, x, z, vx, vz, foresight)[0]
            # The right is favoured by enough that two who meet choose alike, whatever the sway of their gaits.
            cost = math.hypot(vx - wanted_x, vz - wanted_z) * (1.5 if swerve > 0 else 1.0)
            # Slowing only puts off a meeting, and would leave it trailing whoever is slower.
            cost += 2 * (speed - pace) + 3 * speed * max(_COURTESY - spare, 0.0)
            to_x, to_z = x + vx * min(foresight, 0.75), z + vz * min(foresight, 0.75)
            inside = bounds[0, 0] <= to_x <= bounds[1, 0] and bounds[0, 1] <= to_z <= bounds[1, 1]
            if spare >= 0 and cost < best and inside and room_along(footprints, x, z, to_x, to_z, needed) >= needed:
                best, best_direction, best_speed = cost, way, pace
    return best_direction, best_speed, culprit


@part
def _spare(others: Floats, x: float, z: float, vx: float, vz: float, seconds: float) -> tuple[float, int]:
    """By how much the closest pass exceeds APART, and with whom. Those who are only drawing away don't count."""
    least, culprit = math.inf, -1
    for index in range(len(others)):
        dx, dz = others[index, 0] - x, others[index, 1] - z
        to_x, to_z = dx + (others[index, 2] - vx) * seconds, dz + (others[index, 3] - vz) * seconds
        closest, share = to_segment(0.0, 0.0, dx, dz, to_x, to_z)
        if share > 0 and closest - APART < least:
            least, culprit = closest - APART, index
    return least, culprit


@standalone
def separate(before: Floats, after: Floats, bodies: Indices, bumped: Indices) -> None:
    """Push bodies, (n, 2), that went from `before` to `after` out of each other.

    `bodies` has their ids, and `bumped` gets the id of what each touched, or 0.
    """
    for one in range(len(after)):
        for other in range(one):
            dx, dz = after[one, 0] - after[other, 0], after[one, 1] - after[other, 1]
            apart = math.sqrt(dx * dx + dz * dz)
            if 0 < apart < 2 * BODY_RADIUS:
                # Each gives back only what it walked, so one who stands is never shoved along.
                mine = math.hypot(after[one, 0] - before[one, 0], after[one, 1] - before[one, 1])
                theirs = math.hypot(after[other, 0] - before[other, 0], after[other, 1] - before[other, 1])
                push = min((2 * BODY_RADIUS + 1e-9 - apart) / max(mine + theirs, 1e-12), 1.0) / apart
                after[one, 0], after[one, 1] = after[one, 0] + dx * push * mine, after[one, 1] + dz * push * mine
                after[other, 0] -= dx * push * theirs
                after[other, 1] -= dz * push * theirs
                bumped[one], bumped[other] = bodies[other], bodies[one]


@standalone
def collide(footprints: Floats, chosen: Indices, before: Floats, after: Floats, bumped: Indices) -> None:
    """As `separate`, but push the `chosen` bodies out of the footprints."""
    for body in chosen:
        x, z, from_x, from_z = after[body, 0], after[body, 1], before[body, 0], before[body, 1]
        reach, touched = BODY_RADIUS + math.hypot(x - from_x, z - from_z), False
        for _ in range(4):
            pushed = False
            for each in footprints:
                if abs(each[f.X] - x) < each[f.REACH] + reach and abs(each[f.Z] - z) < each[f.REACH] + reach:
                    touched = True
                    if distance(each, x, z) < BODY_RADIUS - 1e-9:
                        x, z = _outside(each, x, z)
                        bumped[body], pushed = int(each[f.OWNER]), True
            if not pushed:
                break
        # In a narrow corner each push leads into the other side. One who was free then stays where it was.
        if pushed and _is_free(footprints, from_x, from_z) and not _is_free(footprints, x, z):
            x, z = from_x, from_z
        # Neither speed nor a squeeze takes it through anything that it was clear of.
        for index in range(len(footprints) if touched else 0):
            each = footprints[index]
            span = each[f.REACH] + abs(x - from_x) + abs(z - from_z)
            is_near = abs(each[f.X] - x) < span and abs(each[f.Z] - z) < span
            if is_near and distance(each, from_x, from_z) > 0 and gap(each, from_x, from_z, x, z) <= 0:
                x, z, bumped[body] = from_x, from_z, int(each[f.OWNER])
        after[body, 0], after[body, 1] = x, z


@part
def _is_free(footprints: Floats, x: float, z: float) -> bool:
    return room_along(footprints, x, z, x, z, BODY_RADIUS) >= BODY_RADIUS - 1e-4


@part
def _outside(footprint: Floats, x: float, z: float) -> tuple[float, float]:
    """The nearest place at which a body just touches a footprint."""
    u, v = local(footprint, x, z)
    width, depth, rim = footprint[f.HALF_WIDTH], footprint[f.HALF_DEPTH], footprint[f.ROUNDING] + BODY_RADIUS
    on_u, on_v = min(max(u, -width), width), min(max(v, -depth), depth)
    away = math.hypot(u - on_u, v - on_v)
    if away > 1e-12:
        u, v = on_u + (u - on_u) * rim / away, on_v + (v - on_v) * rim / away
    elif width - abs(u) < depth - abs(v):
        u = math.copysign(width + rim, u)
    else:
        v = math.copysign(depth + rim, v)
    cosine, sine = footprint[f.COSINE], footprint[f.SINE]
    return footprint[f.X] + u * cosine + v * sine, footprint[f.Z] - u * sine + v * cosine
