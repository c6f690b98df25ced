"""How well the example reach and the grasps do, and what they cost.

    python -m benchmarks.reach

Targets fill the space that a stick figure with the body's measurements can reach; see `hand_trials.reachable`. Grasps
are measured on the skinned mesh's vertices. Imported characters are taken from KINETREE_TEST_DATA, if that is set.
"""

import os
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

import graph_core as kt
from graph_core.behaviour.grasps.taxonomies import grasp_named
from tests.nodes.hand_trials import OBJECTS, at, clearances, pose, reach_trial, reachable, stack, take

TARGETS = 10_000
STEP = 0.004  # metres that a moving target goes at a time
WITH_FINGERS = "gltf/AnimationLibrary_Godot_Standard.gltf"
IMPORTED = WITH_FINGERS, "gltf/CesiumMan.glb", "gltf/Knight.glb", "bvh/dialects/freebvh.bvh"
SIDES = "left", "right"


def report_reach(name: str, file: str | Path, height: float | None = None) -> None:
    for posture, clip in (("standing", "idle"), ("seated", "sit")):
        graph = stack(clip, file, height)
        trials = [reach_trial(graph, side, reachable(graph, side, TARGETS, clip == "sit")) for side in SIDES]
        misses, slides = np.hstack(trials)
        print(
            f"  {name}, {posture}: {np.mean(misses < 0.01):.2%} of {len(misses)} within 1 cm, "
            f"worst {misses.max() * 1e3:.1f} mm; feet move {slides.max() * 1e3:.3f} mm"
        )


def report_evenness(clip: str) -> None:
    graph = stack(clip)
    stops = reachable(graph, "right", 100, clip == "sit")
    path = np.vstack([np.linspace(a, b, int(np.linalg.norm(a - b) / STEP) + 2) for a, b in pairwise(stops)])
    crowd = pose(kt.Crowd(graph, len(path)), right_reach=1, right_reach_target=path)
    gains = np.linalg.norm(np.diff(crowd.positions, axis=0), axis=-1).max(axis=1) / STEP
    gains = gains[np.linalg.norm(at(crowd, "right_upper_arm") - path, axis=1)[1:] > 0.2]
    print(f"  {clip}: median {np.median(gains):.1f}, worst {gains.max():.1f}")


def report_grasps(name: str, file: str | Path) -> None:
    print(f"{name}: mm from each pressing digit to the surface (median, worst), and deepest skin inside while closing")
    body = kt.Character(stack("idle", file))
    for grasp, objects in OBJECTS.items():
        gaps, depths = [], [0.0]
        for side in SIDES:
            for shape, size in objects:
                solid = take(body, side, grasp, shape, size)
                found = clearances(body, side, solid)
                gaps += [max(found[digit], 0) * 1e3 for digit in grasp_named(grasp).digits]
                for grip in np.linspace(0.5, 1, 6):
                    depths.append(-min(clearances(pose(body, **{f"{side}_grip": grip}), side, solid).values()) * 1e3)
        print(f"  {grasp:24} {np.median(gaps):4.1f} {max(gaps):4.1f}   {max(depths):4.1f}")


def report_cost() -> None:
    holding = {f"{side}_{name}": value for side in SIDES for name, value in (("grip", 1), ("held_shape", 2))}
    cases = {"at rest": {}, "one arm": {"right_reach": 1}, "both arms": {"right_reach": 1, "left_reach": 1}}
    for name, values in (cases | {"both hands holding": holding}).items():
        crowd, rounds = pose(kt.Crowd(stack(), 200), **values), []
        for _ in range(5):
            start = time.process_time()
            for _ in range(10):
                crowd.step(1 / 60)
            rounds.append(time.process_time() - start)
        print(f"  {name}: {min(rounds) / 2000 * 1e6:.1f}")


def main() -> None:
    data = os.environ.get("KINETREE_TEST_DATA")
    print("reach, both arms (target: all within 1 cm)")
    for height in (1.55, None, 1.95):
        report_reach(f"mannequin of {height or 1.75} m", "builtin:mannequin", height)
    for file in IMPORTED if data else ():
        report_reach(Path(file).name, Path(str(data), file))
    print("speed of the fastest joint over that of a moving target, 20 cm or more from the shoulder")
    for clip in ("idle", "sit"):
        report_evenness(clip)
    report_grasps("mannequin", "builtin:mannequin")
    if data:
        report_grasps(Path(WITH_FINGERS).name, Path(data, WITH_FINGERS))
    print("µs a character and tick, with the idle clip")
    report_cost()


if __name__ == "__main__":
    main()
