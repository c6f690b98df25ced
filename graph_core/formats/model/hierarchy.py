"""From a tree of nodes to a skeleton in metres, whose joints rest at a scale of 1 wherever that can be exact."""

from dataclasses import dataclass

import numpy as np

from graph_core.formats.model.contents import LARGEST_NUMBER, MOST_JOINTS, FaultError
from graph_core.formats.names import distinct
from graph_core.motion import quaternions
from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.motion.skeleton import Skeleton, Transforms

_EVEN = 1e-5  # scales that differ by less than this share are one uniform scale
_VANISHED = 1e-9  # a node this small is hidden, and says nothing of its unit


@dataclass(frozen=True, eq=False)
class Folding:
    """Takes the local transforms of the nodes that are joints to those of the joints."""

    rest: Transforms  # (J, ...) the nodes' own
    shifts: Floats  # (J, 3) metres, and
    turns: Floats  # (J, 4) of the still nodes above a root; nothing for other joints
    outer: Floats  # (J,) metres per unit of the node's parent
    inner: Floats  # (J,) metres per unit of the node

    def apply(self, pose: Transforms) -> Transforms:
        return Transforms(
            self.shifts + quaternions.rotate(self.turns, pose.translations * self.outer[:, None]),
            quaternions.multiply(self.turns, pose.rotations),
            pose.scales * (self.outer / self.inner)[:, None],
        )


@dataclass(frozen=True, eq=False)
class Rig:
    skeleton: Skeleton
    folding: Folding
    joint_of: dict[int, int]  # by node
    carriers: Indices  # (N,) the joint that each node moves with, or -1
    offsets: Floats  # (N, 4, 4) from each node's space to its carrier's, or else to the model's


def parents_first(names: list[str], parents: Indices) -> list[int]:
    """All the nodes, depth first."""
    children: dict[int, list[int]] = {-1: []}
    for node, parent in enumerate(parents.tolist()):
        children.setdefault(parent, []).append(node)
    order, waiting = [], children[-1][::-1]
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(children.get(order[-1], []))
    if len(order) < len(parents):
        node = min(set(range(len(parents))) - set(order))
        for _ in parents:
            node = int(parents[node])
        raise FaultError(f'node {node} ("{names[node]}") is its own ancestor: the nodes form a cycle')
    return order


def decompose(matrices: Floats) -> Transforms:
    """The nearest translation, rotation and scale to each of (N, 4, 4). A mirror becomes a negative x scale."""
    axes = matrices[:, :3, :3]
    scales = np.linalg.norm(axes, axis=1)
    scales[np.linalg.det(axes) < 0, 0] *= -1
    (a, b, c), (d, e, f), (g, h, i) = (axes / np.where(scales == 0, 1, scales)[:, None]).transpose(1, 2, 0)
    # The largest eigenvector of this is the nearest rotation, even where an axis has vanished.
    fit = [
        [a - e - i, b + d, c + g, h - f],
        [b + d, e - a - i, f + h, c - g],
        [c + g, f + h, i - a - e, d - b],
        [h - f, c - g, d - b, a + e + i],
    ]
    rotations = np.linalg.eigh(np.array(fit).transpose(2, 0, 1))[1][..., -1]
    return Transforms(matrices[:, :3, 3], np.where(rotations[:, 3:] < 0, -rotations, rotations), scales)


def compose(pose: Transforms) -> Floats:
    """(N, 4, 4) acting on column vectors."""
    matrices = np.tile(np.eye(4), (len(pose.scales), 1, 1))
    matrices[:, :3, :3] = quaternions.matrices(pose.rotations) * pose.scales[:, None]
    matrices[:, :3, 3] = pose.translations
    return matrices


def build_rig(
    names: list[str], parents: Indices, rest: Transforms, wanted: set[int], solid: set[int], space: Floats
) -> Rig:
    """A skeleton that has the `wanted` nodes. `solid` nodes hold meshes; `space` is (4, 4), to metres and Y up."""
    order = parents_first(names, parents)
    middle = np.median(rest.scales, axis=1)
    even = (np.ptp(rest.scales, axis=1) <= _EVEN * middle) & (middle > _VANISHED)
    is_joint = _joints(order, parents, wanted, even)
    nodes = [node for node in order if is_joint[node]]
    if len(nodes) > MOST_JOINTS:
        raise FaultError(f"it has {len(nodes):,} joints, over the limit of {MOST_JOINTS:,}")
    joint_of = {node: joint for joint, node in enumerate(nodes)}

    # The last row stands for the model's own space, which is where a parent of -1 leads.
    local, sizes = compose(rest), np.where(even, middle, 1)
    carriers, offsets = np.full(len(names) + 1, -1), np.tile(space, (len(names) + 1, 1, 1))
    units = np.full(len(names) + 1, np.linalg.norm(space[:3, 0]))
    for node in order:
        parent = parents[node]
        units[node] = units[parent] * sizes[node]
        if is_joint[node]:
            carriers[node], offsets[node] = joint_of[node], np.diag([*[units[node]] * 3, 1])
        else:
            carriers[node], offsets[node] = carriers[parent], offsets[parent] @ local[node]
        if not (np.abs(offsets[node]).max() < LARGEST_NUMBER and units[node] > LARGEST_NUMBER**-2):
            raise FaultError(f'node {node} ("{names[node]}") is scaled or moved beyond any real size')

    above = parents[nodes]
    outside = decompose(offsets[above])
    own = Transforms(*(track[nodes] for track in rest))
    folding = Folding(own, outside.translations, outside.rotations, units[above], units[nodes])
    by_number = sorted(nodes)
    called = dict(zip(by_number, distinct([names[node] for node in by_number], by_number), strict=True))
    ends = set(range(len(names))) - set(nodes) - set(parents.tolist()) - solid
    leaves = set(nodes) - set(above.tolist())
    tips = {int(carriers[end]): offsets[end, :3, 3] for end in sorted(ends, reverse=True) if parents[end] in leaves}
    skeleton = Skeleton(tuple(called[node] for node in nodes), carriers[above], folding.apply(own), tips)
    return Rig(skeleton, folding, joint_of, carriers[:-1], offsets[:-1])


def _joints(order: list[int], parents: Indices, wanted: set[int], even: Flags) -> Flags:
    """The wanted nodes, those between them, and any above them whose stretch or mirror no joint could take over."""
    leads = np.zeros(len(parents) + 1, bool)
    leads[list(wanted)] = True
    for node in reversed(order):
        leads[parents[node]] |= leads[node]
    is_joint = np.zeros(len(parents) + 1, bool)
    for node in order:
        is_joint[node] = leads[node] and (node in wanted or is_joint[parents[node]] or not even[node])
    return is_joint[:-1]
