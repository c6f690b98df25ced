"""Seeded graphs of every node type. These also run with bounds checks on; benchmarks/random_graphs.py tries many."""

import random

import pytest

from graph_core.document.library import node_types
from tests.graph_core.runtime.random_graphs import BODIES, Maker, any_kinds, chain, fox, mannequin, stir, try_out


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_gives_finite_poses_replays_exactly_and_takes_up_any_other(seed):
    actor, _ = try_out(Maker(seed, chain()).graph(any_kinds(seed, 20)), seed, 25)
    actor.use(Maker(seed + 1, chain()).graph(any_kinds(seed + 1, 20)))
    stir(actor, random.Random(2), 15)


@pytest.mark.parametrize("kind", node_types())
def test_each_type_of_node_plays_and_stays_finite(kind):
    assert any(kind in try_out(Maker(seed, mannequin()).graph([kind]), seed, 15)[1] for seed in range(8))


@pytest.mark.parametrize("body", [*BODIES[1:], fox], ids=lambda body: body.__name__)
def test_every_type_of_node_on_an_odd_body_is_refused_or_finite(body, request):
    made, kinds = body(request.getfixturevalue("data")) if body is fox else body(), list(node_types())
    for seed in range(6):
        assert try_out(Maker(seed, made).graph(kinds[seed::6]), seed, 10)[1]
