import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QOpenGLContext
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QLabel

from app.editor.keeping.autosave import Autosave
from app.editor.panels.stage import Stage
from app.editor.playback import Playback
from app.editor.session import Session
from tests.app.editor.designer import mixed_gaits

# An editor's session and autosave, without the panels, which would take seconds to make.
EDITOR = """
import sys
from pathlib import Path
from PySide6 import QtWidgets
from app.editor.keeping.autosave import Autosave
from app.editor.session import Session
application, window, session = QtWidgets.QApplication([]), QtWidgets.QWidget(), Session()
autosave = Autosave(window, session, Path(sys.argv[1]))
session.open(sys.argv[2])
with session.edit_scene("Add") as scene:
    scene.add("regions", "porch", center=[0, 0], size=[2, 2])
with session.edit("Change") as graph:
    graph.set_field("mix", "weight", 0.75)
application.exec()
"""


def weight_in(path):
    return json.loads(path.read_text())["nodes"]["mix"]["weight"]


def set_weight(designer, weight):
    designer.select("mix")
    designer.enter(designer.editor("weight").number.box, str(weight))


def change_outside(designer, path, weight):
    data = mixed_gaits()
    data["nodes"]["mix"]["weight"] = weight
    path.write_text(json.dumps(data))
    look(designer)


def look(designer):
    for _ in range(2):
        designer.window.files.outside.look()
    designer.settle()


def scene_with_a_graph(folder):
    (folder / "gait.json").write_text(json.dumps(mixed_gaits()))
    scene = {"format": "kinetree.scene", "version": 1, "characters": {"ann": {"graph": "gait.json"}}}
    (folder / "room.json").write_text(json.dumps(scene))
    return folder / "room.json", folder / "gait.json"


def test_a_killed_editors_scene_and_graph_are_recovered_but_a_living_ones_are_left(designer):
    room, gait = scene_with_a_graph(designer.folder)
    files, folder = designer.window.files, designer.window.profile.autosaves
    files.autosave.keep_now()
    other = subprocess.Popen([sys.executable, "-c", EDITOR, str(folder), str(room)])
    try:
        designer.qtbot.waitUntil(lambda: bool(list(folder.glob("[!.]*.json"))), timeout=60_000)
        assert not files.autosave.has_orphans()
    finally:
        other.kill()
        other.wait()
    designer.will_answer("Later")
    files.recover()
    assert files.autosave.has_orphans() and designer.session.scene is None
    designer.will_answer("Recover")
    files.recover()
    assert '"room.json"' in designer.questions[1]
    assert designer.session.work.unsaved == ["room.json", "gait.json"]
    assert list(folder.glob("*.json")) == [files.autosave.file]
    assert weight_in(gait) == 0.25
    designer.settle()
    designer.press("Ctrl+S")
    assert weight_in(gait) == 0.75 and "porch" in json.loads(room.read_text())["regions"]
    designer.qtbot.waitUntil(lambda: not list(folder.iterdir()), timeout=5000)


def orphan_of(designer, work):
    session = Session()
    session.work = work
    autosave = Autosave(designer.window, session, designer.window.profile.autosaves)
    assert autosave.keep_now()
    autosave._lock.unlock()
    designer.session.new()
    return autosave.file


def test_recovered_work_can_be_undone_and_does_not_overwrite_a_newer_file(designer):
    path = designer.open(mixed_gaits())
    set_weight(designer, 0.5)
    orphan_of(designer, designer.session.work)
    change_outside(designer, path, 0.9)
    designer.will_answer("Recover", "Cancel")
    designer.window.files.recover()
    designer.settle()
    designer.press("Ctrl+S")
    assert (designer.nodes["mix"]["weight"], weight_in(path)) == (0.5, 0.9)
    designer.press("Ctrl+Z")
    assert designer.nodes["mix"]["weight"] == 0.25


def test_a_damaged_autosave_is_told_of_and_kept_until_it_is_discarded(designer):
    designer.add_node("layer")
    file = orphan_of(designer, designer.session.work)
    file.write_text(file.read_text()[:50])
    designer.will_answer("Later")
    designer.window.files.recover()
    assert file.name in designer.questions[0] and file.exists()
    designer.will_answer("Discard")
    designer.window.files.recover()
    assert not file.exists()


def test_an_autosave_that_fails_says_so(designer, qtbot):
    (designer.folder / "file").touch()
    designer.add_node("layer")
    autosave = Autosave(designer.window, other := Session(), designer.folder / "file/autosaves")
    other.work = designer.session.work
    with qtbot.waitSignal(other.refused) as told:
        assert not autosave.keep_now()
    assert "Autosave isn't working" in told.args[0]


def test_a_save_that_runs_out_of_room_leaves_the_old_file_and_offers_another_place(designer):
    resource = pytest.importorskip("resource")
    path = designer.open(mixed_gaits())
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    set_weight(designer, 0.5)
    designer.will_answer(
        lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limits),
        "Save as…",
        lambda: QApplication.activeModalWidget().reject(),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        designer.press("Ctrl+S")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "not saved" in designer.questions[0] and "graph.json: can't be written" in designer.questions[0]
    assert path.read_bytes() == before and designer.session.modified
    assert sorted(os.listdir(designer.folder)) == ["graph.json"]


def test_a_name_that_the_system_refuses_is_a_failed_save_and_no_fault(designer):
    designer.open(mixed_gaits())
    designer.will_answer("OK")
    assert not designer.window.files._write(designer.folder / ("x" * 300 + ".json"))
    assert "can't be written" in designer.questions[0]


def test_a_read_only_file_is_not_replaced(designer):
    path = designer.open(mixed_gaits())
    set_weight(designer, 0.5)
    path.chmod(0o444)
    designer.will_answer("OK")
    designer.press("Ctrl+S")
    assert "read-only" in designer.questions[0] and weight_in(path) == 0.25 and designer.session.modified


def test_a_file_with_no_edits_follows_the_disk_and_that_can_be_undone(designer):
    path = designer.open(mixed_gaits())
    change_outside(designer, path, 0.9)
    assert designer.nodes["mix"]["weight"] == 0.9 and not designer.session.modified
    assert "Reloaded" in designer.message
    designer.press("Ctrl+Z")
    assert designer.nodes["mix"]["weight"] == 0.25 and designer.session.modified


@pytest.mark.parametrize("answer", ["Overwrite", "Cancel"])
def test_edits_on_both_sides_are_both_kept_until_the_user_chooses(designer, answer):
    path, notice = designer.open(mixed_gaits()), designer.window.files.outside
    set_weight(designer, 0.5)
    path.touch()
    look(designer)
    assert not notice.isVisible()
    change_outside(designer, path, 0.9)
    assert notice.isVisible() and designer.nodes["mix"]["weight"] == 0.5
    designer.will_answer(answer)
    designer.press("Ctrl+S")
    if answer == "Cancel":
        designer.click(notice.load)
    assert weight_in(path) == designer.nodes["mix"]["weight"] == (0.5 if answer == "Overwrite" else 0.9)
    assert not notice.isVisible() and not designer.session.modified


def test_a_change_just_before_saving_to_a_scenes_graph_is_not_overwritten(designer):
    room, gait = scene_with_a_graph(designer.folder)
    designer.session.open(str(room))
    with designer.session.edit("Change") as graph:
        graph.set_field("mix", "weight", 0.5)
    gait.write_text(gait.read_text().replace("0.25", "0.95"))
    designer.will_answer("Cancel")
    designer.press("Ctrl+S")
    assert '"gait.json" changed on disk' in designer.questions[0] and weight_in(gait) == 0.95


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_text("<<<<<<< HEAD")])
def test_a_file_that_is_gone_or_broken_makes_the_graph_unsaved(designer, harm):
    harm(designer.open(mixed_gaits()))
    look(designer)
    assert designer.window.files.outside.isVisible() and designer.session.modified and "mix" in designer.nodes


def test_a_fault_is_shown_and_the_work_is_autosaved_at_once(designer):
    designer.open(mixed_gaits())
    set_weight(designer, 0.5)
    designer.window.report(ZeroDivisionError("division by zero"))
    assert "division by zero" in designer.window.failure.text()
    kept = json.loads(designer.window.files.autosave.file.read_text())
    assert kept["root"]["edited"]["data"]["nodes"]["mix"]["weight"] == 0.5


def test_with_no_opengl_the_window_holds_a_notice_and_no_widget_that_needs_it(designer, monkeypatch):
    monkeypatch.setattr(QOpenGLContext, "create", lambda _: False)
    playback = Playback(Session())
    playback.stop()
    designer.qtbot.addWidget(stage := Stage(playback))
    assert not stage.findChildren(QOpenGLWidget)
    assert any("OpenGL 3.3 is needed" in each.text() for each in stage.findChildren(QLabel))


def test_moving_a_node_changes_one_line_of_the_file(designer):
    designer.session.open("builtin:humanoid")
    designer.will_answer(path := designer.folder / "mine.json")
    designer.press("Ctrl+S")
    before, start = path.read_text().splitlines(), designer.header("gaze")
    designer.drag(start, start + type(start)(0, 30))
    designer.press("Ctrl+S")
    assert sum(a != b for a, b in zip(before, path.read_text().splitlines(), strict=True)) == 1
