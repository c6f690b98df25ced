"""What a script comes to in the present scene: its problems, and its timing as lanes of bars."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from app.editor import theme
from app.editor.performing.markup import tags
from graph_core.behaviour.actions.plan import Behaviour, Constraint, Plan, Step
from graph_core.behaviour.actions.reading import examine
from graph_core.behaviour.bml.behaviours.speech import Speech
from graph_core.behaviour.bml.performance import Performance
from graph_core.behaviour.bml.realizer import Realizer
from graph_core.behaviour.bml.schedules import planned_alone
from graph_core.behaviour.scripts import Script, block_in
from graph_core.behaviour.speech.phonemes import Span
from graph_core.errors import KinetreeError
from graph_core.world.agent import Agent
from graph_core.world.world import World
from viewport import colors

_AMBER, _BLUE, _GREEN, _PINK, _VIOLET, _YELLOW, _TEAL, _CORAL = theme.SERIES_COLORS
_ELEMENT_COLORS = {
    "speech": _AMBER,
    "gaze": _BLUE,
    "gesture": _GREEN,
    "pointing": _GREEN,
    "face": _PINK,
    "emotion": _PINK,
    "head": _VIOLET,
    "posture": _YELLOW,
    "locomotion": _TEAL,
    "wait": theme.MUTED,
}
_STEP_COLORS = {
    Behaviour.PICK: _BLUE,
    Behaviour.REACH: _BLUE,
    Behaviour.PLACE: _GREEN,
    Behaviour.TURN: _VIOLET,
    Behaviour.PUSH: _PINK,
    Behaviour.HOLD: _YELLOW,
    Behaviour.FOLLOW: _TEAL,
    Behaviour.RELEASE: theme.TEXT,
    Behaviour.RELAX: theme.MUTED,
}


class Bar(NamedTuple):
    start: float
    end: float
    text: str
    color: str
    line: int
    syncs: tuple[Span, ...] = ()  # between its start and its end
    words: tuple[Span, ...] = ()


class Lane(NamedTuple):
    name: str
    color: str
    bars: list[Bar]


class Fault(NamedTuple):
    line: int
    cause: str
    severity: str  # "error" if nothing can be played, and else "warning"


class Reading(NamedTuple):
    faults: list[Fault]
    lanes: list[Lane]
    plan: Plan | None = None  # of an action script
    character: str | None = None  # that a block names

    @property
    def playable(self) -> bool:
        return bool(self.lanes)


def read(script: Script, world: World | None, agent: Agent | None, walk: bool) -> Reading:
    """As if the character were doing nothing else. With none, what depends on one is taken on trust."""
    if not script.source.strip():
        return Reading([], [])
    try:
        block = block_in(script._replace(name=""))
    except KinetreeError as error:
        place, _, cause = str(error).partition(": ")
        return Reading([Fault(int(place.removeprefix("line ")), cause, "error")], [])
    if block is None:
        plan, problems = examine(script.source, world.objects if world else None)
        faults = [Fault(each.line, each.cause, "error") for each in problems]
        return Reading(faults, plan_lanes(plan) if plan and plan.steps else [], plan)
    planned = Realizer().plan(agent._acting, block, "", walk) if agent else planned_alone(block, "")
    faults = [
        Fault(each.line, each.message("").partition(": ")[2], "error" if each.fatal else "warning")
        for each in sorted(block.faults, key=lambda fault: fault.line)
    ]
    return Reading(
        faults,
        [] if block.refused else block_lanes(planned, subjects_by_id(str(script.source))),
        character=block.character,
    )


def lines_by_id(text: str) -> dict[str, int]:
    lines, line, last = dict[str, int](), 1, 0
    for tag in tags(text):
        line, last = line + text.count("\n", last, tag.start), tag.start
        if tag.name not in ("sync", "Object") and (name := tag.attributes.get("id")):
            lines.setdefault(name, line)
    return lines


def subjects_by_id(text: str) -> dict[str, str]:
    """The lexeme or the target of each behaviour."""
    found = (tag.attributes for tag in tags(text))
    return {each["id"]: each.get("lexeme") or each.get("target", "") for each in found if "id" in each}


def block_lanes(performance: Performance, subjects: Mapping[str, str]) -> list[Lane]:
    lanes = []
    for act in performance.played():
        request, times = performance.block.requests[act.name], [time - performance.start for time in act.times]
        color = next((each for key, each in _ELEMENT_COLORS.items() if request.element.startswith(key)), _CORAL)
        syncs = tuple(Span(name, time, time) for name, time in zip(act.shape.syncs, times, strict=True))
        text = f"{request.element} {subjects.get(act.name, '')}".strip()
        bar = Bar(times[0], times[-1], text, color, request.line, syncs[1:-1])
        if isinstance(act.behaviour, Speech):
            spoken = act.behaviour.speaking(act).utterance.words
            words = tuple(Span(word.text, times[0] + word.start, times[0] + word.end) for word in spoken)
            bar = bar._replace(text=" ".join(word.text for word in words) or bar.text, words=words)
        lanes.append(Lane(act.name, color, [bar]))
    return lanes


def plan_lanes(plan: Plan) -> list[Lane]:
    hands = {"left": colors.LEFT_BONE, "right": colors.RIGHT_BONE}
    return [Lane(side, color, list(_bars(plan, side))) for side, color in hands.items()]


def _bars(plan: Plan, side: str) -> Iterator[Bar]:
    for step in plan.of(side):
        text = f"{_verb(step)} {step.object or ''}".strip()
        yield Bar(step.start, step.end, text, _STEP_COLORS[step.behaviour], step.line)


def _verb(step: Step) -> str:
    if step.behaviour is Behaviour.PLACE and step.constraint is not Constraint.FREE:
        return "shift" if step.constraint is Constraint.PLANE else "slide"
    return step.behaviour.value
