import json
import subprocess
import sys

import pytest
from PIL import Image

from app.editor.launch import run_editor
from graph_core.errors import KinetreeError
from tests.app.editor.designer import mixed_gaits


def test_the_title_is_marked_until_the_edit_is_saved_or_undone(designer):
    path = designer.open(mixed_gaits())
    title = designer.window.windowHandle().title
    designer.add_node("layer")
    assert title().startswith("graph.json*")
    designer.press("Ctrl+Z")
    assert "*" not in title()
    designer.press("Ctrl+Shift+Z")
    designer.press("Ctrl+S")
    assert "*" not in title()
    assert "layer" in json.loads(path.read_text())["nodes"]


def test_saving_takes_in_what_is_half_typed(designer):
    path = designer.open(mixed_gaits())
    designer.select("mix")
    designer.click(designer.editor("weight").number.box)
    designer.type("0.8")
    designer.press("Ctrl+S")
    assert json.loads(path.read_text())["nodes"]["mix"]["weight"] == 0.8


@pytest.mark.parametrize("way", ["close", "new", "open", "drop"])
@pytest.mark.parametrize("answer", ["Save", "Discard", "Cancel"])
def test_unsaved_work_is_asked_about(designer, way, answer):
    other = designer.folder / "other.json"
    other.write_text(json.dumps(mixed_gaits()))
    path = designer.open(mixed_gaits())
    designer.add_node("layer")
    designer.will_answer(*[other] * (way == "open"), answer)
    if way == "drop":
        designer.drop(other)
    elif way == "close":
        designer.window.close()
    else:
        designer.press("Ctrl+N" if way == "new" else "Ctrl+O")
    assert '"graph.json"' in designer.questions[0]
    assert ("layer" in json.loads(path.read_text())["nodes"]) == (answer == "Save")
    assert (designer.window.isVisible() and "layer" in designer.nodes) == (answer == "Cancel")


def test_a_failed_save_keeps_the_window_open(designer):
    path = designer.open(mixed_gaits())
    designer.add_node("layer")
    path.unlink()
    path.mkdir()
    designer.will_answer("Save", "OK")
    designer.window.close()
    assert "not saved" in designer.questions[1]
    assert designer.window.isVisible() and designer.session.modified


def test_a_motion_file_that_was_opened_is_never_saved_over(designer, data):
    designer.session.open(str(data / "bvh/accad/walk.bvh"))
    designer.will_answer(designer.folder / "stroll")
    designer.press("Ctrl+S")
    assert designer.session.path == designer.folder / "stroll.json"


def test_after_save_as_paths_lead_from_the_new_folder_and_undo_still_finds_them(designer, data):
    (designer.folder / "walk.bvh").write_bytes((data / "bvh/accad/walk.bvh").read_bytes())
    designer.drop(designer.folder / "walk.bvh")
    designer.add_node("blend")
    designer.will_answer(designer.folder / "stroll.json")
    designer.press("Ctrl+Shift+S")
    assert designer.data["assets"] == {"walk": {"file": "walk.bvh"}}
    designer.press("Ctrl+Z")
    assert designer.session.modified and not designer.session.graph.problems
    designer.press("Ctrl+Y")
    assert not designer.session.modified


def test_a_screenshot_shows_the_window_and_quits(designer, tmp_path):
    command = f"from app.editor.launch import *; raise SystemExit(run_editor(None, Path({str(tmp_path / 'a.png')!r})))"
    finished = subprocess.run([sys.executable, "-c", command], capture_output=True, text=True, timeout=200)
    assert finished.returncode == 0 and "Traceback" not in finished.stderr
    picture = Image.open(tmp_path / "a.png").convert("RGB")
    assert {(0x23, 0x26, 0x2D), (0x1B, 0x1D, 0x22), (0xF0, 0xA4, 0x3C)} <= {c for _, c in picture.getcolors(10**6)}


def test_a_file_that_cannot_be_opened_raises(tmp_path):
    with pytest.raises(KinetreeError, match=r"gone\.json"):
        run_editor(str(tmp_path / "gone.json"), None)
