"""The gestures that a character's graph has, and the values that play one to a schedule."""

from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from graph_core.api.character import Character
from graph_core.behaviour.activity import Shared
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import ClipOp
from graph_core.motion.easing import eased

_CHOOSER = "right_hand/lexemes"  # the `select` node of the animation stage
# Where the sync points fall, as shares of a clip that has no markers for them.
_SYNC_POINTS = {"start": 0, "ready": 0.25, "strokeStart": 0.3, "stroke": 0.45, "strokeEnd": 0.6, "relax": 0.7, "end": 1}
_APPROACH = 0.3  # how much of a clip's preparation, and of its retraction, is played
_FREEING = 0.5  # of the preparation, in which a hand comes out from behind the back or from under an arm


@dataclass(frozen=True)
class Gesture(Shared):
    index: int
    times: Mapping[str, float]  # of its sync points, in order, in seconds at its own pace

    def values(self, side: str, now: float, times: Mapping[str, float]) -> dict[str, float]:
        """The variables of one side, when its sync points are to fall at `times`."""
        wanted, own = [times[point] for point in self.times], list(self.times.values())
        length = own[-1]
        # The arm may come from a lap or a hip. It blends straight to where it is nearly ready, and doesn't hang first.
        own[0], own[-1] = own[1] * (1 - _APPROACH), own[-2] + _APPROACH * (length - own[-2])
        up = min(_share(now - wanted[0], wanted[1] - wanted[0]), _share(wanted[-1] - now, wanted[-1] - wanted[-2]))
        return {
            f"{side}_gesture": float(self.index),
            f"{side}_gesture_phase": float(np.interp(now, wanted, own)) / length if length else 0.0,
            f"{side}_gesture_weight": eased(up),
            f"{side}_arm_freed": eased(up / _FREEING),
        }


_repertoires: WeakKeyDictionary[Compilation, Mapping[str, Gesture]] = WeakKeyDictionary()


def repertoire(character: Character) -> Mapping[str, Gesture]:
    """By lexeme, in capitals: the options of the animation stage, with the markers of their clips."""
    if (compilation := character._compilation) not in _repertoires:
        _repertoires[compilation] = _gestures_in(compilation)
    return _repertoires[compilation]


def _gestures_in(compilation: Compilation) -> dict[str, Gesture]:
    for address, op in compilation.outputs.items():
        if f"/{address}".endswith(f"/{_CHOOSER}") and isinstance(op, MachineOp):
            return {
                state.name.upper(): Gesture(index, _sync_times(clips[0]))
                for index, state in enumerate(op.states)
                if (clips := state.pose.op.clips())
            }
    return {}


def _sync_times(clip: ClipOp) -> dict[str, float]:
    """A point with no marker keeps its usual place between those that have one."""
    marked = {name.casefold(): time for name, time in clip.markers} | {"start": 0.0, "end": clip.duration}
    known = [(share, marked[point.casefold()]) for point, share in _SYNC_POINTS.items() if point.casefold() in marked]
    times = np.maximum.accumulate(np.interp(list(_SYNC_POINTS.values()), *np.array(known).T))
    return dict(zip(_SYNC_POINTS, times.tolist(), strict=True))


def _share(since: float, way: float) -> float:
    return since / way if way > 0 else float(since >= 0)
