import numpy as np
import pytest

from graph_core.world import insight
from graph_core.world.sight.camera import Picture
from tests.graph_core.world.worlds import STATUE, TICK, alone, box, run, said


def watching(objects, **fields):
    return alone(objects, graph=STATUE, **fields)


def test_memory_holds_only_what_was_seen_or_told():
    objects = {"ahead": box(0, 4), "behind": box(0, -4), "told": box(3, -4, tags=["landmark"])}
    world, me = watching(objects, knows=["landmark"])
    assert list(me.memory) == ["told"]
    assert [(event.kind, event.name, event.character) for event in world.step(TICK)] == [("added", "ahead", "me")]
    assert "behind" not in me.memory and me.memory.get("behind") is None
    with pytest.raises(KeyError, match="behind"):
        me.memory["behind"]


def test_what_a_new_wall_screens_is_kept_with_its_time():
    world, me = watching({"cube": box(0, 4.5)})
    run(world, 1)
    seen = me.memory["cube"].time
    world.add("wall", size=[4, 3, 0.2], position=[0, 0, 2])
    world.move("cube", [0.2, 0, 5])
    run(world, 1)
    assert "cube" not in me.vision.visible and me.memory["cube"].time == seen == pytest.approx(0.9)
    assert me.memory["cube"].position.tolist() == [0, 0, 4.5]


@pytest.mark.parametrize("ticks", range(1, 7))
def test_what_is_deleted_in_view_is_invalidated_within_a_tenth_of_a_second(ticks):
    world, me = watching({"cube": box(0, 4.5)})
    run(world, ticks * TICK)
    world.remove("cube")
    assert said(run(world, 0.1), "invalidated") == ["cube"] and not me.memory


def test_a_ghost_of_under_four_pixels_is_kept():
    world, me = watching({"speck": box(0.08, 10, (0.15, 0.3, 0.01), y=1.5)})
    run(world, 0.1)
    assert me.vision.visible == {"speck": 2}
    world.remove("speck")
    run(world, 0.3)
    assert "speck" in me.memory


def test_velocity_is_measured_only_between_looks_in_a_row():
    world, me = watching({"cart": box(-1, 5)})
    world.step(TICK)
    assert not me.memory["cart"].velocity.any()
    for _ in range(60):
        world.move("cart", [world.time - 1, 0, 5])
        world.step(TICK)
    assert me.memory["cart"].velocity == pytest.approx([1, 0, 0], abs=0.01)
    me.place(heading=180)
    run(world, 0.3)
    world.move("cart", [2, 0, 5])
    me.place(heading=0)
    run(world, 0.1)
    assert me.memory["cart"].position[0] == 2 and not me.memory["cart"].velocity.any()


def test_moved_is_told_once_small_moves_add_up():
    world, _ = watching({"cube": box(0, 4)})
    run(world, 0.1)
    told = []
    for change in [{"position": [0.015, 0, 4]}, {"position": [0.03, 0, 4]}, {"heading": 1.5}, {"heading": 3}]:
        world.move("cube", **change)
        told.append(len(said(run(world, 0.1), "moved")))
    assert told == [0, 1, 0, 1]


def test_a_timeout_forgets_all_but_the_static_and_is_set_by_tag():
    objects = {"cube": box(0, 4), "wall": box(2, 4, tags=["static"]), "cup": box(-2, 4, tags=["small"])}
    world, me = watching(objects, forgetting={"timeout": 5, "timeouts": {"small": 1}})
    run(world, 2.05)
    me.place(heading=180)
    assert me.memory["cube"].time == pytest.approx(2)
    assert said(run(world, 4.85), "forgotten") == ["cup"] and "cube" in me.memory
    assert said(run(world, 0.3), "forgotten") == ["cube"] and list(me.memory) == ["wall"]


def test_a_capacity_drops_the_oldest_and_of_those_the_lowest_ids_but_nothing_in_view():
    objects = {"a": box(-1, 4), "b": box(1, 4), "c": box(2.5, 4), "d": box(-1, -4), "e": box(1, -4)}
    world, me = watching(objects, forgetting={"capacity": 3})
    run(world, 0.1)
    me.place(heading=180)
    assert said(run(world, 0.1), "forgotten") == ["a", "b"]
    world, me = watching(objects, forgetting={"capacity": 1})
    run(world, 0.2)
    assert list(me.memory) == ["a", "b", "c"]


def test_prediction_moves_the_planners_obstacle_but_not_the_record():
    world, me = watching({"cart": box(-1, 5)}, forgetting={"predict": 1})
    for _ in range(61):
        world.move("cart", [world.time - 1, 0, 5])
        world.step(TICK)
    me.place(heading=180)
    ahead = []
    for _ in range(3):
        run(world, 0.5)
        ahead.append(me._mind.footprints(world._stage, world.time - TICK)[0, 0])
    assert ahead == pytest.approx([0.5, 1, 1], abs=0.01) and me.memory["cart"].position[0] == pytest.approx(0)


def test_the_image_from_memory_is_what_drawing_every_record_gives():
    random = np.random.default_rng(1)
    places = random.uniform([-8, 3], [8, 14], (2, 40, 2)).tolist()
    world, me = watching(
        {
            f"box {index}": box(*place, (1, 1 + index / 99, 1), heading=index * 20)
            for index, place in enumerate(places[0])
        }
    )
    run(world, 0.1)
    for index in range(0, 40, 2):
        world.move(f"box {index}", [places[1][index][0], 0, -places[1][index][1]])
    before = me._mind.senses.memory.rows
    run(world, 0.1)
    senses = me._mind.senses
    whole = Picture.blank(senses.camera)
    whole.draw(before[~np.isin(before[:, 0], senses.visible)], world._stage.catalogue.bank)
    whole.draw(world._stage.rows[senses.visible - 1], world._stage.catalogue.bank)
    assert (insight.expected_image(me) == whole.image).all() and (
        insight.expected_image(me) != senses.image
    ).sum() > 200
