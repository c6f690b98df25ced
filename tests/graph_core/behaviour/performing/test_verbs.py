"""Picking up, carrying, putting down, touching and pointing."""

import numpy as np
import pytest

import graph_core as kt
from graph_core.replay.worlds import HeardWorld
from graph_core.world.world import World
from tests.graph_core.behaviour.performing.bars import (
    SHELF,
    TABLE,
    cup,
    finish,
    in_hand,
    joint,
    kitchen,
    script,
    warnings,
)
from tests.graph_core.behaviour.performing.skins import Skin, distances
from tests.graph_core.world.worlds import TICK, alone, box, run, said, scene_of


def holding_the_cup(**objects):
    world, me = kitchen(**objects)
    me.pick_up("cup")
    assert not warnings(finish(world, me))
    return world, me


def test_a_carried_cup_keeps_its_place_in_the_hand_stays_upright_and_is_seen_where_it_is():
    people = {"me": {"knows": ["*"]}, "you": {"position": [-2, 0, -2.6], "vision": {"resolution": [256, 256]}}}
    world = World(scene_of({"table": TABLE, "cup": cup()}, people).setup)
    me, thing, offsets, places = world.characters["me"], world.objects["cup"], [], []
    me.pick_up("cup")
    me.walk_to([-2, -1.5])
    events = []
    while "walk_to" not in said(events, "arrived"):
        assert world.time < 15
        events += world.step(TICK)
        places.append(thing.position)
        offsets += [in_hand(me, "right", thing)] * bool(me.holding)
        assert np.abs(thing.rotation[::2]).max() < 0.01
    assert np.ptp(offsets, axis=0).max() < 1e-5
    assert np.abs(np.diff(places, 2, axis=0)).max() < 0.006
    run(world, 0.5)
    assert world.characters["you"].memory["cup"].position == pytest.approx(thing.position, abs=0.02)
    assert me.memory["cup"].position == pytest.approx(thing.position)
    assert not [event for event in events if event.character == "me" and event.name in ("cup", "unreachable")]


def test_a_cup_behind_a_screen_is_seen_from_elsewhere_before_a_hand_moves():
    world, me = kitchen(cup=cup(0, 0.95, 0.8), screen=box(0, 0.5, (0.7, 0.9, 0.03), 0.95, movable=False))
    me.pick_up("cup")
    pixels = []
    events = finish(world, me, lambda: me.get("reach/right_reach") and pixels.append(me.vision.visible.get("cup", 0)))
    assert pixels[0] >= 4
    assert me.position[2] > 0.6
    assert (list(me.holding.values()), warnings(events)) == (["cup"], [])


def test_a_cup_that_has_gone_is_searched_for_and_never_reached_for():
    world, me = kitchen(shelf=SHELF)
    world.remove("cup")
    me.pick_up("cup")
    poses = []
    events = finish(world, me, lambda: poses.append([me.heading, me.position[0], me.get("reach/right_reach")]))
    headings, xs, reaches = np.transpose(poses)
    assert [(event.name, round(event.time)) for event in events if event.kind == "warning"] == [("not_found", 30)]
    assert len(set(headings // 60)) >= 6
    assert xs.min() < -1
    assert not reaches.any()


def test_a_cup_that_it_has_never_seen_is_found_by_turning_round():
    world, me = kitchen(knows=(), shelf=SHELF, cup=cup(-1.85, 1.1, 0))
    me.pick_up("cup", "left")
    assert (warnings(finish(world, me)), me.holding) == ([], {"left": "cup"})


@pytest.mark.parametrize(
    ("where", "expected"),
    [([0.2, 0.95, 0.5], [0.2, 0.95, 0.5]), ([0.2, 1.3, 0.5], [0.2, 0.95, 0.5]), ([-0.3, -0.6], [-0.3, 0, -0.6])],
)
def test_what_is_put_at_a_point_comes_to_rest_under_it(where, expected):
    world, me = holding_the_cup()
    me.put_down(where)
    assert not warnings(finish(world, me))
    assert world.objects["cup"].position == pytest.approx(expected, abs=0.002)
    assert me.holding == {}


def test_a_place_to_put_it_may_be_an_object_or_a_vague_location():
    world, me = holding_the_cup(shelf=SHELF, plate=box(0.1, 0.5, (0.2, 0.02, 0.2), 0.95))
    thing, saved = world.objects["cup"], world.snapshot()
    for where, place, height in [
        ("plate", "near plate", 0.97),
        ("on table and left_of plate", "left_of plate", 0.95),
        ("very near shelf and front_of shelf", "near shelf and front_of shelf", 0),
        (None, "near *me", 0.95),
    ]:
        world.restore(saved)
        me.put_down(where)
        assert not warnings(finish(world, me))
        assert thing.position[1] == pytest.approx(height, abs=0.002)
        assert me.membership(place, [thing.position[::2]])[0] > 0.85


def test_a_tray_takes_both_hands_and_what_stands_on_it():
    world, me = kitchen(tray=box(0, 0.5, (0.36, 0.025, 0.26), 0.95), cup=cup(0.05, 0.975, 0.5))
    me.pick_up("tray")
    finish(world, me)
    assert me.holding == {"left": "tray", "right": "tray"}
    me.put_down([0.2, 0.95, 0.52])
    assert not warnings(finish(world, me))
    assert world.objects["cup"].position == pytest.approx([0.25, 0.975, 0.52], abs=0.01)


@pytest.mark.parametrize("target", ["cup", "table"])
def test_a_touch_meets_the_surface_and_moves_nothing(target):
    world, me = kitchen()
    skin, gaps = Skin(me), []
    me.touch(target)
    assert not warnings(finish(world, me, lambda: gaps.append(distances(world.objects[target], skin.points).min())))
    assert min(gaps) == pytest.approx(0, abs=0.004)
    assert world.objects["cup"].position.tolist() == [-0.15, 0.95, 0.42]


def test_it_points_with_the_free_hand_and_turns_to_what_is_behind_it():
    world, me = holding_the_cup()
    me.point_at([1, 1.5, -4], seconds=0.3)
    misses = []

    def look():
        base, tip = (joint(me, f"left_index_{bone}")[0] for bone in (1, 3))
        wanted = np.array([1, 1.5, -4]) - base
        misses.append(
            np.degrees(np.arccos((tip - base) @ wanted / np.linalg.norm(tip - base) / np.linalg.norm(wanted)))
        )

    assert not warnings(finish(world, me, look))
    assert min(misses) < 3
    assert (me.holding, me.get("reach/left_reach")) == ({"right": "cup"}, 0)


def test_what_cannot_be_done_is_a_warning():
    pen = {f"wall_{n}": box(3 + x, z, size) for n, (x, z, size) in enumerate(_WALLS)}
    world, me = kitchen(jar=cup(0.1), high=cup(0, 2.6), penned=cup(3, 0.5, 0), **pen)
    me.put_down()
    me.pick_up("high", walk=False)
    me.pick_up("cup", "right")
    me.pick_up("jar", "right")
    me.put_down("on table and behind *me and not near *me and near table and very near *me and front_of *me")
    me.touch("penned")
    assert warnings(finish(world, me)) == ["not_held", "out_of_reach", "hands_full", "no_room", "unreachable"]
    assert me.holding == {"right": "cup"}


_WALLS = [(-1.2, 0, (0.1, 0.4, 2.5)), (1.2, 0, (0.1, 0.4, 2.5)), (0, -1.2, (2.5, 0.4, 0.1)), (0, 1.2, (2.5, 0.4, 0.1))]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda me: me.pick_up("cap"), 'did you mean "cup"'),
        (lambda me: me.pick_up("table"), "can't be picked up"),
        (lambda me: me.pick_up("me"), 'no object "me"'),
        (lambda me: me.pick_up(None), "no object"),
        (lambda me: me.pick_up("cup", "lef"), 'did you mean "left"'),
        (lambda me: me.put_down("tabel"), 'did you mean "table"'),
        (lambda me: me.put_down("on table and nigh cup"), "line 1"),
        (lambda me: me.put_down([0, np.nan, 0]), "a place to put it"),
        (lambda me: me.touch([1, 2]), "a target"),
        (lambda me: me.point_at("cup", seconds=-1), "seconds"),
    ],
)
def test_a_bad_order_raises_and_changes_nothing(call, message):
    _, me = kitchen()
    with pytest.raises(kt.KinetreeError, match=message):
        call(me)
    assert not me.performing


def test_a_held_thing_can_be_taken_away_and_falls_if_its_carrier_goes():
    world, me = holding_the_cup()
    saved, thing = world.snapshot(), world.objects["cup"]
    world.move("cup", [0.3, 0.95, 0.6])
    run(world, 1.2)
    assert (me.holding, thing.position.tolist(), me.get("reach/right_reach")) == ({}, [0.3, 0.95, 0.6], 0)
    for leave in (me.reset, lambda: world.remove("me")):
        world.restore(saved)
        me.place([0, 0, -1])
        world.step(TICK)
        leave()
        world.step(TICK)
        assert thing.position[1] == pytest.approx(0, abs=1e-6)
    world.restore(saved)
    world.remove("cup")
    run(world, 1.2)
    assert (me.holding, me.get("reach/right_reach")) == ({}, 0)


def test_a_graph_that_loses_its_reach_stage_lets_go():
    world, me = holding_the_cup()
    me.use(kt.load("builtin:mannequin"))
    assert warnings(run(world, 0.1)) == ["out_of_reach"]
    assert (me.holding, me.performing) == ({}, False)
    assert world.objects["cup"].position[1] == pytest.approx(0.95, abs=1e-6)


def test_snapshots_and_heard_inputs_repeat_it_exactly():
    world = HeardWorld(scene_of({"table": TABLE, "shelf": SHELF, "cup": cup()}, {"me": {"knows": ["*"]}}).setup)
    me, heard, saved = world.characters["me"], [], [world.snapshot()]
    world.hear = lambda given, _: heard.append(given)
    me.pick_up("cup")
    me.put_down("shelf")
    for _ in range(4):
        world.step(1.9)
        saved.append(world.snapshot())

    def state():
        return me.positions.tolist(), world.objects["cup"].position.tolist(), me.holding

    world.hear, end = None, state()
    assert world.objects["cup"].position[0] < -1.5
    for number in (1, 3):
        world.restore(saved[number])
        for _ in range(4 - number):
            world.step(1.9)
        assert state() == end
    world.restore(saved[0])
    for given in heard:
        given.apply(world)
    assert state() == end


@pytest.mark.parametrize("where", ["near ball", "shelf"])
def test_a_place_that_it_has_never_seen_is_looked_for(where):
    ball = {"shape": "sphere", "size": [0.2, 0.2, 0.2], "position": [-1.95, 1.1, -0.3]}
    world, me = kitchen(knows=["table", "cup"], shelf=SHELF, ball=ball)
    me.pick_up("cup")
    me.put_down(where)
    hands = []
    assert not warnings(finish(world, me, lambda: hands.append(joint(me, "left_hand")[0].copy())))
    assert world.objects["cup"].position[:2] == pytest.approx([-2, 1.1], abs=0.25)
    # The free hand isn't jerked as the feet come to rest.
    assert np.linalg.norm(np.diff(hands, 2, axis=0), axis=1).max() * 60**2 < 40


def test_the_body_goes_down_to_the_floor_without_a_drop():
    world, me = alone({"cup": cup(0.2, 0, 0.4)}, knows=["*"])
    me.perform(script('<LeftHand><Manipulate object="cup"><Pause/></Manipulate></LeftHand>', cup="movable"))
    heads = []
    assert not warnings(finish(world, me, lambda: heads.append(joint(me, "head")[0].copy())))
    assert np.min(heads, axis=0)[1] < 1
    assert np.linalg.norm(np.diff(heads, 2, axis=0), axis=1).max() * 60**2 < 45
