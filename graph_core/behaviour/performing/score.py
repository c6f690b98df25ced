"""A plan, laid out for playing."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from graph_core.behaviour.actions.plan import Behaviour, Hand, Plan, Step
from graph_core.behaviour.activity import Shared
from graph_core.behaviour.hands.arms import SIDES
from graph_core.behaviour.performing.jobs import SetbackError
from graph_core.behaviour.performing.outlook import reference_of
from graph_core.motion.arrays import Floats


class Score(Shared):
    """`by_hand` is for an order: the character looks before it grasps, and sets things down as it carries them."""

    def __init__(self, plan: Plan, name: str = "", by_hand: bool = False) -> None:
        self.plan, self.name, self.by_hand, self.duration = plan, name, by_hand, plan.duration
        self.lines = {side: [n for n, step in enumerate(plan.steps) if side in step.hand.sides] for side in SIDES}

    @property
    def names(self) -> list[str]:
        """Of the objects that it speaks of."""
        return sorted({name for step in self.plan.steps for name in (step.object, reference_of(step)) if name})

    def onward(self, side: str, place: int) -> Iterator[Step]:
        """A hand's steps from a place in its line."""
        line = self.lines[side]
        return (self.plan.steps[line[each]] for each in range(place, len(line)))

    def action(self, side: str, place: int) -> list[Step]:
        """Likewise, until it lets go."""
        return list(itertools.takewhile(lambda step: step.behaviour is not Behaviour.RELEASE, self.onward(side, place)))

    def recorded(self, step: Step) -> Floats | None:
        trajectory = self.plan.trajectories.get(step.trajectory or "")
        return None if trajectory is None else np.array(trajectory.points)

    @contextmanager
    def blaming(self, index: int) -> Iterator[None]:
        """Have a setback say which step it came of."""
        try:
            yield
        except SetbackError as error:
            message = self.where(self.plan.steps[index]) + error.failure.message
            error.failure = error.failure._replace(message=message, step=index)
            raise

    def where(self, step: Step) -> str:
        """For the start of a message."""
        parts = self.name, step.line and f"line {step.line}", step.source and f'"{step.source}"'
        return "".join(f"{part}: " for part in parts if part)


def leader_of(step: Step) -> str:
    """Of two hands, the right has the object, and the left goes along."""
    return "right" if step.hand is Hand.BOTH else step.hand.value
