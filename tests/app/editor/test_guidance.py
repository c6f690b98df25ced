import json
from collections import Counter

from PySide6.QtCore import Qt

from app.editor.guidance.menus import commands_of
from app.editor.inspector.form import field_help
from app.editor.profile import Profile
from graph_core.document.fields import fields_of
from graph_core.document.library import node_types
from tests.app.editor.designer import mixed_gaits


def run(designer, query):
    designer.press("Ctrl+Shift+P")
    designer.type(query)
    designer.press("Return")


def test_the_palette_runs_a_command_on_the_panel_that_had_the_keys(designer):
    designer.open(mixed_gaits())
    designer.select("run")
    run(designer, "DELETE")
    assert set(designer.nodes) == {"walk", "mix"}
    assert designer.viewer.hasFocus() and not designer.window.commands.palette.isVisible()
    run(designer, "undo")
    assert "run" in designer.nodes


def test_the_palette_reaches_inner_menus_and_runs_nothing_that_is_disabled(designer):
    run(designer, "redo")
    assert designer.window.commands.palette.isVisible()
    designer.press("Esc")
    run(designer, "examples limp")
    assert designer.session.name == "blend_walk_and_limp.json" and designer.session.path is None


def test_no_shortcut_of_the_whole_window_has_two_meanings_and_all_are_listed(designer):
    commands = {command.action: command for command in commands_of(designer.window, hidden=True)}.values()
    everywhere = [each for each in commands if each.action.shortcutContext() != Qt.ShortcutContext.WidgetShortcut]
    assert [key for key, count in Counter(key for each in everywhere for key in each.keys).items() if count > 1] == []
    designer.press("F1")
    listing = designer.window.commands.shortcuts
    listing.filter.setText("ctrl+shift+s")
    assert [listing.list.topLevelItem(0).child(0).text(column) for column in (0, 1)] == ["Save as", "Ctrl+Shift+S"]
    listing.close()


def test_a_file_that_was_opened_is_offered_again(designer):
    path = designer.folder / "R&D gait.json"
    path.write_text(json.dumps(mixed_gaits()))
    designer.drop(path)
    designer.press("Ctrl+N")
    run(designer, "recent r&d")
    assert designer.session.path == path


def test_recent_files_are_shared_by_editors_and_keep_any_name(tmp_path):
    one, other = Profile(tmp_path, tmp_path), Profile(tmp_path, tmp_path)
    paths = [tmp_path / f'@{number}, "步".json' for number in range(14)]
    for number, path in enumerate([*paths, paths[5]]):
        (one, other)[number % 2].note_recent(path)
    assert Profile(tmp_path, tmp_path).recent_files == [paths[5], *paths[:5:-1], *paths[4:1:-1]]


def test_a_fields_tooltip_gives_its_unit():
    fields = {field.name: field for field in fields_of(node_types()["clip"])}
    assert "in s" in field_help(fields["start"])
