"""One movement of a hand: where its wrist goes, how far the reach stage is faded in, and how its fingers close."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.activity import Shared
from graph_core.behaviour.hands.frames import HERE, Frame
from graph_core.behaviour.hands.ways import Swing, Way, eased
from graph_core.motion import easing
from graph_core.motion.arrays import Floats

OPEN, CLOSED = 0.5, 1.0  # of the grab stage's grip; at 0 the fingers are the animation's

Keys = tuple[tuple[float, float], ...]  # shares of the time, rising, each with a value


class Slip(NamedTuple):
    """Fingers roll round what is round, so that it turns further than the wrist does. In the object's frame."""

    turn: Floats  # (3,) the wrist's, as an axis times radians
    pivot: Floats


class Load(NamedTuple):
    """The upright cylinder round a hand and what it carries, in the character's own frame."""

    foot: Floats  # (3,)
    radius: float
    lift: float = 0.0  # metres by which its path has raised it already


@dataclass(frozen=True, eq=False)
class Move(Shared):
    path: Way | Swing  # of the wrist, or of what it holds
    seconds: float
    tool: Frame = HERE  # the wrist, in the frame that goes along the path
    weights: Keys = ((0.0, 1.0),)
    grips: Keys = ((0.0, CLOSED),)
    window: tuple[float, float] = (0.0, 1.0)  # the shares of the time between which it moves
    local: bool = False  # whether the path is in the character's own frame, and goes where it goes
    slip: Slip | None = None
    values: tuple[float, float] | None = None  # of the joint that it works, first and last
    load: Load | None = None
    reshape: float = 0.0  # the share of the time at which the fingers take up a new grasp
    loose: bool = False  # whether the next may cut it short

    def progress(self, share: float) -> Floats:
        first, last = self.window
        return np.array(min(max((share - first) / (last - first), 0.0), 1.0))

    def tool_at(self, share: float) -> Frame:
        if self.slip is None:
            return self.tool
        return self.tool.turned(self.slip.turn * eased(self.progress(share)), self.slip.pivot)

    def wrist(self, share: float) -> Frame:
        frame = self.path.at(self.progress(share))
        return frame if self.tool is HERE else frame.carrying(self.tool_at(share))

    def value(self, share: float) -> float:
        assert self.values
        done = float(eased(self.progress(share)))
        return self.values[0] * (1 - done) + self.values[1] * done


def keyed(keys: Keys, share: float) -> float:
    for (start, first), (end, last) in itertools.pairwise(keys):
        if share < end:
            return first + (last - first) * easing.eased((share - start) / (end - start))
    return keys[-1][1]
