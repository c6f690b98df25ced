"""A part of a take in the job that it has in the graph."""

from dataclasses import dataclass, replace

from graph_core.compiler.sources import Sources
from graph_core.motion.analysis.takes import Rates, Stretch, rates_of
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.rig import rig_of
from graph_core.takes.gathering import Source, Take

TIME_DIGITS = 5


@dataclass(frozen=True, eq=False)
class Example:
    take: Take
    stretch: Stretch
    rates: Rates  # on the character
    name: str = ""  # its node's id
    mirror: bool = False
    warped: bool = False  # its steps are bent to `rates`

    def named(self, name: str) -> "Example":
        return replace(self, name=name)

    def mirrored(self) -> "Example":
        forward, sideways, turn = self.rates
        return replace(self, rates=Rates(forward, -sideways, -turn), mirror=not self.mirror)

    def warped_to(self, name: str, rates: Rates) -> "Example":
        return replace(self, name=name, rates=rates, warped=True)


class Player:
    """The character, on whom every example is measured: longer legs go faster."""

    def __init__(self, source: Source) -> None:
        self.source, self.rig = source, rig_of(source.asset)
        self.size = self.rig.anatomy.leg_length

    def play(self, take: Take, stretch: Stretch) -> PreparedClip:
        cut = Cut(round(stretch.start, TIME_DIGITS), round(stretch.end, TIME_DIGITS), stretch.loop)
        return Sources().prepare(take.clip, cut, self.source.asset, take.source.asset)

    def example(self, take: Take, stretch: Stretch) -> Example:
        return Example(take, stretch, rates_of(self.play(take, stretch)))
