"""What hands may know of the world's objects, and do to them. Metres and degrees, world space."""

from collections.abc import Iterable
from typing import Protocol

from graph_core.behaviour.actions.suiting import Things
from graph_core.behaviour.hands.frames import Frame
from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion.arrays import Floats


class Handling(Protocol):
    @property
    def things(self) -> Things:
        """The objects, for checking a script against."""

    def item(self, name: str) -> Item | None:
        """An object or a region, as it truly is."""

    def recall(self, name: str) -> Item | None:
        """As it was last seen or felt."""

    def tell(self, names: Iterable[str]) -> None:
        """Let the character know where these are, and what they stand on, unless it thinks that it knows already."""

    def tagged(self, tag: str) -> list[Item]:
        """The remembered objects with a tag."""

    def obstacles(self, point: Floats, radius: float, *, remembered: bool = False, carried: bool = True) -> Obstacles:
        """The objects that may come within `radius` of a point; without those in a hand, unless `carried`."""

    def heights(self, points: Floats) -> Floats:
        """(n,) the ground's, at (n, 2) points."""

    def room(self, points: Floats) -> Floats:
        """(n,) from (n, 2) ground points to what it remembers to be in a walker's way; 0 out of bounds, 1 at most."""

    def imagine(self, name: str, eye: Floats) -> int:
        """How many pixels of a remembered object it would expect, looking at it from there."""

    def membership(self, place: str, points: Floats) -> Floats:
        """(n,) of a vague location at (n, 2) ground points, from memory."""

    def mentions(self, place: str) -> tuple[str, ...]:
        """The names and tags in a vague location. Raises for one that can't be read."""

    def carrier(self, name: str) -> str | None:
        """The character that has it in hand."""

    def take(self, name: str) -> None:
        """It is then in no walker's way."""

    def leave(self, name: str) -> None: ...

    def move(self, name: str, frame: Frame) -> None:
        """The character feels where it is, as it does with `set_joint`."""

    def set_joint(self, name: str, value: float) -> None: ...
