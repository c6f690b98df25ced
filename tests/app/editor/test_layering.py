import itertools
import random

import pytest
from PySide6.QtCore import QRectF

from app.editor.canvas.layering import Edge, layered


def crossings(places, edges):
    """Of wires between neighbouring columns: two cross where their order at one end is not that at the other."""
    wires = [(places[e.source][0], places[e.source][1] + e.leaves, places[e.target][1] + e.enters) for e in edges]
    return sum(a[0] == b[0] and (a[1] - b[1]) * (a[2] - b[2]) < 0 for a, b in itertools.combinations(wires, 2))


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_in_any_order_has_no_crossing_and_no_overlap(seed):
    dice = random.Random(seed)
    sizes = {str(n): (100, dice.randint(60, 200)) for n in dice.sample(range(50), 50)}
    edges = [Edge(str(n), str(dice.randrange(n)), 30, n) for n in range(1, 50)]
    places = layered(sizes, dice.sample(edges, len(edges)), "0")
    assert crossings(places, edges) == 0
    areas = [QRectF(x, y, *sizes[name]) for name, (x, y) in places.items()]
    assert not any(a.intersects(b) for a, b in itertools.combinations(areas, 2))
    assert all(places[edge.source][0] < places[edge.target][0] for edge in edges)


def test_a_shared_source_moves_between_the_nodes_that_it_feeds():
    edges = [Edge("x", "top", 30, 20), Edge("y", "top", 30, 40)]
    edges += [Edge(source, target, 30, 30) for source, target in ("sx", "ax", "sy", "by")]
    places = layered(dict.fromkeys(["top", *"xysab"], (100, 60)), edges, "top")
    assert places["a"][1] < places["s"][1] < places["b"][1] and crossings(places, edges) == 0
