import math
from random import Random

import numpy as np
import pytest

from graph_core.world.vague import Kind, Settings, Thing, Things, evaluate, parse_condition, parse_rules, truth
from graph_core.world.vague.sampling import Zone, cells_in
from tests.graph_core.world.vague import gallery
from tests.graph_core.world.vague.gallery import AVATAR, BOX, GUIDE_RULES, ME

GUIDE = ME._replace(centre=(4, 3))


def run(text, *things, agent=ME, **settings):
    return evaluate(parse_rules(text), Things(things), agent, Settings(**settings))


@pytest.mark.parametrize("cell", [0.1, 0.05])
def test_an_obstacle_ahead_on_the_left_sends_the_guide_right(cell):
    result = run(GUIDE_RULES, Thing(1, "post", (1, 2)), cell=cell)
    assert result.truths == pytest.approx([0.4472, 0, 0], abs=1e-4)
    assert result.orders["move_to"].target == pytest.approx((-1.49, 0), abs=0.01)


@pytest.mark.parametrize(
    ("x", "repaired", "expected"), [(0, True, [0.2425, 0]), (0, False, [0, 0]), (-0.1, True, [0, 0.2425])]
)
def test_an_obstacle_dead_ahead_is_given_a_side(x, repaired, expected):
    result = run(GUIDE_RULES, Thing(1, "post", (x, 2)), dead_ahead=repaired)
    assert result.truths[:2] == pytest.approx(expected, abs=1e-4)
    assert bool(result.orders) == repaired


def test_opposed_rules_are_weighed_by_their_truths():
    text = "if a near *me then move_to right_of *me if b near *me then move_to left_of *me"
    result = run(text, Thing(1, "a", (0, 1.4)), Thing(2, "b", (0, -2.2)))
    assert result.truths == pytest.approx([0.8, 0.4])
    assert result.orders["move_to"].centroid == pytest.approx((-0.5, 0), abs=0.01)
    assert result.membership("move_to", [[-1, 0], [1, 0], [-3.1, 0]]) == pytest.approx([0.8, 0.4, 0])
    assert result.grid(1).centroid == pytest.approx((1.49, 0), abs=0.01)
    assert result.grid("move_to", window=(-2, 0, -1, 1)).centroid == result.orders["move_to"].centroid


def test_the_guide_stands_beside_the_exhibit_and_not_in_it():
    result = run(GUIDE_RULES, BOX, AVATAR, agent=GUIDE)
    assert result.firings[2] == (pytest.approx(0.5), {"exhibit": 1, "avatar": 2})
    assert result.orders["move_to"].centroid == pytest.approx((0, -0.48), abs=0.01)
    assert result.orders["move_to"].target == pytest.approx((2.15, 0.05))
    raw = run(GUIDE_RULES, BOX, AVATAR, agent=GUIDE, usable=False).orders["move_to"]
    assert raw.target == pytest.approx((0, -0.48), abs=0.01)


def test_rules_follow_what_the_agent_knows_and_not_the_scene():
    scene = Things([BOX, AVATAR])
    memory, rules = scene.copy(), parse_rules(GUIDE_RULES)
    scene.centres[0] = 9, 9
    assert evaluate(rules, memory, GUIDE).orders["move_to"].target == pytest.approx((2.15, 0.05))
    memory.known[0] = False
    result = evaluate(rules, memory, GUIDE)
    assert (result.truths[2], result.orders, result.grid("move_to").centroid) == (0, {}, None)


@pytest.mark.parametrize(("reach", "expected"), [(5, -2.87), (10, -5.82)])
def test_an_unbounded_centroid_moves_with_the_size_of_the_grid(reach, expected):
    order = run("if *me near *me then move_to right_of *me", bounded=False, reach=reach).orders["move_to"]
    assert order.target == pytest.approx((expected, 0), abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "if not ghost near *me then face near B",
        "if B near *me then face near B or near ghost",
        "if B near *me then face front_of B and behind B",
    ],
)
def test_nothing_firing_is_no_order(text):
    assert run(text, BOX).orders == {}


def test_a_thing_with_no_finite_place_is_unknown():
    things = Things([BOX])
    things.centres[0] = np.nan
    result = evaluate(parse_rules("if B far *me then face far B if nearest far *me then face near *me"), things, ME)
    assert (result.truths, result.orders) == ([0, 0], {})


def test_each_effector_has_its_own_result_with_a_height_to_look_at():
    result = run("if B near *me then look_at near avatar if B near *me then point_at near B", BOX, AVATAR)
    look, point = result.orders["look_at"], result.orders["point_at"]
    assert (*look.target, look.height, *point.target, point.height) == pytest.approx((0, 2, 1.6, 0, 0, 0.9))


def test_a_tag_keeps_its_best_match_throughout_the_rule_and_ties_go_to_the_lower_id():
    posts = [Thing(n, f"post {n}", centre, tags=("post",)) for n, centre in [(7, (2, 0)), (3, (0, 2.5)), (5, (-2, 0))]]
    result = run("if post near *me then face near post", *posts)
    assert result.firings[0] == (0.5, {"post": 5})
    assert result.orders["face"].target == pytest.approx((-2, 0))


def test_many_tags_of_many_things_are_narrowed_to_those_close_by():
    things = Things(Thing(n, f"t{n}", (500 - n, 0), tags=("a", "b", "c", "d")) for n in range(500))
    assert truth(parse_condition("a near *me and b near c and d near a"), things, ME) == 1


def test_a_subject_is_inherited_through_brackets():
    things = Things([Thing(1, "a", (0, 2)), Thing(2, "b", (0, 2.5))])
    assert truth(parse_condition("(a far *me or b behind *me) or not far *me"), things, ME) == 0.5
    assert truth(parse_condition("(a behind *me or b behind *me) or near *me"), things, ME) == 0.25


def test_nearest_goes_by_rectangle_and_skips_regions_the_agent_and_what_another_rule_names():
    wall, post = Thing(1, "wall", (9, 1), width=20, depth=0.2), Thing(2, "post", (0, -2))
    things = wall, post, Thing(3, "rug", kind=Kind.REGION), ME
    dodge = "if nearest near *me then move_to far nearest "
    for other, expected in [("far *me then move_to", 2), ("near *me then move_to", 1), ("far *me then face", 1)]:
        assert run(f"{dodge} if wall {other} near wall", *things).firings[0].things == {"nearest": expected}


def test_a_region_can_be_stood_in_but_a_person_or_a_covered_place_cannot():
    text = "if *me near *me then move_to near x"
    assert run(text, Thing(1, "x", (5, 0), kind=Kind.REGION)).orders["move_to"].target == pytest.approx((5, 0))
    assert run(text, Thing(1, "x", (5, 0), kind=Kind.CHARACTER)).orders["move_to"].target[0] == pytest.approx(3.85)
    assert run(text, Thing(1, "x", (5, 0)), Thing(2, "block", (5, 0), width=9, depth=9)).orders == {}
    order = run(text, Thing(1, "x", (5, 0)), free=lambda points: points[:, 0] > 5.5).orders["move_to"]
    assert order.target[0] == pytest.approx(5.55)


@pytest.mark.parametrize("length", [10, 1000, 1e6])
def test_a_long_wall_costs_no_more_than_its_area(length):
    xs, _ = cells_in([Zone(0, 0, math.radians(45), 3 * length, 0.6)], 0.1)
    assert len(xs) == pytest.approx(math.pi * 30 * 0.6 / 0.01, rel=0.02) if length == 10 else len(xs) <= 20_003
    if length <= 1000:
        order = run("if *me near *me then face near wall", Thing(1, "wall", (3, 4), 30, length, 0.2)).orders["face"]
        assert order.target == pytest.approx((3, 4), abs=length / 100)


def test_random_rules_give_the_centroid_of_a_full_grid_and_a_target_that_is_clear():
    random, orders = Random(2), 0
    for _ in range(60):
        things = [gallery.random_thing(random, number, name) for number, name in enumerate("abc")]
        places = [gallery.random_place(random, things, 2)[0] for _ in range(2)]
        result = run("".join(f"if *me far a then move_to {place}\n" for place in places), *things, cell=0.4)
        grid = result.grid("move_to", window=(-50, -50, 50, 50))
        if order := result.orders.get("move_to"):
            orders += 1
            zs, xs = (np.indices(grid.values.shape) + 0.5) * 0.4 - 50
            assert order.centroid == pytest.approx([np.average(each, weights=grid.values) for each in (xs, zs)])
            for thing in things:
                local = np.abs(gallery.prototype(thing, gallery.axes(thing)[0], order.target))
                gap = np.hypot(*(np.maximum(local - 0.5, 0) * gallery.sides(thing)))
                assert gap >= 0.35 - 1e-6 or thing.kind == Kind.REGION
    assert orders > 40
