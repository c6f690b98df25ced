"""What all the graphs of one compilation share, and the limits on their size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graph_core.compiler.handed import Handed
from graph_core.compiler.ops import Op
from graph_core.compiler.packing import pose_size
from graph_core.compiler.scalars import Values, VariableSpec
from graph_core.compiler.sources import Sources
from graph_core.document.problems import FieldPath, Problem
from graph_core.motion.asset import Asset
from graph_core.motion.face.rig import Link
from graph_core.motion.prepared import PreparedClip

MOST_NODES = 20_000
MOST_FRAME_FLOATS = 1 << 28  # 1 GB

Output = Op | Values
Ports = dict[str, Values]  # what a node with several outputs lowers to


class TooLargeError(Exception):
    """A graph is past a limit, and compiling it stops at once."""


@dataclass
class Unit:
    character: Asset
    sources: Sources
    handed: Mapping[str, Sequence[Handed]]
    problems: list[Problem]
    in_scene: bool = False
    face: Sequence[Link] = ()  # the character's corrections
    forks: bool = False  # whether any node has asked if it is in a scene
    variables: dict[VariableSpec, Op | None] = field(default_factory=dict)  # each with what it falls back after
    outputs: dict[str, Output] = field(default_factory=dict)  # each node's first, by address
    ports: dict[tuple[str, str], Values] = field(default_factory=dict)  # of those with several, by address and name
    wires: dict[tuple[str, FieldPath], Op] = field(default_factory=dict)
    stages: list[str] = field(default_factory=list)  # the addresses of the built-in stages that it includes
    slots: list[str] = field(default_factory=list)
    node_count: int = 0
    clips: set[PreparedClip] = field(default_factory=set)
    frame_floats: int = 0

    def count_nodes(self, count: int) -> None:
        self.node_count += count
        if self.node_count > MOST_NODES:
            raise TooLargeError(f"it has over {MOST_NODES} nodes, with every instance of a sub-graph counted")

    def count_frames(self, clip: PreparedClip) -> None:
        if clip not in self.clips:
            self.clips.add(clip)
            self.frame_floats += len(clip.path) * pose_size(len(self.character.skeleton.joints), 0)
            if self.frame_floats > MOST_FRAME_FLOATS:
                raise TooLargeError("the frames of its clips take over 1 GB")
