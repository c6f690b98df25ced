"""The wrist paths that a script or a plan holds, and the links to them."""

import math
from dataclasses import replace

from graph_core.behaviour.actions.plan import Step, Trajectory
from graph_core.behaviour.actions.problems import Problems
from graph_core.behaviour.actions.references import by_id
from graph_core.behaviour.actions.validation import Node

_FARTHEST = 100_000.0


def with_trajectories(root: Node, steps: list[Step], problems: Problems) -> tuple[list[Step], dict[str, Trajectory]]:
    """Where there is no <Trajectories> at all, the links are dropped: a script plays without its recording."""
    sections = root.below("Trajectories")
    nodes = by_id((node for section in sections for node in section.children), problems)
    for step in steps if sections else ():
        if step.trajectory is not None and step.trajectory not in nodes:
            problems.unknown(step.line, "trajectory", step.trajectory, nodes)
    paths = {name: path for name, node in nodes.items() if (path := _path(node, problems))}
    return steps if sections else [replace(step, trajectory=None) if step.trajectory else step for step in steps], paths


def _path(node: Node, problems: Problems) -> Trajectory | None:
    numbers = []
    for word in node.written.text.split():
        try:
            numbers.append(float(word))
        except ValueError:
            numbers.append(math.nan)
        if not abs(numbers[-1]) <= _FARTHEST:
            problems.error(node.line, f'<Trajectory>: "{word[:40]}" is not a number within {_FARTHEST:,.0f} of zero')
            return None
    if len(numbers) < 6 or len(numbers) % 3:
        problems.error(
            node.line, f"<Trajectory> needs the x, y and z of two or more points, but has {len(numbers)} numbers"
        )
        return None
    return Trajectory(tuple(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)))
