import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import graph_core as kt
from graph_core.world.navigation import footprints, planner, search
from graph_core.world.sight import things
from graph_core.world.sight.forms import Form, FormBank, Level
from graph_core.world.sight.forms import box as box_form
from graph_core.world.world import World
from tests.graph_core.world.worlds import STATUE, TICK, alone, box, length, room, run, said, scene_of, walk

BLIND = {"range": 0.1}


def dead_end():
    walls = {f"wall {x} {z}": box(x, z, (0.2, 2.5, 2)) for x in (-1.5, 1.5) for z in (3, 5, 7, 9)}
    return walls | {f"end {x}": box(x, 10, (1.6, 2.5, 0.2)) for x in (-0.8, 0.8)}


def pen(x, z):
    sides = {f"side {dx}": box(x + dx, z, (0.2, 1, 3.2)) for dx in (-1.5, 1.5)}
    return sides | {f"end {dz}": box(x, z + dz, (3.2, 1, 0.2)) for dz in (-1.5, 1.5)}


def test_a_table_moved_behind_its_back_stays_in_memory_and_in_the_plan_until_it_looks():
    world, me = alone({"table": box(0, 3, (2, 0.75, 1))})
    run(world, 0.2)
    me.place(heading=180)
    world.move("table", [6, 0, 3])
    me.walk_to([0, 0, 6])
    run(world, 0.2)
    assert me.memory["table"].position.tolist() == [0, 0, 3]
    assert 6.5 < length(me._mind.navigator.path) < 6.9
    me.place([0, 0, 0], heading=0)
    assert said(run(world, 0.1), "invalidated") == ["table"]
    assert length(me._mind.navigator.path) == pytest.approx(6, abs=0.15)
    track, events = walk(world, "me", 10)
    assert said(events, "arrived") == ["walk_to"] and np.abs(track[:, 0]).max() < 0.15


def test_an_unseen_dead_end_is_entered_and_left_again():
    world, _ = alone(dead_end(), vision={"range": 4}, goal=[0, 0, 14])
    track, events = walk(world, "me", 60)
    inside = np.flatnonzero((np.abs(track[:, 0]) < 1.5) & (track[:, 1] > 4.5) & (track[:, 1] < 10))
    assert len(inside) and track[inside[0] :, 1].min() < 2
    assert said(events, "arrived") == ["walk_to"] and length(track) < 30 and room(track, world) > 0.301


def test_a_known_dead_end_is_never_entered():
    world, _ = alone(dead_end(), vision={"range": 4}, goal=[0, 0, 14], knows=["*"])
    track, events = walk(world, "me", 30)
    assert not ((np.abs(track[:, 0]) < 1.5) & (track[:, 1] > 2) & (track[:, 1] < 10)).any()
    assert said(events, "arrived") == ["walk_to"] and length(track) < 17 and room(track, world) > 0.301


@pytest.mark.parametrize("goal", [(0, 0.4), (3, 0), (0.2, -2), (-5, 5)])
def test_it_comes_to_rest_at_the_goal_by_root_motion_alone(goal):
    world, me = alone()
    me.walk_to(goal)
    speeds, travelled = [0.0], 0.0
    for _ in range(500):
        before = me.position
        world.step(TICK)
        speeds.append(me.get("speed"))
        travelled += abs(np.linalg.norm(me.position - before) - np.linalg.norm(me.root_delta.travel))
    assert np.linalg.norm(me.position[::2] - goal) < 0.1 and (me.get("speed"), me.get("turn")) == (0, 0)
    assert travelled < 1e-4 and max(speeds) <= 1.4 and np.abs(np.diff(speeds)).max() <= 1.5 * TICK + 1e-9


def test_two_who_swap_places_pass_on_the_right_with_feasible_requests():
    characters = {"a": {"goal": [0, 0, 8]}, "b": {"position": [0, 0, 8], "heading": 180, "goal": [0, 0, 0]}}
    world = World(scene_of({}, characters).setup)
    a, b = world.characters.values()
    events, places = [], []
    while len(said(events, "arrived")) < 2 and world.time < 15:
        events += world.step(TICK)
        places.append([a.position, b.position])
        for follower in (a._mind.follower, b._mind.follower):
            assert 0 <= follower.speed <= 1.4 and abs(follower.turn) <= 90
    apart = np.linalg.norm(np.diff(places, axis=1), axis=-1)
    assert said(events, "arrived") == ["walk_to"] * 2 and apart.min() > 0.68
    assert places[apart.argmin()][0][0] < 0 < places[apart.argmin()][1][0]


def test_a_slow_walker_is_overtaken():
    characters = {"me": {"goal": [0, 0, 12]}, "slow": {"position": [0, 0, 2], "pace": 0.5, "goal": [0, 0, 20]}}
    world = World(scene_of({}, characters).setup)
    assert said(walk(world, "me", 12)[1], "arrived") == ["walk_to"]


def test_eight_who_cross_a_circle_all_arrive():
    spots = [[4 * np.sin(turn).item(), 0, 4 * np.cos(turn).item()] for turn in np.arange(8) * np.pi / 4]
    characters = {
        str(index): {"position": spots[index], "heading": index * 45 + 180, "goal": spots[index - 4]}
        for index in range(8)
    }
    world, events = World(scene_of({}, characters).setup), []
    while len(said(events, "arrived")) < 8 and world.time < 25:
        events += world.step(0.1)
        places = np.array([each.position for each in world.characters.values()])
        assert (np.linalg.norm(places[:, None] - places, axis=-1) + np.eye(8)).min() > 0.59
    assert len(said(events, "arrived")) == 8


def test_someone_who_blocks_a_door_is_gone_round_by_the_other():
    walls = {
        "left": box(-5.5, 3, (10, 2.5, 0.2)),
        "middle": box(2, 3, (3, 2.5, 0.2)),
        "right": box(9.5, 3, (10, 2.5, 0.2)),
    }
    characters = {"me": {"goal": [0, 0, 6], "knows": ["*"]}, "idler": {"position": [0, 0, 3]}}
    world = World(scene_of(walls, characters).setup)
    track, events = walk(world, "me", 40)
    assert said(events, "arrived") == ["walk_to"] and track[:, 0].max() > 3.7
    assert world.characters["idler"].position == pytest.approx([0, 0, 3], abs=0.02)


def test_no_way_is_said_once_and_tried_again_when_one_opens():
    world, me = alone(pen(0, 5), goal=[0, 0, 5], knows=["*"])
    assert said(run(world, 1), "warning") == ["unreachable"] and np.linalg.norm(me.position) < 0.05
    world.remove("end -1.5")
    assert said(walk(world, "me", 10)[1], "arrived") == ["walk_to"]


@pytest.mark.parametrize("goal", [[0, 0, 4], [9, 0, 0]])
def test_a_goal_inside_an_object_or_outside_the_bounds_is_unreachable(goal):
    world, me = alone({"crate": box(0, 4)}, {"bounds": {"min": [-5, -5], "max": [5, 5]}})
    me.walk_to(goal)
    assert said(run(world, 0.3), "warning") == ["unreachable"]


def test_someone_shut_in_sets_off_once_lifted_out():
    world, me = alone(pen(0, 0), goal=[0, 0, 5], knows=["*"])
    assert said(run(world, 0.3), "warning") == ["unreachable"]
    me.place([0, 0, 3])
    assert said(walk(world, "me", 5)[1], "arrived") == ["walk_to"]


def test_paths_keep_within_the_bounds():
    bounds = {"bounds": {"min": [-2, -1], "max": [8, 7]}}
    world, _ = alone({"wall": box(1, 3, (6, 2, 0.2))}, bounds, goal=[-1, 0, 6], position=[-1, 0, 0])
    track, events = walk(world, "me", 20)
    assert said(events, "arrived") == ["walk_to"] and track[:, 0].max() > 4.3


def test_what_is_bumped_into_is_remembered_and_walked_round():
    world, me = alone({"glass": box(0, 2, (2, 2, 0.05))}, vision=BLIND, goal=[0, 0, 4])
    track, events = walk(world, "me", 20)
    assert "glass" in me.memory and said(events, "arrived") == ["walk_to"]
    assert room(track, world) == pytest.approx(0.3, abs=1e-6)


def test_a_runner_passes_through_no_wall_even_when_squeezed():
    world, me = alone(
        {"wall": box(0, 3, (40, 2, 0.01)), "ram": box(0, -5, (40, 2, 2))}, vision=BLIND, variables={"speed": 5}
    )
    run(world, 1.5)
    assert me.position[2] == pytest.approx(2.695)
    for z in np.arange(0, 1.8, 0.05):
        world.move("ram", [0, 0, z])
        world.step(TICK)
        assert me.position[2] < 3


def test_mats_and_beams_are_no_obstacles():
    world, _ = alone({"mat": box(0, 2, (3, 0.15, 1)), "beam": box(0, 3, (3, 0.3, 0.3), y=1.9)}, goal=[0, 0, 5])
    track, events = walk(world, "me", 8)
    assert said(events, "arrived") == ["walk_to"] and np.abs(track[:, 0]).max() < 0.05


def test_a_mesh_blocks_only_where_it_is():
    cube = box_form().levels[0]
    # An arch: two posts a fifth as wide as the whole, under a lintel.
    parts = [([0.2, 0.8, 1], [-0.4, 0, 0]), ([0.2, 0.8, 1], [0.4, 0, 0]), ([1, 0.2, 1], [0, 0.8, 0])]
    vertices = np.concatenate([cube.vertices * scale + place for scale, place in parts])
    triangles = np.concatenate([cube.triangles + index * len(cube.vertices) for index in range(3)])
    bank, row = FormBank(), np.zeros((1, things.COLUMNS))
    row[0, things.FORM] = bank.number_of(Form((Level(vertices, triangles),)))
    row[0, things.ROLE : things.SIZE_Z + 1], row[0, things.SHAPE] = [things.Role.OBJECT, 3, 0, 0, 90, 3, 3, 0.5], 3
    arch = footprints.footprints_of(row, 1.75, bank)
    assert footprints.room_around(arch, [[3, 0], [3, 2], [4, 1.2]], enough=2) == pytest.approx(
        [0.9, 0.5, 0.75], abs=0.051
    )
    assert len(planner.plan(arch, np.array([0.0, 0]), np.array([6.0, 0]))) == 2


def test_waypoints_are_kept_to_the_time_and_start_again():
    stops = [(6, [0, 0, 4]), (9, [0, 0, 6]), (11, [0, 0, 6]), (19, [0, 0, 0])]
    waypoints = [{"time": time, "position": place} for time, place in stops]
    waypoints[1]["heading"] = 90
    world, me = alone(waypoints=waypoints, loop=True, vision=BLIND)
    for time, place in [*stops, (25, [0, 0, 4])]:
        world.step(time - world.time)
        assert np.linalg.norm(me.position - place) < 0.2
        if time == 6:
            assert me.get("speed") > 0.6
        if time == 11:
            assert me.heading == pytest.approx(90, abs=5)


def test_a_walker_keeps_to_the_terrain():
    terrain = {"heights": [[0, 0], [1, 1]], "spacing": 10, "origin": [-5, 0]}
    world, me = alone({"rock": box(0, 3, y=0.25)}, {"terrain": terrain}, goal=[0, 0, 6])
    track, events = walk(world, "me", 12)
    assert said(events, "arrived") == ["walk_to"] and room(track, world) > 0.3
    assert me.position[1] == pytest.approx(me.position[2] / 10, abs=1e-3)


def test_a_goal_kilometres_away_is_planned_a_stretch_at_a_time():
    world, me = alone({"wall": box(3, 3, (4, 2, 0.2), heading=45)}, knows=["*"], goal=[9000, 0, 9000])
    assert not said(run(world, 0.1), "warning")
    assert 0 < length(me._mind.navigator.path) - 9000 * 2**0.5 < 2


def test_a_graph_that_cannot_be_steered_says_so():
    _, me = alone(graph=STATUE)
    with pytest.raises(kt.KinetreeError, match='"speed" and "turn"'):
        me.walk_to([1, 0, 1])


@pytest.mark.parametrize("seed", range(6))
def test_the_search_is_as_short_as_dijkstras_with_no_corner_cut(seed):
    blocked = np.random.default_rng(seed).random((30, 40)) < 0.27
    blocked[:3, :3] = blocked[-3:, -3:] = False
    edges = [
        (i * 40 + j, (i + di) * 40 + j + dj, np.hypot(di, dj))
        for i, j in np.argwhere(~blocked)
        for di, dj in [(0, 1), (1, 0), (1, 1), (1, -1)]
        if i + di < 30
        and 0 <= j + dj < 40
        and not (blocked[i + di, j + dj] or blocked[i, j + dj] or blocked[i + di, j])
    ]
    starts, ends, costs = zip(*edges, strict=True)
    truth = dijkstra(coo_array((costs, (starts, ends)), (1200, 1200)).tocsr(), directed=False, indices=0)[-1]
    heap = np.empty(1208, np.int64)
    count = search.search(blocked, 0, 1199, np.zeros(1200, np.int32), np.zeros(1200, np.uint8), heap)
    assert (length(np.stack(np.divmod(heap[:count], 40), 1)) if count else np.inf) == pytest.approx(truth)


@pytest.mark.parametrize("seed", range(4))
def test_a_short_sighted_sprinter_may_touch_thin_walls_but_never_enters_one(seed):
    random = np.random.default_rng(seed)
    walls = {
        f"wall {index}": box(
            *random.uniform([-3, 1.5], [3, 8]).tolist(), (2, 2.5, 0.02), heading=random.uniform(0, 180)
        )
        for index in range(12)
    }
    world, _ = alone(walls, goal=[0, 0, 10], pace=5, vision={"range": 0.2})
    assert room(walk(world, "me", 8)[0], world) == pytest.approx(0.3, abs=0.001)
