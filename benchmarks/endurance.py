"""A simulated day, and motion 10 km from the origin.

    python -m benchmarks.endurance [far|clip|ninja|humanoid|scene [HOURS]]

Drift is how far a walk's phase is, at the end, from where its rate in the second minute would have put it. Memory is
the process's resident size and its count of Python objects, from the end of the first tenth of the run to the end.
"""

import gc
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import psutil

import graph_core as kt
from graph_core.api.preview import Preview
from tests.rigs import character, clock, motion
from tests.sturdiness import far

TOUR = Path(__file__).parents[1] / "examples/scripts/museum_tour.xml"


def memory() -> np.ndarray:
    gc.collect()
    return np.array([psutil.Process().memory_info().rss / 2**20, len(gc.get_objects())])


def growth(before: np.ndarray) -> str:
    return "memory {:+.1f} MB and {:+.0f} objects".format(*memory() - before)


def away(_: float) -> None:
    for name in (*far.STAGES, *far.HUMANOIDS):
        print(f"{name}, 10 km out: within {1000 * far.difference(name, 10):.5f} mm of the same at the origin")


def clip(hours: float) -> None:
    actor, seconds = character([motion("walk", 1.1, speed=1.5)], {}), round(3600 * hours) + 1
    for _ in range(seconds):
        actor.step(1.0)
    late, short = clock(actor, "walk") - float(seconds % Fraction(11, 10)), actor.position[2] - 1.5 * seconds
    print(
        f"a clip, {hours:g} h: {1000 * late:+.4f} ms from its exact time, {1000 * short:+.3f} mm from its exact place"
    )


def walker(name: str, hours: float) -> None:
    actor = Preview(kt.load(f"builtin:{name}"))
    actor.play("walk") if name == "ninja" else actor.set("speed", 1.3)
    actor.step(60.0)
    node, seconds = max(actor.weights, key=actor.weights.__getitem__), round(3600 * hours)

    def minute() -> tuple[np.ndarray, float]:
        """The phase every sixth of a second, unwrapped, and the largest second difference of a joint's place."""
        phases, places = [actor.probe().phases[node]], []
        for _ in range(360):
            for _ in range(10):
                actor.step(1 / 60)
                places.append(actor.positions)
            phases.append(actor.probe().phases[node])
        return np.unwrap(phases, period=1), np.linalg.norm(np.diff(places, 2, axis=0), axis=-1).max()

    first, rough = minute()
    assert first[-1] - first[0] > 30, "it does not walk"
    for second in range(seconds):
        if second == seconds // 10:
            before = memory()
        actor.step(1.0)
    grown, (last, rough_now) = growth(before), minute()
    expected = first[-1] + (first[-1] - first[0]) * seconds / 60
    drift, out = (last[0] - expected + 0.5) % 1 - 0.5, np.linalg.norm(actor.position) / 1000
    print(f"{name}, {hours:g} h and {out:.0f} km: drift {drift:+.1e} of a cycle, {grown},", end=" ")
    print(f"largest second difference {1000 * rough:.2f} mm at first and {1000 * rough_now:.2f} mm at last")


def scene(hours: float) -> None:
    """The museum goes round, and its guide performs the tour every five minutes."""
    world, rounds, told = kt.load_scene("builtin:museum"), max(round(12 * hours), 2), Counter[str]()
    for number in range(rounds):
        if number == max(rounds // 10, 1):
            before = memory()
        world.characters["guide"].perform(TOUR)
        for _ in range(300):
            told.update(event.kind if event.kind == "warning" else event.name for event in world.step(1.0))
        assert all(np.isfinite(each.positions).all() for each in world.characters.values())
    print(
        f"the museum, {hours:g} h: {growth(before)}, {told['tour:end']} of {rounds} tours, {told['warning']} warnings"
    )


PARTS = {
    "far": away,
    "clip": clip,
    "ninja": lambda hours: walker("ninja", hours),
    "humanoid": lambda hours: walker("humanoid", hours),
    "scene": scene,
}

if __name__ == "__main__":
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](float(sys.argv[2]) if sys.argv[2:] else 1 if part == "scene" else 24)
