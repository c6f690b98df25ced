"""All that a behaviour may know of a character and its world, and ask of them. Metres and degrees, world space."""

import enum
from typing import Any, NamedTuple, Protocol, TypeVar

from graph_core.api.character import Character
from graph_core.behaviour.activity import Activity
from graph_core.behaviour.hands.handling import Handling
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip

Point = tuple[float, float]  # x and z

_Activity = TypeVar("_Activity", bound=Activity)


class Thing(NamedTuple):
    name: str
    shape: str  # an object's, "character" or "region"
    position: Floats  # (3,) the centre of its base
    heading: float
    size: Floats  # (3,) along its own x, y and z
    focus: Floats  # (3,) what one looks at: its middle, or a character's eyes


class Feet(enum.Enum):
    WALKING = enum.auto()
    TURNING = enum.auto()  # or coming to a stop
    STILL = enum.auto()
    BLOCKED = enum.auto()  # there is no way there, or its graph can't walk


class Actor(Protocol):
    """Variables, slots and state machines go by their last names, however deep they are nested.

    What the graph lacks is quietly left undone, so ask first wherever a warning is due.
    """

    @property
    def name(self) -> str: ...

    @property
    def time(self) -> float:
        """The world's."""

    @property
    def body(self) -> Character:
        """For reading the pose."""

    @property
    def asset(self) -> Asset:
        """Its skeleton and meshes."""

    @property
    def height(self) -> float:
        """Standing."""

    @property
    def eyes(self) -> Floats:
        """(3,) midway between them."""

    @property
    def handling(self) -> Handling: ...

    def joint(self, role: str) -> tuple[Floats, Floats] | None:
        """The position and rotation of the joint with a role."""

    def activity(self, kind: type[_Activity]) -> _Activity:
        """This character's one activity of a kind."""

    @property
    def activities(self) -> list[Activity]:
        """Those that have been used so far."""

    def send(
        self,
        kind: str,
        name: str,
        message: str = "",
        *,
        node: str | None = None,
        time: float | None = None,
        feedback: str | None = None,
    ) -> None:
        """An event, for the world's step to return. `time` is now if left out."""

    def has(self, variable: str) -> bool: ...

    def get(self, variable: str, otherwise: Any = 0.0) -> Any: ...

    def numbers(self, variables: tuple[str, ...]) -> Floats:
        """(N, 3) for telling quickly which have changed. Those of a variable that it lacks mean nothing."""

    def default(self, variable: str) -> Any:
        """The value that it rests at: the scene's for this character, or else the graph's."""

    def set(self, variable: str, value: Any) -> None: ...

    def states(self, machine: str) -> tuple[str, ...]:
        """Empty if there is no such machine."""

    def state(self, machine: str) -> str | None: ...

    def play(self, machine: str, state: str) -> None: ...

    def has_slot(self, slot: str) -> bool: ...

    def play_clip(self, clip: Clip, slot: str, **options: Any) -> None:
        """With the options of `Character.play_clip`."""

    def stop_clip(self, slot: str) -> None: ...

    @property
    def names(self) -> list[str]:
        """Of every object, region and character."""

    def thing(self, name: str) -> Thing | None:
        """As it truly is. A tag stands for the nearest thing that has it."""

    def remembered(self, name: str) -> Thing | None:
        """As it was last seen."""

    def pixels(self, name: str) -> int:
        """How much of it the last look saw."""

    def place(self, text: str) -> Point | None:
        """The best point of a vague location, such as "left of table". Raises for one that can't be read."""

    def standing_place(self, name: str, gap: float) -> Point | None:
        """The nearest free point that is about `gap` from a thing's outline; in a region, its centre."""

    @property
    def can_walk(self) -> bool: ...

    @property
    def feet(self) -> Feet: ...

    @property
    def pace(self) -> float:
        """Its own, in m/s."""

    def way_left(self, point: Point) -> float:
        """Metres along its path there, or straight there if it has none yet."""

    def walk(
        self,
        point: Point | None,
        heading: float | None = None,
        pace: float | None = None,
        due: float | None = None,
        tentative: bool = False,
    ) -> None:
        """Walk there, or with None stay here, and then turn to `heading`. Its own errands wait until `release`.

        With a time that it is `due`, it goes no faster than it must.
        If there is no way, a walk that is `tentative` sends no warning.
        """

    def release(self) -> None:
        """Give the feet back to its goal, waypoints and rules."""
