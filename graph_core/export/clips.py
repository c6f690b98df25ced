"""A graph's clip nodes as the named animations of one GLB."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from graph_core.api.graph import Graph
from graph_core.assets import MOTION_SUFFIXES, cached_asset
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.ops import ClipOp
from graph_core.compiler.scalars import Constant
from graph_core.document.edits import free_name
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError, unknown
from graph_core.export.sources import refuse_overwriting
from graph_core.export.travel import backwards, carried
from graph_core.formats.gltf.writer import write_glb
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.runtime.routes import shallowest
from graph_core.storage import replacing

_SPEEDS = (1e-3, 1e3)  # outside these a clip is as good as a pose


def clip_nodes(graph: Graph) -> dict[str, ClipOp]:
    """The clip nodes that can be played, wired or not, by address. Those in sub-graphs count."""
    outputs = graph._compilation().outputs
    return {address: op for address, op in outputs.items() if isinstance(op, ClipOp) and op.node == address}


def library(file: str) -> Graph | None:
    """For a motion file of several clips, a graph with a node that plays each once, named after it."""
    if Path(file).suffix.lower() not in MOTION_SUFFIXES or len(clips := cached_asset(file).clips) < 2:
        return None
    graph = Graph()
    asset = graph.add_asset(file)
    for name in clips:
        node = free_name(name.replace("/", "_"), graph._document.section("nodes"))
        graph.add_node("clip", node, asset=asset, clip=name, loop=False)
    graph._name = file
    return graph


def played_duration(op: ClipOp) -> float:
    """Seconds that it lasts when exported."""
    speed = abs(_speed(op))
    return op.duration / speed if _SPEEDS[0] <= speed <= _SPEEDS[1] else 0.0


def export_clips(graph: Graph, path: Path, chosen: Sequence[str] = (), in_place: bool = False) -> list[str]:
    """Write the `chosen` clip nodes, or with none all of them, and return the animations' names."""
    compilation, nodes = graph._compilation(), clip_nodes(graph)
    for name in chosen:
        is_own_clip = compilation.document.at(("nodes", name, "type")) == "clip"  # though it may be broken
        if not is_own_clip and (nested := shallowest([each for each in nodes if f"/{each}".endswith(f"/{name}")])):
            nodes[name] = nodes[nested[0]]
    if faults := _faults(compilation, [name for name in chosen if name not in nodes] if chosen else None):
        raise KinetreeError("\n".join(map(str, faults)))
    for name in chosen:
        if name not in nodes:
            raise KinetreeError(f"{compilation.name}: {unknown('clip node', name, nodes)}")
    if not nodes:
        raise KinetreeError(f"{compilation.name}: the graph has no clip node to export")
    refuse_overwriting(graph, path)
    names, character = list(dict.fromkeys(chosen or nodes)), compilation.program.character
    with replacing(path) as scratch:
        write_glb(scratch, character, [_as_played(name, nodes[name], character.skeleton, in_place) for name in names])
    return names


def _faults(compilation: Compilation, wanted: Sequence[str] | None) -> list[Problem]:
    """The problems that spoil the character or silence a wanted node. An unfinished blend is no hindrance."""
    document = compilation.document

    def is_lost(address: str) -> bool:
        if wanted is not None:
            return address in wanted
        kind = document.at(("nodes", address, "type"))
        return address not in compilation.outputs and kind in ("clip", "subgraph", None)

    silenced = [each for each in compilation.problems if each.node is not None and is_lost(each.node)]
    return [
        each
        for each in compilation.problems
        if each in silenced
        or (each.subject == "graph" and each.field == ("character",))
        or (
            each.subject == "asset"
            and each.severity == "error"
            and (silenced or each.name == document.at(("character",)))
        )
    ]


def _speed(op: ClipOp) -> float:
    return op.speed.value if isinstance(op.speed, Constant) else 1.0


def _as_played(name: str, op: ClipOp, skeleton: Skeleton, in_place: bool) -> Clip:
    source, duration, reverse = op.clip, played_duration(op), _speed(op) < 0
    order = np.arange(len(source.path))[:: -1 if reverse else 1] if duration else np.zeros(1, int)
    # Played backwards, a step shows the frame that it is coming to.
    held = np.maximum(order - reverse, 0)
    frames, stepped = Transforms(*(track[order] for track in source.frames)), source.stepped
    if stepped is not None:
        for track, original, flags in zip(frames, source.frames, stepped.T, strict=True):
            track[:, flags] = original[held][:, flags]
    if duration and not in_place and source.path.any():
        frames = carried(skeleton, frames, backwards(source.path) if reverse else source.path)
        stepped = None if stepped is None else stepped & (skeleton.parents >= 0)[:, None]
    curves = {key: values[held if key in source.stepped_curves else order] for key, values in source.curves.items()}
    frame_time = duration / (len(order) - 1) if duration else 1.0
    return Clip(name, skeleton, frame_time, frames, curves, (), stepped, source.stepped_curves)
