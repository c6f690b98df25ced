import runpy
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour.actions import schema
from tests.graph_core.behaviour.actions.scripts import faults, plan_of, script, timetable

EXAMPLE = Path(__file__).parents[4] / "examples" / "pouring"
XSD = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:include schemaLocation="actions.xsd"/>
<xs:element name="Mine" substitutionGroup="Action"><xs:complexType><xs:complexContent><xs:extension base="{}">
<xs:attribute name="times" type="xs:positiveInteger" default="2"/>
</xs:extension></xs:complexContent></xs:complexType></xs:element></xs:schema>"""
MINE = '<LeftHand><Mine id="a" object="cup" reachDuration="0.5"/></LeftHand>'


@pytest.fixture(autouse=True)
def _forget(monkeypatch):
    monkeypatch.setattr(schema, "_own", {})


def test_the_example_plug_in_pours_in_terms_of_its_own_component(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    entry = metadata.EntryPoint("pouring", "kinetree_pouring", "kinetree.actions")
    monkeypatch.setattr(metadata, "entry_points", lambda group: [entry] * (group == entry.group))
    schema._load_plug_ins.cache_clear()
    plan = plan_of('<RightHand><Pour object="pot" into="cup" backTo="tray" duration="3"/></RightHand>')
    assert timetable(plan, "right")[:6] == [
        *(("pick", 0, 1), ("place", 1, 2), ("turn", 2, 3)),
        *(("hold", 3, 4), ("turn", 4, 5), ("place", 5, 6)),
    ]
    assert faults(script('<RightHand>\n<Pour object="pot" into="cup"/></RightHand>')) == [
        (3, '<Pour> needs the attribute "backTo"')
    ]


def test_the_example_script_suits_its_scene():
    from app.cli.actions import objects_in

    runpy.run_path(str(EXAMPLE / "kinetree_pouring.py"))
    assert 'name="tea:end"' in kt.plan_script(EXAMPLE / "tea.xml", objects_in(str(EXAMPLE / "kitchen.json")))


def test_an_action_may_stand_for_actions_which_take_its_object_and_can_be_reused(tmp_path):
    (tmp_path / "mine.xsd").write_text(XSD.format("ActionType"), encoding="utf-16")
    kt.action_type("Mine", tmp_path / "mine.xsd")(lambda attributes, _: ["<Touch/>"] * attributes["times"])
    plan = plan_of(MINE + '<RightHand><ReuseAction ref="a"/></RightHand>')
    assert [(step.object, step.end) for step in plan.steps if step.behaviour == "reach"] == [
        *(("cup", 0.5), ("cup", 1), ("cup", 2.3), ("cup", 2.8))
    ]
    assert plan.marks[:2] == ((0, "a:start"), (1, "a:end"))
    assert "times" in faults(script(MINE.replace('id="a"', 'times="0"')))[0][1]


def test_a_type_derived_from_manipulate_is_given_its_components():
    kt.action_type("Mine", XSD.format("ManipulateType"))(lambda attributes, children: children * attributes["times"])
    plan = plan_of('<LeftHand><Mine object="cup" times="3"><Turn angle="5"/></Mine></LeftHand>')
    assert [step.angle for step in plan.steps if step.angle] == [5, 5, 5]


@pytest.mark.parametrize(
    ("decompose", "cause"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: [], "one or more"),
        (lambda *_: "<Touch/>", "yield elements"),
        (lambda *_: ["<Parallel/>"], "no action or component"),
        (lambda *_: ["<Touch/>", "<Pause/>"], "or else"),
        (lambda *_: ['<Touch duration="-1"/>'], "in what <Mine> stands for"),
        (lambda *_: ["<Mine/>"], "made of itself"),
    ],
)
def test_a_faulty_decomposition_is_a_problem_at_the_line_of_its_use(decompose, cause):
    kt.action_type("Mine", XSD.format("ActionType"))(decompose)
    ((line, found),) = faults(script(MINE))
    assert (line, cause in found) == (2, True), found


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("Touch", XSD.format("ActionType"), "Kinetree's own"),
        ("Other", XSD.format("ActionType"), "has to declare"),
        ("Mine", XSD.format("Nothing"), "faulty"),
        ("Mine", "<xs:schema", "faulty"),
    ],
)
def test_a_faulty_type_is_not_registered(name, text, cause):
    with pytest.raises(kt.KinetreeError, match=cause):
        kt.action_type(name, text)(lambda *_: [])
    assert schema.own_types() == {}


def test_the_manuals_samples_work(tmp_path):
    from tests.docs.pages import samples

    for sample in samples("docs/actions.md", "python"):
        exec(sample, {})
    knocks = timetable(plan_of('<LeftHand><Knock object="door"/></LeftHand>'), "left")
    assert [end for behaviour, _, end in knocks if behaviour == "reach"] == [1, 1.25, 1.5]
    (tmp_path / "a.json").write_text(samples("docs/actions.md", "json")[0])
    for text in (*samples("docs/actions.md", "xml"), kt.derive_script(tmp_path / "a.json")):
        assert 'behaviour="place" hand="right" start="1.5" end="3"' in kt.plan_script(text)


def test_the_examples_recording_is_performed_to_the_same_end_in_another_layout():
    world = kt.load_scene(EXAMPLE / "kitchen.json")
    text, host = kt.derive_script(EXAMPLE / "events.json", world.objects), world.characters["host"]
    for name in ("counter", "radio", "mat", "jug", "mug"):
        world.move(name, world.objects[name].position + np.array([0.05, 0.04, 0]))
    host.perform(text)
    events = world.step(8)
    assert [event.name for event in events if event.kind in ("state", "warning")] == ["radio.power:on"]
    assert world.objects["jug"].position == pytest.approx([-0.08, 0.99, 0.38], abs=0.01)
