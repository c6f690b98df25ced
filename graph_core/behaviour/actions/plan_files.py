"""A plan as XML: writing it, and reading and checking one that may have been edited."""

from typing import Any

from graph_core.behaviour.actions import writing
from graph_core.behaviour.actions.overlaps import INSTANT, Use, clashes
from graph_core.behaviour.actions.parameters import FIELDS, parameters_of
from graph_core.behaviour.actions.plan import Behaviour, Constraint, Hand, Mark, Plan, Step
from graph_core.behaviour.actions.problems import Problems, seconds
from graph_core.behaviour.actions.validation import Node

_TAKING = (Behaviour.PICK, Behaviour.REACH, Behaviour.FOLLOW)
_MOVING = (*_TAKING, Behaviour.PLACE, Behaviour.TURN)
_ALWAYS = ("behaviour", "hand", "start", "end", "source")
_GRASPING = ("graspType", "site", "trajectory")
_PLACING = ("relativeTo", "orientation", "trajectory")
# The attributes that each needs, and those that it may have.
_ATTRIBUTES: dict[tuple[str, str], tuple[tuple[str, ...], tuple[str, ...]]] = {
    ("pick", "free"): (("object",), _GRASPING),
    ("reach", "free"): (("object",), _GRASPING),
    ("follow", "free"): (("object", "leader"), ("graspType", "site")),
    ("place", "free"): (("object", "position"), _PLACING),
    ("place", "plane"): (("object", "position"), _PLACING),
    ("place", "joint"): (("object", "to"), ()),
    ("turn", "free"): (("object", "angle"), ("axis", "trajectory")),
    ("turn", "joint"): (("object", "to"), ()),
    ("push", "free"): (("object",), ("state",)),
    ("hold", "free"): (("object",), ("trajectory",)),
    ("release", "free"): (("object",), ()),
    ("relax", "free"): ((), ()),
}


def plan_xml(plan: Plan) -> str:
    lines = [line for step in plan.steps for line in writing.element("Step", _attributes_of(step))]
    lines += [line for mark in plan.marks for line in writing.element("Mark", mark._asdict())]
    lines += writing.trajectory_lines(plan.trajectories)
    return writing.document(writing.element("ActionPlan", {"version": 1}, lines))


def _attributes_of(step: Step) -> dict[str, Any]:
    fields = {"object": "object", "graspType": "grasp", "site": "site", "leader": "leader"} | FIELDS
    needed, optional = _ATTRIBUTES[step.behaviour, step.constraint]
    attributes = {key: getattr(step, key) for key in ("behaviour", "hand", "start", "end")}
    attributes |= {key: getattr(step, fields[key]) for key in (*needed, *optional)}
    constraint = None if step.constraint is Constraint.FREE else step.constraint
    return attributes | {"constraint": constraint, "source": step.source or None}


def listed(root: Node, problems: Problems) -> tuple[list[Step], list[Mark]]:
    """The steps and marks of an <ActionPlan>, in order of time."""
    steps = [step for node in root.below("Step") if node.whole and (step := _step(node, problems))]
    steps.sort(key=lambda step: (step.start, step.end > step.start, step.behaviour is Behaviour.FOLLOW))
    if not problems.errors:
        uses = (Use(side, step.start, step.end, step.line) for step in steps for side in step.hand.sides)
        for use, when in clashes(uses):
            problems.error(use.line, f"the {use.what} hand is in two steps at once: this one takes it {when}")
    if not problems.errors:
        _check_holds(steps, problems)
    marks = [Mark(node.values["time"], node.values["name"]) for node in root.below("Mark") if node.whole]
    return steps, sorted(marks, key=lambda mark: mark.time)


def _step(node: Node, problems: Problems) -> Step | None:
    values, before = node.values, problems.errors
    behaviour, constraint = Behaviour(values["behaviour"]), Constraint(values.get("constraint", "free"))
    if (behaviour, constraint) not in _ATTRIBUTES:
        problems.error(node.line, f'a {behaviour} can\'t have the constraint "{constraint}"')
        return None
    needed, optional = _ATTRIBUTES[behaviour, constraint]
    called = f"a {behaviour}" + " on a joint" * (constraint is Constraint.JOINT)
    for key in needed:
        if key not in values:
            problems.error(node.line, f'{called} needs the attribute "{key}"')
    for key in values:
        if key not in (*_ALWAYS, "constraint", *needed, *optional):
            problems.error(node.line, f'{called} has no use for the attribute "{key}"')
    start, end = values["start"], values["end"]
    if end < start:
        problems.error(node.line, f"it ends at {seconds(end)}, before it starts")
    elif end - start < INSTANT and (behaviour in _MOVING or "state" in values):
        problems.error(node.line, f"{called} takes time, so it has to end after it starts")
    elif end > start and behaviour is Behaviour.RELEASE:
        problems.error(node.line, "a release takes no time, so it has to end as it starts")
    given = parameters_of(node, problems)
    given |= {"grasp": values.get("graspType"), "site": values.get("site")}
    given |= {"leader": Hand(values["leader"]) if "leader" in values else None, "constraint": constraint}
    common = behaviour, Hand(values["hand"]), start, end, values.get("object"), values.get("source", "")
    return Step(*common, **given, line=node.line) if problems.errors == before else None


def _check_holds(steps: list[Step], problems: Problems) -> None:
    """A hand works on what it has taken, and lets go before it takes anything else. It stops at the first fault."""
    taken: dict[str, Step] = {}  # by side
    for step in steps:
        if cause := next(filter(None, (_fault(step, side, taken) for side in step.hand.sides)), None):
            problems.error(step.line, cause)
            return
        for side in step.hand.sides:
            if step.behaviour in _TAKING:
                taken[side] = step
            elif step.behaviour is Behaviour.RELEASE:
                del taken[side]


def _fault(step: Step, side: str, taken: dict[str, Step]) -> str | None:
    own, other = taken.get(side), taken.get("left" if side == "right" else "right")
    if step.behaviour in (*_TAKING, Behaviour.RELAX):
        if own:
            return f'the {side} hand still has "{own.object}", from line {own.line}; release that first'
        if step.behaviour is Behaviour.FOLLOW:
            leads = other and (other.hand, other.object) == (step.leader, step.object) and other.leader is None
            is_shared = other and leads and abs(other.start - step.start) <= 2 * INSTANT
            return (
                None
                if is_shared
                else f'a follow has to start as its leader, the other hand, reaches for "{step.object}"'
            )
        if other and step.object == other.object:
            return f'the other hand has "{step.object}", from line {other.line}; to share it, use a follow'
    elif own is None or own.object != step.object:
        return f'the {side} hand hasn\'t taken "{step.object}"; a pick or a reach has to come first'
    elif own.hand is not step.hand:
        return f'"{step.object}" was taken with hand="{own.hand}", at line {own.line}; use the same here'
    elif own.behaviour is Behaviour.FOLLOW and step.behaviour is not Behaviour.RELEASE:
        return f'the {side} hand only follows; its leader moves "{step.object}"'
    elif own.behaviour is Behaviour.REACH and step.behaviour in _MOVING and step.constraint is not Constraint.JOINT:
        return f'a reach takes no hold of "{step.object}"; make the one at line {own.line} a pick'
    return None
