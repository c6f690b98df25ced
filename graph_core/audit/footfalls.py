"""Where a clip's markers ought to be."""

import numpy as np

from graph_core.audit.sources import TICK, played
from graph_core.audit.variants import node_json
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.ops import ClipOp
from graph_core.document.document import Json
from graph_core.motion.matching import mean_velocity
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.retarget.words import other_side

_STEP = 0.1  # metres that an ankle swings in a gait
_FRONT = 0.6  # of that swing, past which the foot is on its way to landing
_MOVING = 0.1  # m/s


def footfalls(compilation: Compilation, clip: ClipOp) -> list[Json]:
    """Markers, as its node would have them, where each foot is furthest ahead. Empty if it doesn't step."""
    character, raw = compilation.program.character, node_json(compilation, clip.node)
    own, (sideways, forward, _) = played(clip.clip, character.skeleton)[0], mean_velocity(clip.clip)
    speed = np.hypot(sideways, forward)
    ahead = np.array([sideways, 0, forward]) / speed if speed > _MOVING else np.eye(3)[2]
    markers: list[Json] = []
    for leg in rig_of(character).anatomy.legs[:2]:
        lead = own[:, leg.ankle] @ ahead
        if np.ptp(lead) < _STEP:
            return []
        name = other_side(f"{leg.side}_down") if raw.get("mirror") else f"{leg.side}_down"
        front = lead > lead.min() + _FRONT * np.ptp(lead)
        swings = np.cumsum(front & ~np.roll(front, 1))
        swings[swings == 0] = swings.max()  # the one that spans the seam
        for swing in np.unique(swings[front]):
            tick = int(np.argmax(np.where(front & (swings == swing), lead, -np.inf)))
            markers.append({"name": name, "time": round((raw.get("start") or 0) + tick * TICK, 3)})
    return sorted(markers, key=lambda marker: marker["time"])


def marker_error(compilation: Compilation, clip: ClipOp, found: list[Json]) -> float:
    """In cycles, of the footfall that is furthest from a marker of its name."""
    raw = node_json(compilation, clip.node)
    start, worst = raw.get("start") or 0, 0.0
    for footfall in found:
        name = other_side(footfall["name"]) if raw.get("mirror") else footfall["name"]
        gaps = ((each.time + start - footfall["time"]) / clip.duration for each in clip.markers if each.name == name)
        worst = max(worst, min((abs((gap + 0.5) % 1 - 0.5) for gap in gaps), default=0.5))
    return worst
