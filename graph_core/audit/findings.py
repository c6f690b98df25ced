"""From trials that are over a limit to a few findings, each with its likely cause.

The worst trial is played again with each suspect changed, and the first change that clears the fault names the cause.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graph_core.api.character import Character
from graph_core.api.graph import Graph
from graph_core.audit.axes import COMPONENTS
from graph_core.audit.gauging import Figures, Trial, gauge
from graph_core.audit.sources import TICK
from graph_core.audit.speeds import Demand
from graph_core.audit.survey import Survey, read
from graph_core.audit.suspects import Fade, Scene, Suspect
from graph_core.audit.variants import Changes, variant
from graph_core.compiler.machines import MachineOp
from graph_core.document.problems import FieldPath
from graph_core.errors import KinetreeError
from graph_core.jobs.orders import perform
from graph_core.motion.arrays import Flags
from graph_core.runtime.records import NONE, Clock, MachineState, VariableKind

MOST_FINDINGS = 12  # of each measure; the last then stands for all that are left
_MOST_TRIES = 10
_CLEARS = 0.6  # of what is over the sources' own figure
_UNEVEN = "its examples' paces don't mix to that, or a node above it changes the pace"


@dataclass(frozen=True)
class Finding:
    measure: str
    cause: str
    node: str
    field: FieldPath
    text: str
    value: float
    source: float  # the clips' own figure
    limit: float
    trial: Trial  # the worst
    tick: int
    joint: str | None
    count: int  # of the trials that have this fault
    trying: str = ""  # a change that was tried,
    mended: float | None = None  # and the figure with it
    advice: bool = False  # whether it is only a note, which fails no audit


def diagnose(
    graph: Graph, survey: Survey, machines: Sequence[MachineOp], proceed: Callable[[], None]
) -> Iterator[Finding]:
    """`proceed` is called between the steps of the work, and may raise to stop it."""
    joints = graph._compilation().program.character.skeleton.joints
    for measure in ("skate", "pop", "penetration"):
        reading, found = survey.readings[measure], dict[tuple[str, str, FieldPath], Finding]()
        left = reading.values > reading.limits
        for turn in range(1, MOST_FINDINGS + 1):
            if not left.any():
                break
            # A fault that shows while nothing changes is the plainer one, and explains the rest.
            plain = survey.steady[left[survey.steady]]
            among = plain if len(plain) else np.flatnonzero(left)
            worst = int(among[np.argmax((reading.values - reading.limits)[among])])
            trial, tick = survey.trials[worst], int(reading.ticks[worst])
            scene = _scene(
                graph, trial, tick, machines, survey.figures.changes[survey.figures.changes["trial"] == worst]
            )
            suspect, mended = _blame(graph, survey, measure, worst, scene.suspects(measure), proceed)
            alike = left & (_alike(suspect, survey) | (turn == MOST_FINDINGS))
            alike[worst] = True
            left &= ~alike
            key = suspect.cause, suspect.node, suspect.field
            value, source, limit = reading.of(worst)
            joint = None if reading.joints is None else joints[reading.joints[worst]]
            trying = "" if mended is None else suspect.trying
            finding = found.get(key) or Finding(
                measure, *key, suspect.text, value, source, limit, trial, tick, joint, 0, trying, mended
            )
            found[key] = replace(finding, count=finding.count + int(alike.sum()))
        yield from found.values()
    for demand in survey.demands:
        proceed()
        yield from _missed_speeds(graph, survey, demand)


def _scene(graph: Graph, trial: Trial, tick: int, machines: Sequence[MachineOp], changes: np.ndarray) -> Scene:
    character = Character(graph)
    simulation = character._simulation
    clocks, infos = list(simulation.program.clocks.values()), list(simulation.program.machines.values())
    starts, row = np.array([clock.state for clock in clocks], int), simulation.rows[0]
    heard, shares, busy, values = np.zeros(len(clocks), bool), [], set(), []
    floats = [each for each in simulation.program.variables.values() if each.kind is VariableKind.FLOAT]
    for now, _ in enumerate(perform(character, [trial.run], tick + 1, TICK)):
        if now >= tick - 1:
            playing = row[starts + Clock.word("posed")].view(np.int64) == simulation.bodies["posed"][0]
            heard |= playing
            shares.append(np.where(playing, row[starts + Clock.word("share")], 0))
            values.append(row[[each.state for each in floats]])
            rules = [row.view(np.int64)[info.state + MachineState.word("rule")] for info in infos]
            busy |= {number for number, rule in enumerate(rules) if rule != NONE}
    fades: dict[int, Fade] = {}
    for _, began, machine, rule, source in changes.tolist():
        if began <= tick + 1 and (machine in busy or began >= tick - 1):
            fades.pop(machine, None)
            fades[machine] = Fade(machine, machines[machine], rule, source)
    weights = {clocks[n].node: float(np.max(shares, axis=0)[n]) for n in np.flatnonzero(heard)}
    leap = float(np.abs(np.diff(shares, axis=0)).max(initial=0))
    bends = np.abs(np.diff(values, 2, axis=0)).max(axis=0, initial=0)
    jerked = [each.name for each, bend in zip(floats, bends, strict=True) if bend > 1e-9]
    return Scene(graph._compilation(), weights, leap, jerked, list(fades.values()))


def _blame(
    graph: Graph, survey: Survey, measure: str, index: int, suspects: Iterator[Suspect], proceed: Callable[[], None]
) -> tuple[Suspect, float | None]:
    """The cause, and the figure with it changed if that is better."""
    value, source, limit = survey.readings[measure].of(index)
    evident: list[Suspect] = []
    helping: list[tuple[float, Suspect]] = []
    for number, suspect in enumerate(suspects):
        proceed()
        evident += [suspect] * suspect.evident
        figures = _try(graph, survey, suspect.changes, survey.trials[index]) if number < _MOST_TRIES else None
        if figures is not None:
            mended = float(read(measure, figures, np.ones(1, bool), survey.yardstick, survey.limits).values[0])
            helps = value - mended >= _CLEARS * (value - source)
            if mended <= limit and (helps or suspect.evident):
                return suspect, mended
            if helps:
                helping.append((mended, suspect))
    if helping:
        mended, suspect = min(helping, key=lambda pair: pair[0])
        return suspect, mended
    return evident[0], None


def _try(graph: Graph, survey: Survey, changes: Changes | None, trial: Trial) -> Figures | None:
    if not changes:
        return None
    changed = variant(graph, changes)
    try:
        same_clips = list(changed._runnable().program.clocks) == list(graph._compilation().program.clocks)
    except KinetreeError:
        return None  # the node has no such field
    return gauge(changed, (survey.yardstick, [trial])) if same_clips else None


def _alike(suspect: Suspect, survey: Survey) -> Flags:
    figures = survey.figures
    if suspect.rule is None:
        return np.asarray(figures.heard[:, np.isin(survey.yardstick.nodes, suspect.clips)].all(axis=1))
    changes = figures.changes
    takers = changes["trial"][(changes["machine"] == suspect.rule[0]) & (changes["rule"] == suspect.rule[1])]
    return np.isin(np.arange(len(survey.trials)), takers)


def _missed_speeds(graph: Graph, survey: Survey, demand: Demand) -> Iterator[Finding]:
    measure = "turn" if demand.component == "turn" else "speed"
    limit = getattr(survey.limits, measure)
    missed = demand.error > limit
    for cause, these in [
        ("wrong_speed", demand.promised),
        ("unmeasured_axis", demand.inside & ~demand.promised),
        ("beyond_examples", ~demand.inside),
    ]:
        if not (missed & these).any():
            continue
        worst = int(np.argmax(np.where(missed & these, demand.error, 0)))
        trial, asked = survey.trials[worst], demand.asked[worst]
        space = max(demand.spaces, key=lambda each: survey.figures.weights[worst, each.clips].sum(), default=None)
        node = space.node if space else demand.node
        got = round(float(demand.delivered[worst]), 3) + 0.0
        text = f"{demand.variable} asks for {asked:.3g} {demand.unit} and gets {got:.3g}; "
        path: FieldPath = ()
        trying, mended = "", None
        if cause == "beyond_examples":
            path, text = ("points",), text + "no example reaches that far, so add one or narrow the variable's limits"
        elif space is None or cause == "wrong_speed":
            text += _UNEVEN
        else:
            path = (space.fields[space.variables.index(demand.variable)][1],)
            figures = _try(graph, survey, {(node, path): demand.component}, trial)
            got = figures.velocity[0, COMPONENTS.index(demand.component)] if figures else np.inf
            if (share := abs(got - asked) / abs(demand.delivered[worst] - asked)) < 1 - _CLEARS:
                text += "the axis is not declared a speed, so its examples stand where they were typed"
                trying, mended = f'with {path[0]} "{demand.component}"', float(share * demand.error[worst])
            else:
                path, text = (), text + _UNEVEN
        tick, count = (trial.first + trial.last) // 2, int((missed & these).sum())
        value, advice = float(demand.error[worst]), cause != "wrong_speed"
        yield Finding(
            measure, cause, node, path, text, value, 0, limit, trial, tick, None, count, trying, mended, advice
        )
