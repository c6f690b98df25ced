"""Laying blocks out in columns, with few crossings and level wires, after Sugiyama."""

import bisect
import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from graph_core.document.layout import Place

ACROSS, DOWN = 64, 18  # between columns, and between the blocks of one

_SWEEPS = 4
_LONGEST_LANE = 12  # columns. A longer wire gets no room of its own, or a tangle would take quadratic time


class Edge(NamedTuple):
    source: Hashable
    target: Hashable
    leaves: float  # how far under its block's top each end is
    enters: float


_Sides = Mapping[Hashable, list[tuple[Hashable, float, float]]]  # each block's (neighbour, its own end, the other end)


def layered(sizes: Mapping[str, Place], edges: Sequence[Edge], last: str) -> dict[str, Place]:
    """Top left corners, flowing right to `last`. Parts that no wire joins stand under one another."""
    feeding: dict[Hashable, list[Edge]] = {block: [] for block in sizes}
    for edge in sorted(edges, key=lambda edge: edge.enters):
        feeding[edge.target].append(edge)
    sources = {edge.source for edge in edges}
    ends = [block for block in sizes if block not in sources]
    order = _sources_first(feeding, [*[last] * (last in sizes), *ends, *sizes])
    rank = {block: index for index, block in enumerate(order)}
    # Leaving out the wires that run against that order breaks any cycle.
    feeding = {block: [edge for edge in feeding[block] if rank[edge.source] < rank[block]] for block in order}
    depths: dict[Hashable, int] = {block: int(block != last and last in sizes) for block in order}
    for block in reversed(order):
        for edge in feeding[block]:
            depths[edge.source] = max(depths[edge.source], depths[block] + 1)
    widths = [0.0] * (max(depths.values(), default=0) + 1)
    for name, (width, _) in sizes.items():
        widths[depths[name]] = max(widths[depths[name]], width)
    rights = [0.0, *itertools.accumulate(-width - ACROSS for width in widths)]

    places: dict[str, Place] = {}
    floor = 0.0
    for part in _parts(order, feeding):
        tops = _Part(part, feeding, depths, sizes).tops()
        shift = floor - min(tops.values())
        places |= {name: (round(rights[depths[name]] - sizes[name][0]), round(y + shift)) for name, y in tops.items()}
        floor = max(y + shift + sizes[name][1] for name, y in tops.items()) + DOWN * (1 + (len(part) > 1))
    return places


class _Part:
    """Blocks that wires join. A wire that skips columns gets a lane in each: a block with no height."""

    def __init__(
        self,
        blocks: Sequence[Hashable],
        feeding: Mapping[Hashable, list[Edge]],
        depths: Mapping[Hashable, int],
        sizes: Mapping[str, Place],
    ) -> None:
        self.heights: dict[Hashable, float] = {block: sizes[str(block)][1] for block in blocks}
        columns: dict[int, list[Hashable]] = {}
        self.left: dict[Hashable, list[tuple[Hashable, float, float]]] = {block: [] for block in blocks}
        self.right: dict[Hashable, list[tuple[Hashable, float, float]]] = {block: [] for block in blocks}
        for block in blocks:
            columns.setdefault(depths[block], []).append(block)
            for edge in feeding[block]:
                skipped = range(depths[edge.source] - 1, depths[block], -1)
                source, leaves = edge.source, edge.leaves
                for depth in skipped if len(skipped) <= _LONGEST_LANE else ():
                    if (lane := (edge.source, depth)) not in self.heights:
                        self.heights[lane], self.left[lane], self.right[lane] = 0, [], []
                        columns.setdefault(depth, []).append(lane)
                        self._join(source, lane, leaves, 0)
                    source, leaves = lane, 0
                self._join(source, block, leaves, edge.enters)
        self.columns = [columns[depth] for depth in sorted(columns)]  # from right to left

    def tops(self) -> dict[str, float]:
        self._untangle()
        tops: dict[Hashable, float] = {}
        for column in self.columns:
            tops |= zip(column, self._stacked(column, [0] * len(column)), strict=True)
        for columns, sides in [(self.columns, self.right), (self.columns[::-1], self.left)] * 2 + [
            (self.columns, self.right)
        ]:
            for column in columns:
                wanted = [
                    _mean(tops[other] + far - near for other, near, far in sides[block])
                    if sides[block]
                    else tops[block]
                    for block in column
                ]
                tops |= zip(column, self._stacked(column, wanted), strict=True)
        return {block: top for block, top in tops.items() if isinstance(block, str)}

    def _join(self, source: Hashable, target: Hashable, leaves: float, enters: float) -> None:
        self.right[source].append((target, leaves, enters))
        self.left[target].append((source, enters, leaves))

    def _untangle(self) -> None:
        """Sort each column by where its wires lead, to and fro, and keep the order with the fewest crossings."""
        self._rows = {block: row for column in self.columns for row, block in enumerate(column)}
        fewest, best = self._crossings(), list(self.columns)
        for sweep in range(2 * _SWEEPS):
            if not fewest:
                break
            sides = self.left if sweep % 2 else self.right
            for index in range(len(self.columns))[:: -1 if sweep % 2 else 1]:
                column = self.columns[index]
                # Those with no wire on that side keep their rows.
                wired = iter(sorted((each for each in column if sides[each]), key=lambda each: self._pull(sides, each)))
                self.columns[index] = [next(wired) if sides[block] else block for block in column]
                self._rows |= {block: row for row, block in enumerate(self.columns[index])}
            if (count := self._crossings()) < fewest:
                fewest, best = count, list(self.columns)
        self.columns = best

    def _level(self, block: Hashable, end: float) -> float:
        return self._rows[block] + end / (self.heights[block] + 1)

    def _pull(self, sides: _Sides, block: Hashable) -> float:
        return _mean(self._level(other, far) for other, _, far in sides[block])

    def _crossings(self) -> int:
        count = 0
        for column in self.columns:
            wires = [(self._level(a, near), self._level(b, far)) for a in column for b, near, far in self.right[a]]
            ends: list[float] = []
            for _, end in sorted(wires):
                count += len(ends) - bisect.bisect_right(ends, end)
                bisect.insort(ends, end)
        return count

    def _stacked(self, column: Sequence[Hashable], wanted: Sequence[float]) -> list[float]:
        """The tops nearest to those `wanted` that keep the order and don't overlap, by pooling neighbours that do."""
        offsets = [0.0, *itertools.accumulate(self.heights[block] + DOWN for block in column[:-1])]
        pools: list[tuple[float, int]] = []
        for top, offset in zip(wanted, offsets, strict=True):
            total, count = top - offset, 1
            while pools and pools[-1][0] / pools[-1][1] > total / count:
                above = pools.pop()
                total, count = total + above[0], count + above[1]
            pools.append((total, count))
        bases = (total / count for total, count in pools for _ in range(count))
        return [base + offset for base, offset in zip(bases, offsets, strict=True)]


def _mean(numbers: Iterable[float]) -> float:
    listed = list(numbers)
    return sum(listed) / len(listed)


def _parts(order: Sequence[Hashable], feeding: Mapping[Hashable, list[Edge]]) -> list[list[Hashable]]:
    leaders = {block: block for block in order}

    def leader(block: Hashable) -> Hashable:
        while leaders[block] != block:
            leaders[block] = leaders[leaders[block]]
            block = leaders[block]
        return block

    for edge in itertools.chain.from_iterable(feeding.values()):
        leaders[leader(edge.target)] = leader(edge.source)
    parts: dict[Hashable, list[Hashable]] = {}
    for block in order:
        parts.setdefault(leader(block), []).append(block)
    return list(parts.values())


def _sources_first(feeding: Mapping[Hashable, list[Edge]], roots: Iterable[Hashable]) -> list[Hashable]:
    order: list[Hashable] = []
    seen: set[Hashable] = set()
    for root in roots:
        pending = [] if root in seen else [(root, iter(feeding[root]))]
        seen.add(root)
        while pending:
            block, rest = pending[-1]
            source = next((edge.source for edge in rest if edge.source not in seen), None)
            if source is None:
                order.append(block)
                pending.pop()
            else:
                seen.add(source)
                pending.append((source, iter(feeding[source])))
    return order
