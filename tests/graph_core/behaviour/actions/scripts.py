"""A small kitchen, and scripts for it."""

import functools

from graph_core.behaviour.actions.reading import examine, read_plan
from graph_core.world.views import objects_of
from tests.graph_core.world.worlds import scene_of

SERVE = """<RightHand id="serve" startTime="0.5" relaxDuration="0.8">
<Manipulate id="moveCup" object="cup" reachDuration="1" graspType="schlesinger:cylindrical">
<Place id="down" position="0 0.05 0" relativeTo="tray" duration="1.5"/>
</Manipulate>
</RightHand>"""
KINDS = {"cup": "movable", "pot": "movable", "tray": "fixed"} | dict.fromkeys(
    ("button", "door", "drawer"), "articulated"
)
OBJECTS = {
    "cup": {"size": [0.08] * 3, "position": [0, 1, 0.4], "grasps": [{"name": "ear", "hand": "right"}]},
    "pot": {"size": [0.2] * 3},
    "tray": {"size": [0.3, 0.05, 0.2], "position": [-0.3, 1, 0.3], "heading": 90, "movable": False},
    "button": {"joint": {"type": "button"}},
    "door": {"joint": {"max": 120, "states": {"shut": 0, "open": 90}}},
    "drawer": {"joint": {"type": "sliding", "max": 0.3}},
}


@functools.cache
def kitchen():
    return objects_of(scene_of(OBJECTS).setup)


def script(actions, after=""):
    """The first line of `actions` is line 2."""
    objects = "".join(f'<Object id="{name}" kind="{kind}"/>' for name, kind in KINDS.items())
    return (
        f'<ActionScript version="1"><Objects>{objects}</Objects><Actions>\n{actions}\n</Actions>{after}</ActionScript>'
    )


def plan_of(actions, after=""):
    return read_plan(script(actions, after), kitchen())


def faults(source):
    plan, problems = examine(source, kitchen())
    assert (plan is None) == bool(problems)
    return [(problem.line, problem.cause) for problem in problems]


def timetable(plan, side):
    return [(step.behaviour, step.start, step.end) for step in plan.of(side)]
