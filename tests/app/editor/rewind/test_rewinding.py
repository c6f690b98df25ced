import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint

import graph_core as kt
from graph_core.replay.player import play
from graph_core.replay.reading import read_replay
from tests.app.editor.designer import clip, graph_json, mixed_gaits


def gaits():
    data = mixed_gaits() | {"variables": {"mix": {"type": "float", "min": 0, "max": 1}}}
    data["nodes"]["mix"]["weight"] = {"var": "mix"}
    return data


@pytest.fixture
def seen(designer):
    """Eight seconds, with `mix` a tenth higher in each. The positions at the end of every second."""
    designer.open(gaits())
    positions = [designer.playback.preview.positions]
    for second in range(8):
        designer.playback.drive("mix", second / 10)
        designer.play(1)
        positions.append(designer.playback.preview.positions)
    return positions


def on_bar(designer, time):
    scrubber = designer.window.why.bar.scrubber
    return designer.point(scrubber, 0) + QPoint(round(scrubber.x_of(time)), 0)


def tab(designer, name):
    designer.click(designer.window.why.tabs.tabs[name])


def test_the_bar_rewinds_the_pose_the_wires_the_sliders_and_the_traces(designer, seen):
    playback, window = designer.playback, designer.window
    tab(designer, "Traces")
    designer.drag(on_bar(designer, 7.5), on_bar(designer, 3.5))
    assert (playback.time, playback.playing) == (pytest.approx(3.5, abs=0.05), False)
    assert playback.probe.wires["mix", ("b",)] == pytest.approx(0.3)
    assert window.variables.rows["mix"].control.box.text() == "0.3"
    designer.qtbot.waitUntil(lambda: not window.traces.frozen)
    series = window.traces.series["Variables"]
    assert np.interp(
        [0.5, 1.5, 2.5], series.times[series.times >= 0], series.values[0, series.times >= 0]
    ) == pytest.approx([0, 0.1, 0.2])
    assert series.times[-1] == playback.time
    playback.seek(5)
    for key, second in (("[", 4), ("[", 3), ("]", 4)):
        designer.press(key)
        assert np.array_equal(window.stage.viewport.view.subject.figure.positions, seen[second])
    designer.press(",")
    assert playback.time == pytest.approx(4 - 1 / 60)
    designer.click(window.why.bar.live_button)
    assert np.array_equal(playback.preview.positions, seen[8])
    assert playback.playing
    assert not playback.rewind.rewound


def test_playing_on_repeats_the_inputs_and_ends_up_live(designer, seen):
    playback = designer.playback
    playback.seek(5.013)
    designer.press("Space")
    playback.advance(0.987)
    designer.play(1)
    assert np.array_equal(playback.preview.positions, seen[7])
    designer.play(1.5)
    assert not playback.rewind.rewound
    assert playback.time > 8.3


def test_a_new_input_goes_on_from_there_and_can_itself_be_rewound(designer, seen):
    playback = designer.playback
    playback.seek(2.51)
    designer.enter(designer.window.variables.rows["mix"].control.box, "1")
    assert "5.5 s that came after are gone" in designer.message
    designer.play(0.4)
    there = playback.preview.positions
    designer.play(0.5)
    playback.seek(2.91)
    assert np.array_equal(playback.preview.positions, there)


def test_an_edit_replays_the_inputs_through_the_new_graph_beside_a_ghost(designer, seen):
    playback, overlays = designer.playback, designer.window.stage.viewport.view.overlays
    playback.seek(5)
    with designer.session.edit("Move") as graph:
        graph.move_node("mix", 300, 10)
    assert "recorded motion" not in overlays
    with designer.session.edit("Double") as graph:
        graph.set_field("mix", "weight", {"expr": "2 * mix"})
    designer.session.rename("variable", "mix", "haste")
    for second in (5, 7, 2):
        playback.seek(second)
        assert playback.preview.weights["run"] == pytest.approx((second - 1) / 5 if second < 7 else 1)
        assert np.array_equal(playback.rewind.reel.ghost.subject.positions, seen[second])
        assert overlays["recorded motion"]
    designer.press("Ctrl+Z")
    designer.press("Ctrl+Z")
    assert np.array_equal(playback.preview.positions, seen[2])
    assert "recorded motion" not in overlays
    designer.press("Ctrl+Shift+Z")
    designer.press("Ctrl+End")
    assert (playback.time, playback.preview.weights) == (pytest.approx(8), {"run": 1})


def test_the_past_keeps_its_own_graph_until_playing_goes_on_from_it(designer, seen):
    with designer.session.edit("Fix") as graph:
        graph.set_field("mix", "weight", 1)
    designer.play(1)
    designer.playback.seek(3)
    assert np.array_equal(designer.playback.preview.positions, seen[3])
    designer.click(designer.window.why.bar.branch_button)
    assert (designer.playback.time, designer.playback.preview.weights) == (pytest.approx(3), {"run": 1})


def test_only_the_last_minute_is_held(designer):
    designer.open(gaits())
    first = weakref.ref(designer.playback.preview._compilation)
    designer.playback.rewind.reel.spare()  # as redrawing the traces does
    with designer.session.edit("Fix") as graph:
        graph.set_field("mix", "weight", 1)
    for _ in range(130):
        designer.playback.advance(0.5)
    timeline = designer.playback.rewind.reel.timeline
    assert 60 <= timeline.end - timeline.start <= 61
    gc.collect()
    assert first() is None


def machine():
    states = [{"name": name, "pose": {"node": name}} for name in ("walk", "run")]
    rules = [
        {"from": "walk", "to": "run", "when": {"var": "go"}},
        {"from": "run", "to": "walk", "when": {"expr": "not go"}},
    ]
    nodes = {
        "walk": clip("walk"),
        "run": clip("run"),
        "m": {"type": "state_machine", "states": states, "transitions": rules},
    }
    return graph_json(nodes, variables={"go": {"type": "bool"}}, output={"node": "m"})


def test_the_log_filters_and_rewinds_and_playback_pauses_on_a_state(designer):
    playback, events = designer.playback, designer.window.why.events
    designer.open(machine())
    tab(designer, "Events")
    for go in (False, True, False):
        playback.drive("go", go)
        designer.play(1)
    designer.enter(events.filter, "ENTERED -walk")
    assert [each.event.name for each in events.log.entries] == ["run"]
    cell = events.table.visualRect(events.log.index(0, 2)).center()
    designer.click(events.table.viewport().mapTo(designer.window, cell))
    assert (playback.time, playback.probe.machines["m"].state) == (pytest.approx(1.05), "run")
    assert events.log.data(events.log.index(0, 0)) == "1.05"

    designer.click(events.pause)
    entering = events.menu.actions()[0]
    assert entering.text() == "Entering a state"
    next(action for action in entering.menu().actions() if action.text() == "walk").trigger()
    events.menu.close()
    playback.set_playing(True)
    playback.advance(1.5)
    assert (playback.time, playback.playing) == (pytest.approx(2.05), False)
    playback.go_live()
    for go in (True, False):
        assert playback.playing
        playback.drive("go", go)
        playback.advance(0.5)
    assert (playback.playing, designer.message) == (False, 'Paused on entered "walk"')
    events.filter.clear()


def test_clicking_a_joint_lists_what_made_it(designer):
    data = mixed_gaits()
    data["nodes"] |= {
        "idle": clip("idle"),
        "top": {
            "type": "layer",
            "base": {"node": "mix"},
            "over": {"node": "idle"},
            "weight": 0.6,
            "mask": {"spine": 1},
        },
    }
    designer.open(data | {"output": {"node": "top"}})
    viewport, panel, preview = designer.window.stage.viewport, designer.window.why.joint, designer.playback.preview
    tab(designer, "Joint")
    for role, expected in (("neck", "idle 60% walk 30% run 10%"), ("left_lower_leg", "walk 75% run 25%")):
        x, y = viewport.lens.pixels(preview.positions)[preview.joints.index(preview.roles[role])]
        designer.click(viewport.mapTo(designer.window, QPoint(round(x), round(y))))
        assert " ".join(f"{line.name} {line.amount}" for line in panel.clips.lines) == expected
    designer.click(panel.clips.mapTo(designer.window, QPoint(20, 8)))
    assert designer.session.selection == ("walk",)
    tab(designer, "Traces")
    assert panel.picker not in viewport.view.tools


def test_a_world_rewinds_with_its_drags_vision_and_memory(designer):
    playback, session = designer.playback, designer.session
    session.open("builtin:museum")

    def moment(world):
        guide = world.characters["guide"]
        memory = {name: each.position.tolist() for name, each in guide.memory.items()}
        return guide.positions.tobytes(), guide.vision.image.tobytes(), memory, world.objects["globe"].position.tolist()

    moments = []
    for step in range(8):
        with session.edit_scene("Drag", "one drag") as scene:
            scene.set_field("globe", "position", [step / 4, 0, 1])
        if step in (3, 6):
            playback.preview._hold(step == 3)
        playback.advance(0.3)
        moments.append(moment(playback.world))
        playback.advance(0.1)
    end = moment(playback.world)
    for step in (5, 1, 6, 3):
        playback.seek(0.4 * step + 0.3)
        assert moment(playback.world) == moments[step]

    with session.edit_scene("Slow") as scene:
        scene.set_field("visitor", "pace", 0.3)
    for step in (3, 6):
        playback.seek(0.4 * step + 0.3)
        assert playback.world.objects["globe"].position[0] == step / 4
        assert playback.world.characters["visitor"]._mind.itinerary.pace == 0.3
        assert moment(playback.rewind.reel.ghost.subject) == moments[step]
    designer.press("Ctrl+Z")
    designer.press("Ctrl+End")
    assert moment(playback.world) == end

    designer.will_answer(designer.folder / "guide.json")
    designer.window.recorder.last_minute.trigger()
    designer.settle()
    player = play(read_replay(str(designer.folder / "guide.json")))
    player.step(player.seconds)
    assert (player.positions.tobytes(), player.troubles()) == (end[0], [])


def test_the_last_minute_and_a_recording_save_as_replays_or_as_poses(designer, seen):
    for name in ("minute.json", "minute.npz"):
        designer.will_answer(designer.folder / name)
        designer.window.recorder.last_minute.trigger()
        designer.settle()
    assert np.array_equal(np.load(designer.folder / "minute.npz")["positions"][::60], seen)
    replay = read_replay(str(designer.folder / "minute.json"))
    assert (replay.graph_file, replay.changes) == (str(designer.folder / "graph.json"), [])

    designer.press("Ctrl+Shift+R")
    designer.playback.drive("mix", 0.0)
    designer.play(0.5)
    designer.will_answer(designer.folder / "recording.json")
    designer.press("Ctrl+Shift+R")
    player = play(read_replay(str(designer.folder / "recording.json")))
    player.step(0.5)
    assert np.array_equal(player.positions, designer.playback.preview.positions)


@pytest.mark.parametrize("fate", ["kept", "changed", "lost"])
def test_a_programs_replay_opens_for_rewinding(designer, fate):
    file, playback, note = designer.open(gaits()), designer.playback, designer.window.why.bar.note
    graph = kt.load(file)
    hero = kt.Character(graph)
    hero.step(10)
    recorder = kt.Recorder(hero, last=60)
    hero.go_to("mix", 1.0, 0.25)
    for _ in range(60):
        hero.step(0.05)
    recorder.save(designer.folder / "bug.json")
    designer.session.new()
    if fate == "changed":
        graph.set_field("run", "speed", 2)
        graph.save(file)
    elif fate == "lost":
        file.unlink()
    designer.drop(designer.folder / "bug.json")
    assert designer.session.path == (None if fate == "lost" else file)
    assert playback.time == pytest.approx(10)
    told = {
        "kept": "",
        "changed": ': graph.json has changed since it was recorded, in "run".',
        "lost": ": its graph can't",
    }
    assert note.text().startswith("Replaying bug.json" + told[fate])
    playback.set_playing(True)
    playback.advance(5)
    reel = playback.rewind.reel
    assert (playback.playing, playback.time) == (False, pytest.approx(13))
    assert np.array_equal((reel.ghost or reel.playhead).subject.positions, hero.positions)
    assert np.array_equal(playback.preview.positions, hero.positions) == (fate != "changed")
    assert "bit for bit" not in note.text()


def test_rewinding_ends_play_mode_so_that_the_past_can_be_watched(designer):
    designer.session.open("builtin:humanoid")
    designer.press("F5")
    assert designer.window.play.switch.isChecked()
    designer.play(2)
    designer.playback.seek(0.5)
    designer.playback.set_playing(True)
    designer.play(0.5)
    assert (designer.playback.rewind.rewound, designer.window.play.switch.isChecked()) == (True, False)
