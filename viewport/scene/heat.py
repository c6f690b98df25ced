"""What a heatmap can show, and its values at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.world import insight, vague
from graph_core.world.agent import Agent
from graph_core.world.vague.sampling import CELL, Point, Window
from graph_core.world.world import World

_CELLS = 256  # along the longer side of a place's heatmap, at most


@dataclass(frozen=True)
class Place:
    """An expression such as "near table": in the character's memory, or in the `true` scene."""

    text: str
    true: bool = False


@dataclass(frozen=True)
class RuleResult:
    """One rule's place, times its truth."""

    index: int  # among the character's rules, from 0


@dataclass(frozen=True)
class Combined:
    """The greatest of all the rules of an effector."""

    effector: str


Source = Place | RuleResult | Combined


@dataclass(frozen=True, eq=False)
class Heat:
    title: str
    note: str = ""
    grid: vague.Grid | None = None  # None where there is nothing to show
    target: Point | None = None  # where the effector is sent, after any repair
    repaired: bool = False  # whether the target had to be moved off the centroid
    fault: str = ""
    membership: Callable[[Floats], Floats] = lambda points: np.zeros(len(points))  # (n,) at (n, 2) ground points


def heat_of(source: Source, world: World, agent: Agent | None, window: Window) -> Heat:
    """A place is shown over `window`, and a rule wherever it reaches. What is wrong is in the result's `fault`."""
    if isinstance(source, Place):
        return _of_place(source.text, world if source.true or agent is None else agent, window)
    title = source.effector if isinstance(source, Combined) else "rule"
    if agent is None:
        return Heat(title, fault="rules belong to a character, and none is chosen")
    if (evaluation := insight.evaluation(agent)) is None:
        return Heat(title, f"{agent.name} has run no rules")
    rules, key = evaluation.rules.rules, source.effector if isinstance(source, Combined) else source.index
    if isinstance(key, str):
        order = evaluation.orders.get(key)
        fired = [rule.label for at, rule in enumerate(rules) if rule.effector == key and evaluation.truths[at] >= 0.001]
        note = f"{'rule' if len(fired) == 1 else 'rules'} {', '.join(fired)}" if fired else "no rule fires"
    elif 0 <= key < len(rules):
        effector, order = rules[key].effector, evaluation.orders.get(rules[key].effector)
        title, note = f"rule {rules[key].label}: {effector}", f"truth {evaluation.truths[key]:.2f}"
        order = order if order and order.rule == key else None
    else:
        return Heat(title, fault=f"{agent.name} has no such rule")
    grid = evaluation.grid(key)
    target, repaired = (order.target, order.target != order.centroid) if order else (None, False)
    note, membership = f"{agent.name}, {note}", partial(evaluation.membership, key)
    return Heat(title, note, grid if grid.centroid else None, target, repaired, membership=membership)


def _of_place(text: str, owner: World | Agent, window: Window) -> Heat:
    side = max(window[2] - window[0], window[3] - window[1])
    try:
        grid = insight.heatmap(owner, text, window, max(CELL, side / _CELLS))
    except KinetreeError as error:
        return Heat(text, fault=str(error))
    note = "in the true scene" if isinstance(owner, World) else f"as {owner.name} remembers"
    return Heat(text, note, grid if grid.centroid else None, membership=partial(owner.membership, text))
