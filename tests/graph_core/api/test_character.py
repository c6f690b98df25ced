import copy
import multiprocessing
import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import graph_core as kt
from tests.rigs import CHAIN, OFFSETS, TICK, build, character, clip, clock, motion, run, said, turn, var, wire

VARIABLES = {
    "speed": {"type": "float", "default": 1, "min": 0, "max": 5, "rate": 2},
    "aim": {"type": "vector", "min": -10, "max": [10, 10, 4]},
    "hurt": "bool",
    "go": "trigger",
    "beat": {"type": "phase", "rate": 0.75},
}
POINTS = [{"at": 1, "pose": wire("walk")}, {"at": 4, "pose": wire("run")}]
CLIPS = [motion("walk", 1.2, speed=1, arm=lambda t: 30 * t), motion("run", 0.6, speed=4)]


def gait():
    nodes = {
        "walk": clip("walk", events=[{"name": "step", "time": 0.3}]),
        "gait": {"type": "blend_1d", "value": var("speed"), "points": POINTS},
    }
    return build(CLIPS, nodes, VARIABLES)


@pytest.fixture
def actor():
    return kt.Character(gait())


def test_set_shows_in_get_at_once_and_in_the_pose_after_a_step(actor):
    actor.set("speed", 9.0)
    assert (actor.get("speed"), actor.weights) == (5, {"walk": 1})
    actor.step(0)
    assert (actor.weights, actor.position.tolist()) == ({"run": 1}, [0, 0, 0])


def test_go_to_moves_steadily_never_overshoots_and_arrives_once(actor):
    actor.go_to("speed", 2)
    assert said(actor.step(0.25), "arrived") == []
    assert actor.get("speed") == approx(1.5)
    assert [event for event in actor.step(1) if event.kind == "arrived"] == [("arrived", "speed", None, 0, approx(0.5))]
    assert actor.get("speed") == 2


def test_a_new_order_replaces_the_last(actor):
    actor.go_to("speed", 5)
    actor.go_to("speed", -3, rate=4)
    assert said(actor.step(0.25), "arrived") == ["speed"]
    actor.go_to("speed", 5)
    actor.set("speed", 0.5)
    assert (said(actor.step(5), "arrived"), actor.get("speed")) == ([], 0.5)


def test_a_vector_glides_in_a_straight_line_within_its_limits(actor):
    actor.go_to("aim", [3, 0, 40], rate=1)
    actor.step(2.5)
    assert actor.get("aim") == approx([1.5, 0, 2])


def test_a_trigger_lasts_one_tick_a_bool_stays_and_a_phase_wraps(actor):
    actor.set("go", True)
    actor.set("hurt", 1)
    actor.step(0)
    assert actor.get("go") is True
    actor.step(2)
    assert (actor.get("go"), actor.get("hurt"), actor.get("beat")) == (False, True, approx(0.5))
    actor.set("beat", -0.25)
    assert actor.get("beat") == 0.75


def test_a_variable_falls_back_when_the_clip_that_it_started_ends():
    nodes = {
        "run": clip("run", loop=False),
        "hit": {"type": "layer", "base": wire("walk"), "over": wire("run"), "weight": var("size")},
    }
    actor = character(CLIPS, nodes, {"size": {"type": "float", "fall_back": wire("run")}})
    for _ in range(2):
        actor.set("size", 0.7)
        actor.step(0.5)
        assert (actor.get("size"), clock(actor, "run")) == approx((0.7, 0.5), abs=1e-5)
        actor.step(0.15)
        assert (actor.get("size"), actor.weights) == (0, {"walk": 1})


@pytest.mark.parametrize("kind", [SimpleNamespace, dict])
def test_a_bound_variable_follows_its_owner_and_writes_to_it(actor, kind):
    owner = kind(pace=4.0, fire=False)
    held = owner if kind is dict else vars(owner)
    actor.bind("speed", owner, "pace")
    actor.bind("go", owner, "fire")
    held["fire"] = True
    actor.step(TICK)
    assert (actor.weights, held["fire"]) == ({"run": 1}, False)
    actor.set("speed", 2)
    assert held["pace"] == 2
    actor.go_to("speed", 3)
    actor.step(0.25)
    assert held["pace"] == approx(2.5)
    actor.step(1)
    held["pace"] = 99
    assert actor.get("speed") == 5
    actor.unbind("speed")
    actor.set("speed", 1)
    assert held["pace"] == 99


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: a.set("sped", 1), 'no variable "sped"; did you mean "speed"'),
        (lambda a: a.set("speed", float("nan")), "NaN"),
        (lambda a: a.set("speed", "2"), "takes a number"),
        (lambda a: a.set("speed", None), "takes a number"),
        (lambda a: a.set("aim", 1), "takes 3 numbers"),
        (lambda a: a.set("beat", float("inf")), "finite"),
        (lambda a: a.go_to("hurt", 1), "can't glide"),
        (lambda a: a.go_to("speed", 1, rate=0), "over 0"),
        (lambda a: a.bind("speed", object(), "pace"), 'has no "pace"'),
        (lambda a: a.bind("go", 3, "real"), "read-only"),
        (lambda a: a.step(-1), "a step lasts"),
        (lambda a: a.step(float("nan")), "a step lasts"),
        (lambda a: a.step(1e12), "a step lasts"),
        (lambda a: a.step("1"), "a step lasts"),
        (lambda a: a.place([1, 2, 3], heading=float("nan")), "NaN"),
        (lambda a: a.place([1, 2]), "3 numbers"),
        (lambda a: a.play("run"), 'no state "run"'),
        (lambda a: a.state(), "no state machine"),
        (lambda a: a.play_clip(CLIPS[0]), "no slot"),
        (lambda a: a.restore(None), "takes what snapshot returned"),
        (lambda a: a.restore(character(CLIPS, {}).snapshot()), "another graph"),
        (lambda a: a.use(kt.Graph()), "output"),
        (lambda a: kt.Character("walk.json"), "expected a graph"),
    ],
)
def test_a_bad_call_says_why_and_changes_nothing(actor, call, message):
    twin = kt.Character(gait())
    with pytest.raises(kt.KinetreeError, match=message):
        call(actor)
    assert actor.step(0.5) == twin.step(0.5)
    assert np.array_equal(actor.positions, twin.positions)


def test_nan_from_an_owner_is_refused_before_anything_moves(actor):
    owner = SimpleNamespace(pace=1)
    actor.bind("speed", owner, "pace")
    owner.pace = float("nan")
    with pytest.raises(kt.KinetreeError, match=r'NaN.*"pace"'):
        actor.step(1)
    assert actor.position[2] == 0


def test_place_turns_the_travel_and_makes_no_velocity(actor):
    actor.place([4, 0, 2], heading=450)
    assert (actor.heading, actor.velocity.tolist()) == (approx(90), [0, 0, 0])
    assert actor.positions[0] == approx([4, 1, 2])
    actor.step(2)
    assert (actor.position, actor.velocity) == (approx([6, 0, 2]), approx([1, 0, 0]))
    assert (actor.root_delta.travel, actor.root_delta.turn) == (approx([0, 0, 2]), 0)
    actor.place(heading=-180)
    assert actor.heading == 180


def test_a_turning_clip_goes_round_its_circle():
    angles = np.linspace(0, 90, 61)
    path = np.stack([1 - np.cos(np.radians(angles)), np.ones(61), np.sin(np.radians(angles))], axis=1)
    arc = kt.make_clip(
        CHAIN, {"root": turn("y", angles)}, dict(zip(CHAIN, OFFSETS, strict=True)) | {"root": path}, fps=60, name="arc"
    )
    actor = character([arc], {})
    actor.step(3)
    assert (actor.positions[0], actor.heading) == (approx([1, 1, -1], abs=1e-5), approx(-90))
    assert actor.root_delta.turn == approx(270)


def test_without_root_motion_it_stays_put_and_still_reports(actor):
    actor.apply_root_motion = False
    actor.step(0.5)
    assert (actor.position[2], actor.root_delta.travel[2], actor.velocity[2]) == approx((0, 0.5, 1))


def test_positions_hold_far_from_the_origin(actor):
    near = actor.positions
    actor.place([1e7, 0, -1e7])
    assert actor.positions - [1e7, 0, -1e7] == approx(near, abs=1e-8)


def test_one_long_step_equals_sixty_ticks(actor):
    twin = kt.Character(gait())
    for each in (actor, twin):
        each.go_to("speed", 2.5)
    assert actor.step(1) == run(twin, 1)
    assert np.array_equal(actor.positions, twin.positions)


def test_a_returned_array_is_never_changed(actor):
    names = [
        "positions",
        "rotations",
        "local_translations",
        "local_rotations",
        "position",
        "velocity",
        "skinning_matrices",
    ]
    held = [getattr(actor, name) for name in names] + [actor.get("aim")]
    before = copy.deepcopy(held)
    actor.set("aim", [1, 1, 1])
    actor.step(0.4)
    assert not np.array_equal(actor.positions, held[0])
    assert all(map(np.array_equal, held, before))


@pytest.mark.parametrize("again", ["restore", "pickle", "other"])
def test_a_snapshot_or_a_pickle_replays_exactly(actor, again):
    actor.go_to("speed", 4)
    actor.step(0.4)
    saved, twin, then = actor.snapshot(), pickle.loads(pickle.dumps(actor)), actor.positions
    events, positions = actor.step(2), actor.positions
    if again != "pickle":
        twin = actor if again == "restore" else kt.Character(gait())
        twin.restore(saved)
    assert np.array_equal(twin.positions, then)
    assert twin.step(2) == events
    assert np.array_equal(twin.positions, positions)


def test_use_swaps_the_graph_without_a_restart():
    graph = build(CLIPS, {}, VARIABLES, output="walk")
    actor = kt.Character(graph)
    actor.set("speed", 2.5)
    actor.step(0.3)
    saved = actor.snapshot()
    graph.connect(graph.add_node("blend_1d", value=var("speed"), points=POINTS))
    assert actor.weights == {"walk": 1}
    actor.use(graph)
    assert actor.weights == {"walk": 0.5, "run": 0.5}
    assert (actor.position[2], clock(actor, "walk"), clock(actor, "run")) == approx((0.3, 0.3, 0.15), abs=1e-5)
    graph.set_field("walk", "end", 0.8)
    graph.set_variable("speed", max=2)
    actor.use(graph)
    assert (clock(actor, "walk"), actor.get("speed")) == approx((0.2, 2), abs=1e-5)
    actor.step(1)
    actor.restore(saved)
    assert actor.position[2] == approx(0.3)


@pytest.mark.parametrize("threads", [1, 3])
def test_each_row_of_a_crowd_equals_a_character(threads):
    speeds = np.linspace(0, 5, 400)
    crowd = kt.Crowd(gait(), 400, seed=3, threads=threads)
    crowd.go_to("speed", speeds)
    crowd.place(np.outer(speeds, [1, 0, 0]), heading=10 * speeds)
    events = crowd.step(20)
    assert len(events) > 3000
    assert events == sorted(events, key=lambda event: event.time)
    for row in (0, 130, 399):
        alone = kt.Character(gait(), seed=3 + row)
        alone.go_to("speed", speeds[row])
        alone.place([speeds[row], 0, 0], heading=10 * speeds[row])
        assert [event._replace(character=0) for event in events if event.character == row] == alone.step(20)
        for name in ("positions", "rotations", "local_scales", "velocity", "heading", "skinning_matrices"):
            assert np.array_equal(getattr(crowd, name)[row], getattr(alone, name))


def test_every_verb_takes_rows():
    crowd = kt.Crowd(gait(), 4)
    crowd.set("speed", [4, 2], rows=[3, 1])
    crowd.set("aim", [1, 2, 3], rows=slice(2, None))
    crowd.set("speed", 0, rows=[])
    crowd.step(1, rows=crowd.get("speed") > 1)
    assert crowd.get("speed", rows=[3, 0]).tolist() == [4, 1]
    assert crowd.get("aim")[:, 2].tolist() == [0, 0, 3, 3]
    assert (crowd.position[:, 2] > 0).tolist() == [False, True, False, True]
    crowd.restore(crowd.snapshot(rows=3), rows=[0, 2])
    crowd.reset(rows=3)
    assert crowd.position[[0, 2, 3], 2] == approx([4, 4, 0])
    assert crowd.weights["run"] == approx([1, 1 / 3, 1, 0])
    for rows in ([4], [0.5], [1, 1], "all", [[0, 1]]):
        with pytest.raises(kt.KinetreeError, match="row"):
            crowd.set("speed", 1, rows=rows)


def test_a_crowd_binds_to_an_array_or_to_an_owner_each():
    crowd, herd, pair = (
        kt.Crowd(gait(), 4),
        SimpleNamespace(pace=np.arange(4.0)),
        [SimpleNamespace(pace=n) for n in (4, 5)],
    )
    crowd.bind("speed", herd, "pace")
    crowd.bind("speed", pair, "pace", rows=[2, 0])
    assert crowd.get("speed").tolist() == [5, 1, 4, 3]
    crowd.set("speed", [0.5, 1.5], rows=[1, 2])
    assert (herd.pace.tolist(), pair[0].pace) == ([0, 0.5, 2, 3], 1.5)


def _stepped(crowd, results):
    crowd.step(1)
    results.put(crowd.position[-1, 2])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_threaded_crowd_steps_after_a_fork():
    crowd, context = kt.Crowd(gait(), 300, threads=2), multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=_stepped, args=(crowd, results), daemon=True)
    child.start()
    assert results.get(timeout=60) == approx(1)
    child.join()


def test_the_headless_api_loads_no_qt_and_ignores_a_users_nodes_module(tmp_path):
    (tmp_path / "nodes.py").write_text("raise SystemExit('the wrong nodes')")
    script = (
        "import sys, graph_core as kt; kt.Character(kt.load('builtin:humanoid')).step(1);"
        "print([name for name in sys.modules if name.startswith(('PySide6', 'OpenGL', 'app', 'viewport'))])"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "[]\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rotations": np.zeros((3, 5, 4))}, 'frame 0 of "root" is all zeros'),
        ({"rotations": np.ones((3, 4, 4))}, r"shape \(frames, 5, 4\)"),
        ({"rotations": {"hnad": [0, 0, 0, 1]}}, 'did you mean "hand"'),
        ({"rotations": np.ones((3, 5, 4)), "curves": {"blink": [0, 1]}}, "same number of frames"),
        ({"translations": np.full((5, 3), np.nan)}, "NaN"),
        ({"fps": 0}, "fps"),
        ({"markers": ["left"]}, "pairs"),
    ],
)
def test_make_clip_refuses_bad_arrays(arguments, message):
    with pytest.raises(kt.KinetreeError, match=message):
        kt.make_clip(CHAIN, **arguments)


def test_a_clip_from_arrays_is_saved_with_its_graph(tmp_path):
    gait().save(tmp_path / "gait.json")
    loaded, built = kt.Character(kt.load(tmp_path / "gait.json")), kt.Character(gait())
    assert loaded.step(0.7) == built.step(0.7)
    assert np.array_equal(loaded.positions, built.positions)


def test_rows_that_share_one_bound_value_can_not_be_set_apart():
    crowd, weather = kt.Crowd(gait(), 3), SimpleNamespace(pace=1.0)
    crowd.bind("speed", weather, "pace")
    with pytest.raises(kt.KinetreeError, match="bound to one value"):
        crowd.set("speed", 2, rows=[1])
    crowd.go_to("speed", 3)
    crowd.step(0.5)
    assert weather.pace == approx(2)
