"""What a character is busy with: things that are ticked, send events, and are copied by snapshots."""

import copy
from collections.abc import Set
from typing import TYPE_CHECKING, Any, Self, TypeVar

from graph_core.runtime.simulation import Event

if TYPE_CHECKING:
    from graph_core.behaviour.actor import Actor


class Shared:
    """Never changed once it is made, so snapshots share it: a plan, a parsed block, sound."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


class Activity:
    """A character has one of each kind, made on first use by `Actor.activity`.

    A snapshot is a deep copy, so it holds plain data and names, and never the actor. Whatever is large is `Shared`.
    The graph may be edited and the scene changed between any two ticks.
    """

    @property
    def busy(self) -> bool:
        """Whether it has something to finish. Holding a cup or a gaze for ever is not being busy."""
        return False

    @property
    def needs_arms(self) -> bool:
        """Whether the character's rules must leave off pointing."""
        return self.busy

    @property
    def busy_sides(self) -> Set[str]:
        """The hands, "left" and "right", that it is using or that hold something."""
        return frozenset()

    def tick(self, actor: "Actor", dt: float) -> None:
        """Write the graph's inputs for the pose at `actor.time + dt`. A paused world ticks with a `dt` of 0."""

    def settle(self, actor: "Actor") -> None:
        """Every graph has stepped and `actor.time` has moved on: read the new pose, and move what is carried."""

    def call_off(self, actor: "Actor") -> None:
        """Give up all that it has been asked to do. It may stay busy while the body comes to rest."""


_Activity = TypeVar("_Activity", bound=Activity)


class Report(Event):
    """An event that comes with words."""

    _message: str
    _feedback: str | None


class Agenda:
    """One character's activities, and the events that they have sent since the world last took them."""

    def __init__(self) -> None:
        self.activities: dict[type[Activity], Activity] = {}
        self.events: list[Event] = []

    def copy(self) -> "Agenda":
        other = Agenda()
        other.activities, other.events = copy.deepcopy(self.activities), list(self.events)
        return other

    def of(self, kind: type[_Activity]) -> _Activity:
        if kind not in self.activities:
            self.activities[kind] = kind()
        return self.activities[kind]  # type: ignore[return-value]

    @property
    def busy(self) -> bool:
        return bool(self.events) or any(activity.busy for activity in self.activities.values())

    @property
    def needs_arms(self) -> bool:
        return any(activity.needs_arms for activity in self.activities.values())

    def tick(self, actor: "Actor", dt: float) -> None:
        """One that another first uses in this tick is ticked in it too."""
        done = 0
        while done < len(self.activities):
            list(self.activities.values())[done].tick(actor, dt)
            done += 1

    def settle(self, actor: "Actor") -> None:
        for activity in list(self.activities.values()):
            activity.settle(actor)

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return events
