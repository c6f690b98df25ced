"""Finding places for nodes. A place is a card's top left corner, in canvas units."""

from collections.abc import Iterable, Mapping, Sequence

from app.editor.canvas.cards import WIDTH, Card, Link
from app.editor.session import OUTPUT
from graph_core.document.conversion import is_number
from graph_core.document.document import Document

Place = tuple[float, float]

COLUMN = WIDTH + 64
GAP = 18


def stored_places(document: Document, scope: str) -> dict[str, Place]:
    """Those in the file, of nodes and of the states of machines."""
    return {
        key: (place[0], place[1])
        for key, place in document.section(*document.body_path(scope), "layout").items()
        if isinstance(place, list) and len(place) == 2 and all(map(is_number, place))
    }


def layered(cards: Mapping[str, Card], links: Sequence[Link]) -> dict[str, Place]:
    """Columns that flow right to the output, each node level with the middle of those that feed it."""
    sources: dict[str, list[str]] = {node: [] for node in cards}
    for link in links:
        sources[link.target].append(link.source)
    feeding = {link.source for link in links}
    order = _sources_first(sources, [OUTPUT, *(node for node in cards if node not in feeding), *cards])
    rank = {node: index for index, node in enumerate(order)}
    # Leaving out the wires that run against that order breaks any cycle.
    sources = {node: [each for each in sources[node] if rank[each] < rank[node]] for node in order}

    depths = {node: int(node != OUTPUT) for node in order}
    for node in reversed(order):
        for source in sources[node]:
            depths[source] = max(depths[source], depths[node] + 1)

    places: dict[str, Place] = {}
    floors: dict[int, float] = {}
    for node in order:
        depth = depths[node]
        middles = [places[source][1] + cards[source].height / 2 for source in sources[node]]
        wanted = (min(middles) + max(middles) - cards[node].height) / 2 if middles else floors.get(depth, 0)
        top = round(max(wanted, floors.get(depth, wanted)))
        places[node] = (-depth * COLUMN, top)
        floors[depth] = top + cards[node].height + GAP
    return places


def completed(cards: Mapping[str, Card], links: Sequence[Link], known: Mapping[str, Place]) -> dict[str, Place]:
    """`known`, with a free place for every other card, beside the nodes that it is wired to."""
    if not known:
        return layered(cards, links)
    places = dict(known)
    if len(places) == len(cards):
        return places
    tidy = layered(cards, links)
    neighbours: dict[str, list[str]] = {node: [] for node in cards}
    for link in links:
        neighbours[link.source].append(link.target)
        neighbours[link.target].append(link.source)
    rightmost = max(known, key=lambda node: known[node][0])
    for node in sorted(cards.keys() - known.keys(), key=lambda node: (-tidy[node][0], tidy[node][1])):
        anchor = next((other for other in neighbours[node] if other in places), rightmost)
        x, y = (places[anchor][axis] + tidy[node][axis] - tidy[anchor][axis] for axis in (0, 1))
        places[node] = free_place((x, y), cards[node].height, ((places[n], cards[n].height) for n in places))
    return places


def free_place(wanted: Place, height: float, taken: Iterable[tuple[Place, float]]) -> Place:
    """The first place at or below `wanted` that is clear of the `taken` (place, height) pairs."""
    x, y = wanted
    for top, size in sorted((top, size) for (left, top), size in taken if abs(left - x) < WIDTH + GAP):
        if top < y + height + GAP and y < top + size + GAP:
            y = top + size + GAP
    return round(x), round(y)


def nearest_place(wanted: Place, height: float, taken: Sequence[tuple[Place, float]]) -> Place:
    """As `free_place`, but above `wanted` where that is nearer."""
    x, y = wanted
    upside_down = [((left, -top - size), size) for (left, top), size in taken]
    above = round(x), round(-free_place((x, -y - height), height, upside_down)[1] - height)
    return min(free_place(wanted, height, taken), above, key=lambda place: abs(place[1] - y))


def _sources_first(sources: Mapping[str, list[str]], roots: Iterable[str]) -> list[str]:
    order: list[str] = []
    seen: set[str] = set()
    for root in roots:
        pending = [] if root in seen else [(root, iter(sources[root]))]
        seen.add(root)
        while pending:
            node, rest = pending[-1]
            source = next((each for each in rest if each not in seen), None)
            if source is None:
                order.append(node)
                pending.pop()
            else:
                seen.add(source)
                pending.append((source, iter(sources[source])))
    return order
