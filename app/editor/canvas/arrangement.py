"""Finding places for nodes. A place is a card's top left corner, in canvas units."""

from collections.abc import Iterable, Mapping, Sequence

from app.editor.canvas import layering
from app.editor.canvas.cards import WIDTH, Card, Link
from graph_core.document.document import Document
from graph_core.document.layout import OUTPUT, places_in
from graph_core.document.layout import Place as Place

Area = tuple[float, float, float, float]  # left, top, width and height

COLUMN = WIDTH + layering.ACROSS
GAP = layering.DOWN
TITLE, MARGIN = 30, 18  # of a comment: the height of its bar, and the room around its nodes


def stored_places(document: Document, scope: str) -> dict[str, Place]:
    return places_in(document.at(document.body_path(scope)))


def layered(cards: Mapping[str, Card], links: Sequence[Link]) -> dict[str, Place]:
    return {node: area[:2] for node, area in grouped(cards, links, {}, {}).items()}


def grouped(
    cards: Mapping[str, Card], links: Sequence[Link], groups: Mapping[str, Sequence[str]], empty: Mapping[str, Place]
) -> dict[str, Area]:
    """A tidy area for each card and group. A group is laid out on its own, and then stands among the rest as a block.

    `groups` has each one's cards and groups, the innermost first, and `empty` the size of one that holds nothing.
    """
    sizes: dict[str, Place] = {node: (WIDTH, card.height) for node, card in cards.items()}
    blocks = {node: node for node in cards}  # the outermost that each card or group is in so far
    places: dict[str, Place] = dict.fromkeys(cards, (0, 0))  # within that block
    levels = [(cards[e.source].output_level(e.port), cards[e.target].input_level(e.field)) for e in links]

    def join(members: Sequence[str], name: str, inset: Place) -> Place:
        inside = set(members)
        edges = [
            layering.Edge(a, b, leaves + places[link.source][1], enters + places[link.target][1])
            for link, (leaves, enters) in zip(links, levels, strict=True)
            if (a := blocks[link.source]) in inside and (b := blocks[link.target]) in inside and a != b
        ]
        found = layering.layered({each: sizes[each] for each in members}, edges, blocks.get(OUTPUT, ""))
        left, top = min(x for x, _ in found.values()) - inset[0], min(y for _, y in found.values()) - inset[1]
        for each, block in blocks.items():
            if block in inside:
                places[each] = places[each][0] + found[block][0] - left, places[each][1] + found[block][1] - top
                blocks[each] = name
        right, bottom = (max(found[each][axis] + sizes[each][axis] for each in members) for axis in (0, 1))
        return right - left + MARGIN, bottom - top + MARGIN

    for name, held in groups.items():
        members = [each for each in held if blocks.get(each) == each]
        sizes[name] = join(members, name, (MARGIN, MARGIN + TITLE)) if members else empty[name]
        blocks[name], places[name] = name, (0, 0)
    join([each for each, block in blocks.items() if each == block], "", (0, 0))
    return {each: (*place, *sizes[each]) for each, place in places.items()}


def aligned(areas: Mapping[str, Area], axis: int, share: float) -> dict[str, Place]:
    """In one line along `axis`: by their starts for a `share` of 0, and by their ends for 1. None covers another."""
    low = min(area[axis] for area in areas.values())
    line = low + share * (max(area[axis] + area[axis + 2] for area in areas.values()) - low)
    places, other, floor = {}, 1 - axis, -float("inf")
    for node, area in sorted(areas.items(), key=lambda item: item[1][other]):
        along, across = line - share * area[axis + 2], max(area[other], floor)
        places[node] = (across, along) if axis else (along, across)
        floor = across + area[other + 2] + GAP
    return places


def distributed(areas: Mapping[str, Area], axis: int) -> dict[str, Place]:
    """With equal gaps along `axis`, from the first to the last, or further if they don't fit."""
    ordered = sorted(areas.items(), key=lambda item: item[1][axis])
    at, end = ordered[0][1][axis], max(area[axis] + area[axis + 2] for area in areas.values())
    gap = max((end - at - sum(area[axis + 2] for area in areas.values())) / (len(areas) - 1), GAP)
    places = {}
    for node, area in ordered:
        places[node] = (area[0], at) if axis else (at, area[1])
        at += area[axis + 2] + gap
    return places


def free_shift(new: Sequence[Area], taken: Sequence[Area]) -> float:
    """How far down the `new` areas must go, together, to be clear of the `taken` ones."""
    if not new:
        return 0
    left, top = (min(area[axis] for area in new) for axis in (0, 1))
    right, bottom = (max(area[axis] + area[axis + 2] for area in new) for axis in (0, 1))
    shift = 0.0
    for x, y, width, height in sorted(taken, key=lambda area: area[1]):
        if x < right and left < x + width and y < bottom + shift and top + shift < y + height:
            shift = y + height + GAP - top
    return shift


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
