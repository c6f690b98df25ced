"""What behaviours want of the body on one tick, and turning that into the graph's variables.

A variable is only borrowed: what a program or a scene had put there comes back when no behaviour wants it.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.faults import RefusalError
from graph_core.behaviour.bml.footing import Footing
from graph_core.behaviour.bml.limbs import Arm
from graph_core.motion.arrays import Floats

Values = dict[str, Any]  # by variable

_AIM_OF = {"gaze": ("gaze_weight", "gaze_target", "gaze_influence"), "head direction": ("head_weight", "head_target")}
# A stage that is easing out still reads these, so they are given back only to someone who uses them.
_GATED = {"gaze_target": "gaze_weight", "head_target": "head_weight"}


class Rest:
    """What shifts have left."""

    def __init__(self) -> None:
        self.face: dict[str, float] = {}
        self.aims: dict[str, Callable[[Actor], Values]] = {}


class Wishes:
    def __init__(self) -> None:
        self.rest, self.feet = Rest(), Footing()
        self._under: Values = {}  # of each borrowed variable
        self._written: Values = {}  # what each was last set to
        self._left: tuple[tuple[str, ...], Floats] = (), np.zeros((0, 3))  # and the graph's numbers for them after that
        self._clear()

    def _clear(self) -> None:
        self._added: dict[str, float] = {}
        self._chosen: dict[str, tuple[tuple[bool, float], Values]] = {}
        self._settled: Values = {}
        self._arms: dict[str, Arm] = {}

    @property
    def idle(self) -> bool:
        return not (self._written or self.rest.face or self.rest.aims or self.feet.taken)

    def add(self, variable: str, amount: float) -> None:
        self._added[variable] = self._added.get(variable, 0.0) + amount

    def add_all(self, amounts: Mapping[str, float], level: float) -> None:
        added = self._added
        for variable, amount in amounts.items():
            added[variable] = added.get(variable, 0.0) + amount * level

    def choose(self, part: str, act: Act, values: Values, resting: bool = False) -> None:
        """For a part that one has at a time: the latest to start. What is `resting` gives way to all else."""
        rank = not resting, act.times[0]
        if part not in self._chosen or rank >= self._chosen[part][0]:
            self._chosen[part] = rank, values

    def settle(self, values: Values) -> None:
        """Change what variables come back to."""
        self._settled |= values

    def arm(self, side: str) -> Arm:
        return self._arms.get(side) or self._arms.setdefault(side, Arm(side))

    def underneath(self, actor: Actor, variable: str) -> Any:
        return self._under[variable] if variable in self._under else actor.get(variable)

    def apply(self, actor: Actor, hands_busy: bool) -> None:
        """Busy hands lead the gaze themselves, and leave it as they found it."""
        lent = _AIM_OF["gaze"] if hands_busy else ()
        changed = [name for name in self._touched(actor) if name not in lent]
        for name in changed:
            self._under[name], self._written[name] = actor.get(name), None
        for name, value in self._settled.items():
            if name in self._under:
                self._under[name] = value
            else:
                actor.set(name, value)
        wanted, under = self._resting(actor, changed), self._under
        for _, values in self._chosen.values():
            wanted |= values
        self.add_all(self.rest.face, 1.0)
        wanted |= {
            name: (under[name] if name in under else actor.get(name)) + amount for name, amount in self._added.items()
        }
        for arm in self._arms.values():
            wanted |= arm.values(actor)
        self._write(actor, wanted, lent)
        self._clear()

    def _touched(self, actor: Actor) -> list[str]:
        """The borrowed variables that something else has set since the last tick."""
        names, left = self._left
        now = actor.numbers(names)
        if now.tobytes() == left.tobytes():
            return []
        return [
            name for name, differs in zip(names, (now != left).any(axis=1), strict=True) if differs and actor.has(name)
        ]

    def _resting(self, actor: Actor, changed: list[str]) -> Values:
        """A shift lasts until its target is gone, or a program aims that part itself."""
        wanted: Values = {}
        for part, aim in list(self.rest.aims.items()):
            try:
                values = {} if set(changed) & set(_AIM_OF[part]) else aim(actor)
            except RefusalError:
                values = {}
            if not values:
                del self.rest.aims[part]
            elif part not in self._chosen:
                wanted |= values
        return wanted

    def _write(self, actor: Actor, wanted: Values, lent: tuple[str, ...]) -> None:
        under, written = self._under, self._written
        if done := [name for name in written if name not in wanted and name not in lent]:
            for name in done:
                if name not in _GATED or under.get(_GATED[name]):
                    actor.set(name, under[name])
            for name in done:
                del under[name], written[name]
        for name, value in wanted.items():
            plain = value.tolist() if type(value) is np.ndarray else value
            if plain != written.get(name) and actor.has(name) and name not in lent:
                if name not in under:
                    under[name] = actor.get(name)
                actor.set(name, value)
                written[name] = plain
        # Those that are lent count as changed if they don't come back as they were.
        names, numbers = tuple(written), actor.numbers(tuple(written))
        for name in lent:
            if name in written:
                numbers[names.index(name)] = self._left[1][self._left[0].index(name)]
        self._left = names, numbers
