"""Who has the feet. A walk, a turn or a stance takes them from the character's own errands until its block ends."""

from typing import NamedTuple

from graph_core.behaviour.actor import Actor, Feet, Point


class _Lead(NamedTuple):
    """The arguments of `Actor.walk`."""

    point: Point | None = None
    heading: float | None = None
    pace: float | None = None
    due: float | None = None


class Footing:
    def __init__(self) -> None:
        self.asked = 0  # how many times
        self.taken = False
        self._walk: _Lead | None = None
        self._heading: float | None = None
        self._sent: _Lead | None = None

    def stay(self) -> None:
        self.asked += 1

    def go(self, point: Point, pace: float, due: float | None) -> None:
        self.asked += 1
        self._walk = self._walk or _Lead(point, None, pace, due)

    def face(self, heading: float) -> None:
        self.asked += 1
        self._heading = heading

    def face_if_free(self, heading: float) -> None:
        self.face(heading if self._heading is None else self._heading)

    def apply(self, actor: Actor, keep: bool, lent: bool) -> None:
        """`keep`: whether a block that took them still plays. `lent`: whether the hands may be walking."""
        lead, heading, self._walk, self._heading = self._walk, self._heading, None, None
        if lent and not lead:
            self._sent = None
            return
        # A turn that has begun is finished.
        if heading is None and self._sent and actor.feet is Feet.TURNING:
            heading = self._sent.heading
        if lead is None and actor.get("stance"):
            lead = _Lead()
        elif lead is None and (keep or heading is not None):
            lead = _Lead(heading=heading)
        if lead and lead != self._sent:
            actor.walk(*lead)
        elif lead is None and self.taken:
            actor.release()
        self._sent, self.taken = lead, lead is not None
