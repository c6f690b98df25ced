"""From the text of a script, or of a saved plan, to a plan that has been checked."""

from typing import NamedTuple

from graph_core.behaviour import xml
from graph_core.behaviour.actions.compiling import compiled
from graph_core.behaviour.actions.decomposing import Decomposer
from graph_core.behaviour.actions.plan import Plan
from graph_core.behaviour.actions.plan_files import listed
from graph_core.behaviour.actions.problems import MOST, Problem, Problems, TooMany
from graph_core.behaviour.actions.references import MOST_PLAYED
from graph_core.behaviour.actions.suiting import Things, suited
from graph_core.behaviour.actions.trajectories import with_trajectories
from graph_core.behaviour.actions.validation import validated
from graph_core.errors import KinetreeError, unknown

SCRIPT = "ActionScript"
ROOTS = SCRIPT, "ActionPlan"

_MOST_SHOWN = 20


class Reading(NamedTuple):
    plan: Plan | None  # None if there are problems
    problems: list[Problem]  # by line


def examine(source: str | bytes, things: Things | None = None, file: str = "") -> Reading:
    """It never raises for what is in `source`. With no scene's `things`, what depends on a scene is not checked."""
    problems = Problems(file)
    try:
        plan = _planned(xml.parse(source), things, problems)
    except xml.XmlError as error:
        return Reading(None, [Problem(error.line, error.cause if source.strip() else "it is empty", file)])
    except TooMany:
        found = problems.listed()
        return Reading(None, [*found, Problem(found[-1].line, f"checking stopped after {MOST:,} problems", file)])
    return Reading(None if problems.errors else plan, problems.listed())


def _planned(root: xml.Element, things: Things | None, problems: Problems) -> Plan:
    if root.name not in ROOTS or root.namespace:
        cause = f'<{root.name}> is in the namespace "{root.namespace[:80]}"; scripts use none'
        problems.error(root.line, cause if root.name in ROOTS else unknown("root element", root.name, ROOTS))
        return Plan()
    # Validation takes far longer than parsing, so what is too large even as it is written doesn't wait for that.
    for actions in (each for each in root.children if each.name == "Actions"):
        if (size := sum(1 for _ in actions.walk())) > MOST_PLAYED:
            problems.error(actions.line, f"<Actions> comes to {size:,} elements, over the limit of {MOST_PLAYED:,}")
            return Plan()
    tree = validated(root, problems)
    if root.name == SCRIPT:
        steps, marks = compiled(Decomposer(problems).decomposed(tree), things, problems)
    else:
        steps, marks = listed(tree, problems)
    steps, trajectories = with_trajectories(tree, suited(steps, things, problems), problems)
    return Plan(tuple(steps), tuple(marks), trajectories)


def read_plan(source: str | bytes, things: Things | None = None, file: str = "") -> Plan:
    """Raises with the problems that `examine` lists."""
    plan, problems = examine(source, things, file)
    if plan is None:
        more = [f"and {len(problems) - _MOST_SHOWN} more"] * (len(problems) > _MOST_SHOWN)
        raise KinetreeError("\n".join([*map(str, problems[:_MOST_SHOWN]), *more]))
    return plan
