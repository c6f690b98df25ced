"""Choosing where to put something down."""

import re
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.frames import UP
from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.behaviour.hands.standpoints import ROOM
from graph_core.behaviour.hands.supports import tops_under, underside
from graph_core.behaviour.performing.jobs import SetbackError, Trouble, missing
from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Flags, Floats, Indices

_ON = re.compile(r'\s*on\s+(?:"([^"]*)"|“([^”]*)”|(\S+))(?:\s+and\s+(.*))?\s*', re.DOTALL | re.IGNORECASE)
_CELL, _MOST_CELLS = 0.04, 45  # metres, and how many either side of the middle
_ELBOW_ROOM = 0.06  # metres round an object, for the fingers
_INSET = 0.04  # from the edge of what it stands on
_FLOOR = 0.6  # metres further that one would go, not to have to stoop
_AS_GOOD = 0.9  # of the best membership
_SILENT = 0.001


class Where(NamedTuple):
    """With neither, anywhere near."""

    on: str | None = None  # an object or a region
    place: str | None = None  # a vague location

    @classmethod
    def read(cls, actor: Actor, text: str) -> "Where":
        """A name, a vague location, or "on NAME and" a vague location."""
        if actor.handling.item(text):
            return cls(text)
        on: str | None = None
        place: str | None = text
        if match := _ON.fullmatch(text):
            on, place = next(name for name in match.groups()[:3] if name is not None), match[4]
        elif len(text.split()) < 2:
            on, place = text, None
        if on is not None and actor.handling.item(on) is None:
            thing = actor.thing(on)
            if thing is None or actor.handling.item(thing.name) is None:
                raise KinetreeError(unknown("object", on, [name for name in actor.names if actor.handling.item(name)]))
            on = thing.name
        if place is not None:
            actor.handling.mentions(place)
        return cls(on, place)

    def unseen(self, actor: Actor) -> list[str]:
        """The objects that it names, and that the character has no memory of."""
        handling = actor.handling
        names = [*filter(None, [self.on]), *(handling.mentions(self.place) if self.place else ())]
        items = [item for name in names if handling.recall(name) is None and (item := handling.item(name))]
        return [item.name for item in items if item.shape not in ("region", "character")]

    def __str__(self) -> str:
        return " and ".join(filter(None, (self.on and f'on "{self.on}"', self.place))) or "nearby"


def spot_under(actor: Actor, item: Item, point: Floats) -> Floats:
    """Where an object's origin comes to rest, if it is lowered from a point, or from above an (x, z)."""
    ground = actor.handling.heights(point[None, [0, -1]])
    if len(point) == 2:
        point = np.array([point[0], ground[0] + _highest(actor), point[1]])
    near = actor.handling.obstacles(point, abs(point[1] - ground[0]) + 0.1, carried=False)
    # A point just inside a top is meant to be on it.
    top = tops_under(point[None] + UP * _INSET, near, ground)[0][0]
    return point + UP * (top - point[1] + item.frame.position[1] - underside(item)[1])


def spot_in(actor: Actor, side: str, item: Item, where: Where) -> Floats:
    """Where an object's origin comes to rest: the free place that is easiest to get to, of those that fit best."""
    handling, build = actor.handling, Build.of(actor)
    easy = stand_of(actor).point(build.shoulder(side) * (0.7, 0.75, 0) + (0, 0, 0.8 * build.arm))
    support = None
    if where.on and (support := handling.recall(where.on)) is None:
        raise missing(where.on)
    points = _cells(actor, easy, support, where.place)
    ground = handling.heights(points[:, ::2])
    points[:, 1] = ground + _highest(actor) if support is None else max(support.outline.tops[0], ground.max())
    middle, radius = points.mean(axis=0), float(np.linalg.norm(np.ptp(points, axis=0))) + _highest(actor)
    near = handling.obstacles(middle, radius, remembered=True, carried=False)
    tops, owners = tops_under(points, near, ground)
    points[:, 1] = tops
    usable = _is_clear(item, points, owners, near)
    names = np.append(near.names, "")[owners]
    if support is not None and support.shape != "region":
        usable &= names == support.name
    elif where.place:
        # "Near table" is beside it.
        usable &= ~np.isin(names, handling.mentions(where.place))
    own = stand_of(actor).position
    usable &= (owners >= 0) | (np.hypot(*(points - own)[:, ::2].T) > ROOM + item.outline.extents[0, ::2].max())
    if where.place:
        memberships = handling.membership(where.place, points[:, ::2]) * usable
        usable = memberships >= max(_AS_GOOD * memberships.max(), _SILENT)
    if not usable.any():
        raise SetbackError(Trouble.NO_ROOM, f'there is no room for "{item.name}" {where}', item.name, side)
    costs = np.hypot(*(points - easy)[:, ::2].T) + _FLOOR * (owners < 0)
    best = points[np.where(usable, costs, np.inf).argmin()]
    return best + item.frame.position - underside(item)


def _highest(actor: Actor) -> float:
    """Of the tops that it would put something on unasked."""
    return 0.95 * Build.of(actor).shoulder_height


def _cells(actor: Actor, easy: Floats, support: Item | None, place: str | None) -> Floats:
    """(n, 3) the points to try. Their heights mean nothing."""
    if support is not None:
        counts = np.minimum(support.size[::2] / 2 / _CELL, _MOST_CELLS).astype(int)
        x, z = np.meshgrid(
            *(
                np.linspace(-half, half, 2 * n + 1) * bool(n)
                for half, n in zip(support.size[::2] / 2, counts, strict=True)
            )
        )
        return support.frame.point(np.column_stack([x.ravel(), np.full(x.size, support.size[1]), z.ravel()]))
    offsets = np.stack(np.meshgrid(*[np.arange(-_MOST_CELLS, _MOST_CELLS + 1)] * 2), axis=-1).reshape(-1, 2)
    centres = [(easy[::2], _CELL / 1.5)]
    if place and (found := actor.place(place)):
        centres.append((np.array(found), _CELL))
        centres += [
            (item.middle[::2], _CELL / 2)
            for name in actor.handling.mentions(place)
            if (item := actor.handling.recall(name))
        ]
    points = np.concatenate([centre + cell * offsets for centre, cell in centres])
    return np.column_stack([points[:, 0], np.zeros(len(points)), points[:, 1]])


def _is_clear(item: Item, points: Floats, owners: Indices, near: Obstacles) -> Flags:
    """Whether it would stand well in from the edge of something flat, with room round it for the hand."""
    if not len(near.names):
        return np.ones(len(points), bool)
    half, away = item.outline.extents[0], near.level_distances(points)
    radius = float(half[::2].max())
    beside = (near.tops > points[:, 1:2] + 0.002) & (near.tops - 2 * near.extents[:, 1] < points[:, 1:2] + 2 * half[1])
    inset = np.minimum(radius + _INSET, 0.8 * near.halves[:, ::2].min(axis=1))[owners]
    is_borne = (away[np.arange(len(points)), owners] <= -inset) & (near.shapes[owners] != "sphere")
    return (is_borne | (owners < 0)) & ~(beside & (away < radius + _ELBOW_ROOM)).any(axis=1)
