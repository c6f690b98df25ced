"""Finding places for a machine's boxes. A place is a box's top left corner, in canvas units."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from app.editor.canvas.arrangement import Place
from app.editor.chart.reading import Arrow

WIDTH, HEIGHT = 132, 46
_ARROW_LENGTH = np.array([WIDTH + 105, HEIGHT + 105])  # between the middles of joined boxes, across and down
_CLEARANCE = 30
_MOST_RELAXED = 150  # boxes; more are put in rows


def tidy_places(names: Sequence[str], arrows: Sequence[Arrow]) -> dict[str, Place]:
    """Boxes as far apart as the number of arrows between them. Groups that no arrow joins stand in rows."""
    places: dict[str, Place] = {}
    left = top = bottom = widest = 0.0
    for group in _groups(names, arrows):
        spots = _relaxed(group, arrows) if 1 < len(group) <= _MOST_RELAXED else _grid(len(group))
        spots = (spots - spots.min(axis=0)) * _ARROW_LENGTH
        width, height = spots.max(axis=0).tolist()
        if left and left + width > max(widest, _ARROW_LENGTH[0] * max(2, len(names) ** 0.5 - 1)):
            left, top = 0, bottom + HEIGHT + 1.5 * _CLEARANCE
        for name, (x, y) in zip(group, spots.tolist(), strict=True):
            places[name] = free_place((left + x, top + y), places.values())
        bottom, widest = max(bottom, top + height), max(widest, left + width)
        left += width + _ARROW_LENGTH[0]
    return places


def completed(names: Sequence[str], arrows: Sequence[Arrow], known: Mapping[str, Place]) -> dict[str, Place]:
    """`known`, with a free place for every other box: under one that it is joined to, or else under them all."""
    if not known:
        return tidy_places(names, arrows)
    places = dict(known)
    left, top = min(x for x, _ in known.values()), max(y for _, y in known.values())
    neighbours = {arrow.source: arrow.target for arrow in arrows if arrow.target in known}
    neighbours |= {arrow.target: arrow.source for arrow in arrows if arrow.source in known}
    for name in (name for name in names if name not in known):
        x, y = known[neighbours[name]] if name in neighbours else (left, top)
        places[name] = free_place((x, y + 2 * HEIGHT + _CLEARANCE), places.values())
    return places


def free_place(wanted: Place, taken: Iterable[Place]) -> Place:
    """The first place at or below `wanted` that is clear of the boxes at `taken`."""
    x, y = wanted
    for top in sorted(top for left, top in taken if abs(left - x) < WIDTH + _CLEARANCE):
        if abs(top - y) < HEIGHT + _CLEARANCE:
            y = top + HEIGHT + _CLEARANCE
    return round(x), round(y)


def _groups(names: Sequence[str], arrows: Sequence[Arrow]) -> list[list[str]]:
    """The boxes that arrows join, directly or not, in the order of `names`."""
    leaders = {name: name for name in names}

    def leader(name: str) -> str:
        while leaders[name] != name:
            leaders[name] = leaders[leaders[name]]
            name = leaders[name]
        return name

    for arrow in arrows:
        leaders[leader(arrow.target)] = leader(arrow.source)
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(leader(name), []).append(name)
    return list(groups.values())


def _grid(count: int) -> np.ndarray:
    return np.column_stack(np.divmod(np.arange(count), round(count**0.5))[::-1])


def _relaxed(names: Sequence[str], arrows: Sequence[Arrow]) -> np.ndarray:
    """(N, 2) in arrow lengths, by stress majorization from a few seeded starts."""
    count, number = len(names), {name: index for index, name in enumerate(names)}
    hops = np.full((count, count), np.inf)
    for arrow in arrows:
        if arrow.source in number and arrow.target in number:
            hops[number[arrow.source], number[arrow.target]] = hops[number[arrow.target], number[arrow.source]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops = hops**0.8 * max(1, (hops == 1).sum(axis=1).mean() / 3) ** 0.7  # many arrows need more room
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)

    def relax(spots: np.ndarray) -> tuple[float, np.ndarray]:
        for _ in range(60):
            apart = np.abs(spots[:, None] - spots) + 1e-9
            pulls = weights * hops / apart
            spots = solve @ (pulls.sum(axis=1) * spots - pulls @ spots)
        return float(np.sum(weights * (apart - hops) ** 2)), spots

    starts = np.random.default_rng(0).normal(size=(max(1, min(8, 200 // count)), count, 2)) @ [1, 1j]
    _, spots = min(map(relax, starts), key=lambda result: result[0])
    # Of the ways to turn it, take the one that fills a canvas of 3 by 2 best. A short chain stays level.
    turned = spots * np.exp(1j * (np.linspace(0, np.pi, 24, endpoint=False) - np.angle(np.sum(spots**2)) / 2))[:, None]
    across, down = np.ptp(turned.real, axis=1) * _ARROW_LENGTH[0], np.ptp(turned.imag, axis=1) * _ARROW_LENGTH[1]
    spots = turned[np.maximum(np.maximum(across, 1.5 * down), 2.1 * _ARROW_LENGTH[0]).argmin()]
    spots = -spots if spots[0].real > 0 else spots
    return np.column_stack([spots.real, spots.imag])
