"""A body that lies rests on what stands out of the plane that it is tipped to, such as the edges of stairs."""

from typing import NamedTuple

from graph_core.runtime.kernels.memory import run_of
from graph_core.runtime.kit.call import Call, clamp, elapsed, inline, part, to_world, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, model_rotation, set_model_rotation, turn_in_model_space
from graph_core.runtime.kit.vectors import ORIGIN, Quaternion, Vector, arc, cross, dot, length, minus, plus, times, unit
from graph_core.runtime.records import NONE, GroundKind, InRow

from .footwork import chase, leg_at, lying, trunk_at, turned
from .hips import knee_for
from .soundings import height_at, posed_grade, put

# The lines that are probed: forearms and shins, each on to its fingers or toes; and from the head to each knee.
LEFT_ARM, RIGHT_ARM, LEFT_SHIN, RIGHT_SHIN, TRUNK = range(5)
RESTS = TRUNK + 1
_LIMB_PROBES, _FLANK_PROBES = 4, 8
BED_PROBES = TRUNK * _LIMB_PROBES + 2 * _FLANK_PROBES

_FINGERTIPS, _TOES = 1.8, 1.3  # from the elbow or the knee, in forearms or shins
# Leg lengths.
_LIMB, _FLANK = 0.05, 0.2  # the height under which each is taken to touch the ground
_HAND = 0.12  # likewise, of a wrist that bears weight
_HIGHEST, _LOWEST = 0.35, -0.08  # by which each is moved
# Half-lives, in seconds.
_RISING, _SETTLING = 0.06, 0.25


class Rest(InRow):
    lift: float = 0  # metres
    rate: float = 0


class Bed(NamedTuple):
    """The plane that the body lies on, in world space."""

    point: Vector
    grade: Vector
    lying: float  # the share of the trunk's lift that is applied
    drop: float  # metres by which the hips are lowered for the feet


_rest_at = view(Rest)


@part
def _ends(s: Call, limb: int) -> tuple[int, int]:
    """An elbow and a wrist, or a knee and an ankle. NONE where there is no such limb."""
    trunk = trunk_at(s, s.stage.settings)
    if limb >= LEFT_SHIN:
        leg = leg_at(s, s.stage.table, min(limb - LEFT_SHIN, s.stage.table_count - 1))
        return leg.knee, leg.ankle
    return (trunk.left_elbow, trunk.left_hand) if limb == LEFT_ARM else (trunk.right_elbow, trunk.right_hand)


@inline
def _lever(probe: int) -> float:
    reach = _FINGERTIPS if probe < LEFT_SHIN * _LIMB_PROBES else _TOES
    return reach * (probe % _LIMB_PROBES + 1) / _LIMB_PROBES


@part
def _posed(s: Call, probe: int) -> Vector:
    """The point of the body that a probe is under, in model space."""
    trunk, on_flank = trunk_at(s, s.stage.settings), probe - TRUNK * _LIMB_PROBES
    if on_flank < 0:
        start, end = _ends(s, probe // _LIMB_PROBES)
        share = _lever(probe)
    else:
        side, place = on_flank // _FLANK_PROBES, on_flank % _FLANK_PROBES
        start, end = trunk.chest if trunk.head == NONE else trunk.head, _ends(s, LEFT_SHIN + side)[0]
        share = place / (_FLANK_PROBES - 2)
        if share > 1:  # an elbow that the body is propped on
            start = end = _ends(s, side)[0]
    if start == NONE or end == NONE:
        return model_position(s, trunk.hips)
    point = model_position(s, start)
    return plus(point, times(minus(model_position(s, end), point), share))


@part
def feel_bed(s: Call, first: int, tip: Quaternion, lies: bool) -> None:
    for probe in range(BED_PROBES):
        put(s, first + probe, to_world(s, turned(tip, _posed(s, probe)) if lies else ORIGIN))


@part
def settle(s: Call, first: int, rests: int, bed: Bed, lies: bool) -> None:
    """Bring the `Rest` records at `rests` up to date, before the pose is changed."""
    size, dt = trunk_at(s, s.stage.settings).size, elapsed(s)
    lies = lies and run_of(s).ground != GroundKind.NONE  # or it is on the plane that it was posed on
    for line in range(TRUNK, -1, -1):
        rest = _rest_at(s, rests, line)
        raised = 0.0 if line == TRUNK else bed.lying * lift_of(s, rests, TRUNK) - bed.drop * (line < LEFT_SHIN)
        goal = _needed(s, first, line, bed, raised) if lies else 0.0
        goal = clamp(goal, 0.0 if line == TRUNK else _LOWEST * size, _HIGHEST * size)
        if s.visit.fresh or not lies:
            rest.lift, rest.rate = goal, 0.0
        elif dt > 0:
            rest.lift, rest.rate = chase(rest.lift, rest.rate, goal, _RISING if goal > rest.lift else _SETTLING, dt)


@part
def _needed(s: Call, first: int, line: int, bed: Bed, raised: float) -> float:
    """Metres by which a line must go up to be clear, or may come down to be as near the ground as it was posed."""
    size, posed = trunk_at(s, s.stage.settings).size, posed_grade(s)
    up = down = -size
    for probe in range(line * _LIMB_PROBES, BED_PROBES if line == TRUNK else (line + 1) * _LIMB_PROBES):
        point = _posed(s, probe)
        bump = height_at(s, first + probe, bed.grade, bed.point) - bed.point[1] - raised
        gap = max(point[1] - dot(posed, point) - (_FLANK if line == TRUNK else _LIMB) * size, 0.0)
        # A limb that is in the air isn't lowered.
        up, down = max(up, bump - gap), max(down, bump * (1 - eased(gap / (2 * _LIMB * size))))
    return max(up, min(down, 0.0))


@inline
def lift_of(s: Call, rests: int, line: int) -> float:
    return _rest_at(s, rests, line).lift


@part
def rest_arms(s: Call, rests: int, up: float, down: float) -> None:
    """Each hand is raised by the share `up` of its lift, or lowered by the share `down`, and keeps its rotation."""
    trunk = trunk_at(s, s.stage.settings)
    for arm in range(2):
        upper, (elbow, hand) = trunk.right_arm if arm else trunk.left_arm, _ends(s, arm)
        lift = lift_of(s, rests, arm)
        if min(upper, elbow, hand) != NONE and abs(lift) > 1e-6:
            shoulder, bend, wrist = model_position(s, upper), model_position(s, elbow), model_position(s, hand)
            palm, goal = model_rotation(s, hand), plus(wrist, (0.0, lift * (up if lift > 0 else down), 0.0))
            # An elbow that is near straight would snap, so there the forearm only points at the goal.
            sine = length(cross(unit(minus(bend, shoulder), ORIGIN), unit(minus(wrist, bend), ORIGIN)))
            give = times(minus(knee_for(shoulder, bend, wrist, goal), bend), eased(sine) * sine * (lift > 0))
            turn_in_model_space(s, upper, arc(minus(bend, shoulder), minus(plus(bend, give), shoulder)))
            bent = model_position(s, elbow)
            turn_in_model_space(s, elbow, arc(minus(model_position(s, hand), bent), minus(goal, bent)))
            set_model_rotation(s, hand, palm)


@part
def prone(s: Call) -> float:
    """0 on its feet, to 1 where it lies or has both hands on the ground."""
    trunk, posed = trunk_at(s, s.stage.settings), posed_grade(s)
    if trunk.left_hand == NONE or trunk.right_hand == NONE:
        return lying(s)
    left, right = model_position(s, trunk.left_hand), model_position(s, trunk.right_hand)
    higher = max(left[1] - dot(posed, left), right[1] - dot(posed, right))
    return max(lying(s), eased(2 - higher / (_HAND * trunk.size)))
