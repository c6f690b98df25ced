"""From a script's tree to the steps of a plan."""

import bisect
from dataclasses import dataclass, field, replace
from typing import Any

from graph_core.behaviour.actions.decomposing import SERIES
from graph_core.behaviour.actions.overlaps import INSTANT, Use, clashes
from graph_core.behaviour.actions.parameters import parameters_of
from graph_core.behaviour.actions.plan import PRESS, SELF, WORLD, Behaviour, Constraint, Hand, Mark, Step
from graph_core.behaviour.actions.problems import Problems, seconds
from graph_core.behaviour.actions.references import REUSES, UNITS, References, by_id
from graph_core.behaviour.actions.suiting import Things, not_of_kind
from graph_core.behaviour.actions.validation import Node

_DIGITS = 6  # of a plan's times, so that 0.1 + 0.2 is 0.3
_HANDS = dict(zip(UNITS, (Hand.LEFT, Hand.RIGHT, Hand.BOTH), strict=True))
_KINDS = {"Manipulate": "movable", "Slide": "articulated", "Rotate": "articulated", "ChangeState": "articulated"}
_BEHAVIOURS = {
    "Place": (Behaviour.PLACE, Constraint.FREE),
    "Shift": (Behaviour.PLACE, Constraint.PLANE),
    "Turn": (Behaviour.TURN, Constraint.FREE),
    "Pause": (Behaviour.HOLD, Constraint.FREE),
    "Slide": (Behaviour.PLACE, Constraint.JOINT),
    "Rotate": (Behaviour.TURN, Constraint.JOINT),
    "ChangeState": (Behaviour.PUSH, Constraint.FREE),
    "Touch": (Behaviour.PUSH, Constraint.FREE),
}


@dataclass
class _Unit:
    """One playing of a unit."""

    hand: Hand
    steps: list[Step] = field(default_factory=list)
    actions: list[tuple[Step, float]] = field(default_factory=list)  # the reach of each, and its end
    following: list[Step] = field(default_factory=list)  # what its joins come to
    joins: list[tuple[Node, Step]] = field(default_factory=list)


@dataclass(frozen=True)
class _Within:
    source: str = ""
    aliases: tuple[str, ...] = ()  # the ids of the reuses that lead straight here
    unit: _Unit = field(default_factory=lambda: _Unit(Hand.BOTH))
    object: str | None = None


def compiled(root: Node, things: Things | None, problems: Problems) -> tuple[list[Step], list[Mark]]:
    """What is faulty is left out. Times are checked only if nothing is, as they would be wrong."""
    compiler = _Compiler(root, things, problems)
    for actions in root.below("Actions")[:1]:
        compiler.run(actions)
    steps = [step for unit in compiler.units for step in (*unit.following, *unit.steps)]
    steps = [replace(step, start=round(step.start, _DIGITS), end=round(step.end, _DIGITS)) for step in steps]
    marks = [Mark(round(time, _DIGITS), name) for time, name in compiler.marks]
    return sorted(steps, key=_order), sorted(marks, key=lambda mark: mark.time)


def _order(step: Step) -> tuple[float, bool, bool]:
    """A hand lets go before anything else starts at that moment, and a leader starts before its follower."""
    return step.start, step.end > step.start, step.behaviour is Behaviour.FOLLOW


class _Compiler:
    def __init__(self, root: Node, things: Things | None, problems: Problems) -> None:
        self.things, self.problems = things, problems
        self.units: list[_Unit] = []
        self.marks: list[Mark] = []
        self._declared = by_id((node for each in root.below("Objects") for node in each.children), problems)
        self._names = {name: found for name, node in self._declared.items() if (found := self._scene_name(node))}
        self._leads: dict[str, list[tuple[float, _Unit, int]]] = {}  # by a unit's id: each action's start and place
        self._hands: list[Use] = []
        self._objects: list[Use] = []

    def run(self, actions: Node) -> None:
        self._references = References(actions, self.problems)
        if not self._references.playable:
            return
        self._play(actions, 0.0, _Within())
        if self.problems.errors:
            return
        for leads in self._leads.values():
            leads.sort(key=lambda lead: lead[0])
        for unit in self.units:
            for node, step in unit.joins:
                self._join(node, step, unit)
        for use, when in clashes(self._hands):
            self.problems.error(use.line, f"the {use.what} hand is in two units at once: this one takes it {when}")
        for use, when in clashes(self._objects):
            cause = f'"{use.what}" is in two actions at once: this one takes it {when}'
            self.problems.error(use.line, f"{cause}; to hold it with both hands, use <BiManual> or <Synchronize>")

    def _scene_name(self, node: Node) -> str | None:
        if not node.whole:
            return None
        name, kind = node.values.get("sceneName") or node.values["id"], node.values["kind"]
        if node.id in (WORLD, SELF):
            self.problems.error(node.line, f'"{node.id}" has a meaning of its own in relativeTo; choose another id')
        elif self.things is not None and name not in self.things:
            self.problems.unknown(node.line, "object", name, self.things, "in the scene: ")
        elif self.things is not None and kind not in ("fixed", self.things[name].kind):
            self.problems.error(node.line, not_of_kind(name, self.things[name], kind))
        else:
            return name
        return None

    def _object(self, node: Node, key: str) -> str | None:
        if (name := node.values[key]) not in self._declared:
            self.problems.unknown(node.line, "object", name, self._declared, "among the script's <Objects>: ")
        return self._names.get(name)

    def _play(self, node: Node, entry: float, within: _Within) -> float:
        """Returns when it ends."""
        start = entry + node.values.get("startTime", 0.0)
        ids = (*within.aliases, node.id) if node.id else within.aliases
        inside = _Within(node.id or within.source, (), within.unit, within.object)
        if node.name in REUSES:
            target = self._references.target.get(node)
            return (
                self._play(target, start, _Within(inside.source, ids, inside.unit, inside.object)) if target else start
            )
        self.marks += [Mark(start, f"{each}:start") for each in ids]
        if node.name == "Parallel":
            end = max([self._play(child, start, inside) for child in node.children], default=start)
        elif node.name in UNITS:
            end = self._unit(node, start, inside.source, ids)
        elif node.name in ("Actions", "Sequential", SERIES) or not node.whole:
            if node.name != SERIES and node.group == "Action" and "object" in node.values:
                self._object(node, "object")
            end = self._series(node, start, inside)
        elif node.name == "Synchronize":
            end = self._synchronize(node, start, inside)
        else:
            end = (self._action if node.group == "Action" else self._work)(node, start, inside)
        self.marks += [Mark(end, f"{each}:end") for each in reversed(ids)]
        return end

    def _series(self, node: Node, time: float, within: _Within) -> float:
        for child in node.children:
            time = self._play(child, time, within)
        return time

    def _unit(self, node: Node, start: float, source: str, ids: tuple[str, ...]) -> float:
        self.units.append(unit := _Unit(_HANDS[node.name]))
        done = self._series(node, start, _Within(source, (), unit))
        end = done + node.values.get("relaxDuration", 0.0)
        unit.steps.append(Step(Behaviour.RELAX, unit.hand, done, end, None, source, line=node.line))
        self._hands += [Use(side, start, end, node.line) for side in unit.hand.sides]
        for name in ids:
            self._leads.setdefault(name, []).extend((step.start, unit, at) for at, (step, _) in enumerate(unit.actions))
        return end

    def _action(self, node: Node, start: float, within: _Within) -> float:
        unit, values, name = within.unit, node.values, self._object(node, "object")
        if name and (kind := self._declared[values["object"]].values["kind"]) != _KINDS.get(node.name, kind):
            wanted = f'an object of the kind "{_KINDS[node.name]}"'
            self.problems.error(node.line, f'<{node.written.name}> takes {wanted}, but "{values["object"]}" is {kind}')
            name = None
        grasp, held = values.get("graspType") or self._default_grasp(node, name), start + values["reachDuration"]
        behaviour = Behaviour.REACH if grasp == PRESS and node.name != "Manipulate" else Behaviour.PICK
        if grasp == PRESS and node.name == "Manipulate":
            self.problems.error(node.line, f'"{PRESS}" is one finger, which can\'t hold an object')
        given: dict[str, Any] = {
            "site": values.get("site"),
            "trajectory": values.get("reachTrajectory"),
            "line": node.line,
        }
        unit.steps.append(reach := Step(behaviour, unit.hand, start, held, name, within.source, grasp, **given))
        work = self._series if node.name == "Manipulate" else self._work
        end = work(node, held, _Within(within.source, (), unit, name))
        unit.steps.append(Step(Behaviour.RELEASE, unit.hand, end, end, name, within.source, line=node.line))
        unit.actions.append((reach, end))
        self._objects.append(Use(name or "", start, end, node.line))
        return end

    def _default_grasp(self, node: Node, name: str | None) -> str | None:
        if self.things is None or name is None:
            return PRESS if node.name in ("Touch", "ChangeState") else None
        joint = self.things[name].joint
        return PRESS if node.name == "Touch" or (joint and joint.type == "button") else None

    def _work(self, node: Node, start: float, within: _Within) -> float:
        (behaviour, constraint), end = _BEHAVIOURS[node.name], start + node.values["duration"]
        given: dict[str, Any] = parameters_of(node, self.problems) | {"constraint": constraint, "line": node.line}
        if given.get("relative_to", WORLD) not in (WORLD, SELF):
            given["relative_to"] = self._object(node, "relativeTo") or WORLD
        within.unit.steps.append(Step(behaviour, within.unit.hand, start, end, within.object, within.source, **given))
        return end

    def _synchronize(self, node: Node, start: float, within: _Within) -> float:
        name, unit, end = node.values["unit"], within.unit, start + node.values["duration"]
        if (target := self._references.ids.get(name)) is None:
            units = [each for each, found in self._references.ids.items() if found.name in UNITS]
            self.problems.unknown(node.line, "unit", name, units, "<Synchronize>: ")
        elif target.name not in (*UNITS, "ReuseContainer"):
            self.problems.error(node.line, f'<Synchronize> joins a unit, but "{name}" is a <{target.written.name}>')
        unit.joins.append((node, Step(Behaviour.FOLLOW, unit.hand, start, end, None, within.source, line=node.line)))
        return end

    def _join(self, node: Node, span: Step, unit: _Unit) -> None:
        """Follow each of the other unit's actions that starts within the span."""
        name = node.values["unit"]
        leads = self._leads.get(name, [])
        at = bisect.bisect_left(leads, span.start - INSTANT, key=lambda lead: lead[0])
        if at == len(leads) or leads[at][0] > span.start + INSTANT:
            near = " and ".join(seconds(lead[0]) for lead in leads[max(at - 1, 0) : at + 1])
            found = f"the nearest start at {near}" if near else "it has none"
            cause = (
                f'<Synchronize> starts at {seconds(span.start)}, and has to start with an action of "{name}"; {found}'
            )
            self.problems.error(node.line, cause)
            return
        _, leader, first = leads[at]
        if {unit.hand, leader.hand} != {Hand.LEFT, Hand.RIGHT}:
            self.problems.error(
                node.line, f'<Synchronize> joins the other hand, and "{name}" is not a unit of that alone'
            )
            return
        for index in range(first, len(leader.actions)):
            reach, done = leader.actions[index]
            if reach.start > span.end - INSTANT:
                break
            start, end, common = max(reach.start, span.start), min(done, span.end), (reach.object, span.source)
            follow = Step(
                Behaviour.FOLLOW, unit.hand, start, end, *common, reach.grasp, leader=leader.hand, line=node.line
            )
            unit.following += follow, Step(Behaviour.RELEASE, unit.hand, end, end, *common, line=node.line)
