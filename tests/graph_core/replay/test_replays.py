import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.terrains import stairs
from graph_core.replay.entries import Array
from graph_core.replay.player import play
from graph_core.replay.reading import read_replay
from graph_core.replay.rows import exact_entry, layout_of, read_exact
from graph_core.runtime import records
from tests.rigs import TICK, arm_angle, build, motion, run, var, wire

EXAMPLES = Path(__file__).parents[3] / "examples"


def swing(weight=None):
    """The arm is at 60 degrees times `lift`."""
    nodes = {"mix": {"type": "blend", "a": wire("low"), "b": wire("high"), "weight": weight or var("lift")}}
    return build([motion("low", speed=1), motion("high", speed=1, arm=60)], nodes, {"lift": "float"})


def pose(character, row=None):
    parts = character.positions, character.rotations
    return np.concatenate([part if row is None else part[row] for part in parts], axis=1)


def assert_replays(recorder, frames, folder):
    """`frames` are (dt, pose) for the last steps."""
    recorder.save(folder / "replay.json")
    replay = read_replay(str(folder / "replay.json"))
    player = play(replay)
    player.step(recorder.seconds - sum(dt for dt, _ in frames))
    for dt, expected in frames:
        player.step(dt)
        assert pose(player).tobytes() == expected.tobytes()
    assert replay.changes == player.troubles() == []


def bumps(points):
    return 0.1 * np.sin(points[:, 0] + 2 * points[:, 1])


GROUNDS = [None, kt.HeightField([[0, 0.3], [0.5, 0.1]], 9.0, (-4, -4)), bumps, stairs()]


@pytest.mark.parametrize("seed", range(2))
def test_every_verb_at_random_from_mid_run_replays_bit_for_bit(seed, tmp_path):
    random, ninja, owner = np.random.default_rng(seed), kt.Character(kt.load("builtin:ninja"), seed=7), {"d": 0.0}
    ninja.go_to("speed", 4)
    ninja.step(0.8)
    saved, recorder, frames = ninja.snapshot(), kt.Recorder(ninja), []
    verbs = [
        lambda: ninja.set("speed", random.uniform(-1, 6)),
        lambda: ninja.set("speed", np.inf),
        lambda: ninja.go_to("crouch", random.random(), random.uniform(0.5, 3)),
        lambda: ninja.go_to("target", random.random(3)),
        lambda: ninja.set("attack", True),
        lambda: ninja.bind("direction", owner, "d"),
        lambda: owner.update(d=random.uniform(-90, 90)),
        lambda: ninja.go_to("direction", 40),
        lambda: ninja.unbind("direction"),
        lambda: ninja.play(str(random.choice(["run", "crouch", "walk"]))),
        lambda: ninja.place(random.random(3), random.uniform(-180, 180)),
        lambda: ninja.place(heading=10),
        lambda: setattr(ninja, "apply_root_motion", not ninja.apply_root_motion),
        *(lambda ground=ground: setattr(ninja, "ground", ground) for ground in GROUNDS),
        lambda: ninja.restore(saved),
        lambda: ninja.use(kt.load("builtin:ninja")),
        ninja.reset,
    ]
    for number in [*random.permutation(len(verbs)), *range(len(verbs))]:
        verbs[number]()
        for dt in random.uniform(0.001, 0.05, 5).tolist():
            ninja.step(dt)
            frames.append((dt, pose(ninja)))
    assert_replays(recorder, frames, tmp_path)


def test_handed_clips_replay_whether_they_began_before_the_recording_or_in_it(tmp_path):
    hero = kt.Character(kt.load(EXAMPLES / "slot_for_a_program.json"))
    turns = np.random.default_rng(0).normal([0, 0, 0, 3], 0.3, (20, 4))
    wave = kt.make_clip(hero, {"left_lower_arm": turns}, fps=29.97, name="wave")
    hero.play_clip(wave, loop=True)
    hero.step(0.3)
    recorder, frames = kt.Recorder(hero), []
    jog = kt.read_asset("builtin:mannequin").clips["jog"]
    for verb in (lambda: hero.play_clip(jog, speed=0.7), lambda: hero.play_clip(wave, loop=True), hero.stop_clip):
        verb()
        for _ in range(10):
            hero.step(0.03)
            frames.append((0.03, pose(hero)))
    assert_replays(recorder, frames, tmp_path)


def test_a_row_of_a_crowd_replays_without_the_others(tmp_path):
    crowd = kt.Crowd(kt.load(EXAMPLES / "slot_for_a_program.json"), 4, seed=3)
    recorder, frames = kt.Recorder(crowd, row=2), []
    jog = kt.read_asset("builtin:mannequin").clips["jog"]
    for verb in (
        lambda: crowd.set("speed", [1, 2, 3, 4]),
        lambda: crowd.go_to("speed", [5, 0.5], [1, 9], rows=[3, 2]),
        lambda: crowd.play_clip(jog, rows=[0]),
        lambda: crowd.place(np.arange(12).reshape(4, 3), [0, 10, 20, 30]),
        lambda: crowd.step(1.0, rows=[0, 1]),
        lambda: crowd.bind("speed", {"v": np.array([4.0, 3, 2, 1])}, "v"),
        lambda: crowd.reset(rows=[2]),
    ):
        verb()
        crowd.step(0.2)
        frames.append((0.2, pose(crowd, 2)))
    assert_replays(recorder, frames, tmp_path)


def test_a_character_of_a_scene_replays_without_the_scene(tmp_path):
    world = kt.load_scene("builtin:museum")
    world.step(1)
    walker = next(iter(world.characters.values()))
    recorder, frames = kt.Recorder(walker), []
    for _ in range(150):
        world.step(TICK)
        frames.append((TICK, pose(walker)))
    assert_replays(recorder, frames, tmp_path)


def test_a_rolling_recorder_keeps_the_last_seconds_and_no_more(tmp_path):
    actor = kt.Character(swing())
    recorder, frames = kt.Recorder(actor, last=3), []
    for step in range(1200):
        actor.set("lift", step % 100 / 100)
        actor.step(TICK)
        frames.append((TICK, pose(actor)))
    assert 3 - 1e-6 <= recorder.seconds <= 4 + 1e-6
    recorder.stop()
    actor.step(5)
    assert_replays(recorder, frames[-180:], tmp_path)
    assert actor._listeners == ()


def test_inputs_with_no_time_passing_are_bounded_too(monkeypatch):
    monkeypatch.setattr("graph_core.replay.timeline._INPUTS_A_SECOND", 20)
    actor = kt.Character(swing())
    recorder = kt.Recorder(actor, last=1)
    for _ in range(10_000):
        actor.set("lift", 0.5)
    assert len(recorder._timeline.inputs) < 2500


def test_a_copy_or_a_refused_call_is_not_recorded():
    actor = kt.Character(swing())
    recorder = kt.Recorder(actor)
    for twin in (copy.deepcopy(actor), pickle.loads(pickle.dumps(actor))):
        twin.step(1)
    with pytest.raises(kt.KinetreeError):
        actor.set("lift", "up")
    assert recorder._timeline.inputs == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: kt.Recorder(swing()), "takes a character or a crowd"),
        (lambda: kt.Recorder(kt.Character(swing()), float("nan")), "keeps over 0"),
        (lambda: kt.Recorder(kt.Crowd(swing(), 3)), "which row"),
        (lambda: kt.Recorder(kt.Crowd(swing(), 3), row=3), "from 0 to 2"),
        (lambda: kt.Recorder(kt.Character(swing())).save("walk.bvh"), "ends in .json"),
    ],
)
def test_bad_arguments_are_refused(make, message):
    with pytest.raises(kt.KinetreeError, match=message):
        make()


@pytest.fixture
def recorded(tmp_path):
    """A second at lift 0.5, which is 30 degrees."""
    swing().save(tmp_path / "graph.json")
    actor = kt.Character(kt.load(tmp_path / "graph.json"))
    actor.step(0.25)
    recorder = kt.Recorder(actor)
    actor.set("lift", 0.5)
    run(actor, 1)
    recorder.save(tmp_path / "replay.json")
    with pytest.raises(kt.KinetreeError, match="this is a graph, which would be lost"):
        recorder.save(tmp_path / "graph.json")
    return tmp_path / "replay.json"


def changed(file, change):
    data = json.loads(file.read_text())
    change(data)
    file.write_text(json.dumps(data))
    return str(file)


def test_a_changed_graph_is_named_and_either_version_can_play(recorded):
    graph = kt.load(recorded.with_name("graph.json"))
    graph.move_node("mix", 5, 5)
    graph.save(recorded.with_name("graph.json"))
    assert read_replay(str(recorded)).changes == []
    graph.set_field("mix", "weight", {"expr": "2 * lift"})
    graph.save(recorded.with_name("graph.json"))
    replay = read_replay(str(recorded))
    assert replay.changes == ['graph.json has changed since it was recorded, in "mix"']
    then, now = play(replay), play(replay, graph)
    for player, angle in ((then, 30), (now, 60)):
        player.step(1)
        assert arm_angle(player) == pytest.approx(angle, abs=1e-3)
        assert player.position[2] == pytest.approx(1.25)
        assert player.troubles() == []


def test_inputs_that_a_graph_cannot_take_are_skipped_and_told(recorded):
    graph = swing(0.25)
    graph.remove_variable("lift")
    player = play(read_replay(str(recorded)), graph)
    player.step(1)
    assert player.troubles() == ['1 input was skipped: no variable "lift"; there are none']


def test_motion_that_differs_from_the_recorded_is_told(recorded):
    player = play(read_replay(changed(recorded, lambda data: data["inputs"].insert(1, ["set", "lift", 0.5001]))))
    player.step(1)
    assert player.troubles() == ["by 1.00 s the motion is not bit for bit as it was recorded"]


def test_a_state_of_another_layout_starts_from_its_place_and_variables(recorded):
    def change(data):
        data["start"]["exact"]["layout"], data["start"]["variables"]["lift"] = "older", 1
        del data["inputs"][0]

    replay = read_replay(changed(recorded, change))
    player = play(replay)
    assert (arm_angle(player), player.position[2]) == pytest.approx((60, 0.25), abs=1e-3)
    assert "no longer fits" in replay.changes[0]


def test_a_frame_within_a_step_is_posed_there_and_leaves_the_rest_exact(recorded):
    player = play(read_replay(str(recorded)))
    for frame in range(1, 51):
        player.step(0.02)
        assert player.position[2] == pytest.approx(0.25 + 0.02 * frame)
    assert player.troubles() == []


def spoil_row(data):
    row = Array(**data["start"]["exact"]["row"]).read()
    row[-1] += 1
    data["start"]["exact"]["row"]["data"] = Array.of(row).data


def test_a_row_that_was_unsound_when_it_was_saved_is_refused():
    program = swing()._runnable().program
    row = program.first_row.copy()
    row[records.Body.word("x")] = np.nan
    with pytest.raises(kt.KinetreeError, match="not one that its graph can be in"):
        read_exact(exact_entry(program, row, np.zeros(program.plan.pose_size, np.float32)), program)


def test_a_state_does_not_fit_once_the_takes_that_it_points_into_are_shorter():
    graph = kt.load(EXAMPLES / "motion_matching_free_movement.json")
    layouts = []
    for end in (0.9, 0.5, 0.9):
        graph.set_field("match", "takes", [{"asset": "mannequin", "clip": "walk", "end": end}])
        layouts.append(layout_of(graph._runnable().program))
    assert layouts[0] == layouts[2] != layouts[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.update(version=2), "version 2, newer"),
        (lambda data: data["inputs"].insert(1, ["jump"]), r"'jump' - at `inputs\[1\]\[0\]`"),
        (lambda data: data["inputs"].append(["step", -1]), ">= 0"),
        (lambda data: data["inputs"].append(["step", float("nan")]), "inputs"),
        (lambda data: data["inputs"].append(["step", 0, 10**12]), "over the limit of 5,000,000 inputs"),
        (lambda data: data["inputs"].append(["step", 1e9]), "over the limit of two days"),
        (lambda data: data["inputs"].insert(0, ["ground", 4]), r"inputs\[0\]: there is no ground 4"),
        (lambda data: data["start"].update(graph=1), "start: there is no graph 1"),
        (lambda data: data["start"]["exact"]["row"].update(data="AAAA"), "start: an array is damaged"),
        (lambda data: data["start"]["exact"]["row"].update(shape=[10**12]), "over the limit of 1024 MB"),
        (spoil_row, "start: its exact state has been changed"),
        (lambda data: data.pop("graphs"), "graphs"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_place(recorded, change, message):
    with pytest.raises(kt.KinetreeError, match=f"replay.json: .*{message}"):
        read_replay(changed(recorded, change))
