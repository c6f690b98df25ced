"""Making up a hand's next move, from where it is now and what is round it."""

from dataclasses import replace

import numpy as np

from graph_core.behaviour.actions.paths import ARC, retarget
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.arm import Arm, lift_for
from graph_core.behaviour.hands.build import OUTWARD, Build, stand_of
from graph_core.behaviour.hands.frames import HERE, NOWHERE, UP, Frame, bearing
from graph_core.behaviour.hands.grips import Grip
from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.hands.moves import CLOSED, OPEN, Keys, Load, Move, Slip
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.behaviour.hands.ways import Swing, Way, cleared
from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Floats

_TUCKING, _RISING = 0.9, 0.7  # seconds to bring a load in or an empty hand to rest, and more for each metre up
_OPENING, _CLOSING, _QUICKEST_RELAX = 0.14, 0.2, 0.4  # seconds
_FADING = 0.3  # the share of a reach over which the reach stage comes in
_FORWARD = np.array([0.0, 0.0, 1.0])
_TOED_IN = 4.0  # degrees by which a carrying hand points across the body
_HANGING = -0.6  # how far down the fingers point, as a sine, of a hand that carries at its side


def reaching(actor: Actor, arm: Arm, item: Item, grip: Grip, seconds: float, recorded: Floats | None = None) -> Move:
    """Back off from what it last held, cross over while the fingers take their shape, come in, and close."""
    start, end = arm.start(actor), item.frame.carrying(grip.wrist)
    out = _backing(arm, start)
    opening, closing = min(_OPENING / seconds, 0.15) * bool(out.any()), min(_CLOSING / seconds, 0.25)
    way = Way(start, end, out, end.direction(grip.lead_in), recorded=_retargeted(recorded, start, end))
    if recorded is None:
        way = cleared(way, grip.open, _surroundings(actor))
    else:
        way = cleared(way, grip.open, _surroundings(actor).without(*item.family), margin=0.0)
    # Fingers go from one grasp to the next by way of the relaxed hand.
    grips: Keys = ((0.0, arm.closure),)
    if out.any():
        grips += ((opening, OPEN), (0.3, OPEN))
    reshape = 0.48 if out.any() else 0.2 * bool(arm.closure)
    grips += ((max(reshape, 0.01), 0.0), (0.7 if reshape else 0.55, OPEN), (1 - closing, OPEN), (1.0, CLOSED))
    weights = ((0.0, arm.weight), (_FADING, 1.0))
    return Move(way, seconds, HERE, weights, grips, (0.6 * opening, 1 - 0.4 * closing), reshape=reshape)


def carrying(actor: Actor, arm: Arm, item: Item, end: Frame, seconds: float, recorded: Floats | None = None) -> Move:
    """Lift what it holds, take it round whatever is in the way, and set it down at `end`."""
    tool = tool_of(arm, item)
    slip = _slip_to_face(actor, arm, item, end)
    if recorded is not None and slip is None:
        first, last = item.frame.carrying(tool), end.carrying(tool)
        way = Way(first, last, recorded=_retargeted(recorded, first, last))
        balls, obstacles = _laden(actor, arm, first)
        return Move(cleared(way, balls, obstacles, margin=0.0), seconds)
    way = Way(item.frame, end, bends=np.array([UP, UP]) * ARC)
    return Move(cleared(way, *_laden(actor, arm, item.frame)), seconds, tool, slip=slip)


def working(arm: Arm, item: Item, path: Way | Swing, seconds: float, slip: Slip | None, value: float | None) -> Move:
    """Take the object along a path that allows no detour, and its joint to `value`."""
    values = (item.joint.value, value) if item.joint and value is not None else None
    return Move(path, seconds, tool_of(arm, item), slip=slip, values=values)


def staying(arm: Arm, seconds: float) -> Move:
    return Move(Way(arm.goal, arm.goal), seconds, grips=((0.0, arm.closure),))


def opening(arm: Arm) -> Move:
    return replace(staying(arm, _OPENING), grips=((0.0, arm.closure), (1.0, min(arm.closure, OPEN))), loose=True)


def relaxing(actor: Actor, arm: Arm, seconds: float | None = None) -> Move:
    """Open, back off, and go round the edge of the table to where the wrist came from."""
    stand, start = stand_of(actor), arm.goal
    way = Way(start, stand.carrying(arm.rest), _backing(arm, start))
    seconds = _unhurried(way) if seconds is None else max(seconds, _QUICKEST_RELAX)
    if arm.grip is not None:
        way = cleared(way, arm.grip.open, _surroundings(actor))
    opened = min(arm.closure, OPEN)
    first = min(_OPENING / seconds, 0.15)
    grips = ((0.0, arm.closure), (first, opened), (0.4, opened), (0.9, 0.0))
    weights = ((0.0, arm.weight), (0.7, arm.weight), (1.0, 0.0))
    window = 0.6 * first, 1.0
    return Move(_seen_from(stand, way), seconds, HERE, weights, grips, window, local=True, reshape=np.inf, loose=True)


def tucking(actor: Actor, arm: Arm, item: Item, partner: Arm | None) -> Move:
    """Bring what it holds to where one carries it, tipped no more than it is."""
    stand, build, tool = stand_of(actor), Build.of(actor), tool_of(arm, item)
    balls, obstacles = _laden(actor, arm, item.frame)
    here, outward = stand.seeing(item.frame), OUTWARD[arm.side]
    wrist = here.carrying(tool)
    fingers = wrist.direction(_FORWARD)
    if partner is not None:
        across = (stand.seeing(partner.goal).position - wrist.position) * -outward
        turn = 90 - bearing(across) if np.hypot(across[0], across[2]) > 0.05 else 0.0
    else:
        turn = -outward * _TOED_IN - bearing(fingers) if abs(fingers[1]) < 0.9 else 0.0
    here = here.turned(UP * np.radians(wrapped(turn)), wrist.position)
    # The forearm's balls lie behind the wrist, and are no part of the load.
    points = here.points(balls[tool.inverse().points(balls[:, :3])[:, 2] * (balls[:, 3] > 0) >= -1e-6, :3])
    low, high, waist = points.min(axis=0), points.max(axis=0), 0.76 * build.shoulder_height
    middle, shoulder = (low + high) / 2, build.shoulder(arm.side)
    if partner is not None:
        shift = np.array([-here.point(UP * item.size / 2)[0], waist - wrist.position[1], build.shoulder_width - low[2]])
    elif fingers[1] < _HANGING and wrist.position[1] - low[1] > 0.5 * build.arm:
        inner = low[0] if outward > 0 else high[0]
        shift = np.array([1.2 * shoulder[0] - inner, shoulder[1] - 0.8 * build.arm - wrist.position[1], -middle[2]])
    else:
        shift = np.array([shoulder[0], waist, 0.38 * build.arm]) - wrist.position
        shift[2] = max(shift[2], build.shoulder_width - low[2])
    load = Load(middle * (1, 0, 1) + UP * low + shift, float(np.hypot(*(high - low)[::2]) / 2))
    lift = lift_for(actor, load, stand)
    end = stand.carrying(here.shifted(shift + UP * lift))
    way = cleared(Way(item.frame, end, bends=np.array([UP * ARC, NOWHERE])), balls, obstacles)
    return Move(_seen_from(stand, way), _unhurried(way), tool, local=True, load=load._replace(lift=lift))


def tool_of(arm: Arm, item: Item) -> Frame:
    """The wrist, in the frame of the object that it is on."""
    return arm.hold.offset.inverse() if arm.hold else item.frame.seeing(arm.goal)


def _slip_to_face(actor: Actor, arm: Arm, item: Item, end: Frame) -> Slip | None:
    """A hand that would end up pointing back at its own body rolls round what it holds, if that is round."""
    assert arm.grip
    site, tool = arm.grip.site, tool_of(arm, item)
    first, last = (frame.carrying(tool).direction(_FORWARD) for frame in (item.frame, end))
    if not (site.is_round(item.frame.inverse().direction(UP)) and site.is_round(end.inverse().direction(UP))):
        return None
    natural = bearing(end.position - stand_of(actor).point(Build.of(actor).shoulder(arm.side)))
    if abs(last[1]) > 0.9 or abs(wrapped(bearing(last) - natural)) < 75:
        return None
    turn = wrapped(natural - bearing(first)) - wrapped(bearing(last) - bearing(first))
    return Slip(item.frame.inverse().direction(UP) * np.radians(turn), site.middle.position)


def _unhurried(way: Way) -> float:
    return _TUCKING + _RISING * max(float(way.end.position[1] - way.start.position[1]), 0.0)


def _backing(arm: Arm, start: Frame) -> Floats:
    """How a hand that is still round something comes off it."""
    is_on = arm.grip is not None and arm.move is not None and not arm.move.local and arm.closure >= OPEN
    return -start.direction(arm.grip.lead_in) if arm.grip and is_on else NOWHERE


def _surroundings(actor: Actor) -> Obstacles:
    """All that a hand could meet, the body too. What the body is inside, such as a room's mesh, is hollow."""
    build, stand = Build.of(actor), stand_of(actor)
    chest = stand.point(UP * 0.8 * build.shoulder_height)
    near = actor.handling.obstacles(chest, 3 * build.arm)
    return near.only(near.distances(chest) > 0).joined(build.trunk(stand))


def _laden(actor: Actor, arm: Arm, frame: Frame) -> tuple[Floats, Obstacles]:
    """Balls, in `frame`, that stand for the hand and its load; and all else."""
    assert arm.grip
    around, items = _surroundings(actor), [actor.handling.item(name) for name in arm.carried]
    own = np.isin(around.names, [name for item in items if item for name in item.family])
    skin = frame.inverse().points(around.only(own).skin())
    hand = np.column_stack([frame.seeing(arm.goal).points(arm.grip.closed[:, :3]), arm.grip.closed[:, 3]])
    return np.vstack([hand, np.column_stack([skin, np.zeros(len(skin))])]), around.only(~own)


def _retargeted(recorded: Floats | None, start: Frame, end: Frame) -> Floats | None:
    return None if recorded is None else retarget(recorded, start.position, end.position)


def _seen_from(stand: Frame, way: Way) -> Way:
    back = stand.inverse()
    return Way(back.carrying(way.start), back.carrying(way.end), *map(back.direction, (way.out, way.into, way.bends)))
