"""What things rest on."""

import numpy as np

from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion.arrays import Floats, Indices

TOUCHING = 0.005  # metres between a thing and what it rests on


def underside(item: Item) -> Floats:
    """(3,) the point under its middle that is as low as it goes."""
    return item.middle - np.array([0.0, item.outline.extents[0, 1], 0.0])


def tops_under(points: Floats, obstacles: Obstacles, ground: Floats) -> tuple[Floats, Indices]:
    """For each of (n, 3) points, the height of the highest top that is under it, and whose that is; -1 the ground's."""
    tops = np.append(obstacles.tops, 0.0) * np.ones((len(points), 1))
    under = (obstacles.level_distances(points) <= 0) & (tops[:, :-1] <= points[:, 1:2] + TOUCHING)
    tops[:, :-1], tops[:, -1] = np.where(under, tops[:, :-1], -np.inf), ground
    owners = tops.argmax(axis=1)
    return tops.max(axis=1), np.where(owners == len(obstacles.names), -1, owners)


def fall(item: Item, obstacles: Obstacles, ground: float) -> float:
    """How far it would drop before it came to rest."""
    point = underside(item)
    return float(point[1] - tops_under(point[None], obstacles.without(*item.family), np.array([ground]))[0][0])


def supports_of(item: Item, obstacles: Obstacles) -> list[str]:
    """The names of all that is under it."""
    point = underside(item)
    return obstacles.names[
        (obstacles.level_distances(point[None])[0] <= 0) & (obstacles.centres[:, 1] < point[1])
    ].tolist()


def resting_on(item: Item, obstacles: Obstacles) -> list[str]:
    """The names of what stands on it, or on its parts."""
    own = np.isin(obstacles.names, item.family)
    others, bearers = obstacles.only(~own), obstacles.only(own)
    feet = others.centres - others.extents * (0, 1, 0)
    tops, owners = tops_under(feet, bearers, np.full(len(feet), -np.inf))
    return others.names[(owners >= 0) & (feet[:, 1] - tops < TOUCHING)].tolist()
