"""Trials of the transitions that the sweep didn't bring about."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from graph_core.audit.axes import variables_in
from graph_core.audit.gauging import Figures, Trial, gauge
from graph_core.audit.planning import (
    LONGEST_WAIT,
    SHORTEST_TAIL,
    STRIDE,
    TAKES,
    Home,
    Planner,
    is_never,
    length_of,
    spread,
    ticks_of,
)
from graph_core.audit.sources import Yardstick
from graph_core.jobs.orders import Order, Run, Value
from graph_core.runtime.records import NONE, Gate

_GUESSES = 24  # at the values that meet a condition
_MOST_SOUGHT = 40  # transitions; any more are forced

Setting = Mapping[str, Value]


class Crossing(NamedTuple):
    """A transition out of one state. One from any state makes several."""

    machine: int
    rule: int
    source: int


def crossings(planner: Planner) -> list[Crossing]:
    """Of a one-shot, a slot and the like, only those count that variables can bring about."""
    return [
        Crossing(index, number, source)
        for index, machine in enumerate(planner.machines)
        if planner.swept[index]
        for number, rule in enumerate(machine.rules)
        for source in (range(len(machine.states)) if rule.source == NONE else [rule.source])
        if source != rule.target or rule.reenters
        if machine.public or not (is_never(rule.condition) or rule.reenters or rule.source == NONE)
    ]


def taken(trials: Sequence[Trial], figures: Figures) -> dict[Crossing, list[int]]:
    """The transitions that began while a trial was being measured, each with those trials."""
    found: dict[Crossing, list[int]] = {}
    for trial, tick, machine, rule, source in figures.changes.tolist():
        if tick > trials[trial].first:
            found.setdefault(Crossing(machine, rule, source), []).append(trial)
    return found


def missing_trials(planner: Planner, yardstick: Yardstick, trials: Sequence[Trial], figures: Figures) -> list[Trial]:
    done, machines = taken(trials, figures), planner.machines
    wanted = [each for each in crossings(planner) if each not in done and machines[each.machine].public]
    starts: dict[tuple[int, int], Setting] = {}
    for index, _, source in wanted:
        # Where a condition leads out of the state, it takes the right setting to stay in it.
        resting = (trials[n] for n in np.flatnonzero(figures.states[:, index] == source).tolist())
        starts[index, source] = next((t.run.setting for t in resting if t.steady and not t.run.orders), planner.held)
    homes, more, sought = planner.rehearse(starts), [], 0
    for crossing in wanted:
        place, machine = (crossing.machine, crossing.source), machines[crossing.machine]
        if place not in homes:
            continue
        home, rule, met = homes[place], machine.rules[crossing.rule], []
        cycle = ticks_of(machine.states[crossing.source].pose.op)
        wait = 0 if rule.gate is Gate.OPEN else int(max(rule.exit_time, 1) * cycle)
        length = min(wait, LONGEST_WAIT) + min(length_of(machine, crossing.rule), LONGEST_WAIT) + SHORTEST_TAIL
        names = variables_in([rule.condition]) & planner.movable
        if names and sought < _MOST_SOUGHT:
            sought, guesses = sought + 1, list(_guesses(planner, starts[place], home, names, length))
            hits = taken(guesses, gauge(planner.graph, (yardstick, guesses))).get(crossing, [])
            met = [guesses[number] for number in sorted(set(hits))[:TAKES]]
        for take in range(0 if met or rule.target == NONE else TAKES):
            at = home.ticks + 2 + take * STRIDE // TAKES
            run = Run(starts[place], (*home.orders, Order(at, "take", machine.node, crossing.rule)), take)
            met.append(Trial(run, at, at + length))
        more += met
    return more


def _guesses(planner: Planner, start: Setting, home: Home, names: set[str], length: int) -> Iterator[Trial]:
    """Changes of some variables, all together or one alone. Glides come before jumps, which may pop by themselves."""
    ordered = sorted(names)
    for jumps in (False, True):
        for seed, shares in enumerate(spread(_GUESSES, len(planner.axes))):
            goals, at = planner.setting(shares) | planner.pulses, home.ticks + 2 + seed * 7 % STRIDE
            chosen = [ordered[seed // 2 % len(ordered)]] if seed % 2 else ordered
            changes = [planner.change(at, name, None if jumps else start.get(name), goals[name]) for name in chosen]
            orders = (*home.orders, *(order for order, _ in changes))
            yield Trial(Run(start, orders, seed), at, at + max(ticks for _, ticks in changes) + length)
