"""What behaviours want of the body on one tick, and turning that into the graph's variables.

A variable is only borrowed: what a program or a scene had put there comes back when no behaviour wants it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.faults import RefusalError
from graph_core.behaviour.bml.footing import Footing
from graph_core.behaviour.bml.limbs import Arm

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
        self._asked: Values = {}  # what each was last set to
        self._written: Values = {}  # and what its limits made of that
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
        get = actor.get
        changed = [name for name, was in self._written.items() if _plain(get(name, was)) != was and name not in lent]
        for name in changed:
            self._under[name], self._asked[name] = get(name), None
        for name, value in self._settled.items():
            if name in self._under:
                self._under[name] = value
            else:
                actor.set(name, value)
        wanted = self._resting(actor, changed)
        for _, values in self._chosen.values():
            wanted |= values
        for name, amount in self.rest.face.items():
            self.add(name, amount)
        wanted |= {name: self.underneath(actor, name) + amount for name, amount in self._added.items()}
        for arm in self._arms.values():
            wanted |= arm.values(actor)
        self._write(actor, wanted, lent)
        self._clear()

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
        under, asked = dict(self._under), self._asked
        for name in self._written.keys() - wanted.keys() - set(lent):
            del self._under[name], self._written[name], asked[name]
            if name not in _GATED or under.get(_GATED[name]):
                actor.set(name, under[name])
        for name, value in wanted.items():
            if (plain := _plain(value)) != asked.get(name) and actor.has(name) and name not in lent:
                if name not in under:
                    self._under[name] = actor.get(name)
                actor.set(name, value)
                asked[name], self._written[name] = plain, _plain(actor.get(name))


def _plain(value: Any) -> Any:
    """What `==` can compare."""
    return value.tolist() if type(value) is np.ndarray else value
