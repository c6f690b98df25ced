"""An audit from end to end: plan the trials, measure them, and find the causes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from graph_core.api.character import Character
from graph_core.api.graph import Graph
from graph_core.audit.axes import defaults, find_axes, find_spaces
from graph_core.audit.crossings import crossings, missing_trials, taken
from graph_core.audit.findings import Finding, diagnose
from graph_core.audit.gauging import Figures, Trial, gauge
from graph_core.audit.planning import Planner
from graph_core.audit.sources import measure_sources
from graph_core.audit.speeds import find_demands
from graph_core.audit.survey import Limits, Survey
from graph_core.jobs.crews import crew_for
from graph_core.jobs.orders import Value

MOST_SETTINGS = 1_000_000
LONGEST_TRIAL = 600.0  # seconds
_JOINTS_AT_ONCE = 16_000  # rows x joints in a task; its arrays then stay in the processor's cache

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is; it may raise to stop


class Options(NamedTuple):
    settings: int = 1000
    seconds: float = 3.0
    limits: Limits = Limits()
    held: Mapping[str, Value] = {}  # variables that aren't swept
    strict: bool = False  # whether a note counts as a finding


class Transition(NamedTuple):
    node: str
    source: str
    target: str | None  # None for a random one
    tried: bool


@dataclass(frozen=True, eq=False)
class Audit:
    name: str
    survey: Survey
    held: Mapping[str, Value]
    transitions: list[Transition]
    findings: list[Finding]
    notes: list[Finding]


def audit(
    graph: Graph,
    options: Options = Options(),  # noqa: B008 (it is immutable)
    scheduler: str | None = None,
    progress: Progress = lambda doing, share: None,
    threads: int | None = None,
) -> Audit:
    """The same graph and options give the same audit, on a cluster or not."""
    compilation, held = graph._runnable(), _as_held(graph, options.held)
    spaces = find_spaces(compilation)
    axes = find_axes(compilation, spaces, held)
    size = max(_JOINTS_AT_ONCE // max(compilation.program.plan.joints, 32), 1)
    with crew_for(graph, scheduler, threads) as crew:
        progress("Measuring the clips", 0)
        yardstick, planner = measure_sources(graph), Planner(graph, axes, held)
        if level := planner.climbing():
            held |= {name: defaults(compilation)[name] for name in level}
            axes = find_axes(compilation, spaces, held)
            planner = Planner(graph, axes, held)
        trials: list[Trial] = []
        parts: list[Figures] = []

        def measure(doing: str, more: Sequence[Trial]) -> None:
            # A crowd plays until its longest trial is over, so those of a length go together.
            more = sorted(more, key=lambda trial: trial.last)
            tasks = [more[first : first + size] for first in range(0, len(more), size)]
            done = np.cumsum([len(task) * task[-1].last for task in tasks])
            progress(doing, 0)
            for ticks, part in zip(done, crew(gauge, ((yardstick, task) for task in tasks)), strict=True):
                parts.append(part)
                progress(doing, ticks / done[-1])
            trials.extend(more)

        measure("Sweeping the variables", planner.settings(options.settings, options.seconds) + planner.changes())
        measure("Trying the transitions", missing_trials(planner, yardstick, trials, Figures.joined(parts)))

    figures = Figures.joined(parts)
    demands = find_demands(compilation, spaces, defaults(compilation), yardstick, trials, figures)
    survey, done = Survey(axes, spaces, yardstick, options.limits, trials, figures, demands), taken(trials, figures)
    found = list(diagnose(graph, survey, planner.machines, lambda: progress("Finding the causes", 1)))
    found = [replace(each, advice=False) for each in found] if options.strict else found
    transitions = []
    for crossing in crossings(planner):
        machine = planner.machines[crossing.machine]
        target = machine.rules[crossing.rule].target
        names = machine.states[crossing.source].name, machine.states[target].name if target >= 0 else None
        transitions.append(Transition(machine.node, *names, crossing in done))
    faults, notes = ([each for each in found if each.advice == advice] for advice in (False, True))
    return Audit(graph._name, survey, held, transitions, faults, notes)


def _as_held(graph: Graph, held: Mapping[str, Value]) -> dict[str, Value]:
    """Checked, and within the variables' limits."""
    character = Character(graph)
    for name, value in held.items():
        character.set(name, value)
    values = {name: character.get(name) for name in held}
    return {name: tuple(value.tolist()) if np.ndim(value) else value for name, value in values.items()}
