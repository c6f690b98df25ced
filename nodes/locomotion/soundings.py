"""Where the locomotion nodes probe the ground, and what they make of the heights. Everything is in world space."""

import math

from graph_core.runtime.kernels.memory import run_of
from graph_core.runtime.kit.call import Call, body_of, clamp, curve, inline, part, probe_of, to_model
from graph_core.runtime.kit.vectors import UP, Vector, cross, plus, times
from graph_core.runtime.records import GroundKind

# The body's probes are a cross. Each foot's follow them, in this order.
ARM = 7
BODY_PROBES = 2 * ARM
ANKLE, BALL, HEEL, MIDDLE, TIP, LEFT_SIDE, RIGHT_SIDE, PATH = range(8)
PATH_PROBES = 8  # on its way
LANDING = PATH + PATH_PROBES
LANDING_PROBES = 25  # around where it will come down
FOOT_PROBES = LANDING + LANDING_PROBES

PER_FOOT = 6  # landing probes in the length of a foot
_SHIFTS = 6  # of them, by which a foothold can be moved either way
_STEEPEST = 1.0


@part
def posed_grade(s: Call) -> Vector:
    """The rise along x and z, in model space, of the ground that the pose stands on. It is the stage's first curve."""
    return 0.0, 0.0, math.tan(math.radians(clamp(curve(s, 0), -60.0, 60.0)))


@part
def put(s: Call, probe: int, point: Vector) -> None:
    probe_of(s, probe).x, probe_of(s, probe).z = point[0], point[2]


@part
def put_line(s: Call, first: int, count: int, start: Vector, step: Vector) -> None:
    for index in range(count):
        put(s, first + index, plus(start, times(step, index * 1.0)))


@part
def height(s: Call, probe: int) -> float:
    body, place = body_of(s), probe_of(s, probe)
    if run_of(s).ground == GroundKind.NONE:
        return body.y + posed_grade(s)[2] * to_model(s, (place.x, 0.0, place.z))[2]
    # A character that its clips have lifted off the ground takes its footing up with it.
    return place.height + (0.0 if body.anchored else body.y - body.floor)


@part
def height_at(s: Call, probe: int, grade: Vector, point: Vector) -> float:
    """At `point`, of the plane that has that `grade` and goes through the probe."""
    place = probe_of(s, probe)
    return height(s, probe) + grade[0] * (point[0] - place.x) + grade[2] * (point[2] - place.z)


@part
def fit_line(s: Call, first: int, spacing: float, limit: float) -> tuple[float, float]:
    """The mean height and the grade along one arm of the cross. A wall or a pit counts only up to `limit`."""
    middle, total, moment, spread = body_of(s).y, 0.0, 0.0, 0.0
    for index in range(ARM):
        place, rise = index - ARM // 2, clamp(height(s, first + index) - middle, -limit, limit)
        total, moment, spread = total + rise, moment + place * rise, spread + place * place
    return middle + total / ARM, clamp(moment / (spread * spacing), -_STEEPEST, _STEEPEST)


@part
def grade_under(s: Call, first: int, ahead: Vector, half: float) -> Vector:
    """The rise along x and z under a foot whose probes are `half` a foot from its middle. A stair's edge is none."""
    middle = height(s, first + MIDDLE)
    along = _lesser(height(s, first + TIP) - middle, middle - height(s, first + HEEL))
    across = _lesser(height(s, first + LEFT_SIDE) - middle, middle - height(s, first + RIGHT_SIDE))
    return plus(
        times(ahead, clamp(along / half, -_STEEPEST, _STEEPEST)),
        times(cross(UP, ahead), clamp(across / half, -_STEEPEST, _STEEPEST)),
    )


@part
def best_foothold(s: Call, first: int, foot_length: float, shift: float, loyalty: float) -> float:
    """Metres ahead of the middle landing probe at which a foot is clear of edges, favouring the present `shift`.

    `loyalty` is how much: 0 for not at all, and well over 1 to allow only small changes.
    """
    first, centre = first + LANDING, LANDING_PROBES // 2
    spacing = foot_length / PER_FOOT
    # A foot may hang over the edge of its stair, but must keep away from the next riser.
    uphill = clamp((height(s, first + LANDING_PROBES - 1) - height(s, first)) / foot_length * 4, -1.0, 1.0)
    best, least = 0.0, math.inf
    rough = 0.0
    for index in range(1, LANDING_PROBES - 1):
        rough += _edge(s, first + index, foot_length)
    if rough < 1e-3:
        return 0.0
    for candidate in range(-2 * _SHIFTS, 2 * _SHIFTS + 1):
        place = candidate / 2
        cost = 0.002 * place * place + 0.02 * loyalty * (place - shift / spacing) ** 2
        for index in range(1, LANDING_PROBES - 1):
            near = 1 - ((index - centre - place - uphill) / (0.8 * PER_FOOT)) ** 2
            if near > 0:
                cost += near * near * _edge(s, first + index, foot_length)
        if cost < least:
            best, least = place, cost
    return best * spacing


@inline
def _edge(s: Call, probe: int, foot_length: float) -> float:
    """From 0 where the ground is straight through a probe and its neighbours, to 1 at a stair's edge."""
    bend = probe_of(s, probe - 1).height - 2 * probe_of(s, probe).height + probe_of(s, probe + 1).height
    return min((bend / (0.4 * foot_length)) ** 2, 1.0)


@inline
def _lesser(a: float, b: float) -> float:
    return 0.0 if a * b <= 0 else a if abs(a) < abs(b) else b
