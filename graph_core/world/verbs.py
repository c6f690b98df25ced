"""What a program can ask a character in a world to do with its hands."""

from typing import TYPE_CHECKING, Any

from graph_core.behaviour.performing import Hands, orders
from graph_core.world.arguments import position_of

if TYPE_CHECKING:
    from graph_core.world.acting import Acting
    from graph_core.world.mind import Mind


class HandVerbs:
    """Each verb waits for those before it, and for scripts. What can't be done sends a `warning` with a later step.

    `hand` is "left", "right" or "both"; left out, it chooses. `walk=False` keeps its feet in place.
    """

    _acting: "Acting"
    _mind: "Mind"

    def pick_up(self, name: str, hand: str | None = None, walk: bool = True) -> None:
        """Find a movable object, go to it and take it. It carries it from then on, wherever it walks."""
        self._order(orders.PickUp(name, hand), walk)

    def put_down(self, where: Any = None, hand: str | None = None, walk: bool = True) -> None:
        """Set down what it holds: at a point, on a named object, at a vague location, or else nearby."""
        if where is not None and not isinstance(where, str):
            is_pair = (isinstance(where, list | tuple) and len(where) == 2) or getattr(where, "shape", None) == (2,)
            where = tuple(position_of("a place to put it", where, 2 if is_pair else 3).tolist())
        self._order(orders.PutDown(where, hand), walk)

    def touch(self, target: Any, hand: str | None = None, walk: bool = True) -> None:
        """Put a fingertip on a named object, or at a point."""
        self._order(orders.Touch(_target(target), hand), walk)

    def point_at(self, target: Any, hand: str | None = None, seconds: float = 2.0, walk: bool = True) -> None:
        """Point at a name or a point, also while it walks."""
        self._order(orders.PointAt(_target(target), hand, seconds), walk)

    @property
    def holding(self) -> dict[str, str]:
        """The name of the object in each hand that carries one, by "left" and "right"."""
        return hands.holding if (hands := self._hands) else {}

    @property
    def _hands(self) -> Hands | None:
        hands = self._mind.agenda.activities.get(Hands)
        return hands if isinstance(hands, Hands) else None

    def _order(self, order: orders.Order, walk: bool) -> None:
        raise NotImplementedError


def _target(given: Any) -> str | tuple[float, ...]:
    return given if isinstance(given, str) else tuple(position_of("a target", given).tolist())
