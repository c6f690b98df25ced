"""A part of a take in the job that it has in the graph."""

from dataclasses import dataclass, replace

import numpy as np

from graph_core.compiler.sources import Sources
from graph_core.motion.analysis.takes import Rates, Stretch, cycle_landings, rates_of
from graph_core.motion.clip import Moment
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.rig import rig_of
from graph_core.takes.gathering import Source, Take

TIME_DIGITS = 5


@dataclass(frozen=True, eq=False)
class Example:
    take: Take
    stretch: Stretch
    measured: Rates  # on the character, as the take has it
    rates: Rates  # as its node plays it
    markers: tuple[Moment, ...]  # where the character's hind feet land, in seconds of the source
    name: str = ""  # its node's id
    mirror: bool = False
    lift: float = 0.0  # metres by which its feet are raised as they swing
    warped: bool = False  # its steps are bent to `rates`

    def named(self, name: str) -> "Example":
        return replace(self, name=name)

    def mirrored(self) -> "Example":
        forward, sideways, turn = self.rates
        return replace(self, rates=Rates(forward, -sideways, -turn), mirror=not self.mirror)

    def warped_to(self, name: str, rates: Rates) -> "Example":
        return replace(self, name=name, rates=rates, warped=True)

    @property
    def is_as_taken(self) -> bool:
        """Whether it plays as in its take, or all but."""
        slip = np.abs(np.abs(self.rates) - np.abs(self.measured))
        return not self.warped or bool((slip < 0.02 * np.abs(self.measured) + 0.01).all())


class Player:
    """The character, on whom every example is measured: longer legs go faster."""

    def __init__(self, source: Source) -> None:
        self.source, self.rig = source, rig_of(source.asset)
        self.size, legs = self.rig.anatomy.leg_length, self.rig.anatomy.legs
        self.has_knees = bool(legs) and all(leg.knee is not None for leg in legs)
        self.is_animal = len(legs) > 2

    def play(self, take: Take, stretch: Stretch) -> PreparedClip:
        cut = Cut(round(stretch.start, TIME_DIGITS), round(stretch.end, TIME_DIGITS), stretch.loop)
        return Sources().prepare(take.clip, cut, self.source.asset, take.source.asset)

    def example(self, take: Take, stretch: Stretch) -> Example:
        played = self.play(take, stretch)
        landings = cycle_landings(played, self.rig) if stretch.markers else ()
        markers = tuple(Moment(name, stretch.start + time) for name, time in landings) or stretch.markers
        return Example(take, stretch, rates_of(played), rates_of(played), markers)
