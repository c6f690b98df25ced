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
        self._written: Values = {}
        self._clear()

    def _clear(self) -> None:
        self._added: dict[str, float] = {}
        self._chosen: dict[str, tuple[tuple[bool, float], Values]] = {}
        self._settled: Values = {}
        self._gestures: dict[str, dict[Act, Values]] = {}
        self._reaches: dict[str, list[tuple[float, Floats, float]]] = {}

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

    def gesture(self, side: str, act: Act, values: Values) -> None:
        self._gestures.setdefault(side, {})[act] = values

    def reach(self, side: str, weight: float, target: Floats, points: float) -> None:
        self._reaches.setdefault(side, []).append((weight, target, points))

    def underneath(self, actor: Actor, variable: str) -> Any:
        return self._under[variable] if variable in self._under else actor.get(variable)

    def apply(self, actor: Actor, hands_busy: bool) -> None:
        """Busy hands lead the gaze themselves, and leave it as they found it."""
        lent = _AIM_OF["gaze"] if hands_busy else ()
        changed = [name for name, value in self._written.items() if not _same(actor.get(name, value), value)]
        changed = [name for name in changed if name not in lent]
        self._under |= {name: actor.get(name) for name in changed}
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
        for side, playing in self._gestures.items():
            wanted |= _linked(side, playing)
        for side, reaches in self._reaches.items():
            wanted |= _blended(side, reaches)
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
        under = dict(self._under)
        for name in self._written.keys() - wanted.keys() - set(lent):
            del self._under[name], self._written[name]
            if name not in _GATED or under.get(_GATED[name]):
                actor.set(name, under[name])
        for name, value in wanted.items():
            if actor.has(name) and name not in lent:
                if name not in self._under:
                    self._under[name] = actor.get(name)
                actor.set(name, value)
                self._written[name] = actor.get(name)


def _linked(side: str, playing: dict[Act, Values]) -> Values:
    """An arm goes from one gesture to the next where the first has sunk as far as the second has risen.

    It doesn't drop in between, and the animation stage smooths the change.
    """

    def prominence(act: Act) -> tuple[float, bool]:
        height = min(act.share("start", "ready"), 1 - act.share("relax", "end")) * act.gain
        striking = act.has_passed("strokeStart") and not (act.has_passed("strokeEnd") or act.cancelled)
        return height + striking, not act.has_passed("strokeEnd")

    name = f"{side}_gesture_weight"
    weight = sum(values[name] * act.gain for act, values in playing.items())
    return playing[max(playing, key=prominence)] | {name: min(weight, 1.0)}


def _blended(side: str, reaches: list[tuple[float, Floats, float]]) -> Values:
    """From one target to the next without coming back to rest."""
    weights = np.array([each[0] for each in reaches]) + 1e-9
    shares = weights / weights.sum()
    return {
        f"{side}_reach": float(min(weights.sum() - 1e-9 * len(weights), 1.0)),
        f"{side}_reach_target": shares @ np.array([each[1] for each in reaches]),
        f"{side}_point": float(shares @ np.array([each[2] for each in reaches])),
    }


def _same(first: Any, second: Any) -> bool:
    return bool((first == second).all()) if isinstance(first, np.ndarray) else bool(first == second)
