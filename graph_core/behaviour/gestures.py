"""The gestures that a character's graph has, and the values that play one to a schedule."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from graph_core.api.character import Character
from graph_core.behaviour.activity import Shared
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import ClipOp

_CHOOSER = "right_hand/lexemes"  # the `select` node of the animation stage
# Where the sync points fall, as shares of a clip that has no markers for them.
_SYNC_POINTS = {"start": 0, "ready": 0.25, "strokeStart": 0.3, "stroke": 0.45, "strokeEnd": 0.6, "relax": 0.7, "end": 1}
_FADE = 0.2  # seconds, at least, if the way in or out lasts that long
_FADING = 0.7  # of a longer way, since the arm may come from a lap or a hip


@dataclass(frozen=True)
class Gesture(Shared):
    index: int
    times: Mapping[str, float]  # of its sync points, in order, in seconds at its own pace

    def values(self, side: str, now: float, times: Mapping[str, float]) -> dict[str, float]:
        """The variables of one side, when its sync points are to fall at `times`."""
        wanted, own = [times[point] for point in self.times], list(self.times.values())
        rise = _faded(now - times["start"], times["ready"] - times["start"])
        fall = _faded(times["end"] - now, times["end"] - times["relax"])
        return {
            f"{side}_gesture": self.index,
            f"{side}_gesture_phase": float(np.interp(now, wanted, own)) / own[-1] if own[-1] else 0.0,
            f"{side}_gesture_weight": min(rise, fall),
        }


def repertoire(character: Character) -> dict[str, Gesture]:
    """By lexeme, in capitals: the options of the animation stage, with the markers of their clips."""
    for address, op in character._compilation.outputs.items():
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


def _faded(since: float, way: float) -> float:
    if since < 0:
        return 0.0
    share = min(since / min(max(_FADE, _FADING * way), way), 1.0) if way > 0 else 1.0
    return share * share * (3 - 2 * share)
