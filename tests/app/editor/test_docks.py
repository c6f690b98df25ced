import pytest
from PySide6.QtCore import QSize, Qt

from app.editor.profile import Profile
from app.editor.session import Session
from app.editor.window import EditorWindow
from tests.app.editor.designer import mixed_gaits

AREA = Qt.DockWidgetArea


@pytest.fixture(autouse=True)
def _default_places(designer):
    yield
    designer.session.new()
    designer.window.docking.reset()


def run(designer, query):
    designer.press("F3")
    designer.type(query)
    designer.press("Return")


def click_entry(designer, shelf, text):
    (item,) = shelf.findItems(text, Qt.MatchFlag.MatchExactly)
    designer.click(shelf.viewport().mapTo(designer.window, shelf.visualItemRect(item).center()))


def test_a_closed_panel_comes_back_from_the_window_menu(designer):
    designer.click(designer.window.docks.problems.closer)
    assert not designer.window.problems.isVisible()
    run(designer, "window problems")
    assert designer.window.problems.isVisible()


def test_graphs_and_scenes_keep_their_own_places_until_a_reset(designer):
    window, docks = designer.window, designer.window.docks
    window.addDockWidget(AREA.LeftDockWidgetArea, docks.problems)
    designer.press("Ctrl+Shift+N")
    assert window.dockWidgetArea(docks.problems) == AREA.RightDockWidgetArea and docks.outliner.isVisible()
    assert window.stage.viewport.hasFocus()
    designer.press("Ctrl+N")
    assert designer.viewer.hasFocus()
    assert window.dockWidgetArea(docks.problems) == AREA.LeftDockWidgetArea and not docks.outliner.isVisible()
    assert window.variables.add_button.isVisible()
    run(designer, "reset the panels")
    assert window.dockWidgetArea(docks.problems) == AREA.RightDockWidgetArea


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+Shift+N"])
def test_every_panel_fits_a_small_screen(designer, keys):
    designer.press(keys)
    for entry in designer.window.docking.menu.actions()[: len(designer.window.docks.all)]:
        if entry.isVisible():
            entry.trigger()
            designer.settle()
    assert designer.window.size() == QSize(1366, 768)
    designer.window.docking.reset()


def test_the_next_editor_has_the_panels_where_they_were_left(designer, qtbot):
    profile = Profile(designer.folder, designer.folder)
    designer.window.addDockWidget(AREA.LeftDockWidgetArea, designer.window.docks.problems)
    designer.press("Ctrl+T")
    designer.window.close()
    profile.write("panels/graph", designer.window.profile.read("panels/graph"))
    qtbot.addWidget(window := EditorWindow(Session(), profile))
    assert window.dockWidgetArea(window.docks.problems) == AREA.LeftDockWidgetArea
    assert window.timeline.switch.isChecked()


def test_a_template_on_the_start_page_opens_as_a_copy_with_its_graph_in_front(designer):
    run(designer, "window start")
    click_entry(designer, designer.window.start.templates, "Gaits by speed")
    assert designer.session.name == "blend_1d_gaits.json" and designer.session.path is None
    assert designer.window.childAt(designer.empty_spot()) is designer.viewer.viewport()


def test_a_change_to_the_proposed_controls_writes_them_as_one_step(designer):
    variables = {"speed": {"type": "float"}, "jump": {"type": "trigger"}}
    designer.open(mixed_gaits() | {"variables": variables})
    run(designer, "playback controls")
    rows = designer.window.mapping.rows
    designer.enter(rows[1].inputs, "Space, pad_q")
    assert designer.data["controls"] == [
        {"inputs": ["move_speed"], "var": "speed"},
        {"inputs": ["space", "pad_q"], "var": "jump"},
    ]
    assert '"pad_q"' in rows[1].fault.text()
    designer.click(rows[1].remove)
    assert len(designer.data["controls"]) == 1
    for _ in range(2):
        designer.session.undo()
    assert "controls" not in designer.data
