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
    """Boxes as far apart as the number of arrows between them, with the first at the left. Unjoined ones go below."""
    ends = {end for arrow in arrows if arrow.source != arrow.target for end in (arrow.source, arrow.target)}
    joined = [name for name in names if name in ends] if len(ends) <= _MOST_RELAXED else []
    places: dict[str, Place] = {}
    for name, (x, y) in zip(joined, _relaxed(joined, arrows) * _ARROW_LENGTH if joined else (), strict=True):
        places[name] = free_place((x, y), places.values())
    left = min((x for x, _ in places.values()), default=0)
    top = max((y + _ARROW_LENGTH[1] for _, y in places.values()), default=0)
    loose = [name for name in names if name not in places]
    columns = max(2, round(len(loose) ** 0.5))
    for index, name in enumerate(loose):
        row, column = divmod(index, columns)
        places[name] = int(left + column * _ARROW_LENGTH[0]), int(top + row * _ARROW_LENGTH[1])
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
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 0.5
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
    spots = spots * np.exp(-0.5j * np.angle(np.sum(spots**2)))  # its long way runs across
    spots = -spots if spots[0].real > 0 else spots
    return np.column_stack([spots.real, spots.imag])
