"""From rules to orders: product inference, max composition, centroid."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graph_core.errors import KinetreeError
from graph_core.world.vague import sampling
from graph_core.world.vague.binding import Binder
from graph_core.world.vague.sampling import CELL, SILENT, Grid, Location, Point, Window, composed_at, kernels
from graph_core.world.vague.syntax import FIRST_NAME, NEAREST, Phrase, Rule, Rules
from graph_core.world.vague.things import HEIGHT, ID, Floats, Thing, Things
from graph_core.world.vague.words import EFFECTORS


@dataclass(frozen=True)
class Settings:
    """The three repairs, and the sampling."""

    bounded: bool = True
    usable: bool = True
    dead_ahead: bool = True
    cell: float = CELL  # metres
    reach: float = 10.0  # metres to each side of the agent that are sampled when output is not bounded
    # Which of (n, 2) ground points can be stood on, for those who know more than the things' rectangles.
    free: Callable[[Floats], NDArray[np.bool_]] | None = None

    def __post_init__(self) -> None:
        if not (0.001 <= self.cell <= 1000 and 0 < self.reach <= 1e6):
            raise KinetreeError("a cell must be from 0.001 to 1,000 m, and the reach above 0 and up to 1,000,000 m")


class Firing(NamedTuple):
    truth: float
    things: dict[str, int]  # the id that each name, and "nearest", stood for; empty if any was unknown


class Order(NamedTuple):
    target: Point
    height: float  # of the first thing that the strongest rule's place refers to
    centroid: Point  # the target, unless that had to be moved to be usable
    peak: float  # the highest combined membership
    rule: int  # the index of the strongest rule


class Evaluation:
    """One agent's rules at one moment. It keeps what it needs, so the things may change afterwards."""

    def __init__(self, rules: Rules, things: Things, agent: Thing, settings: Settings) -> None:
        self.rules, self._agent, self._settings = rules, agent, settings
        self.firings = [Firing(0.0, {})] * len(rules.rules)
        self.orders: dict[str, Order] = {}
        self._locations: dict[int, Location] = {}
        binder = Binder(things, agent, settings.dead_ahead)
        named: dict[str, set[float]] = {effector: set() for effector in EFFECTORS}
        # `nearest` skips what other firing rules name, so those go first.
        for index, rule in sorted(enumerate(rules.rules), key=lambda entry: _turn(entry[1])):
            self._fire(index, rule, binder, named[rule.effector])
        for effector in dict.fromkeys(rules.rules[index].effector for index in self._locations):
            if order := self._order(effector, binder):
                self.orders[effector] = order

    @property
    def truths(self) -> list[float]:
        return [firing.truth for firing in self.firings]

    def membership(self, source: str | int, points: ArrayLike) -> Floats:
        """(n,) at (n, 2) ground points: an effector's combined result, or that of the rule with an index."""
        return composed_at(list(self._of(source).values()), *sampling.ground_points(points))

    def grid(self, source: str | int, window: Window | None = None, cell: float | None = None) -> Grid:
        """A heatmap of the same. Its centroid is that of the whole result, whatever the window shows."""
        locations = list(self._of(source).values())
        window = window or (None if self._settings.bounded and locations else self._surroundings())
        grid = sampling.grid_of(locations, window, cell or self._settings.cell)
        if not locations:
            return grid
        x, z, peak = kernels().weigh(*self._sample(locations))
        return grid._replace(centroid=(x, z) if peak >= SILENT else None)

    def _fire(self, index: int, rule: Rule, binder: Binder, named: set[float]) -> None:
        nearest = _has_nearest(rule)
        tested = binder.test(rule.condition, nearest, named)
        if tested is None:
            return
        truth, shapes = tested
        ids = [int(each) for each in shapes[:, ID].tolist()]
        things = dict(zip(rule.place.names, ids[FIRST_NAME:], strict=True))
        self.firings[index] = Firing(truth, {"nearest": ids[NEAREST]} | things if nearest else things)
        if truth >= SILENT:
            named.update(ids[FIRST_NAME:])
            self._locations[index] = Location(rule.place, shapes, truth, self._settings.bounded)

    def _of(self, source: str | int) -> dict[int, Location]:
        rules = self.rules.rules
        return {at: location for at, location in self._locations.items() if source in (at, rules[at].effector)}

    def _surroundings(self) -> Window:
        (x, z), reach = self._agent.centre, self._settings.reach
        return x - reach, z - reach, x + reach, z + reach

    def _sample(self, locations: list[Location]) -> tuple[Floats, Floats, Floats]:
        if self._settings.bounded:
            xs, zs = sampling.cells_in([zone for each in locations for zone in each.zones], self._settings.cell)
        else:
            xs, zs, _ = sampling.cells_over(self._surroundings(), self._settings.cell)
        return xs, zs, composed_at(locations, xs, zs)

    def _order(self, effector: str, binder: Binder) -> Order | None:
        firing = self._of(effector)
        locations = list(firing.values())
        xs, zs, values = self._sample(locations)
        x, z, peak = kernels().weigh(xs, zs, values)
        if peak < SILENT:
            return None
        target = x, z
        if effector == "move_to" and self._settings.usable:
            centroid = np.array([x]), np.array([z])
            if self._best_free_cell(binder, *centroid, composed_at(locations, *centroid), peak / 2) < 0:
                cell = self._best_free_cell(binder, xs, zs, values, SILENT)
                if cell < 0:
                    return None
                target = float(xs[cell]), float(zs[cell])
        index = max(sorted(firing), key=lambda at: firing[at].truth)
        height = firing[index].shapes[firing[index].place.references[0], HEIGHT]
        return Order(target, float(height), (x, z), peak, index)

    def _best_free_cell(self, binder: Binder, xs: Floats, zs: Floats, values: Floats, least: float) -> int:
        table, known = binder.things.table, binder.things.known
        if self._settings.free:
            table, values = table[:0], values * self._settings.free(np.column_stack([xs, zs]))
        return kernels().best_free_cell(table, known, binder.me, xs, zs, values, least, np.empty(len(table), np.int64))


def evaluate(rules: Rules, things: Things, agent: Thing, settings: Settings | None = None) -> Evaluation:
    return Evaluation(rules, things, agent, settings or Settings())


def truth(condition: Phrase, things: Things, agent: Thing | None = None, settings: Settings | None = None) -> float:
    """A condition on its own. It is 0 if anything in it is unknown."""
    tested = Binder(things, agent, settings is None or settings.dead_ahead).test(condition)
    return tested[0] if tested else 0.0


def _has_nearest(rule: Rule) -> bool:
    return NEAREST in rule.condition.slots or NEAREST in rule.place.slots


def _turn(rule: Rule) -> tuple[bool, bool]:
    return _has_nearest(rule), not rule.place.names
