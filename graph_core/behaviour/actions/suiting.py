"""Whether the steps of a plan suit the objects of a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from graph_core.behaviour.actions.plan import SELF, WORLD, Behaviour, Constraint, Step
from graph_core.behaviour.actions.problems import Problems
from graph_core.errors import listing


class Thing(Protocol):
    """An object of a scene, as `World.objects` has them."""

    @property
    def kind(self) -> str: ...

    @property
    def joint(self) -> Any: ...

    @property
    def grasps(self) -> Sequence[Any]: ...


Things = Mapping[str, Thing]


def suited(steps: list[Step], things: Things | None, problems: Problems) -> list[Step]:
    """The steps, with the value of each state filled in. With no scene, only the names of grasps are checked."""
    if grasping := [step for step in steps if step.grasp]:
        from graph_core.behaviour.grasps import grasp_names

        names = set(known := grasp_names())
        for step in grasping:
            if step.grasp and step.grasp not in names:
                problems.unknown(step.line, "grasp type", step.grasp, known)
    return steps if things is None else [_suited(step, things, problems) for step in steps]


def not_of_kind(name: str, thing: Thing, kind: str) -> str:
    hints = {"movable": '; give it "movable": true there', "articulated": '; give it a "joint" there'}
    return f'in the scene, "{name}" is {thing.kind}, not {kind}' + ("" if thing.joint else hints[kind])


def _suited(step: Step, things: Things, problems: Problems) -> Step:
    for name in (step.object, None if step.relative_to in (WORLD, SELF) else step.relative_to):
        if name is not None and name not in things:
            problems.unknown(step.line, "object", name, things, "in the scene: ")
            return step
    if step.object is None:
        return step
    thing, where = things[step.object], f'"{step.object}": '
    if step.site is not None:
        sites = {site.name: site for site in thing.grasps if site.name}
        if step.site not in sites:
            problems.unknown(step.line, "grasp site", step.site, sites, where)
        elif (side := sites[step.site].hand) and side not in step.hand.sides:
            problems.error(step.line, f'{where}the site "{step.site}" is for the {side} hand')
    if step.constraint is Constraint.JOINT or step.state is not None:
        if thing.joint:
            return _on_joint(step, thing.joint, where, problems)
        problems.error(step.line, not_of_kind(step.object, thing, "articulated"))
    elif step.behaviour in (Behaviour.PLACE, Behaviour.TURN) and thing.kind != "movable":
        problems.error(step.line, not_of_kind(step.object, thing, "movable"))
    elif step.behaviour is Behaviour.PLACE and step.relative_to == step.object:
        return replace(step, relative_to=SELF)
    return step


def _on_joint(step: Step, joint: Any, where: str, problems: Problems) -> Step:
    if step.state is not None:
        if step.state in joint.states:
            return replace(step, to=joint.states[step.state])
        problems.unknown(step.line, "state", step.state, joint.states, where)
    elif (joint.type == "hinged") != (step.behaviour is Behaviour.TURN):
        cause = "it is hinged, so it turns and can't slide" if joint.type == "hinged" else "it slides, and can't turn"
        problems.error(step.line, where + cause)
    elif step.to is not None and not joint.min <= step.to <= joint.max:
        states = f"; its states are {listing(joint.states)}" if joint.states else ""
        limits = f"{joint.min:g} to {joint.max:g}{joint.unit}"
        problems.error(step.line, f"{where}{step.to:g} is outside its joint's limits, {limits}{states}")
    return step
