"""Working out the sync groups of a program: who opens each, who may be in it, and how their markers line up."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from graph_core.compiler.ops import ClipOp, Op, Sync
from graph_core.document.problems import Problem
from graph_core.errors import listing
from graph_core.runtime.records import OpKind

Times = tuple[float, ...]  # the bounds of a clip's segments over one loop, rising


@dataclass(eq=False)
class Group:
    name: Hashable
    named: bool
    by_markers: bool | None = None  # None until a blend in it says
    clips: list[ClipOp] = field(default_factory=list)
    key: Hashable = None  # of its state: a place among other segments means nothing


def find_groups(ops: Sequence[Op], warnings: list[Problem]) -> tuple[list[Group], dict[Op, Group]]:
    """`ops` has consumers first. Fills in each clip's `members`, and returns the groups and which each op opens."""
    names, by_markers = _look_below(ops)
    named = _join_names(ops, names)
    opened: dict[Op, Group] = {}
    arriving: dict[Op, set[Group | None]] = {op: set() for op in ops}
    arriving[ops[0]].add(None)
    for op in ops:
        here = arriving.pop(op)
        own = None
        if names[op] and (isinstance(op, ClipOp) or _opens(op)):
            own = opened[op] = named[min(names[op])]
            here = {own}
        elif op.sync is not Sync.NONE and (None in here or op.kind is OpKind.MACHINE):
            own = opened[op] = Group((op.node, op.kind), named=False)
            here = here if op.kind is OpKind.MACHINE else here - {None} | {own}
        if own and op.sync is not Sync.NONE:
            own.by_markers = bool(own.by_markers) or by_markers[op]
        if isinstance(op, ClipOp) and op.can_sync:
            for group in filter(None, here):
                group.clips.append(op)
        for edge in op.edges:
            arriving[edge.feed.op] |= here if edge.synced else {None}
            if op.kind is OpKind.MACHINE and own:
                arriving[edge.feed.op].add(own)

    groups = list(dict.fromkeys(opened.values()))
    for number, group in enumerate(groups):
        tables = _line_up(group, warnings)
        group.key = (
            "group",
            group.name,
            tuple((clip.key, times) for clip, times in zip(group.clips, tables, strict=True)),
        )
        for clip, times in zip(group.clips, tables, strict=True):
            clip.members.append((number, times))
    return groups, opened


def _opens(op: Op) -> bool:
    """A machine's group lasts only for a synced fade, so it draws no named group in."""
    return op.sync is not Sync.NONE and op.kind is not OpKind.MACHINE


def _look_below(ops: Sequence[Op]) -> tuple[dict[Op, frozenset[str]], dict[Op, bool]]:
    """What lies under each op by synced edges: the named groups, and whether any blend asks for markers."""
    names: dict[Op, frozenset[str]] = {}
    by_markers: dict[Op, bool] = {}
    for op in reversed(ops):
        found = frozenset([op.group_name] if isinstance(op, ClipOp) and op.can_sync and op.group_name else ())
        markers = op.sync is Sync.MARKERS
        for edge in op.edges:
            if edge.synced:
                found |= names[edge.feed.op]
            if edge.synced or op.sync is not Sync.NONE:
                markers |= by_markers[edge.feed.op]
        names[op], by_markers[op] = found, markers
    return names, by_markers


def _join_names(ops: Sequence[Op], names: dict[Op, frozenset[str]]) -> dict[str, Group]:
    """Named groups that meet in a synced blend are one."""
    families: dict[str, frozenset[str]] = {}
    for op in ops:
        if names[op] and (isinstance(op, ClipOp) or _opens(op)):
            family = names[op].union(*(families.get(name, ()) for name in names[op]))
            families |= dict.fromkeys(family, family)
    groups = {family: Group(min(family), named=True) for family in families.values()}
    return {name: groups[family] for name, family in families.items()}


def _line_up(group: Group, warnings: list[Problem]) -> list[Times]:
    """Each clip's segments, starting from a marker of the same name."""
    marked = [clip for clip in group.clips if clip.markers and group.by_markers is not False]
    if not marked:
        return [(0.0, clip.duration) for clip in group.clips]
    common = {marker.name for marker in marked[0].markers}
    for clip in marked:
        common = common & {marker.name for marker in clip.markers} or common
    pattern = _shortest_pattern([marker.name for marker in marked[0].markers if marker.name in common])

    tables: dict[ClipOp, Times] = {}
    for clip in marked:
        if times := _segments(clip, common, pattern):
            tables[clip] = times
        else:
            cause = f'they don\'t follow those of "{marked[0].node}" ({listing(pattern)}), so it syncs by phase instead'
            warnings.append(Problem(cause, "node", clip.node, ("markers",), "warning"))
    # A clip with no markers keeps the phase of the plainest clip that has them.
    model = min(tables, key=lambda clip: len(tables[clip]))
    phases = [time / model.duration for time in tables[model]]
    return [tables.get(clip) or tuple(phase * clip.duration for phase in phases) for clip in group.clips]


def _shortest_pattern(names: list[str]) -> list[str]:
    size = next(size for size in range(1, len(names) + 1) if names == names[:size] * (len(names) // size))
    return names[:size]


def _segments(clip: ClipOp, common: set[str], pattern: list[str]) -> Times | None:
    markers = [marker for marker in clip.markers if marker.name in common]
    names = [marker.name for marker in markers]
    for first in range(min(len(markers), len(pattern))):
        if names[first:] + names[:first] == pattern * (len(names) // len(pattern)):
            times = [marker.time for marker in markers]
            return (*times[first:], *(time + clip.duration for time in times[: first + 1]))
    return None
