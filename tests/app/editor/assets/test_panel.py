import json
import shutil

import numpy as np
import pytest

import graph_core as kt
from app.editor.assets.portraits import Portrait
from tests.app.cli.commands import SLIDE, slide_graph
from tests.app.editor.assets.browsing import row_point, show_assets, show_details
from tests.app.editor.designer import graph_json, mixed_gaits


def test_a_click_plays_a_clip_and_plus_adds_it(designer):
    designer.open(mixed_gaits())
    designer.select("mix")
    designer.click(row_point(designer, "body", "jog"))
    designer.play(0.2)
    assert list(designer.playback.preview.weights) == ["jog (preview)"] and not designer.session.modified
    designer.click(row_point(designer, "body", "jog", button=True))
    assert designer.nodes["jog"] == {"type": "clip", "asset": "body", "clip": "jog"} and not designer.overlaps()
    assert designer.playback.preview.weights.keys() == {"walk", "run"}
    designer.click(row_point(designer, "body", "idle"))
    designer.select("walk")
    assert designer.window.inspector.isVisible() and designer.playback.preview.weights.keys() == {"walk", "run"}


def test_only_the_clips_in_view_are_sampled_for_their_pictures(designer, data, qtbot):
    shutil.copy(data / "gltf/Knight.glb", designer.folder)
    designer.session.open(str(designer.folder / "Knight.glb"))
    clips = designer.playback.preview._simulation.program.character.clips
    assert len(clips._made) == 1
    panel = show_assets(designer)
    designer.click(panel.filter)
    designer.type("walking")
    assert [row.clip for row in panel.browser.rows] == [None, *(name for name in clips if "Walking" in name)]
    designer.window.setUpdatesEnabled(True)
    portraits = lambda: [each for each in panel.browser.portraits.values() if isinstance(each, Portrait)]  # noqa: E731
    qtbot.waitUntil(lambda: len(portraits()) == len(panel.browser.rows) - 1, timeout=30_000)
    assert len(clips._made) == len(panel.browser.rows)


@pytest.mark.parametrize("file", ["gltf/CesiumMan.glb", "bvh/accad/walk.bvh"])
def test_a_portrait_shows_a_whole_upright_figure_that_moves(data, file):
    asset = kt.read_asset(data / file)
    portrait = Portrait(asset, next(iter(asset.clips.values())))
    rows, columns = np.nonzero(portrait.still[..., 3])
    assert np.ptp(rows) > max(70, 1.3 * np.ptp(columns))
    assert (portrait.at(0.4 * portrait.clip.duration + 0.3)[..., 3] != portrait.still[..., 3]).sum() > 100


def test_an_asset_is_rescaled_renamed_made_the_character_and_removed(designer, data):
    designer.open(mixed_gaits())
    designer.drop(data / "bvh/accad/idle.bvh")
    designer.choose(show_assets(designer).character, "idle")
    height = np.ptp(designer.playback.preview.positions[:, 1])
    designer.enter(show_details(designer, "idle").form.rows["scale"].editor.box, "0.02")
    assert np.ptp(designer.playback.preview.positions[:, 1]) == pytest.approx(2 * height, rel=0.01)
    designer.enter(designer.window.assets.details.title, "take")
    assert designer.nodes["idle"]["asset"] == designer.data["character"] == "take"
    designer.click(designer.window.assets.details.remove)
    assert list(designer.data["assets"]) == ["body"] and designer.window.assets.browser.isVisible()


def test_a_warning_is_shown_with_its_cure(designer, data):
    designer.will_answer("Keep its size")
    designer.drop(data / "gltf/Fox.glb")
    details = show_details(designer, "Fox")
    assert "m across" in details.warnings.text()
    designer.click(details.rescale)
    assert designer.data["assets"]["Fox"]["scale"] == 0.01 and not details.warnings.isVisible()


def test_a_corrected_role_is_saved_and_can_be_taken_back(designer, data):
    path = designer.open(mixed_gaits())
    designer.drop(data / "bvh/accad/walk.bvh")
    roles = show_details(designer, "walk").form.rows["roles"].editor
    assert roles.choices["left_hand"].currentText() == "LeftHand"
    designer.choose(roles.choices["left_hand"], "no joint")
    designer.press("Ctrl+S")
    assert json.loads(path.read_text())["assets"]["walk"]["roles"] == {"left_hand": ""}
    designer.choose(roles.choices["left_hand"], "as found: LeftHand")
    assert "roles" not in designer.data["assets"]["walk"]
    assert designer.window.assets.scroller.horizontalScrollBar().maximum() == 0


def test_relinking_one_moved_file_finds_its_siblings(designer):
    (designer.folder / "new/more").mkdir(parents=True)
    for name in ("a.bvh", "more/b.bvh", "c.bvh"):
        (designer.folder / "new" / name).write_text(SLIDE)
    files = {"body": "old/a.bvh", "b": "old/more/b.bvh", "c": "elsewhere/c.bvh", "d": "old/d.bvh"}
    designer.open(graph_json({}, assets={name: {"file": file} for name, file in files.items()}))
    details = show_details(designer, "body")
    assert "a.bvh: no such file" in details.form.faults.text()
    designer.will_answer(designer.folder / "new/a.bvh")
    designer.click(details.locate)
    found = [entry["file"] for entry in designer.data["assets"].values()]
    assert found == ["new/a.bvh", "new/more/b.bvh", "new/c.bvh", "old/d.bvh"]
    designer.press("Ctrl+Z")
    assert not designer.session.modified


def test_a_file_that_changes_breaks_and_mends_on_disk_is_taken_up_each_time(designer):
    designer.session.open(str(slide_graph(designer.folder)))

    def rewrite(text):
        (designer.folder / "slide.bvh").write_text(text)
        for _ in range(2):
            designer.window.files.watcher.look()
        designer.settle()

    rewrite(SLIDE.replace("0 0.5 0", "0 0.75 0"))
    assert np.ptp(designer.playback.preview.positions[:, 1]) == pytest.approx(0.75)
    assert designer.message == 'Reloaded "slide.bvh"' and not designer.session.modified
    rewrite(SLIDE[:60])
    assert designer.message.startswith('"slide.bvh" changed, and can\'t be read')
    assert any(problem.subject == "asset" for problem in designer.session.graph.problems)
    rewrite(SLIDE)
    assert not designer.session.graph.problems
    assert np.ptp(designer.playback.preview.positions[:, 1]) == pytest.approx(0.5)
