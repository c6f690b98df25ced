import itertools

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from app.editor.chart.painting import play_button
from app.editor.chart.placing import tidy_places
from app.editor.chart.reading import read_chart
from app.editor.chart.routing import box_at, routes
from tests.app.editor.designer import clip, graph_json


def state(name, pose=None):
    return {"name": name, "pose": {"node": pose or name}}


def gaits(**more):
    """idle ⇄ walk → run, with no way back from run."""
    transitions = [
        {"from": "idle", "to": "walk", "duration": 1},
        {"from": "walk", "to": "idle"},
        {"from": "walk", "to": "run"},
    ]
    machine = {"type": "state_machine", "states": [*map(state, ("idle", "walk", "run"))], "transitions": transitions}
    nodes = {name: clip(name) for name in ("idle", "walk", "run")} | {"m": machine} | more
    return graph_json(nodes, output={"node": "m"})


class Inside:
    """Points on the chart, in the window's coordinates."""

    def __init__(self, designer):
        self.designer, self.view = designer, designer.window.workspace.chart.view

    def at(self, spot):
        point = self.view.to_widget(spot)
        assert self.view.rect().contains(point)
        return self.view.mapTo(self.designer.window, point)

    def box(self, name):
        return self.at(box_at(self.view.places[name]).center())

    def edge(self, name):
        return self.at(box_at(self.view.places[name]).topLeft() + QPointF(90, 1))

    def button(self, name):
        return self.at(play_button(box_at(self.view.places[name])).center())

    def arrow(self, index):
        return self.at(self.view.routes[index].at(0.5))

    def corner(self, across, down):
        return self.view.mapTo(self.designer.window, QPoint(across, down))


def go_inside(designer, data):
    designer.open(data)
    designer.double_click(designer.header("m"))
    return Inside(designer)


def ends(designer):
    return [(each["from"], each["to"]) for each in designer.nodes["m"]["transitions"]]


def test_a_machine_is_built_from_nothing_and_runs(designer):
    designer.add_node("state machine", at=designer.viewer.mapTo(designer.window, QPoint(150, 100)))
    designer.drag(designer.output("state_machine"), designer.header("/output"))
    designer.double_click(designer.header("state_machine"))
    chart = Inside(designer)
    designer.double_click(chart.corner(110, 70))
    designer.type("idle")
    designer.press("Return")
    designer.drag(chart.edge("idle"), chart.corner(450, 70))
    designer.type("walk")
    designer.press("Return")
    designer.click(chart.arrow(0))
    designer.choose(designer.editor("when").choice, "New variable")
    assert designer.nodes["state_machine"]["transitions"] == [
        {"from": "idle", "to": "walk", "when": {"var": "to_walk"}}
    ]
    assert not designer.session.graph.problems
    designer.click(designer.window.variables.rows["to_walk"].control.box)
    designer.play(0.5)
    assert designer.playback.preview.weights == {"walk": 1}
    assert not designer.overlaps()


def test_transitions_are_drawn_from_edges_ranked_and_deleted(designer):
    chart = go_inside(designer, gaits())
    designer.drag(chart.edge("run"), chart.box("run"))
    designer.drag(chart.edge("*"), chart.box("idle"))
    assert ends(designer)[3:] == [("run", "run"), ("*", "idle")]
    designer.drag(chart.edge("run"), chart.box("*"))
    assert "must enter one state" in designer.message
    designer.click(chart.arrow(2))
    assert designer.page.priority.text() == "Priority 2 of 3"
    designer.click(designer.page.up)
    assert ends(designer)[1:3] == [("walk", "run"), ("walk", "idle")]
    assert not designer.page.up.isEnabled()
    designer.click(chart.arrow(0))
    designer.press("Del")
    assert ("idle", "walk") not in ends(designer)
    for _ in range(4):
        designer.press("Ctrl+Z")
    assert designer.data == gaits()


def test_states_are_moved_renamed_made_the_start_and_deleted(designer):
    chart = go_inside(designer, gaits())
    before = dict(chart.view.places)
    designer.drag(chart.box("walk"), chart.box("walk") + QPoint(0, -40))
    layout = designer.data["layout"]
    assert layout["m/idle"] == list(before["idle"])
    assert layout["m/walk"][1] == pytest.approx(before["walk"][1] - 40 / chart.view.zoom, abs=1)
    designer.click(chart.box("walk"))
    designer.press("F2")
    designer.type("amble")
    designer.press("Return")
    assert ends(designer) == [("idle", "amble"), ("amble", "idle"), ("amble", "run")]
    assert list(chart.view.places["amble"]) == layout["m/walk"]
    designer.click(designer.page.start)
    assert designer.nodes["m"]["states"][0] == state("amble", "walk")
    assert designer.page.title.text() == "amble"
    designer.click(designer.page.remove)
    assert (list(chart.view.boxes), ends(designer)) == (["*", "idle", "run"], [])
    for _ in range(4):
        designer.press("Ctrl+Z")
    assert designer.data == gaits()


def test_play_shows_its_goal_and_its_progress_or_says_why_there_is_no_route(designer):
    chart = go_inside(designer, gaits())
    designer.click(chart.button("run"))
    designer.play(0.5)
    live = chart.view.live
    assert (live.state, live.fading, live.goal, live.rule) == ("walk", "idle", "run", 0)
    assert live.transition == pytest.approx(0.5, abs=0.06)
    designer.play(1.5)
    designer.click(chart.button("idle"))
    assert 'no transitions lead from "run" to "idle"' in designer.message
    designer.press("Esc")
    card = designer.drawing.boxes["m"]
    assert card.live_line.text() == "▶ run"
    assert [socket.label for socket in card.card.inputs] == ["idle", "walk", "run", "+ state"]
    assert not designer.session.modified


def test_an_entry_action_is_added_and_turned_into_a_glide(designer):
    chart = go_inside(designer, gaits() | {"variables": {"tired": {"type": "float", "rate": 1}}})
    designer.click(chart.box("walk"))
    designer.click(designer.editor("on_enter").add)
    entry = designer.editor("on_enter").entries[0]
    designer.enter(entry.rows["set"].editor.number.box, "2")
    designer.choose(entry.verb, "glides to")
    assert designer.nodes["m"]["states"][1]["on_enter"] == [{"var": "tired", "go_to": 2}]
    assert designer.window.inspector.scroller.horizontalScrollBar().maximum() == 0
    designer.click(designer.page.play)
    designer.play(1)
    assert designer.playback.value("tired") == pytest.approx(1, abs=0.06)


def test_a_state_leads_into_a_nested_machine_or_to_its_node_and_breadcrumbs_lead_back(designer):
    data = gaits(inner={"type": "state_machine", "states": [state("run")]})
    data["nodes"]["m"]["states"][2] = state("run", "inner")
    chart = go_inside(designer, data)
    designer.double_click(chart.box("run"))
    crumbs = designer.window.workspace.breadcrumbs
    assert [crumb.text() for crumb in crumbs.crumbs] == ["graph.json", "m", "inner"]
    designer.click(crumbs.crumbs[1])
    assert list(chart.view.boxes) == ["*", "idle", "walk", "run"]
    designer.double_click(chart.box("walk"))
    assert designer.viewer.isVisible() and not crumbs.isVisible()
    assert designer.session.selection == ("walk",)


def test_a_problem_leads_to_its_marked_arrow_and_broken_entries_can_be_deleted(designer):
    data = gaits()
    data["nodes"]["m"]["transitions"][1]["to"] = "idel"
    designer.open(data)
    listing = designer.window.problems.list
    designer.click(listing.viewport().mapTo(designer.window, listing.visualItemRect(listing.item(0)).center()))
    view = Inside(designer).view
    assert [arrow.severity for arrow in view.arrows] == ["", "error", ""]
    assert view.boxes["idel"].severity == "error"
    assert 'did you mean "idle"' in designer.row("to").faults.text()
    designer.choose(designer.editor("to").choice, "idle")
    assert designer.data == gaits()

    data["nodes"]["m"] |= {"states": [state("idle"), state("idle"), 7, {"name": "*"}], "transitions": [None, {"to": 3}]}
    chart = go_inside(designer, data)
    for name in chart.view.boxes:
        designer.click(chart.box(name))
    designer.press("Ctrl+A")
    designer.press("Del")
    assert designer.nodes["m"]["states"] == []


@pytest.mark.parametrize("count", [2, 5, 12])
def test_a_tidy_chart_has_no_boxes_that_overlap_and_its_two_ways_are_apart(qapp, count):
    names = [f"s{number}" for number in range(count)]
    pairs = [*itertools.pairwise(names), *itertools.pairwise(reversed(names)), *(("*", name) for name in names[::2])]
    raw = {"states": [*map(state, names)], "transitions": [{"from": a, "to": b} for a, b in pairs]}
    boxes, arrows = read_chart(raw)
    places = tidy_places(list(boxes), arrows)
    assert not any(box_at(a).intersects(box_at(b)) for a, b in itertools.combinations(places.values(), 2))
    drawn = dict(zip(pairs, routes(arrows, places), strict=True))
    assert all(drawn[a, b].distance(drawn[b, a].at(0.5)) > 14 for a, b in itertools.pairwise(names))


def test_right_dragging_pans_the_chart(designer):
    chart = go_inside(designer, gaits())
    before = chart.box("walk")
    designer.drag(chart.corner(20, 20), chart.corner(50, 30), Qt.MouseButton.RightButton)
    assert chart.box("walk") - before == QPoint(30, 10)


def test_a_small_machine_s_lists_sit_close_under_their_headings(designer):
    designer.add_node("state machine")
    for heading in designer.page.view.headings.values():
        assert heading.height() == heading.sizeHint().height()
