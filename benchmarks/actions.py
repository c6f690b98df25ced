"""What moving an object costs a world, and how long scripts take to check and to derive.

    python -m benchmarks.actions

The object is carried, has three parts, and is moved and turned once; the rest of the scene is boxes. The check is set
against xmlschema's validation alone, which is one of its steps. Times are CPU time on one core, the least of five runs.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from graph_core.behaviour.actions.deriving.drags import Drag, recording_of
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.behaviour.actions.events import Recording, Sample
from graph_core.behaviour.actions.paths import ease
from graph_core.behaviour.actions.reading import read_plan
from graph_core.behaviour.actions.schema import current_schema
from graph_core.document.document import Document
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World


def least(job: Callable[[], object], repeats: int = 1) -> float:
    spent = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(repeats):
            job()
        spent.append((time.process_time() - start) / repeats)
    return min(spent)


def carrying(boxes: int) -> World:
    objects = {f"box{n}": {"position": [n % 100, 0, n // 100]} for n in range(boxes)}
    cup = {"size": [0.1] * 3, "parts": {name: {"size": [0.02] * 3} for name in "abc"}}
    data = {"format": "kinetree.scene", "version": 1, "objects": objects | {"cup": cup}}
    world = World(Scene(Document(data, Path.cwd())).setup)
    world._stage = world._stage.carried("cup", 1)
    world._stage.footprints(1.8)
    return world


def recording(actions: int) -> Recording:
    """Each carries a cup somewhere in 1.5 s, sampled at 60 Hz."""
    ends, shares = np.random.default_rng(0).random((actions + 1, 3)), np.linspace(0, 1, 91).tolist()
    return recording_of(
        Drag("cup", [Sample(3 * n + 1.5 * s, tuple(ends[n] + (ends[n + 1] - ends[n]) * ease(s))) for s in shares])
        for n in range(actions)
    )


def main() -> None:
    for boxes in (20, 500, 5000):
        move = partial(carrying(boxes).move, "cup", [0, 1, 0], rotation=[0.1, 0.2, 0.3, 0.9])
        print(f"A move among {boxes:,} objects: {least(move, 100) * 1e3:.2f} ms")
    for actions in (10, 100, 1000):
        recorded = recording(actions)
        text = derive(recorded).text
        ours, theirs = least(partial(read_plan, text)), least(partial(current_schema().validate, text))
        checking = f"checked in {ours * 1e3:.0f} ms, {ours / theirs:.1f} times xmlschema alone"
        print(f"{actions:,} actions: derived in {least(partial(derive, recorded)) * 1e3:.0f} ms, {checking}")


if __name__ == "__main__":
    main()
