"""The earliest times that keep bounds on their differences: a simple temporal network, built a bound at a time."""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager

ZERO = 0  # the point that stays at time 0
_SLACK = 1e-9


class Network:
    def __init__(self) -> None:
        self.times = [0.0]
        self._after: list[list[tuple[int, float]]] = [[]]  # for each point, those that are at least so long after it
        self._added: list[int] = []  # the first point of each bound

    def point(self, earliest: float = 0.0) -> int:
        self.times.append(earliest)
        self._after.append([])
        return len(self.times) - 1

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Whatever is added inside is taken back if that raises."""
        times, self._added = list(self.times), []
        try:
            yield
        except Exception:
            self.times[: len(times)] = times
            for point in self._added:
                self._after[point].pop()
            raise

    def require(self, first: int, second: int, least: float) -> bool:
        """Keep `second` at least `least` after `first`, if that can be done. Otherwise nothing changes."""
        delays = self._delays(first, second, least)
        if max(delays.get(first, 0.0), delays.get(ZERO, 0.0)) > _SLACK:
            return False
        self._add(first, second, least, delays, 0.0)
        return True

    def prefer(self, first: int, second: int, least: float) -> None:
        """The same, or as near to it as the bounds so far allow."""
        delays = self._delays(first, second, least)
        self._add(first, second, least, delays, max(delays.get(first, 0.0), delays.get(ZERO, 0.0)))

    def require_gap(self, first: int, second: int, gap: float) -> bool:
        """Half of it may be left behind when it fails."""
        return self.require(first, second, gap) and self.require(second, first, -gap)

    def prefer_gap(self, first: int, second: int, gap: float) -> None:
        self.prefer(first, second, gap)
        self.prefer(second, first, -gap)

    def _delays(self, first: int, second: int, least: float) -> dict[int, float]:
        """How much later each point would have to be. The largest delay is final, as in Dijkstra's search."""
        times, delays = self.times, {}
        waiting = [(times[second] - times[first] - least, second)]
        while waiting and waiting[0][0] < -_SLACK:
            early, point = heapq.heappop(waiting)
            if point in delays:
                continue
            delays[point] = -early
            if point in (first, ZERO):
                break  # all that is left is smaller than this, which is then taken off
            for other, gap in self._after[point]:
                if other not in delays:
                    heapq.heappush(waiting, (times[other] - times[point] - gap + early, other))
        return delays

    def _add(self, first: int, second: int, least: float, delays: dict[int, float], less: float) -> None:
        self._after[first].append((second, least - less))
        self._added.append(first)
        for point, delay in delays.items():
            self.times[point] += max(delay - less, 0.0)
