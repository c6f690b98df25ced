"""What a character's entry asks of it, checked against its graph and the names in the scene."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from graph_core.compiler.compilation import Compilation
from graph_core.compiler.percepts import AboutPlace, AboutThing, Question, askers
from graph_core.document.document import Document
from graph_core.document.problems import FieldError, FieldPath, Problem
from graph_core.errors import KinetreeError, unknown
from graph_core.runtime.controls import values_for
from graph_core.runtime.program import VariableInfo
from graph_core.runtime.records import VariableKind
from graph_core.world import vague
from graph_core.world.scene.cued import Cued, cued_by
from graph_core.world.scene.entries import Bounds, CharacterEntry, Trigger, Waypoint
from graph_core.world.vague.words import composed

EVERYTHING, ME, NEAREST = "*", "*me", "nearest"
CANNOT_STEER = 'to walk or turn, its graph needs the float variables "speed" and "turn"'

Variables = Mapping[str, VariableInfo]


class Cue(NamedTuple):
    trigger: Trigger
    condition: vague.Phrase | None  # its own, if it has one
    rule: int | None  # the index of the rule whose condition it shares
    cued: Cued | None = None


class Conduct(NamedTuple):
    """The sound parts."""

    variables: dict[str, Any]
    waypoints: tuple[Waypoint, ...]
    rules: vague.Rules
    cues: tuple[Cue, ...]


def can_steer(variables: Variables) -> bool:
    return all(name in variables and variables[name].kind is VariableKind.FLOAT for name in ("speed", "turn"))


def conduct_of(
    entry: CharacterEntry, variables: Variables | None, words: frozenset[str], bounds: Bounds | None, document: Document
) -> tuple[Conduct, list[FieldError]]:
    """`variables` is None for a graph that can't be read, against which nothing is checked."""
    rules = vague.parse_sound_rules(entry.rules)
    faults = [FieldError("rules", str(error)) for error in [*rules.errors, *missing(rules, words)]]
    faults += _name_faults(entry, words)
    faults += _bounds_faults(entry, bounds)
    if any(size != int(size) for size in entry.vision.resolution):
        faults.append(FieldError(("vision", "resolution"), "pixels come in whole numbers"))
    waypoints: list[Waypoint] = []
    for index, waypoint in enumerate(entry.waypoints):
        if waypoints and waypoint.time <= waypoints[-1].time:
            faults.append(FieldError(("waypoints", index, "time"), f"it must be after {waypoints[-1].time:g} s"))
        else:
            waypoints.append(waypoint)
    if variables is None:
        return Conduct({}, tuple(waypoints), rules, ()), faults

    if not can_steer(variables):
        moves = any(rule.effector in ("move_to", "face") for rule in rules.rules)
        asked = {"goal": entry.goal, "waypoints": waypoints, "watch": entry.watch, "rules": moves}
        faults += [FieldError(field, CANNOT_STEER) for field, value in asked.items() if value]
    values, cues = {}, []
    for name, value in (entry.variables or {}).items():
        try:
            if name not in variables:
                raise KinetreeError(unknown("variable", name, variables))
            values_for(variables[name], value, 1)
            values[name] = value
        except KinetreeError as error:
            faults.append(FieldError(("variables", name), str(error)))
    for index, trigger in enumerate(entry.triggers):
        try:
            cue = _cue(trigger, rules, variables, words)
            cued, found = cued_by(trigger, document)
            cues.append(cue._replace(cued=cued))
        except FieldError as fault:
            found = [fault]
        faults += [FieldError(("triggers", index, *each.field), each.cause, each.unfinished) for each in found]
    return Conduct(values, tuple(waypoints), rules, tuple(cues)), faults


def missing(parsed: vague.Rules | vague.Phrase, words: frozenset[str]) -> list[vague.RuleError]:
    """Where `parsed` names what is not in the scene."""
    if all(word.terminal != "NAME" or word.value in words for word in parsed.mentions):
        return []
    return vague.missing_names(parsed, sorted(words))


def graph_faults(compilation: Compilation, words: frozenset[str]) -> Iterator[FieldError]:
    """The same as `node_problems`, as faults of a character's entry."""
    for each in node_problems(compilation, words):
        cause = f"{compilation.name}: {each.place}: {each.cause}"
        yield FieldError("graph", cause, unfinished=each.severity == "warning")


def node_problems(compilation: Compilation, words: frozenset[str]) -> Iterator[Problem]:
    """Where a graph's perception nodes name what is not in the scene. One that isn't wired in is only a warning."""
    for node, question in askers(compilation.outputs):
        for field, cause in _strangers(question, words):
            yield Problem(
                cause, "node", node, (field,), "error" if question in compilation.program.states else "warning"
            )


def _strangers(question: Question, words: frozenset[str]) -> Iterator[tuple[str, str]]:
    if isinstance(question, AboutThing):
        names = {"object": question.thing}
    elif isinstance(question, AboutPlace):
        names = {} if question.subject == ME else {"subject": question.subject}
        yield from (("place", str(error)) for error in missing(vague.parse_place(question.place), words))
    else:
        names = {}
        yield from (("rules", str(error)) for error in missing(vague.parse_sound_rules(question.rules), words))
    for field, word in names.items():
        if word != NEAREST and composed(word) not in words:
            yield field, "the scene has " + unknown("name or tag", word, sorted(words))


def _cue(trigger: Trigger, rules: vague.Rules, variables: Variables, words: frozenset[str]) -> Cue:
    triggers = [name for name, variable in variables.items() if variable.kind is VariableKind.TRIGGER]
    if not (trigger.fire or trigger.perform or trigger.bml) or (trigger.perform and trigger.bml):
        raise FieldError((), 'a trigger has "fire", or one of "perform" and "bml", or both')
    if trigger.fire and trigger.fire not in triggers:
        raise FieldError("fire", "its graph has " + unknown("trigger", trigger.fire, triggers))
    if [trigger.when, trigger.rule, trigger.arrived].count(None) != 2:
        raise FieldError((), 'a trigger has exactly one of "when", "rule" and "arrived"')
    if trigger.rule is not None:
        labels, label = [rule.label for rule in rules.rules], f"{trigger.rule:.10g}"
        if label not in labels:
            raise FieldError("rule", unknown("rule", label, labels))
        return Cue(trigger, None, labels.index(label))
    try:
        condition = None if trigger.when is None else vague.parse_condition(trigger.when)
    except vague.RuleError as error:
        raise FieldError("when", str(error)) from None
    if condition and (absent := missing(condition, words)):
        raise FieldError("when", str(absent[0]))
    return Cue(trigger, condition, None)


def _name_faults(entry: CharacterEntry, words: frozenset[str]) -> Iterator[FieldError]:
    named: list[tuple[FieldPath, str]] = [(("knows", at), w) for at, w in enumerate(entry.knows) if w != EVERYTHING]
    named += [(("forgetting", "timeouts", word), word) for word in entry.forgetting.timeouts or ()]
    named += [] if entry.watch is None else [(("watch",), entry.watch)]
    for path, word in named:
        if composed(word) not in words:
            # A timeout for a tag that nothing has yet does no harm.
            yield FieldError(path, unknown("name or tag", word, sorted(words)), unfinished=path[0] == "forgetting")


def _bounds_faults(entry: CharacterEntry, bounds: Bounds | None) -> Iterator[FieldError]:
    places: list[tuple[FieldPath, Any]] = [(("position",), entry.position), (("goal",), entry.goal)]
    places += [(("waypoints", index, "position"), each.position) for index, each in enumerate(entry.waypoints)]
    for path, place in places:
        if bounds and place and not all(bounds.min[at] <= place[2 * at] <= bounds.max[at] for at in (0, 1)):
            yield FieldError(path, "this is outside the scene's bounds", unfinished=True)
