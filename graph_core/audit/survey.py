"""All that an audit measured, and the limits that it is held to."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graph_core.audit.axes import Axis, Space
from graph_core.audit.gauging import Figures, Trial
from graph_core.audit.sources import Yardstick
from graph_core.audit.speeds import Demand
from graph_core.motion.arrays import Flags, Floats, Indices

UNITS = {"skate": " cm/s", "pop": "", "penetration": " cm", "speed": "%", "turn": "%"}
TITLES = {
    "skate": "foot skate",
    "pop": "pop",
    "penetration": "penetration",
    "speed": "speed error",
    "turn": "turn error",
}

# Mixing a walk into a run lowers its flight, and a toe that skims the ground then counts as planted. A captured pair
# that is in step reaches twice the weighted mean of its own figures that way, and one out of step four to five times.
_MIXED = 2.5
_CHANGING = 2.0  # every cross-fade slides a little, so a change has this many times the margin


class Limits(NamedTuple):
    skate: float = 10.0  # cm/s more than the worst of the clips that play
    pop: float = 1.5
    penetration: float = 2.0  # cm deeper than the deepest of the clips that play
    speed: float = 5.0  # per cent
    turn: float = 10.0


class Reading(NamedTuple):
    """One measure in each of N trials."""

    values: Floats  # NaN where it doesn't apply
    sources: Floats  # the worst figure of the clips that play
    limits: Floats
    ticks: Indices  # of the worst moment
    joints: Indices | None = None

    def of(self, trial: int) -> tuple[float, float, float]:
        """Its value, its sources' own, and its limit."""
        return float(self.values[trial]), float(self.sources[trial]), float(self.limits[trial])


def read(measure: str, figures: Figures, steady: Flags, yardstick: Yardstick, limits: Limits) -> Reading:
    """Skate, pop or penetration."""
    if measure == "pop":
        ones = np.ones(len(figures.heard))
        return Reading(figures.pop.value, ones, limits.pop * ones, figures.pop.tick, figures.pop.joint)
    peak, own = (figures.skate, yardstick.skate) if measure == "skate" else (figures.depth, yardstick.depth)
    sources = np.where(figures.heard, np.nan_to_num(own), 0).max(axis=1, initial=0)
    if measure == "penetration":
        return Reading(peak.value, sources, sources + limits.penetration, peak.tick, peak.joint)
    mixed = _MIXED * (figures.weights @ np.nan_to_num(own)) * (figures.heard.sum(axis=1) > 1)
    margins = limits.skate * np.where(steady, 1, _CHANGING)
    return Reading(peak.value, sources, np.maximum(sources, mixed) + margins, peak.tick, peak.joint)


@dataclass(frozen=True, eq=False)
class Survey:
    axes: list[Axis]
    spaces: list[Space]
    yardstick: Yardstick
    limits: Limits
    trials: list[Trial]
    figures: Figures
    demands: list[Demand]

    @cached_property
    def steady(self) -> Indices:
        return np.flatnonzero([trial.steady for trial in self.trials])

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """By measure. Speed and turn are there only if a variable asks for them."""
        steady = np.array([trial.steady for trial in self.trials])
        readings = {name: read(name, self.figures, steady, self.yardstick, self.limits) for name in Limits._fields[:3]}
        middles, ones = np.array([(t.first + t.last) // 2 for t in self.trials]), np.ones(len(self.trials))
        for name in ("speed", "turn"):
            if errors := [each.error for each in self.demands if (each.component == "turn") == (name == "turn")]:
                readings[name] = Reading(np.fmax.reduce(errors), 0 * ones, getattr(self.limits, name) * ones, middles)
        return readings

    def along(self, axis: Axis) -> Floats:
        """Where each steady trial lies on an axis; NaN for one that doesn't set it."""
        values = [self.trials[n].run.setting.get(axis.variable) for n in self.steady]
        parts = [value[axis.part or 0] if isinstance(value, tuple) else value for value in values]
        return np.array(parts, float)
