"""Looking before grasping: at where a thing was, then from other places, and then all round."""

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.approach import Approach, Phase
from graph_core.behaviour.hands.build import stand_of
from graph_core.behaviour.hands.frames import UP, bearing, standing
from graph_core.behaviour.hands.standpoints import FEWEST_PIXELS, Standpoint, viewpoint_for
from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Floats

LONGEST = 30.0  # seconds of searching
SURFACE = "surface"  # the tag of what things are likely to be on

_TRIES = 3
_LOOKING, _GLANCING, _CRANING = 1.0, 0.25, 0.9  # seconds: at a thing, after a turn of the feet, after one of the waist
_STEP = 60.0  # degrees
_CRANED = (0.0, 60.0, 120.0, 0.0, -60.0, -120.0)  # where one looks who may not turn round
_WIDEST = 60.0  # degrees aside that it looks without turning
_DOWN = 0.6  # the slope of a searching gaze
_MOVED = 0.1  # metres between two records that make the second a new lead
_MOST_LEADS = 10


def sees(actor: Actor, name: str) -> bool:
    item = actor.handling.recall(name)
    return item is not None and sum(actor.pixels(each) for each in item.family) >= FEWEST_PIXELS


class Search:
    """It is over once it has `found` the thing, or given up."""

    def __init__(self, name: str, walk: bool) -> None:
        self.name, self._walk = name, walk
        self.over = self.found = False
        self.approach: Approach | None = None  # where it wants its feet, for whoever ticks it to bring about
        self.focus: Floats | None = None  # what it wants to look at
        self._lead: Floats | None = None  # where it last remembered the thing
        self._leads = 0
        self._tried: list[Standpoint] = []
        self._visited: list[str] = []
        self._headings: list[float] = []  # left of a circle
        self._dwell = 0.0  # seconds still to look, once the feet are still
        self._searched: float | None = None  # seconds; None while it follows a lead
        self._spent = 0.0  # on earlier searches

    def tick(self, actor: Actor, dt: float) -> None:
        record = actor.handling.recall(self.name)
        if sees(actor, self.name):
            self.over = self.found = True
            return
        is_news = record is not None and (self._lead is None or np.linalg.norm(record.middle - self._lead) > _MOVED)
        if record is not None and is_news and self._leads < _MOST_LEADS:
            self._follow(actor, record.middle)
        elif record is None and self._searched is None:
            self._lead = None
            self._search(actor)
        if self._searched is not None:
            self._searched += dt
            self.over = self._spent + self._searched >= LONGEST
        if self.approach is None or self.approach.over:
            self._dwell -= dt
            if self._dwell <= 0 or (self.approach and self.approach.phase is Phase.BLOCKED):
                self._go_on(actor)
        elif self._searched is not None:
            self.focus = _ahead(actor, actor.body.heading + 0.5 * _turn_left(actor, self.approach))

    def _follow(self, actor: Actor, middle: Floats) -> None:
        self._spent += self._searched or 0.0
        self._lead, self._searched, self._tried, self._leads = middle, None, [], self._leads + 1
        self.focus, self._dwell = middle, _LOOKING
        heading = float(bearing(middle - actor.body.position))
        self._turn_to(actor, heading if abs(wrapped(heading - actor.body.heading)) > _WIDEST else None)

    def _search(self, actor: Actor) -> None:
        self._searched, self._dwell = 0.0, 0.0
        self._turn_to(actor, None)
        self._circle(actor.body.heading)

    def _circle(self, heading: float) -> None:
        self._headings = [heading + each for each in (np.arange(0, 360, _STEP).tolist() if self._walk else _CRANED)]

    def _go_on(self, actor: Actor) -> None:
        if self._searched is None:
            assert self._lead is not None
            may_try = self._walk and len(self._tried) < _TRIES
            if may_try and (there := viewpoint_for(actor, self.name, self._lead, self._tried)):
                self._tried.append(there)
                self.approach, self._dwell = Approach(there, exact=False), _LOOKING
            else:
                self._search(actor)
        elif self._headings:
            heading = self._headings.pop(0)
            self._turn_to(actor, heading)
            self.focus, self._dwell = _ahead(actor, heading), _GLANCING if self._walk else _CRANING
        elif self._walk:
            self._visit(actor)
        else:
            self.over = True

    def _visit(self, actor: Actor) -> None:
        """The nearest surface that it hasn't been to. When there are no more, it starts again."""
        surfaces = [item for item in actor.handling.tagged(SURFACE) if item.name not in self._visited]
        surfaces.sort(key=lambda item: float(np.linalg.norm(item.frame.position - actor.body.position)))
        self._visited = [*self._visited, surfaces[0].name] if surfaces else []
        heading = actor.body.heading
        if surfaces and (point := actor.standing_place(surfaces[0].name, 0.5)):
            heading = float(bearing(surfaces[0].middle - (point[0], 0, point[1])))
            self.approach = Approach(Standpoint(*point, heading), exact=False)
        self._circle(heading)

    def _turn_to(self, actor: Actor, heading: float | None) -> None:
        if self.approach and not self.approach.over:
            self.approach.halt(actor)
        x, _, z = stand_of(actor).position.tolist()
        turns = self._walk and heading is not None
        self.approach = Approach(Standpoint(x, z, heading or 0.0), exact=False) if turns else None


def _turn_left(actor: Actor, approach: Approach) -> float:
    """Degrees that a turn on the spot has still to go."""
    return wrapped(approach.standpoint.heading - actor.body.heading) if approach.phase is Phase.TURNING else 0.0


def _ahead(actor: Actor, heading: float) -> Floats:
    return standing(actor.body.position + UP * 0.93 * actor.height, heading).point([0.0, -2 * _DOWN, 2.0])
