"""The cage of the left arm and leg, grown from the trunk's openings out to the fingers and toes."""

from itertools import pairwise

import numpy as np

from graph_core.mannequin.cage import Cage, Loop, Tone, hinged, oval
from graph_core.mannequin.skeleton import FINGERS, PLACES, TIPS
from graph_core.motion.arrays import Floats, unit

SHELL, TRIM, DARK = Tone

# Loops round the arm: x at the top and at the bottom; distances from the bone up, down, forward and back; squareness;
# then a joint, its share against its parent, and the tone of the band that leads to the loop.
_SOCKET = (0.142, 0.160, 0.060, 0.075, 0.070, 0.072, 0.0)
_ARM = [
    (0.180, 0.186, 0.066, 0.056, 0.062, 0.062, 0.0, "left_upper_arm", 0.55, TRIM),
    (0.232, 0.225, 0.060, 0.046, 0.058, 0.058, 0.0, "left_upper_arm", 0.95, SHELL),
    (0.295, 0.285, 0.042, 0.042, 0.048, 0.050, 0.0, "left_upper_arm", 1, SHELL),
    (0.365, 0.365, 0.039, 0.041, 0.049, 0.046, 0.0, "left_upper_arm", 1, SHELL),
    (0.443, 0.443, 0.036, 0.036, 0.035, 0.039, 0.0, "left_lower_arm", 0.15, SHELL),
    (0.483, 0.483, 0.038, 0.036, 0.036, 0.039, 0.0, "left_lower_arm", 0.85, TRIM),
    (0.545, 0.545, 0.040, 0.038, 0.043, 0.041, 0.0, "left_lower_arm", 1, SHELL),
    (0.695, 0.695, 0.021, 0.021, 0.028, 0.028, 0.1, "left_hand", 0.15, SHELL),
    (0.722, 0.722, 0.018, 0.019, 0.029, 0.028, 0.2, "left_hand", 0.8, TRIM),
]
_PALM = (0.768, 0.768, 0.016, 0.019, 0.042, 0.041, 0.5, "left_hand", 1, SHELL)
_ARM_COLUMNS = np.arange(10) * 36
_SOCKET_SHARES = (0.05, 0.08, 0.12, 0.15, 0.12, 0.12, 0.12, 0.15, 0.12, 0.08)
_THUMB_COLUMN = 2
_FINGER_RADII = (0.0098, 0.0100, 0.0095, 0.0085)

# Loops round the leg: y and z of the front, which becomes the instep, and of the back, which becomes the sole;
# x inside and outside; then as for the arm, from squareness on.
_LEG = [
    ((0.785, 0.083), (0.785, -0.086), 0.012, 0.175, 0.0, "left_upper_leg", 0.97, SHELL),
    ((0.700, 0.083), (0.700, -0.072), 0.019, 0.168, 0.0, "left_upper_leg", 1, SHELL),
    ((0.605, 0.069), (0.605, -0.056), 0.033, 0.150, 0.0, "left_upper_leg", 1, SHELL),
    ((0.538, 0.057), (0.520, -0.046), 0.042, 0.139, 0.1, "left_lower_leg", 0.15, SHELL),
    ((0.468, 0.048), (0.480, -0.050), 0.045, 0.137, 0.1, "left_lower_leg", 0.85, TRIM),
    ((0.375, 0.041), (0.380, -0.079), 0.036, 0.147, 0.0, "left_lower_leg", 1, SHELL),
    ((0.240, 0.033), (0.240, -0.049), 0.053, 0.130, 0.0, "left_lower_leg", 1, SHELL),
    ((0.122, 0.031), (0.115, -0.034), 0.063, 0.117, 0.0, "left_foot", 0.1, SHELL),
    ((0.094, 0.042), (0.075, -0.042), 0.058, 0.122, 0.1, "left_foot", 0.8, TRIM),
    ((0.083, 0.054), (0.024, -0.060), 0.056, 0.124, 0.2, "left_foot", 1, SHELL),
    ((0.074, 0.067), (-0.002, -0.036), 0.056, 0.127, 0.55, "left_foot", 1, SHELL),
    ((0.060, 0.090), (0.000, 0.055), 0.053, 0.131, 0.5, "left_foot", 1, SHELL),
    ((0.042, 0.125), (0.000, 0.122), 0.043, 0.138, 0.6, "left_toes", 0.4, SHELL),
]
# The crease of the hip follows the trunk's opening, this far outside and below it.
_CREASE = (0.008, -0.024, 0.0)
_LEG_COLUMNS = np.arange(12) * 30 - 45
# From the big toe out: x and z of each web between the toes, and each toe's thickness and z at its end.
_WEBS = [(0.044, 0.160), (0.071, 0.166), (0.089, 0.163), (0.106, 0.158), (0.122, 0.151), (0.137, 0.143)]
_TOES = [(0.024, 0.198), (0.020, 0.197), (0.019, 0.191), (0.018, 0.182), (0.017, 0.171)]


def add_arm(cage: Cage, socket: Loop) -> None:
    cage.move(socket, _arm_oval(*_SOCKET))
    cage.bind(socket, "left_upper_arm", _SOCKET_SHARES)
    wrist = socket
    for section in _ARM:
        wrist, above = _arm_loop(cage, section), wrist
        cage.tube(above, wrist, section[-1])
    palm = _arm_loop(cage, _PALM)

    # The palm's side is left open in one place, where the thumb grows.
    a, b = (loop[_THUMB_COLUMN + 1 :] + loop[: _THUMB_COLUMN + 1] for loop in (wrist, palm))
    cage.strip(a, b)
    cage.bind([a[-1], b[-1], b[0], a[0]], "left_thumb_1", (0.2, 0.3, 0.4, 0.4))
    _add_digit(cage, "thumb", [a[-1], b[-1], b[0], a[0]], 0.0118)

    knuckles = np.array([PLACES[f"left_{finger}_1"] for finger in FINGERS])
    edge = np.array([0, 0, 0.011])
    webs = np.array([knuckles[0] + edge, *(knuckles[:-1] + knuckles[1:]) / 2, knuckles[-1] - edge])
    back, front = (cage.add(webs + lift, hinged("left_hand")) for lift in ((0.002, 0.011, 0), (0.008, -0.012, 0)))
    cage.tube(palm, [*back[2::-1], *front, *back[:2:-1]])
    for k, (finger, radius) in enumerate(zip(FINGERS, _FINGER_RADII, strict=True)):
        base = [back[k], back[k + 1], front[k + 1], front[k]]
        cage.bind(base, f"left_{finger}_1", 0.25)
        _add_digit(cage, finger, base, radius)


def add_leg(cage: Cage, socket: Loop) -> None:
    ball = cage.add([cage.points[vertex] + _CREASE for vertex in socket], hinged("left_upper_leg", 0.65))
    cage.tube(socket, ball, TRIM)
    for front, back, inside, outside, squareness, joint, share, tone in _LEG:
        ahead, aside = oval(_LEG_COLUMNS, squareness)
        profile = np.add(front, back) / 2 + ahead[:, None] * np.subtract(front, back) / 2
        x = (inside + outside) / 2 + aside * (outside - inside) / 2
        ball, above = cage.add(np.column_stack([x, profile]), hinged(joint, share)), ball
        cage.tube(above, ball, tone)

    thickness = np.linspace(0.028, 0.020, len(_WEBS))
    upper = cage.add([(x, y, z) for (x, z), y in zip(_WEBS, thickness, strict=True)], hinged("left_toes"))
    under = cage.add([(x, 0.001, z) for x, z in _WEBS], hinged("left_toes"))
    cage.tube(ball, [*upper[1:], *under[::-1], upper[0]])
    for k, (height, z) in enumerate(_TOES):
        inner, outer = _WEBS[k][0] + 0.002, _WEBS[k + 1][0] - 0.002
        corners = [(inner, height - 0.003), (outer, height - 0.003), (outer, 0.003), (inner, 0.003)]
        end = cage.add([(x, y, z - 0.004) for x, y in corners], hinged("left_toes"))
        cage.tube([upper[k], upper[k + 1], under[k + 1], under[k]], end)
        cage.quad(end)


def _arm_loop(cage: Cage, section: tuple) -> Loop:
    *shape, joint, share, _ = section
    return cage.add(_arm_oval(*shape), hinged(joint, share))


def _arm_oval(
    top_x: float, bottom_x: float, up: float, down: float, forward: float, back: float, squareness: float
) -> Floats:
    rise, ahead = oval(_ARM_COLUMNS, squareness)
    _, y, z = PLACES["left_upper_arm"]
    points = [
        (top_x + bottom_x) / 2 + rise * (top_x - bottom_x) / 2,
        y + rise * np.where(rise > 0, up, down),
        z + ahead * np.where(ahead > 0, forward, back),
    ]
    return np.stack(points, axis=1)


def _add_digit(cage: Cage, digit: str, base: Loop, radius: float) -> None:
    """Grow a finger or thumb from a four-sided opening: upper front, upper back, lower back, lower front."""
    joints = [f"left_{digit}_{bone}" for bone in (1, 2, 3)]
    first, second, third = (PLACES[joint] for joint in joints)
    tip = TIPS[joints[-1]]
    along = unit(tip - second)
    ahead = unit(np.cross(along, (0, 1, 0)))
    up = np.cross(ahead, along)
    corners = np.array([up + ahead, up - ahead, -up - ahead, ahead - up]) * radius / np.sqrt(2)
    sections = [
        (second + 0.2 * (first - second), 1.05, hinged(joints[1], 0.15)),
        (second + 0.2 * (third - second), 1.0, hinged(joints[1], 0.85)),
        (third, 0.92, hinged(joints[2], 0.5)),
        (tip - 0.004 * along, 0.75, hinged(joints[2])),
    ]
    loops = [base, *(cage.add(centre + taper * corners, weights) for centre, taper, weights in sections)]
    for a, b in pairwise(loops):
        cage.tube(a, b)
    cage.quad(loops[-1])
