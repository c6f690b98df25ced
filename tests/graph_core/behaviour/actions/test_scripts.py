import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour.actions.paths import ease, point_on, retarget
from graph_core.behaviour.actions.plan_files import plan_xml
from graph_core.behaviour.actions.reading import examine, read_plan
from tests.graph_core.behaviour.actions.scripts import SERVE, faults, kitchen, plan_of, script, timetable

TOUCH = '<Touch object="tray"/>'
EVERYTHING = """<Parallel id="all" startTime="1">
<LeftHand id="lead"><Manipulate id="m" object="pot"><Shift position="0.1 0 0" relativeTo="self" orientation="0 2 0 30"/>
<Turn id="t" angle="400" axis="1 1 0"/><Pause duration="0"/><ReuseObjectInteraction ref="t"/></Manipulate></LeftHand>
<RightHand><Synchronize unit="lead" duration="4"/><Touch object="cup" site="ear" reachTrajectory="p"/></RightHand>
</Parallel>
<BiManual><Slide object="drawer" to="0.2"/><Rotate object="door" to="30"/><ReuseAction ref="m"/></BiManual>
<LeftHand><ChangeState object="button" state="on"/><ChangeState object="door" state="open"/></LeftHand>"""
PATHS = '<Trajectories><Trajectory id="p">0 1 0  0 1.1 0.2  0 1 0.4</Trajectory></Trajectories>'


def right(actions):
    return f"<RightHand>{actions}</RightHand>"


def moving(components):
    return right(f'<Manipulate object="cup">{components}</Manipulate>')


def test_the_example_is_pick_place_release_relax_and_its_reuse_ends_at_7_6():
    plan = plan_of(SERVE)
    assert timetable(plan, "right") == [("pick", 0.5, 1.5), ("place", 1.5, 3), ("release", 3, 3), ("relax", 3, 3.8)]
    pick, place = plan.steps[:2]
    assert (pick.object, pick.grasp, pick.source) == ("cup", "schlesinger:cylindrical", "moveCup")
    assert (place.position, place.relative_to, place.orientation, place.source) == ((0, 0.05, 0), "tray", None, "down")
    assert [f"{name} {time:g}" for time, name in plan.marks] == [
        *("serve:start 0.5", "moveCup:start 0.5", "down:start 1.5"),
        *("down:end 3", "moveCup:end 3", "serve:end 3.8"),
    ]
    twice = plan_of(SERVE + '<ReuseContainer id="again" ref="serve"/>')
    assert (twice.duration, twice.steps[4].start) == (7.6, 4.3)
    assert twice.marks[-2:] == ((7.6, "serve:end"), (7.6, "again:end"))


def test_espresso_keeps_the_papers_overlap_and_wait():
    plan = plan_of("""<Sequential><Parallel>
    <LeftHand id="U1" relaxDuration="1"><Manipulate object="pot"><Place position="0 0 0" duration="1.5"/>
      <Turn angle="45" duration="0.5"/></Manipulate></LeftHand>
    <RightHand id="U2" startTime="3.5" relaxDuration="0.9">
      <ChangeState object="button" state="on" reachDuration="0.8"/></RightHand></Parallel>
    <RightHand id="U3" startTime="2" relaxDuration="1"><Manipulate object="cup">
      <Place position="0 0 0" duration="1.5"/></Manipulate></RightHand></Sequential>""")
    assert [time for time, name in plan.marks if name.endswith("end")] == [4, 5.5, 11]
    assert timetable(plan, "left")[-1] == ("relax", 3, 4)
    assert timetable(plan, "right")[:2] == [("reach", 3.5, 4.3), ("push", 4.3, 4.6)]
    assert timetable(plan, "right")[4] == ("pick", 7.5, 8.5)


def test_each_element_becomes_its_behaviours():
    plan = plan_of(EVERYTHING, PATHS)
    assert " ".join(step.behaviour for step in plan.of("left")) == (
        "pick place turn hold turn release relax "
        "pick place release pick turn release pick place turn hold turn release relax "
        "reach push release pick push release relax"
    )
    assert timetable(plan, "right")[:6] == [
        *(("follow", 1, 5), ("release", 5, 5), ("reach", 5, 6)),
        *(("push", 6, 6), ("release", 6, 6), ("relax", 6, 6.8)),
    ]
    follow, _, touch = plan.of("right")[:3]
    assert (follow.object, follow.leader) == ("pot", "left")
    assert (touch.grasp, touch.site, touch.trajectory) == ("kinetree:press", "ear", "p")
    shift, turn = plan.of("left")[1:3]
    assert (shift.constraint, shift.orientation, turn.angle) == ("plane", ((0, 1, 0), 30), 400)
    assert [step.to for step in plan.steps if step.to] == [0.2, 30, 0.004, 90]
    assert {step.hand for step in plan.steps if step.source == "m"} == {"left", "both"}


def test_a_long_synchronize_follows_each_action_that_it_covers():
    lead = '<LeftHand id="a"><Touch object="pot" duration="1"/><Touch object="cup" duration="1"/></LeftHand>'
    plan = plan_of(f"""<Parallel>{lead}{right('<Synchronize unit="a" duration="3.5"/>')}</Parallel>""")
    assert [(step.object, step.start, step.end) for step in plan.steps if step.leader] == [
        ("pot", 0, 2),
        ("cup", 2, 3.5),
    ]


def test_a_script_plays_without_its_trajectories():
    assert [step.trajectory for step in plan_of(EVERYTHING).steps if step.trajectory] == []


def test_a_schema_location_is_allowed_and_never_opened(tmp_path):
    (tmp_path / "lax.xsd").write_text("not a schema")
    hint = f'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="{tmp_path}/lax.xsd"'
    assert read_plan(script(SERVE).replace('version="1"', hint)).duration == 3.8


@pytest.mark.parametrize(
    ("actions", "line", "cause"),
    [
        (right('\n<Tuoch object="cup"/>'), 3, 'no element "Tuoch"; did you mean "Touch"?'),
        (right("\n<Pause/>"), 3, "<Pause> can't stand in <RightHand>"),
        (right('\n<Action object="cup"/>'), 3, 'no element "Action"'),
        (right('<Touch object="cup" Duration="1"/>'), 2, 'did you mean "duration"'),
        (right("<Touch/>"), 2, 'needs the attribute "object"'),
        (right("hello"), 2, "holds no text"),
        (moving(""), 2, '<Manipulate> needs one of "Pause", "Place"'),
        (right('<Touch object="cop"/>'), 2, 'did you mean "cup"'),
        (moving('\n<Place position="0 0 0" relativeTo="try"/>'), 3, 'did you mean "tray"'),
        ('<ReuseContainer ref="nothing"/>', 2, 'no element with the id "nothing"'),
        (SERVE + '\n<ReuseContainer ref="moveCup"/>', 7, "takes a unit or a composite"),
        ('<Parallel id="a"/>\n<Parallel id="a"/>', 3, "already used, at line 2"),
        ('<Parallel id="a">\n<ReuseContainer ref="a"/></Parallel>', 3, "refers to itself: a → a"),
        (right('<ReuseAction id="a" ref="b"/>\n<ReuseAction id="b" ref="a"/>'), 3, "a → b → a"),
        *((f'<Parallel startTime="{time}"/>', 2, "expected seconds") for time in ("-1", "NaN", "INF", "1e999", "")),
        ('<Parallel startTime="1,5"/>', 2, "with a point"),
        (moving('<Turn angle="3" duration="0"/>'), 2, "a movement takes time"),
        (right('<Touch object="cup" reachDuration="0"/>'), 2, "a movement takes time"),
        (moving('<Place position="0 NaN 0"/>'), 2, "three numbers"),
        (moving('<Turn angle="3" axis="0 0 0"/>'), 2, "all zeros"),
        (right('<Manipulate object="tray"><Pause/></Manipulate>'), 2, '"tray" is fixed'),
        (right('<Slide object="cup" to="0"/>'), 2, '"cup" is movable'),
        (right('<Slide object="door" to="0"/>'), 2, "can't slide"),
        (right('<Rotate object="drawer" to="0"/>'), 2, "can't turn"),
        (right('<Rotate object="door" to="121"/>'), 2, "limits, 0 to 120°"),
        (right('<ChangeState object="door" state="ajar"/>'), 2, 'no state "ajar"'),
        (right('<Touch object="cup" graspType="schlesinger:hock"/>'), 2, 'did you mean "schlesinger:hook"'),
        (right('<Touch object="cup" site="rim"/>'), 2, 'no grasp site "rim"'),
        ('<LeftHand><Touch object="cup" site="ear"/></LeftHand>', 2, "for the right hand"),
        (right('<Touch object="cup" reachTrajectory="q"/>'), 2, 'no trajectory "q"'),
        (f'<Parallel>{right(TOUCH)}\n<BiManual startTime="1.7"/></Parallel>', 3, "line 2 lasts until 1.8 s"),
        (f"<Parallel>{right(TOUCH)}\n<LeftHand>{TOUCH}</LeftHand></Parallel>", 3, '"tray" is in two actions'),
        (right('<Synchronize unit="x" duration="1"/>'), 2, 'no unit "x"'),
        (f'<Parallel>{SERVE}\n<LeftHand><Synchronize unit="serve" duration="1"/></LeftHand></Parallel>', 7, "at 0.5 s"),
    ],
)
def test_what_is_wrong_is_refused_with_its_line(actions, line, cause):
    ((found_line, found),) = faults(script(actions, PATHS))
    assert (found_line, cause in found) == (line, True), found


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<ActionScript", '<!DOCTYPE x [<!ENTITY a "b">]><ActionScript', "DOCTYPE"),
        ('version="1"', 'version="2"', "only version"),
        ('version="1"', 'xmlns="urn:x"', "namespace"),
        ('id="pot"', 'id="pot" sceneName="pott"', 'in the scene: no object "pott"'),
        ('id="pot"', 'id="world" sceneName="pot"', "meaning of its own"),
        ('"tray" kind="fixed"', '"tray" kind="movable"', '"tray" is fixed, not movable'),
        ('"tray" kind="fixed"', '"tray" kind="Fixed"', 'did you mean "fixed"'),
        ("<Actions>", "<Actions/><Actions>", "already has <Actions>"),
    ],
)
def test_a_faulty_head_is_refused(old, new, cause):
    ((line, found),) = faults(script(SERVE).replace(old, new))
    assert (line, cause in found) == (1, True), found


def test_all_problems_are_listed_and_raised_with_the_file():
    source = script(right('<Touch object="a"/>\n<Tap/>\n<Rotate object="door" to="-1"/>\n<Touch object="cup" x="1"/>'))
    assert [line for line, _ in faults(source)] == [2, 3, 4, 5]
    with pytest.raises(kt.KinetreeError, match=r"(?s)a\.xml: line 2: .*a\.xml: line 5: "):
        read_plan(source, kitchen(), "a.xml")


def test_reuse_that_doubles_or_chains_is_refused_at_the_limit():
    def levels(count, copies):
        again = (f'<ReuseContainer ref="n{n - 1}"/>' * copies for n in range(1, count))
        return '<Sequential id="n0"/>' + "".join(
            f'<Sequential id="n{n}">{x}</Sequential>' for n, x in enumerate(again, 1)
        )

    assert "over the limit of 100,000" in faults(script(levels(45, 2)))[0][1]
    assert "more than 100 deep" in faults(script(levels(300, 1)))[0][1]
    assert faults(script(levels(8, 2))) == []


@pytest.mark.parametrize("actions", [SERVE, EVERYTHING, ""])
def test_a_saved_plan_reads_back_the_same(actions):
    plan = plan_of(actions, PATHS)
    assert read_plan(plan_xml(plan), kitchen()) == plan


def test_a_plan_can_be_edited():
    plan = read_plan(
        plan_xml(plan_of(SERVE)).replace('start="0.5"', 'start="0"').replace("0 0.05 0", "1 2 3"), kitchen()
    )
    assert (plan.steps[0].start, plan.steps[1].position) == (0, (1, 2, 3))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('start="0.5"', 'start="2"', 2, "before it starts"),
        ('start="0.5"', 'start="1.5"', 2, "takes time"),
        ('end="1.5"', 'end="2"', 4, "two steps at once"),
        ('"pick"', '"reach"', 4, "takes no hold"),
        ('"pick" hand="right"', '"pick" hand="left"', 4, "hasn't taken"),
        ('"release"', '"hold"', 7, "release that first"),
        ('position="0 0.05 0"', "", 4, 'needs the attribute "position"'),
        ('relativeTo="tray"', 'angle="3"', 4, 'no use for the attribute "angle"'),
        ('relativeTo="tray"', 'relativeTo="shelf"', 4, 'no object "shelf"'),
        ('"cup"', '"tray"', 4, "is fixed, not movable"),
    ],
)
def test_a_badly_edited_plan_is_refused_with_its_line(old, new, line, cause):
    ((found_line, found),) = faults(plan_xml(plan_of(SERVE)).replace(old, new))
    assert (found_line, cause in found) == (line, True), found


def test_no_damage_to_a_script_or_a_plan_raises_and_what_passes_saves():
    random, passed = np.random.default_rng(0), 0
    for source in (script(EVERYTHING, PATHS), plan_xml(plan_of(EVERYTHING, PATHS))):
        pieces = source.split('"')
        for _ in range(60):
            damaged, (to, of) = list(pieces), 1 + 2 * random.integers(len(pieces) // 2, size=2)
            damaged[to] = pieces[of]
            if plan := examine('"'.join(damaged), kitchen()).plan:
                assert read_plan(plan_xml(plan), kitchen()) == plan
                passed += 1
    assert 5 < passed < 100


def test_a_path_is_turned_and_scaled_onto_its_new_ends():
    path = retarget([(0, 1, 0), (0, 1.1, 0.2), (0, 1, 0.4)], (0, 1, 0), (0.6, 1, 0))
    assert path == pytest.approx(np.array([(0, 1, 0), (0.3, 1.15, 0), (0.6, 1, 0)]))
    assert point_on(path, 0.5) == pytest.approx([0.3, 1.15, 0])


@pytest.mark.parametrize("last", [(0, 0.4, 0), (0.005, 0, 0)])
def test_a_vertical_or_short_path_is_shifted_instead(last):
    path = retarget([(0, 0, 0), (0.1, 0.2, 0), last], (1, 0, 0), np.add(last, (1, 0, 2)))
    assert path[1] == pytest.approx([1.1, 0.2, 1])


def test_easing_has_the_least_jerk():
    assert [ease(share) for share in (-1, 0.25, 0.5, 2)] == [0, 0.103515625, 0.5, 1]
