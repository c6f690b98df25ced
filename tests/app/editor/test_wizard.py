import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.editor.wizard import dialog
from tests.app.editor.designer import LEFT, NO_KEYS, mixed_gaits


@pytest.fixture
def wizard(designer):
    designer.window.from_takes.action.trigger()
    yield designer.window.from_takes.wizard
    designer.window.from_takes.wizard.reject()


def finish(designer, wizard):
    designer.qtbot.waitUntil(lambda: not wizard.busy, timeout=60_000)
    rows = map(wizard.takes.topLevelItem, range(wizard.takes.topLevelItemCount()))
    return {row.text(0): row for row in rows}


def accad(data, names):
    return [data / "bvh" / "accad" / f"{name}.bvh" for name in names.split()]


def test_takes_dropped_on_an_empty_graph_become_one_that_plays_unsaved(designer, data):
    command = designer.window.from_takes
    designer.drop(*accad(data, "crouch walk run"))
    designer.playback.set_playing(False)
    QTest.mouseClick(command.accept, LEFT)
    rows = finish(designer, wizard := command.wizard)
    assert [(name, row.text(1)) for name, row in rows.items()][:2] == [("walk.bvh", "gait"), ("run.bvh", "gait")]
    assert "rises or sinks" in rows["crouch.bvh"].text(2)

    box = wizard.takes.visualItemRect(rows["run.bvh"])
    QTest.mouseClick(wizard.takes.viewport(), LEFT, NO_KEYS, QPoint(box.left() + 9, box.center().y()))
    assert not wizard.open_graph.isEnabled()
    assert finish(designer, wizard)["run.bvh"].text(2) == "left out: as asked"
    QTest.mouseClick(wizard.open_graph, LEFT)
    assert not wizard.isVisible() and not command.offer.isVisible()
    assert designer.data["variables"]["speed"]["max"] == pytest.approx(1.3, abs=0.03)
    assert designer.playback.playing and designer.session.modified and designer.session.problems == []


def test_the_offer_is_for_an_empty_graph_and_goes_at_the_first_edit(designer, data):
    offer = designer.window.from_takes.offer
    designer.drop(*accad(data, "walk run"))
    assert offer.isVisible()
    designer.press("Ctrl+Z")
    with designer.session.edit("Add a variable") as graph:
        graph.add_variable("mine")
    assert not offer.isVisible()
    designer.drop(*accad(data, "idle sway"))
    assert not offer.isVisible()


def test_unsaved_work_is_asked_about_and_the_wizard_waits(designer, wizard, data):
    designer.open(mixed_gaits())
    with designer.session.edit("Weigh") as graph:
        graph.set_field("mix", "weight", 1)
    wizard.add(accad(data, "walk"))
    finish(designer, wizard)
    designer.will_answer("Cancel")
    QTest.mouseClick(wizard.open_graph, LEFT)
    assert "mix" in designer.nodes and wizard.isVisible() and wizard.open_graph.isEnabled()


def test_what_cannot_be_read_is_a_row_and_holds_nothing_up(designer, wizard, data, tmp_path):
    (tmp_path / "<b>broken.bvh").write_text("HIERARCHY")
    (tmp_path / "empty").mkdir()
    wizard.add([tmp_path / "<b>broken.bvh", tmp_path / "empty"])
    rows = finish(designer, wizard)
    assert rows["<b>broken.bvh"].data(0, Qt.ItemDataRole.CheckStateRole) is None
    assert "no motion files" in rows["empty"].text(2) and not wizard.open_graph.isEnabled()
    wizard.add(accad(data, "walk"))
    wizard.choices["character"].chosen.emit(str(data / "gltf" / "RiggedSimple.glb"))
    finish(designer, wizard)
    assert "no legs" in wizard.summary.text() and not wizard.open_graph.isEnabled()
    wizard.choices["character"].chosen.emit(None)
    assert len(finish(designer, wizard)) == 3 and wizard.open_graph.isEnabled()


def test_the_work_shows_its_progress_and_ends_when_stopped(designer, wizard, monkeypatch, tmp_path):
    ended = threading.Event()

    def endless(*_, progress, **__):
        try:
            while not ended.wait(0.01):
                progress(0.4, "Reading")
        finally:
            ended.set()

    monkeypatch.setattr(dialog, "make_graph", endless)
    wizard.add([tmp_path])
    designer.qtbot.waitUntil(lambda: wizard.meter.value() == 40)
    QTest.mouseClick(wizard.stop, LEFT)
    assert ended.wait(5) and not wizard.busy and wizard.resume.isVisible()
