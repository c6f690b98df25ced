"""Trying one script on bodies of several heights, to learn who can't reach what."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from graph_core.behaviour.actions.plan import Behaviour, Plan
from graph_core.behaviour.actions.reading import read_plan
from graph_core.behaviour.performing import outlook
from graph_core.behaviour.performing.jobs import Failure, Trouble
from graph_core.behaviour.performing.orders import Play
from graph_core.behaviour.performing.score import Score
from graph_core.behaviour.scripts import Script
from graph_core.errors import KinetreeError
from graph_core.world.agent import Agent
from graph_core.world.scene.scene import Scene
from graph_core.world.scene.setup import refuse
from graph_core.world.world import World

_TICK = 1 / 60
_SHORTEST, _TALLEST, _MOST = 1.0, 2.5, 200
_SPARE = 600.0  # seconds for walking and looking


class Trial(NamedTuple):
    height: float
    seconds: float | None  # that it took, if it did everything
    failures: list[Failure]  # arm collisions too


def heights_in(text: str) -> list[float]:
    """From a list of heights, and of ranges as FROM:TO:STEP."""
    heights: list[float] = []
    for part in re.split(r"[\s,;]+", text.strip()):
        try:
            numbers = [float(each) for each in part.split(":")]
        except ValueError:
            numbers = []
        first, last, step = numbers if len(numbers) == 3 else (*numbers * 2, 1.0) if len(numbers) == 1 else (0, 0, 0)
        if not (_SHORTEST <= first <= last <= _TALLEST and step > 0):
            cause = f'"{part}" should be a height such as 1.6, or a range such as 1.5:2:0.1, from 1 to 2.5 metres'
            raise KinetreeError(cause)
        if len(heights) + (last - first) / step >= _MOST:
            raise KinetreeError(f"it tries at most {_MOST} heights")
        heights += [
            round(first + n * min(step, _TALLEST), 6) for n in range(math.floor((last - first) / step + 1e-9) + 1)
        ]
    return sorted(set(heights))


def trial(scene: Scene, character: str, height: float, script: Script, walk: bool) -> Trial:
    """An action that fails is done for the character, so that the rest of the script is tried too."""
    scene = Scene(scene.setup.document, scene.setup.name, scene.setup.sources)
    scene.set_field(character, "height", height)
    refuse(scene.setup.problems)
    world = World(scene.setup)
    agent, failures = world.characters[character], list[Failure]()
    plan = read_plan(script.source, world.objects, script.name)
    while plan.steps:
        failures += (found := list(_play(world, agent, Score(plan, script.name), walk)))
        if not found or (index := found[-1].step) is None:
            break
        plan = _past(world, agent, plan, index)
    is_whole = all(each.trouble is Trouble.ARM_COLLISION for each in failures)
    return Trial(height, world.time if is_whole else None, failures)


def _play(world: World, agent: Agent, score: Score, walk: bool) -> Iterator[Failure]:
    agent._order(Play(score), walk)
    hands, deadline = agent._hands, world.time + score.duration + _SPARE
    assert hands
    while agent.performing:
        if world.time > deadline:
            raise KinetreeError(f"{score.name}: it has not ended after {world.time:.0f} s")
        for event in world.step(_TICK):
            if event.kind == "warning" and event.name == Trouble.ARM_COLLISION and event.character == agent.name:
                yield Failure(Trouble.ARM_COLLISION, event.message)
    if failure := hands.last_failure:
        yield failure


def _past(world: World, agent: Agent, plan: Plan, index: int) -> Plan:
    """Finish, by moving their objects, the actions that had begun when a step failed. Returns the rest of the plan."""
    time, begun, rest, is_under_way = plan.steps[index].start, [], [], dict[str, bool]()
    for number, step in enumerate(plan.steps):
        if step.behaviour in (*outlook.GETTING, Behaviour.FOLLOW):
            is_under_way |= dict.fromkeys(step.hand.sides, step.start < time or number == index)
        if not is_under_way.get(step.hand.sides[0], True):
            rest.append(step)
        elif step.end > time or number == index:
            begun.append(step)
    for _, _, motion in list(outlook.foresee(begun, agent._acting.handling.item, lambda _, item: item.whole)):
        if motion and motion.after.joint:
            world.set_joint(motion.after.name, motion.after.joint.value)
        elif motion:
            world.move(motion.after.name, motion.after.frame.position, rotation=motion.after.frame.rotation)
    world.step(1.5)
    agent._untold = ["*"]
    world._inform()
    return Plan(
        tuple(replace(step, start=step.start - time, end=step.end - time) for step in rest), (), plan.trajectories
    )
