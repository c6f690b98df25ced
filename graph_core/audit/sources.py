"""The figures of a graph's clips, each played alone, which are what the graph's own are held against."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graph_core.api.graph import Graph
from graph_core.audit.variants import Changes, node_json, variant
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import ClipOp, Op
from graph_core.motion import measures, quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.motion.matching import mean_velocity
from graph_core.motion.preparation import standing_pose
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Skeleton
from graph_core.motion.soles import stance_of

TICK = 1 / 60
_OFFSETS = 4  # places within a tick at which a clip's jolts are taken
_HEAD_SHARE = 0.9  # of a person's height, at which the head's joint is
_AS_RECORDED = {"velocity": None, "root_motion": None, "close_seam": False}


class Build(NamedTuple):
    """What the measures need to know of a character."""

    feet: list[int]  # ankles and toes
    standing: Floats  # metres over the ground of each of those
    height: float  # metres


@dataclass(frozen=True, eq=False)
class Yardstick:
    """One entry for each of the program's C clocks, in their order."""

    build: Build
    nodes: list[str]
    skate: Floats  # (C,) cm/s; NaN where no foot is ever planted
    jolts: Floats  # (C, J) each joint's largest second difference, in metres
    depth: Floats  # (C,) cm
    velocity: Floats  # (C, 3) m/s to the left and forward, and degrees a second to the left


def playing_ops(compilation: Compilation) -> list[Op]:
    """All that feed the output, consumers first."""
    return [op for op in compilation.linked.op_numbers if isinstance(op, Op)]


def clip_ops(compilation: Compilation) -> list[ClipOp]:
    """In the order of the program's clocks."""
    by_key = {op.key: op for op in playing_ops(compilation) if isinstance(op, ClipOp)}
    return [by_key[key] for key in compilation.program.clocks]


def machine_ops(compilation: Compilation) -> list[MachineOp]:
    """In the order of the program's machines."""
    by_node = {op.node: op for op in playing_ops(compilation) if isinstance(op, MachineOp)}
    return [by_node[node] for node in compilation.program.machines]


def measure_sources(graph: Graph) -> Yardstick:
    """A wrong `velocity` or a strained seam is no fault of the source, so it is also measured without them."""
    compilation = graph._runnable()
    character, clips = compilation.program.character, clip_ops(compilation)
    skeleton, build = character.skeleton, build_of(character)
    nodes = [op.node for op in clips if node_json(compilation, op.node).get("type") == "clip"]
    undone: Changes = {(node, (field,)): value for node in nodes for field, value in _AS_RECORDED.items()}
    recorded = {op.key: op.clip for op in clip_ops(variant(graph, undone)._compilation())}
    skate, depth, jolts = np.empty(len(clips)), np.empty(len(clips)), np.empty((len(clips), len(skeleton.joints)))
    for index, op in enumerate(clips):
        world = played(op.clip, skeleton)[1]
        worlds = [world, played(recorded.get(op.key, op.clip), skeleton)[1]]
        jolts[index] = _jolts(op.clip, skeleton, op.loop and _is_closed(compilation, op))
        skate[index] = np.fmin.reduce([measures.foot_skate(each, TICK, build.feet, build.standing) for each in worlds])
        depth[index] = 100 * measures.penetration(world).max()
    velocity = np.array([mean_velocity(op.clip) for op in clips]).reshape(-1, 3)
    return Yardstick(build, [op.node for op in clips], skate, jolts, depth, velocity)


def _is_closed(compilation: Compilation, clip: ClipOp) -> bool:
    return node_json(compilation, clip.node).get("close_seam") is not False


def _jolts(clip: PreparedClip, skeleton: Skeleton, wraps: bool) -> Floats:
    """(J,) metres: the largest second differences at 60 Hz, wherever the ticks fall.

    A landing shows in full only if a tick falls on it, and cycles are often cut at one, so a closed seam counts too.
    """
    if not clip.duration:
        return np.zeros(len(skeleton.joints))
    times = np.arange(max(int(_OFFSETS * clip.duration / TICK), 3 * _OFFSETS) + 1 + 3 * _OFFSETS * wraps) * (
        TICK / _OFFSETS
    )
    own = _sampled(clip, skeleton, times % clip.duration if wraps else times)
    return np.max([measures.second_differences(own[first::_OFFSETS]).max(axis=0) for first in range(_OFFSETS)], axis=0)


def _sampled(clip: PreparedClip, skeleton: Skeleton, times: Floats) -> Floats:
    return skeleton.positions(Clip("", skeleton, _frame_time(clip), clip.frames).sample(times))


def _frame_time(clip: PreparedClip) -> float:
    return clip.duration / (len(clip.path) - 1) if clip.duration else 1


def played(clip: PreparedClip, skeleton: Skeleton) -> tuple[Floats, Floats]:
    """(F, J, 3) metres at 60 Hz, in the character's frame and in the world."""
    times = np.arange(max(int(clip.duration / TICK), 2) + 1) * TICK
    own, frame_time = _sampled(clip, skeleton, times), _frame_time(clip)
    path = np.column_stack([np.interp(times, np.arange(len(part)) * frame_time, part) for part in clip.path.T])
    return own, quaternions.rotate(quaternions.about_y(path[:, 3])[:, None], own) + path[:, None, :3]


def build_of(character: Asset) -> Build:
    rig = rig_of(character)
    feet: dict[int, float] = {}
    for sole in stance_of(rig).soles:
        feet[sole.leg.ankle] = sole.ankle_height
        if sole.leg.toe is not None:
            feet[sole.leg.toe] = sole.ball_height
    if rig.lack or "head" not in rig.roles:
        height = float(np.ptp(character.skeleton.positions(standing_pose(character)), axis=0).max())
    else:
        places = character.skeleton.positions(rig.body.stance)[:, 1]
        ankles = [rig.roles[f"{side}_foot"] for side in ("left", "right")]
        height = float(places[rig.roles["head"]] - places[ankles].mean() + rig.ankle_height) / _HEAD_SHARE
    return Build(list(feet), np.array(list(feet.values())), height or 1.0)
