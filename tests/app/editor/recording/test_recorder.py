import numpy as np
import pytest
from PySide6 import QtCore, QtWidgets
from PySide6.QtTest import QTest

import graph_core as kt
from app.editor.recording import recorder
from app.editor.recording.checklist import Checklist
from tests.app.editor.designer import mixed_gaits


@pytest.fixture
def button(designer):
    designer.session.open("builtin:humanoid")
    action = designer.window.stage.record
    yield next(each for each in action.associatedObjects() if isinstance(each, QtWidgets.QToolButton))
    assert designer.window.recorder.may_discard()


@pytest.mark.parametrize("suffix", [".glb", ".bvh", ".npz"])
def test_what_is_done_at_the_sliders_is_exported_through_an_edit(designer, button, suffix):
    seen, file = [], designer.folder / f"take{suffix}"

    def watch():
        designer.play(0.3)
        seen.append(designer.playback.preview.positions)

    designer.click(button)
    slider = designer.window.variables.rows["speed"].control.slider
    designer.drag(designer.point(slider, 0.3), designer.point(slider, 1), each_move=watch)
    with designer.session.edit("Slow down") as graph:
        graph.set_field("run", "speed", 0.5)
    watch()
    designer.will_answer(file)
    designer.click(button)
    assert designer.message == f"Exported 1.8 s to {file.name}"
    if suffix == ".npz":
        with np.load(file) as take:
            found = take["positions"][18::18]
    else:
        asset = kt.read_asset(file)
        order = [asset.joints.index(name) for name in designer.playback.preview.joints]
        found = [asset.clips["take"].positions(0.3 * step)[order] for step in range(1, 7)]
    np.testing.assert_allclose(found, seen, rtol=0, atol=1e-3)


@pytest.mark.parametrize("cause", ["as long as", "character changed", "another graph"])
def test_a_recording_that_has_to_stop_is_kept(designer, button, monkeypatch, data, cause):
    monkeypatch.setattr(recorder, "_LONGEST", 1)
    designer.click(button)
    designer.play(2 if cause == "as long as" else 0.5)
    if cause == "character changed":
        with designer.session.edit("Swap") as graph:
            graph.set_character(graph.add_asset(data / "bvh/accad/walk.bvh"))
    elif cause == "another graph":
        designer.session.new()
    assert cause in designer.message and not button.isChecked()
    designer.will_answer("Cancel")
    designer.window.close()
    assert "Export the recording" in designer.questions[0] and designer.window.isVisible()
    designer.will_answer(designer.folder / "kept.glb")
    designer.window.recorder.export.trigger()
    designer.settle()
    assert kt.read_asset(designer.folder / "kept.glb").clips["kept"].duration == (1 if cause == "as long as" else 0.5)


def test_ticked_clips_are_exported_from_the_menu(designer, monkeypatch):
    def tick(checklist):
        assert checklist.chosen == ["walk", "run"]
        checklist.none.click()
        assert not checklist.export.isEnabled()
        checklist.items["run"].setCheckState(0, QtCore.Qt.CheckState.Checked)
        checklist.in_place.click()
        checklist.export.click()
        return checklist.result()

    monkeypatch.setattr(Checklist, "exec", tick)
    designer.open(mixed_gaits())
    designer.will_answer(designer.folder / "moves")
    designer.press("Ctrl+E")
    (clip,) = kt.read_asset(designer.folder / "moves.glb").clips.values()
    assert clip.name == "run" and clip.positions(clip.duration) == pytest.approx(clip.positions(0), abs=1e-3)


def test_a_name_with_no_suffix_is_written_in_the_chosen_format(designer, button):
    def choose_bvh():
        kinds = QtWidgets.QApplication.activeModalWidget().findChild(QtWidgets.QComboBox, "fileTypeCombo")
        QTest.keyClick(kinds, QtCore.Qt.Key.Key_Down)

    designer.click(button)
    designer.play(0.2)
    designer.will_answer(choose_bvh, designer.folder / "take")
    designer.click(button)
    assert (designer.folder / "take.bvh").read_text().startswith("HIERARCHY")
