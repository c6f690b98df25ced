import json
import math
from types import SimpleNamespace

import glfw
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import graph_core as kt
from app.editor.play.pad_reader import read_pad
from app.editor.play.proposal import proposed_controls
from tests.app.editor.designer import NO_KEYS, mixed_gaits


@pytest.fixture
def player(designer, monkeypatch):
    monkeypatch.setattr(designer.window.play.gamepad, "start", lambda: None)
    yield designer
    designer.window.play.stop()


def start(designer, file, yaw=180):
    designer.session.open(file)
    designer.settle()
    designer.press("F5")
    designer.window.stage.viewport.view.camera.yaw = yaw
    return designer.playback.preview


def hold(designer, keys, seconds):
    handle = designer.window.windowHandle()
    for key in keys:
        QTest.keyPress(handle, getattr(Qt.Key, f"Key_{key}"))
    designer.play(seconds)
    velocity = designer.playback.preview.velocity
    for key in keys:
        QTest.keyRelease(handle, getattr(Qt.Key, f"Key_{key}"))
    return velocity[::2]


# A camera at yaw 180 stands on -Z and looks along +Z, with +X on its left. At yaw 90 it looks along -X.
@pytest.mark.parametrize(
    ("yaw", "keys", "velocity"),
    [(180, ["W"], [0, 1.3]), (180, ["D"], [-1.3, 0]), (90, ["Up"], [-1.3, 0]), (90, ["A", "Shift"], [0, 5])],
)
def test_the_humanoid_goes_where_the_keys_point_from_the_camera(player, yaw, keys, velocity):
    humanoid = start(player, "builtin:humanoid", yaw)
    assert hold(player, keys, 3) == pytest.approx(velocity, abs=0.05)
    player.play(2.6)
    assert humanoid.get("speed") == humanoid.get("turn") == 0
    assert not player.session.modified


def test_with_the_right_button_held_it_faces_ahead_and_sidesteps(player):
    humanoid, viewport = start(player, "builtin:humanoid"), player.window.stage.viewport
    handle, point = player.window.windowHandle(), player.point(viewport)
    QTest.mousePress(handle, Qt.MouseButton.RightButton, NO_KEYS, point)
    QTest.mouseEvent(QTest.MouseAction.MouseMove, handle, Qt.MouseButton.NoButton, NO_KEYS, point - QPoint(75, 0))
    hold(player, ["A"], 2)
    QTest.mouseRelease(handle, Qt.MouseButton.RightButton, NO_KEYS, point)
    assert humanoid.heading == pytest.approx(30, abs=10)
    assert (humanoid.get("speed"), humanoid.get("strafe")) == pytest.approx((0, 0.5), abs=0.05)


def test_the_ninja_takes_its_keys_before_the_editor_does_until_escape(player):
    ninja = start(player, "builtin:ninja")
    across, along = hold(player, ["A"], 2)
    assert ninja.get("direction") == pytest.approx(90, abs=1) and across > 0.5 > abs(along)
    player.press("Space")
    assert ninja.get("dodge") and player.playback.playing
    player.click(player.window.stage.viewport)
    assert ninja.get("attack")
    for crouch in (0.5, 1):
        player.press("C")
        player.play(1)
        assert ninja.get("crouch") == pytest.approx(crouch)
    player.press("K")
    player.play(0.5)
    assert ninja.state("states").name == "dead"
    player.press("Esc")
    player.press("Space")
    assert not player.playback.playing


def test_keys_are_let_go_when_the_viewport_loses_them(player):
    humanoid = start(player, "builtin:humanoid")
    QTest.keyPress(player.window.windowHandle(), Qt.Key.Key_W)
    player.click(player.empty_spot())
    player.play(1)
    assert humanoid.get("speed") == 0


def test_a_scenes_visitor_is_driven_and_then_goes_back_to_its_errands(player):
    visitor = start(player, "builtin:museum", yaw=0)
    assert visitor.name == "visitor"
    assert hold(player, ["W"], 1.5) == pytest.approx([0, -1.3], abs=0.1)
    player.press("Esc")
    assert not visitor._held


def test_leaving_while_rewound_keeps_what_was_played(player):
    start(player, "builtin:humanoid")
    hold(player, ["W"], 1)
    player.playback.seek(0.3)
    player.press("Esc")
    assert player.playback.rewind.rewound and not player.window.play.switch.isChecked()


def test_a_stick_half_over_gives_half_a_walk(player):
    start(player, "builtin:humanoid")
    player.window.play.gamepad.held = {"pad_left_y": 0.5}
    assert hold(player, [], 1) == pytest.approx([0, 0.65], abs=0.02)


def test_a_pad_is_read_by_glfws_layout_with_a_round_dead_zone():
    # As glfw3.h has it: X is button 2; the axes are left x and y, right x and y, and two triggers that rest at -1.
    state = SimpleNamespace(buttons=[0, 0, 1] + [0] * 12, axes=[0, -0.6, 0.1, 0.1, -1, 1])
    constants = {name: value for name, value in vars(glfw).items() if name.isupper()}
    library = SimpleNamespace(
        **constants,
        joystick_is_gamepad=lambda pad: pad == 3,
        get_gamepad_state={3: state}.get,
        get_gamepad_name=lambda pad: b"Pad",
    )
    assert read_pad(library) == {"name": "Pad", "held": {"pad_x": 1, "pad_left_y": 0.5, "pad_right_trigger": 1}}


def test_the_real_reader_starts_and_reports(designer):
    gamepad = designer.window.play.gamepad
    with designer.qtbot.waitSignal(gamepad.changed, timeout=20_000):
        gamepad.start()
    assert "can't be read" not in gamepad.status
    gamepad.stop()


def with_controls(tmp_path, controls):
    variables = {"lean": {"type": "float"}, "aim": {"type": "vector"}, "hit": {"type": "trigger"}}
    (tmp_path / "g.json").write_text(json.dumps(mixed_gaits() | {"variables": variables, "controls": controls}))
    return kt.load(tmp_path / "g.json")


def test_the_pointer_and_held_keys_drive_their_variables(player):
    keys = [{"inputs": ["Q"], "var": "lean", "value": 0.5}, {"Inputs": ["e"], "var": "lean", "value": -0.5}]
    with_controls(player.folder, [*keys, {"inputs": ["pointer"], "var": "aim", "value": 1}])
    character, viewport = start(player, str(player.folder / "g.json")), player.window.stage.viewport
    for held, lean in ((["Q"], 0.5), (["Q", "E"], 0), (["E"], -0.5), ([], 0)):
        hold(player, held, 0.6)
        assert character.get("lean") == pytest.approx(lean)
    pixel = QPoint(viewport.width() // 3, viewport.height() - 20)
    QTest.mouseMove(player.window.windowHandle(), viewport.mapTo(player.window, pixel))
    assert character.get("aim")[1] == pytest.approx(1)
    assert math.dist(viewport.lens.pixels(character.get("aim") - [0, 1, 0]).ravel()[:2], pixel.toTuple()) < 1


@pytest.mark.parametrize(
    ("control", "message"),
    [
        ({"inputs": ["spcae"], "var": "hit"}, 'controls[0].inputs: no input "spcae"; did you mean "space"?'),
        ({"inputs": ["e"], "var": "leen"}, 'controls[0].var: no variable "leen"'),
        ({"inputs": ["e"], "state": "dead"}, 'controls[0].state: no state "dead"'),
        ({"inputs": ["e"]}, 'exactly one of "var" and "state"'),
        ({"inputs": "e", "var": "hit"}, "expected a list"),
        ({"inputs": ["move_speed"], "var": "hit"}, "only drive a float"),
        ({"inputs": ["e"], "var": "aim"}, "needs a value such as"),
        ({"inputs": ["e"], "var": "lean", "value": [1, 2, 3]}, "expected a number"),
        (7, "expected an object"),
    ],
)
def test_a_faulty_control_is_a_warning_that_names_it(tmp_path, control, message):
    (problem,) = with_controls(tmp_path, [control]).problems
    assert problem.severity == "warning" and message in str(problem)


def test_controls_follow_renames_and_removals():
    ninja = kt.load("builtin:ninja")
    ninja.rename_variable("attack", "strike")
    ninja.remove_variable("dodge")
    ninja.rename_state("states", "dead", "down")
    targets = [each.get("var") or each["state"] for each in ninja.to_dict()["controls"]]
    assert {"strike", "down"} <= set(targets) and not {"attack", "dodge", "dead"} & set(targets)
    assert not [problem for problem in ninja.problems if problem.field[:1] == ("controls",)]


def test_the_proposal_covers_movement_triggers_and_states():
    proposed = {
        each["inputs"][0]: each.get("var") or each["state"] for each in proposed_controls(kt.load("builtin:ninja"))
    }
    expected = {"move_speed": "speed", "move_direction": "direction", "mouse_left": "attack", "1": "stand", "8": "dead"}
    assert expected.items() <= proposed.items()
