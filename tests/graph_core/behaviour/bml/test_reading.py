"""Bad and oddly saved blocks."""

import pytest

import graph_core as kt
from graph_core.behaviour import scripts
from tests.graph_core.behaviour.bml.blocks import bml, checked, nod, times

BOMB = '<!DOCTYPE bml [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>\n<bml id="b"><wait id="&b;"/></bml>'


@pytest.mark.parametrize(
    ("bad", "kind", "words"),
    [
        ('<dance id="x"/>', "BEHAVIOR_TYPE_NOT_SUPPORTED", 'no behaviour "dance"'),
        ('<emotion id="x" lexeme="FEAR"/>', "BEHAVIOR_TYPE_NOT_SUPPORTED", "write <kt:emotion>"),
        ('<a:dance xmlns:a="urn:a" id="x"/>', "CUSTOM_BEHAVIOUR_NOT_SUPPORTED", "<dance> is not known"),
        ('<head id="x" lexeme="NODD"/>', "CANNOT_CREATE_BEHAVIOR", 'did you mean "NOD"'),
        ('<head lexeme="NOD"/>', "PARSING_FAILURE", 'needs "id"'),
        ('<head id="x" Lexeme="NOD"/>', "PARSING_FAILURE", 'not "Lexeme"'),
        (nod("good"), "PARSING_FAILURE", "line 2 has this id too"),
        (nod("x", amount="nan"), "PARSING_FAILURE", 'not "nan"'),
        (nod("x", start="0,5"), "PARSING_FAILURE", "such as 1.5"),
        (nod("x", start="1e999"), "PARSING_FAILURE", "past the limit"),
        (nod("x", start="god:end"), "IMPOSSIBLE_TO_SCHEDULE", 'did you mean "good"'),
        (nod("x", start="good:peak"), "IMPOSSIBLE_TO_SCHEDULE", 'no sync point "peak"'),
        (nod("x", start="x:end"), "IMPOSSIBLE_TO_SCHEDULE", "can't be met"),
        (nod("x", start="-1"), "IMPOSSIBLE_TO_SCHEDULE", "before 0"),
        ('<speech id="x">Hello</speech>', "PARSING_FAILURE", "needs one <text>"),
        ('<speech id="x" start="0" end="9"><text>Hi</text></speech>', "IMPOSSIBLE_TO_SCHEDULE", "no more or less"),
        ('<constraint><before ref="1"/></constraint>', "PARSING_FAILURE", "at least 1"),
    ],
)
def test_a_bad_behaviour_is_named_with_its_line_and_only_stops_the_block_if_required(bad, kind, words):
    found = checked(f"{nod('good')}\n{bad}")
    assert [(each.type, each.line) for each in found.warnings] == [(kind, 3)]
    assert words in found.warnings[0].message
    assert [each.id for each in found.behaviours] == ["good"] and found.duration == 1
    found = checked(f"{nod('good')}\n<required>{bad}</required>")
    assert found.refused and not found.behaviours and [each.type for each in found.warnings] == [kind]


def test_an_unknown_attribute_is_warned_of_and_the_behaviour_plays():
    found = checked(nod("x", strat="2"))
    assert [each.type for each in found.warnings] == ["CUSTOM_ATTRIBUTE_NOT_SUPPORTED"]
    assert 'did you mean "start"' in found.warnings[0].message and times(found)["x:start"] == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BOMB, "entities are never expanded"),
        ("", "line 1"),
        ("tour.xml", 'give Path("tour.xml")'),
        ('<bml id="b">\n<wait id="w">\n</bml>', "<wait> of line 2 is still open"),
        ("<bml id=\u201cb\u201d/>", "straight quotes"),
        ('<bml id="b"><speech id="s"><text>Tom & Jo</text></speech></bml>', "&amp;"),
        ('<bml id="b"><speech id="s"><text>Café noir</text></speech></bml>'.encode("cp1252"), "UTF-8"),
        ('<bml id="\ud800"/>', "UTF-8"),
        ('<bml id="b">' + "<required>" * 500, "100 deep"),
        (bml('<wait id="w"/>' * 501), "at most 500"),
        ('<bml id="b" composition="SOON"/>', '"MERGE"'),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, words):
    found = scripts.check(scripts.Script(text))
    assert found.refused and [each.type for each in found.warnings] == ["PARSING_FAILURE"]
    assert words in found.warnings[0].message


def test_a_broken_action_script_is_not_taken_for_bml_and_another_root_raises():
    for text in ("<ActionScript><Actions>", "<ActionScript version=1>", "<!DOCTYPE a []><ActionScript/>"):
        assert scripts.check(scripts.Script(text)) is None
    with pytest.raises(kt.KinetreeError, match="not a <html>"):
        scripts.check(scripts.Script("<html/>"))


def test_however_it_is_saved_or_typed_it_means_the_same():
    clean = bml(nod("é", start="1") + '\n<head id="word-2" lexeme="SHAKE" start="é:end+0.5"/>')
    forms = [
        *(clean.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + clean).encode("latin-1"),
        '\n  <?xml version="1.0"?>\n' + clean.replace("\n", "\r\n\t"),
        clean.replace("SHAKE", " shake ").replace("é:end+0.5", " b:é:end + .5 "),
    ]
    for form in forms:
        found = scripts.check(scripts.Script(form))
        assert not found.warnings and times(found)["word-2:start"] == 2.5
