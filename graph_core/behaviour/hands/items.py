"""An object as hands meet it: where it is, how it moves, and where to take hold of it."""

from typing import NamedTuple

import numpy as np

from graph_core.behaviour.hands.frames import NOWHERE, UP, Frame
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit

_FINGERTIP, _ASTRAY = 0.01, 0.004  # metres
_ASKEW = 2.0  # degrees


class Joint(NamedTuple):
    hinged: bool  # or else it slides
    axis: Floats  # (3,) of unit length, in the object's own frame
    pivot: Floats  # (3,) likewise
    value: float  # degrees, or metres
    low: float
    high: float
    pressed: bool = False  # whether it is a button


class Site(NamedTuple):
    """What a hand closes on, in the object's own frame."""

    shape: str
    size: Floats  # (3,) along its own axes; a cylinder's is y
    middle: Frame
    name: str = ""
    approach: Floats | None = None  # (3,) of unit length
    grasp: str | None = None
    handle: bool = False
    hand: str | None = None

    @classmethod
    def round_about(cls, axis: Floats, extent: Floats, middle: Floats) -> "Site":
        """The cylinder along `axis` that fills a box of that `extent`."""
        turn = quaternions.between(UP, unit(axis))
        across, length, deep = np.abs(quaternions.matrices(turn)).T @ extent
        return cls("cylinder", np.array([min(across, deep), length, min(across, deep)]), Frame(middle, turn))

    def is_round(self, axis: Floats) -> bool:
        """About a direction of unit length, in the object's frame."""
        if self.shape not in ("cylinder", "sphere") or not np.isclose(self.size[0], self.size[2]):
            return False
        is_ball = self.shape == "sphere" and np.isclose(self.size[0], self.size[1])
        return bool(is_ball or abs(self.middle.direction(UP) @ axis) > 0.999)


class Item(NamedTuple):
    name: str
    frame: Frame  # of the centre of its base, in the world
    shape: str
    size: Floats
    movable: bool = False
    joint: Joint | None = None
    sites: tuple[Site, ...] = ()
    parts: tuple[str, ...] = ()  # all that hangs on it

    @classmethod
    def spot(cls, point: Floats) -> "Item":
        """Something to touch at a point, with no name."""
        return cls("", Frame(point - UP * _FINGERTIP / 2), "sphere", np.full(3, _FINGERTIP))

    @property
    def whole(self) -> Site:
        return Site(self.shape, self.size, Frame(UP * self.size / 2))

    @property
    def middle(self) -> Floats:
        return self.frame.point(UP * self.size / 2)

    @property
    def family(self) -> tuple[str, ...]:
        return (self.name, *self.parts)

    @property
    def outline(self) -> Obstacles:
        return Obstacles.one(self.name, self.shape, Frame(self.middle, self.frame.rotation), self.size)

    def is_near(self, other: "Item") -> bool:
        """Whether a hand that made for one would close on the other."""
        metres, degrees = self.frame.gap(other.frame)
        return metres < _ASTRAY and degrees < _ASKEW

    def site_for(self, side: str, name: str | None, toward: Floats) -> Site:
        """The site with that name; or else the one nearest to a point among those that suit a hand."""
        sites = [site for site in self.sites if site.name == name]
        sites = sites or [site for site in self.sites if site.hand in (None, side)] or [self.whole]
        return min(sites, key=lambda site: float(np.linalg.norm(self.frame.point(site.middle.position) - toward)))

    def travel(self, value: float) -> tuple[Floats, Floats, Floats]:
        """What takes its joint to `value`: a shift, and a turn as an axis times radians with a point of that axis."""
        assert self.joint
        motion = self.frame.direction(self.joint.axis) * (value - self.joint.value)
        pivot = self.frame.point(self.joint.pivot)
        return (NOWHERE, np.radians(motion), pivot) if self.joint.hinged else (motion, NOWHERE, pivot)

    def at(self, value: float) -> "Item":
        """With its joint at that value."""
        assert self.joint
        shift, turn, pivot = self.travel(value)
        return self._replace(
            frame=self.frame.shifted(shift).turned(turn, pivot), joint=self.joint._replace(value=value)
        )
