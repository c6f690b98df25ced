"""Comparing prepared clips: where one best carries on from another, and how fast one goes."""

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.caching import kept_while_used
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.skeleton import Skeleton, Transforms

_LOOK_BACK = (
    0.1  # seconds; the pose this long before is compared too, which tells a leg going forward from one going back
)


@kept_while_used(recent=1024)
def best_entry(ending: PreparedClip, cycle: PreparedClip, skeleton: Skeleton) -> Floats:
    """(1,) the time in `cycle` whose pose is nearest the last of `ending`."""
    ending_back, cycle_back = _frames_back(ending), _frames_back(cycle)
    last = skeleton.positions(Transforms(*(track[[-1, -1 - ending_back]] for track in ending.frames)))
    places = skeleton.positions(cycle.frames)[:-1]
    # By bone length, so that thirty finger joints don't outvote two legs.
    weights = np.linalg.norm(skeleton.rest.translations, axis=1) * (skeleton.parents >= 0) + 1e-6
    costs = np.square(places - last[0]).sum(axis=2) @ weights
    costs += np.square(np.roll(places, cycle_back, axis=0) - last[1]).sum(axis=2) @ weights
    return np.array([np.argmin(costs) / len(places) * cycle.duration])


def mean_velocity(clip: PreparedClip) -> tuple[float, float, float]:
    """Sideways to the left and forward in m/s, in the character's own frame, and its turn in degrees a second."""
    if clip.duration == 0:
        return 0.0, 0.0, 0.0
    x, _, z, heading = clip.path.T
    travel = np.sum(np.diff(z + 1j * x) * np.exp(-0.5j * (heading[1:] + heading[:-1]))) / clip.duration
    return float(travel.imag), float(travel.real), float(np.degrees(heading[-1]) / clip.duration)


def _frames_back(clip: PreparedClip) -> int:
    intervals = len(clip.path) - 1
    return min(round(_LOOK_BACK / clip.duration * intervals), intervals) if clip.duration > 0 else 0
