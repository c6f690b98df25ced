from random import Random

import numpy as np
import pytest

from graph_core.errors import KinetreeError
from graph_core.world.vague import Kind, RuleError, Thing, Things, membership, parse_place, place_grid
from tests.graph_core.world.vague.gallery import BOX, ME, random_place, random_thing

TURNED = BOX._replace(heading=30, centre=(1, 2))


def at(text, point, *things, agent=None):
    return membership(parse_place(text), [point], Things(things), agent)[0]


@pytest.mark.parametrize(
    ("text", "box", "other", "point", "expected"),
    [
        ("near B", BOX, (9, 9), (2, 0), 1),
        ("near B", BOX, (9, 9), (4, 0), 0.5),
        ("near B", BOX, (9, 9), (0, 2), 0.5),
        ("near B", BOX, (9, 9), (2, 2), 0.3820),
        ("very near B", BOX, (9, 9), (2, 2), 0.1459),
        ("far B", BOX, (9, 9), (2, 2), 0.6180),
        ("front_of B", BOX, (9, 9), (0, 100), 1),
        ("front_of B", BOX, (9, 9), (3, 1), 0.7071),
        ("front_of B", BOX, (9, 9), (0, -1), 0),
        ("behind B", BOX, (9, 9), (-2, -1), 0.8944),
        ("left_of B", BOX, (9, 9), (2, 1.5), 0.7071),
        ("right_of B", BOX, (9, 9), (-4, 1), 0.9701),
        ("front_of B", BOX._replace(heading=90), (9, 9), (1, 3), 0.7071),
        ("near B", TURNED, (9, 9), (3, 3), 0.5175),
        ("front_of B", TURNED, (9, 9), (4, 2), 0.8826),
        ("d_front_of B asb O", BOX, (4, 4), (3, 0), 0.8944),
        ("d_left_of B asb O", BOX, (0, 5), (-2, 0), 1),
        ("between B and O", BOX, (0, 6), (2, 3), 0.8944),
        ("d_front_of B asb O", BOX, (0, 0), (0, -2), 1),
        ("near B", BOX._replace(near=0, far=4), (9, 9), (0, 1), 0.75),
        ("near B", BOX._replace(depth=0.01), (9, 9), (0, 0.4), 0.5),
        ("near B", BOX._replace(kind=Kind.CHARACTER), (9, 9), (2, 0), 0.5),
        ("front_of B or behind B and far B", BOX, (9, 9), (0, 1), 1),
        ("not very near B", BOX, (9, 9), (4, 0), 0.75),
        ("very not near B", BOX, (9, 9), (4, 0), 0.25),
    ],
)
def test_membership_has_its_worked_value(text, box, other, point, expected):
    assert at(text, point, box, Thing(2, "O", other)) == pytest.approx(expected, abs=1e-4)


def test_random_places_agree_with_the_definitions():
    random = Random(1)
    for _ in range(150):
        things = [random_thing(random, number, name) for number, name in enumerate("abc")]
        text, expected = random_place(random, things)
        points = [(random.uniform(-6, 6), random.uniform(-6, 6)) for _ in range(random.choice([5, 300]))]
        values = membership(parse_place(text), points, Things(things))
        assert values == pytest.approx([expected(point) for point in points], abs=1e-7), text


def test_a_tag_stands_for_the_best_fit_at_each_point_and_a_name_comes_first():
    other = Thing(2, "C", (20, 0), tags=("exhibit",))
    assert list(membership(parse_place("near exhibit"), [[4, 0], [20, 0]], Things([BOX, other]))) == [0.5, 1]
    assert at("near exhibit", (0, 0), BOX, Thing(3, "exhibit", (50, 0))) == 0


def test_what_is_unknown_gives_zero_even_under_not():
    assert at("not near ghost or near B", (0, 0), BOX) == 0
    assert at("far nearest", (0, 0), agent=ME) == 0


def test_the_agent_and_the_nearest_are_places_only_for_a_character():
    assert at("near *me", (2, 0), agent=ME) == at("near nearest", (4, 0), BOX, agent=ME) == 0.5
    assert at("near guide", (2, 0), agent=ME) == 0.5
    with pytest.raises(RuleError, match=r'line 1, column 16: "\*me" has a meaning only for a character'):
        at("near x or near *me", (0, 0), BOX)


@pytest.mark.parametrize("points", [[[1, 2, 3]], [[np.nan, 0]], "here", [[1], [2, 3]], 4, None])
def test_bad_points_are_refused(points):
    with pytest.raises(KinetreeError, match=r"list of \(x, z\)"):
        membership(parse_place("near B"), points, Things([BOX]))


@pytest.mark.parametrize("change", [{"near": 3}, {"near": -1}, {"width": np.inf}, {"centre": (np.nan, 0)}])
def test_bad_things_are_refused_by_name(change):
    with pytest.raises(KinetreeError, match='"B"'):
        Things([BOX._replace(**change)])


def test_a_grid_has_z_down_its_rows_and_world_aligned_cells():
    grid = place_grid(parse_place("near B"), Things([BOX._replace(centre=(10, -5))]))
    assert grid.window == pytest.approx((4, -8, 16, -2))
    assert grid.centroid == pytest.approx((10, -5))
    assert grid.values[30, 100] == pytest.approx((3 - np.hypot(4.05 / 2, 0.05)) / 2)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("front_of B", (0, 2.9), (0, 3.1)),
        ("far B", (0, 5.9), (0, 6.1)),
        ("not (near B and behind B)", (11.8, 0), (12.2, 0)),
        ("between B and O", (9.8, 10), (10.2, 10)),
    ],
)
def test_a_bounded_place_ends_where_its_references_do(text, inside, outside):
    things = Things([BOX, Thing(2, "O", (0, 20))])
    for (x, z), expected in [(inside, True), (outside, False)]:
        grid = place_grid(parse_place(text), things, window=(x, z, x, z), bounded=True)
        assert (grid.values[0, 0] > 0) == expected


def test_a_vast_window_gets_larger_cells_and_an_unknown_place_no_centroid():
    grid = place_grid(parse_place("near ghost"), Things([]), window=(-1e6, -1e6, 1e6, 1e6))
    assert grid.values.size <= 250_000
    assert grid.centroid is None
