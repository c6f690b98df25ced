"""A place on its own, outside any rule."""

import itertools

import numpy as np
from numpy.typing import ArrayLike

from graph_core.world.vague.binding import Binder
from graph_core.world.vague.sampling import CELL, Grid, Location, Window, composed_at, grid_of, ground_points
from graph_core.world.vague.syntax import FIRST_NAME, NEAREST, Phrase
from graph_core.world.vague.things import Floats, Thing, Things

MOST_CHOICES = 2000  # of a thing for each tag in a place


def membership(place: Phrase, points: ArrayLike, things: Things, agent: Thing | None = None) -> Floats:
    """(n,) at (n, 2) ground points, unbounded. At each point a tag stands for the thing that fits best there."""
    return composed_at(_locations(place, things, agent, bounded=False), *ground_points(points))


def place_grid(
    place: Phrase,
    things: Things,
    agent: Thing | None = None,
    window: Window | None = None,
    cell: float = CELL,
    bounded: bool = False,
) -> Grid:
    """A heatmap, with the centroid of what it shows. With no window, it covers the place's bounds."""
    return grid_of(_locations(place, things, agent, bounded), window, cell)


def _locations(place: Phrase, things: Things, agent: Thing | None, bounded: bool) -> list[Location]:
    binder = Binder(things, agent)
    slots, matches = binder.slots(place, NEAREST in place.slots), binder.matches(place, MOST_CHOICES)
    if slots is None or matches is None:
        return []
    choices = (np.vstack([slots[0][:FIRST_NAME], binder.table[list(rows)]]) for rows in itertools.product(*matches))
    return [Location(place, shapes, 1.0, bounded) for shapes in choices if np.isfinite(shapes).all()]
