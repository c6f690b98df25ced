import random
import shutil

import pytest

from app.editor.performing import snippets
from app.editor.performing.markup import spot_at
from app.editor.performing.reading import read
from app.editor.performing.sheet import Draft, read_draft, write_text
from app.editor.performing.vocabulary import ATTRIBUTES, BEHAVIOURS, words_for
from graph_core.behaviour.scripts import Script

NOD = '<bml id="b">\n  <head id="nod" lexeme="NOD"/>\n</bml>\n'


def test_the_espresso_bar_opens_with_its_script_and_a_bar_leads_to_its_line(author):
    assert author.text.isVisible() and author.window.size().toTuple() == (1366, 768)
    left, right = ([(bar.text, bar.start, bar.end) for bar in lane.bars] for lane in author.timeline.lanes)
    assert left[:3] == [("pick portafilter", 0, 1), ("place portafilter", 1, 2.5), ("turn portafilter", 2.5, 3)]
    assert ("pick cup", 7.5, 8.5) in right and author.timeline.duration == 11
    author.click_bar(0, 2)
    assert author.text.textCursor().block().text().strip().startswith('<Turn id="lock"') and author.text.hasFocus()


def test_a_mistake_is_marked_as_it_is_typed_and_undo_mends_it(author):
    author.click_bar(0, 2)
    line = author.text.line
    author.write("<Paws/>")
    author.checked()
    assert list(author.text.faults) == [line] and "Paws" in author.panel.faults.notes[0].text and author.timeline.faded
    author.designer.press("Ctrl+Home")
    author.click_item(author.panel.faults, 0)
    assert author.text.line == line
    author.perform()
    assert author.designer.message.startswith(f"Line {line}:") and not author.world.characters["barista"].performing
    author.designer.press("Ctrl+Z")
    author.checked()
    assert not (author.text.faults or author.sheet.modified or author.panel.faults.isVisible() or author.timeline.faded)


def test_completion_knows_elements_attributes_the_scene_and_the_blocks_own_syncs(author):
    author.drop(NOD)
    author.text.go_to_line(2)
    author.designer.press("End")
    author.write('\n<poi\t id="p" tar\t')
    author.write('porta\t stroke="nod:strokeE\t/>')
    assert '\n  <pointing id="p" target="portafilter" stroke="nod:strokeEnd"/>\n' in author.sheet.text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("<Manipulate><", ["Pause", "Place", "ReuseObjectInteraction", "Shift", "Turn"]),
        ('<ChangeState object="k" state="', ["shut", "steam"]),
        ('<Touch object="k" graspType="hoo', ["schlesinger:hook"]),
        ('<Rotate object="k" t', ["to"]),
        ("<Manipulate></", ["Manipulate"]),
        ("<!-- <", []),
    ],
)
def test_a_scripts_words_come_from_its_schema_and_its_objects(author, typed, expected):
    text = f'<ActionScript><Objects><Object id="k" sceneName="machine.knob"/></Objects><Actions><LeftHand>{typed}'
    spot = spot_at(text, len(text))
    words = words_for(spot, text, author.panel.directing.setting)
    assert sorted(word for word in words if typed[-1] != "t" or word.startswith("to")) == expected


def test_the_insert_menu_declares_the_object_and_is_one_undo_step(author):
    author.drop(snippets.EMPTY_SCRIPT)
    author.insert("Change a state", "cupboard.door: open")
    assert [bar.text for bar in author.timeline.lanes[1].bars][:2] == ["pick cupboard.door", "push cupboard.door"]
    author.designer.press("Ctrl+Z")
    assert author.sheet.text == snippets.EMPTY_SCRIPT


def test_every_template_and_snippet_is_sound_wherever_the_cursor_is(author):
    directing, chance = author.panel.directing, random.Random(0)
    setting = directing.setting
    for start in (snippets.greeting(setting), snippets.first_script(setting), snippets.EMPTY_BLOCK, NOD):
        assert not read(Script(start), author.world, directing.agent, True).faults
        for snippet in snippets.snippets(start, setting):
            text = start
            for offset, inserted in snippets.edits_for(snippet, text, chance.randrange(len(text))):
                text = text[:offset] + inserted + text[offset:]
            faults = read(Script(text), author.world, directing.agent, True).faults
            assert len(text) > len(start) and all("at that time" in fault.cause for fault in faults), text


def test_no_attribute_on_offer_is_unknown_to_its_behaviour():
    values = {"lexeme": "NOD", "mode": "LEFT_HAND", "influence": "EYES", "offsetDirection": "UP", "side": "LEFT"}
    for name in BEHAVIOURS:
        given = " ".join(f'{key}="{values.get(key, 1)}"' for key in ATTRIBUTES.get(name, "").split())
        text = snippets.EMPTY_BLOCK.replace("</bml>", f'<{name} id="x" {given}/></bml>')
        assert not [fault for fault in read(Script(text), None, None, True).faults if "attribute" in fault.cause]


def test_completion_survives_any_place_of_a_mangled_script(author):
    chance, whole, setting = random.Random(1), author.sheet.text, author.panel.directing.setting
    for source in (whole, snippets.greeting(setting)) * 60:
        first, last = sorted(chance.sample(range(len(source)), 2))
        text = source[:first] + source[last:]
        spot = spot_at(text, at := chance.randrange(len(text) + 1))
        assert text[:at].endswith(spot.typed)
        assert all(spot.typed.casefold() in word.casefold() for word in words_for(spot, text, setting))


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8-sig"),
        ("", "utf-16"),
        ('<?xml version="1.0" encoding="UTF-16"?>', "utf-16"),
        ("<?xml version='1.0' encoding='ISO-8859-1'?>", "latin-1"),
    ],
)
def test_a_file_from_another_editor_reads_the_same_and_is_saved_readable(tmp_path, head, encoding):
    text = head + NOD.replace("nod", "tête")
    (path := tmp_path / "a.XML").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    draft = read_draft(path)
    assert draft.text == text.replace("\n", "\r\n")
    write_text(text, path, draft.newline)
    assert read_draft(path).text == draft.text
    assert [lane.name for lane in read(Script(text), None, None, True).lanes] == ["tête"]


def test_saving_from_the_text_writes_the_script_and_asks_before_losing_outside_changes(author):
    path = author.drop(NOD.replace("\n", "\r\n"))
    author.text.go_to_line(3)
    author.write("<!-- mine -->")
    author.designer.press("Ctrl+S")
    assert path.read_bytes() == NOD.replace("</", "<!-- mine --></").replace("\n", "\r\n").encode()
    assert not author.sheet.modified and author.session.path is None
    path.write_text(NOD)
    author.write(" ")
    author.window.files.scripts.look_outside()
    author.designer.will_answer("Cancel")
    author.designer.press("Ctrl+S")
    assert path.read_text() == NOD and author.sheet.modified
    author.designer.press("Ctrl+Z")
    author.window.files.scripts.look_outside()
    assert author.sheet.text == NOD and not author.sheet.modified


def test_an_unsaved_script_outlives_other_scenes_bad_files_and_closing(author):
    designer = author.designer
    author.text.go_to_line(2)
    author.write("<!-- mine -->")
    mine = author.sheet.text
    author.session.new()
    author.open("builtin:espresso")
    designer.will_answer("OK", "Cancel", "Cancel")
    author.drop(b"<bml>\xe9</bml>")
    author.drop(NOD)
    assert not author.window.close()
    assert "save it as UTF-8" in designer.questions[0] and author.sheet.text == mine
    designer.will_answer("Save", designer.folder / "mine")
    author.drop(NOD)
    assert (designer.folder / "mine.xml").read_text() == mine and author.sheet.text == NOD


def test_a_script_is_recovered_after_its_editor_has_died(author):
    autosave = author.window.files.scripts.autosave
    author.text.go_to_line(2)
    author.write("<!-- mine -->")
    mine = author.sheet.text
    author.designer.qtbot.waitUntil(lambda: autosave.file.exists() and "mine -->" in autosave.file.read_text())
    shutil.copy(autosave.file, orphan := autosave.file.with_name("dead.json"))
    author.sheet.take_up(Draft())
    assert author.window.files.can_recover
    author.designer.will_answer("Recover")
    author.window.files.recover()
    assert author.sheet.text == mine and author.sheet.modified and not orphan.exists()


def test_the_saved_plan_opens_with_the_same_bars(author):
    bars = [[bar[:3] for bar in lane.bars] for lane in author.timeline.lanes]
    author.designer.will_answer(author.designer.folder / "plan.xml")
    author.command("save its plan")
    author.drop((author.designer.folder / "plan.xml").read_text())
    assert author.sheet.text.count("<Step") == 5 + 4 + 4
    assert [[bar[:3] for bar in lane.bars] for lane in author.timeline.lanes] == bars
