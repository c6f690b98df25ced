import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.editor.examples import templates
from app.editor.performing.sheet import Draft
from tests.app.editor.designer import graph_json

CUP, SAUCER = [0.05, 1.05, 0.42], [-0.25, 1.05, 0.35]
SERVE = """<ActionScript>
  <Objects><Object id="cup" kind="movable"/></Objects>
  <Actions><RightHand>
    <Manipulate id="serve" object="cup"><Place position="-0.25 1.05 0.35"/></Manipulate>
  </RightHand></Actions>
</ActionScript>"""
GREET = """<bml id="b">
  <speech id="say"><text>Good <sync id="word"/>morning to you.</text></speech>
  <head id="nod" lexeme="NOD" stroke="say:word"/>
  <gaze id="look" target="ghost"/>
</bml>"""


def test_the_playhead_follows_pause_and_rewinding_and_reset_keeps_edits_of_the_scene(author):
    designer, timeline, panel = author.designer, author.timeline, author.panel
    author.drop(SERVE)
    author.play(0.5)
    author.perform(1.5)
    assert timeline.playhead == pytest.approx(1.5, abs=0.05) and author.text.playing == {4}
    designer.click(author.on_timeline(timeline.x_of(0.5), 8))
    assert not designer.playback.playing and timeline.playhead == pytest.approx(0.5, abs=0.26)
    assert author.objects["cup"].position == pytest.approx(CUP)
    designer.playback.seek(0.25)
    assert timeline.playhead is None and not panel.feedback.notes
    designer.press("Ctrl+End")
    author.finish()
    assert author.objects["cup"].position == pytest.approx(SAUCER, abs=0.01) and timeline.playhead is None
    assert [note.text.split()[-1] for note in panel.feedback.notes] == ["serve:start", "serve:end"]
    with author.session.edit_scene("Move") as scene:
        scene.set_field("table", "position", [3, 0.72, -2])
    designer.click(author.button(panel.commands.reset))
    assert author.objects["cup"].position == pytest.approx(CUP) and author.objects["table"].position[0] == 3


def test_stop_leaves_the_rest_undone_and_is_itself_rewound(author):
    author.drop(SERVE)
    author.perform(0.5)
    author.designer.click(author.button(author.panel.commands.stop))
    author.play(2.5)
    assert author.objects["cup"].position == pytest.approx(CUP) and not author.panel.commands.stop.isEnabled()
    author.designer.playback.seek(0.25)
    assert author.timeline.playhead == pytest.approx(0.25, abs=0.05)
    author.designer.playback.seek(0.9)
    assert author.timeline.playhead is None


def test_with_walking_off_a_far_object_is_a_warning_that_leads_to_its_line(author):
    author.drop(SERVE.replace("-0.25 1.05 0.35", "-2.2 1.03 0.45"))
    author.designer.click(author.button(author.panel.commands.walk))
    author.perform()
    author.finish()
    notes = author.panel.feedback
    index = next(index for index, note in enumerate(notes.notes) if note.severity)
    assert "out_of_reach" in notes.notes[index].text and "out_of_reach" in author.designer.message
    assert np.abs(author.world.characters["barista"].position).max() < 0.01
    author.designer.click(author.panel.pages.tabs["Feedback"])
    author.click_item(notes, index)
    assert author.text.line == 4


def test_a_block_has_a_lane_for_each_behaviour_with_its_words_and_plays_despite_a_warning(author):
    author.drop(GREET)
    (say,), (nod,) = (lane.bars for lane in author.timeline.lanes)
    assert [word.text.strip(".") for word in say.words] == ["Good", "morning", "to", "you"]
    stroke = next(sync.start for sync in nod.syncs if sync.text == "stroke")
    assert stroke == pytest.approx(say.syncs[0].start) == pytest.approx(say.words[1].start, abs=0.02)
    assert author.text.faults[4].severity == "warning" and "ghost" in author.text.faults[4].cause
    author.text.setFocus()
    author.designer.press("Ctrl+Return")
    author.play(0.5)
    assert author.sheet.text == GREET and len(author.panel.directing.check().faults) == 1  # it is no rival of itself
    author.finish()
    heard = {note.text.split()[-1]: note for note in author.panel.feedback.notes}
    assert heard["b:nod:stroke"].line == 3 and float(heard["b:nod:stroke"].text[:4]) == pytest.approx(stroke, abs=0.01)
    assert any("NO_SUCH_TARGET" in note.text and note.line == 4 for note in author.panel.feedback.notes)


def test_the_start_page_offers_the_museum_with_a_block_for_its_guide(author):
    author.command("window start")
    shelf = author.window.start.templates
    assert shelf.findItems("An espresso bar", Qt.MatchFlag.MatchExactly)
    (item,) = shelf.findItems("A room with people", Qt.MatchFlag.MatchExactly)
    author.click_item(shelf, shelf.row(item))
    author.checked()
    assert author.text.isVisible() and not author.text.faults and author.session.character == "guide"
    assert {"say", "point"} <= {lane.name for lane in author.timeline.lanes}


def test_one_click_performs_on_a_lone_graph_which_keeps_its_changes_its_undo_and_its_file(author):
    designer, session = author.designer, author.session
    body = {"body": {"type": "subgraph", "file": "builtin:humanoid"}}
    path = designer.open(graph_json(body, output={"node": "body"}))
    with session.edit("Add mood") as graph:
        graph.add_variable("mood", "float")
    author.drop(GREET)
    assert len(author.timeline.lanes) == 3
    author.perform(0.75)
    assert author.world.characters["performer"].speaking and session.work.unsaved == [path.name]
    assert session.undo_label == "Add mood" and not session.all_problems
    designer.will_answer(designer.folder / "stage.json")
    assert author.window.files.save()
    assert '"mood"' in path.read_text() and not session.modified


@pytest.mark.parametrize("edited", [False, True])
def test_the_scene_round_a_graph_with_no_file_can_be_saved_and_opened(author, edited):
    session = author.session
    session.open(templates()[0].file, as_copy=True)
    if edited:
        with session.edit("Add mood") as graph:
            graph.add_variable("mood", "float")
    author.sheet.take_up(Draft(GREET))
    author.command("put the graph in a scene")
    session.save(author.designer.folder / "stage.json")
    author.open(str(author.designer.folder / "stage.json"))
    assert not session.all_problems and ("mood" in session.graph.to_dict()["variables"]) == edited


def test_heights_are_checked_while_the_window_stays_in_use(author):
    designer, heights = author.designer, author.panel.heights
    author.drop(SERVE.replace("-0.25 1.05 0.35", "-0.25 1.7 0.35"))
    designer.click(author.button(author.panel.commands.walk))
    designer.click(author.panel.pages.tabs["Heights"])
    designer.enter(heights.range, "tall")
    assert '"tall" should be a height' in designer.message
    designer.enter(heights.range, "1.1, 1.75")
    assert heights.busy
    author.play(0.25)
    designer.qtbot.waitUntil(lambda: not heights.busy, timeout=120_000)
    short, *_, usual = heights.notes.notes
    assert short.text.startswith("1.10 m") and "short of" in short.text and short.line == 4
    assert usual.text.startswith("1.75 m  done") and heights.status.text() == "1 of 2 can do all of it"
    assert author.objects["cup"].position == pytest.approx(CUP) and not author.session.modified
