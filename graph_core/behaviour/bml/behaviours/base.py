"""What every behaviour is: something that reads its element, tells its timing, and says what it wants of the body."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.attributes import Attributes
from graph_core.behaviour.bml.faults import RefusalError, Trouble
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.errors import unknown
from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Floats

if TYPE_CHECKING:
    from graph_core.behaviour.bml.acts import Act

SHIFT_SYNCS: tuple[str, ...] = ("start", "end")
HELD_SYNCS: tuple[str, ...] = ("start", "ready", "relax", "end")
STROKE_SYNCS = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
MODES = {"LEFT_HAND": ("left",), "RIGHT_HAND": ("right",), "BOTH_HANDS": ("left", "right")}

_FARTHEST = 100_000.0  # metres


class Claim(NamedTuple):
    """A part of the body that it needs to itself between two of its syncs."""

    part: str
    first: str = "start"
    last: str = "end"


class Behaviour:
    """Any method may raise a `RefusalError`, which drops it. Snapshots copy it deeply."""

    syncs: tuple[str, ...] = SHIFT_SYNCS  # those that may be attributes
    claims: tuple[Claim, ...] = ()
    moves_arms = False
    marker_refs: Mapping[str, str] = {}  # what the syncs inside it are tied to, as written

    def __init__(self, given: Attributes) -> None:
        given.children()

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        """Check that the character can do it, and change nothing. A block that is only checked has no `actor`."""
        raise NotImplementedError

    def begin(self, actor: Actor, act: "Act", others: Sequence["Act"]) -> None:
        """Its start has come. `others` are all else that is playing or is to come."""

    def forecast(self, actor: Actor, act: "Act", now: float) -> dict[str, float]:
        """For one whose timing is the world's to decide: when its syncs will come. They come once they are `now`."""
        return {}

    def play(self, actor: Actor, act: "Act", wishes: Wishes) -> None:
        """On every tick from its start to its end."""

    def finish(self, actor: Actor, wishes: Wishes) -> None:
        """It has reached its end."""

    def cancel(self, actor: Actor) -> None:
        """It is cut short. `play` is still called for a moment, with `act.gain` falling to 0."""


def cannot(cause: str) -> RefusalError:
    return RefusalError(Trouble.CANNOT_CREATE_BEHAVIOR, cause)


def need(actor: Actor | None, stage: str, *variables: str) -> None:
    for variable in variables:
        if actor and not actor.has(variable):
            raise cannot(f'the graph of "{actor.name}" has no variable "{variable}"; builtin:stack/{stage} gives it')


def point_in(text: str) -> tuple[float, ...] | None:
    """The numbers of "x y z" or "x z"; None for other text."""
    try:
        numbers = tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        return None
    return numbers if len(numbers) in (2, 3) and all(abs(each) <= _FARTHEST for each in numbers) else None


def no_target(actor: Actor, target: str) -> RefusalError:
    return RefusalError(Trouble.NO_SUCH_TARGET, "the scene has " + unknown("target", target, actor.names))


class Target:
    """A name, a tag or a point. A tag stands for what is nearest when the behaviour starts."""

    def __init__(self, text: str) -> None:
        self.text, self._point = text, point_in(text)

    def check(self, actor: Actor | None) -> None:
        if actor:
            self.focus(actor)
            if self.text == actor.name:
                raise cannot(f'"{actor.name}" can\'t be its own target')

    def fix(self, actor: Actor) -> None:
        if self._point is None and (thing := actor.thing(self.text)):
            self.text = thing.name

    def focus(self, actor: Actor) -> Floats:
        if self._point is not None:
            x, *y, z = self._point
            return np.array([x, y[0] if y else actor.body.position[1], z])
        if (thing := actor.thing(self.text)) is None:
            raise no_target(actor, self.text)
        return thing.focus


def bearing(actor: Actor, point: Floats) -> float:
    """Degrees from the way that it faces, in [-180, 180), positive to its left."""
    x, _, z = (point - actor.body.position).tolist()
    return wrapped(math.degrees(math.atan2(x, z)) - actor.body.heading)
