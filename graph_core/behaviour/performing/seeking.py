"""Finding something first, for an order that can't be worked out until its place is known."""

from collections.abc import Callable, Set

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.arms import Arms
from graph_core.behaviour.hands.search import Search
from graph_core.behaviour.performing.jobs import Job, missing
from graph_core.motion.arrays import Floats


class Seeking:
    """It searches, and from then on stands for the job that `then` makes."""

    def __init__(self, name: str, walk: bool, then: Callable[[Actor, Arms, bool], Job]) -> None:
        self._search, self._walk, self._then = Search(name, walk), walk, then
        self._job: Job | None = None
        self.over = self.touched = False
        self.searching = True
        self.focus: Floats | None = None

    @property
    def sides(self) -> Set[str]:
        return self._job.sides if self._job else set()

    def tick(self, actor: Actor, arms: Arms, dt: float) -> None:
        if self._job:
            self._job.tick(actor, arms, dt)
            self.focus, self.searching = self._job.focus, self._job.searching
            return
        search = self._search
        arms.tuck(actor)
        if search.approach and not search.approach.over and all(arm.tucked for arm in arms):
            search.approach.tick(actor, dt)
        search.tick(actor, dt)
        self.focus = search.focus
        if search.over:
            self._stop_feet(actor)
            if not search.found:
                raise missing(search.name)
            self._job = self._then(actor, arms, self._walk)

    def settle(self, actor: Actor, arms: Arms) -> None:
        if self._job:
            self._job.settle(actor, arms)
            self.over, self.touched = self._job.over, self._job.touched

    def halt(self, actor: Actor) -> None:
        self.over = True
        if self._job:
            self._job.halt(actor)
        else:
            self._stop_feet(actor)

    def _stop_feet(self, actor: Actor) -> None:
        if self._search.approach:
            self._search.approach.halt(actor)
