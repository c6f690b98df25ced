"""Kinetree's speed beside Panda3D's and three.js's. Run it with `make benchmark`.

The job. Each tick of 1/60 s, each character samples three looping clips between their frames and blends them, lays a
fourth over the spine and all above it, and works out every joint's world transform. The clips are cut from
bvh/dialects/freebvh.bvh under KINETREE_TEST_DATA, or are the mannequin's where that is absent. Each character has its
own weights, none near zero, and its own place in the clips.

The engines. Kinetree runs through its public API, a Crowd or a Character, with root motion, and `positions` is read
every tick. The peers play the frames that Kinetree prepared, with still tracks reduced; they have no root motion to add
and are not asked to copy their joints out. Panda3D runs `PartBundle.update`, and three.js runs `AnimationMixer.update`
and `updateMatrixWorld`. Nothing is skinned or drawn.

The check. Before any timing, all play the same ticks, and the run stops if a peer has any joint of any character
farther than TOLERANCE from Kinetree's. They can't agree exactly, as each mixes rotations in its own way.
Panda3D's fastest mode, which blends Euler angles, is too far off to pass. It is timed and counted as a peer even so.

The timing. After a warm-up, the engines take turns for several rounds, and each keeps its best. A round counts the
lesser of its CPU time and its wall time: so neither a busy machine nor a helper thread is held against an engine, and
two threads are timed by the wall.
"""

import argparse
import platform
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.panda import Panda
from benchmarks.three import three
from benchmarks.workload import Cast, Kinetree, Workload

TOLERANCE = 0.01  # metres
COUNTS = (1, 100, 1_000, 10_000)
LARGEST_FOR_PEERS = 1_000
CROWD_TARGET, STEP_TARGET = 30, 3
CHECKED_TICKS = 25
WARM_UP, ROUND = 1.0, 0.3  # seconds
CROWD, THREADED, CHARACTER = "Kinetree Crowd", "Kinetree Crowd, 2 threads", "Kinetree Character"
EULER = "Panda3D, Euler angles"
PEERS = ("Panda3D", EULER, "three.js")


def seconds_for(engine, ticks):
    cpu, wall = time.process_time(), time.perf_counter()
    own_time = engine.advance(ticks)
    return own_time or min(time.process_time() - cpu, time.perf_counter() - wall)


def differences(engines):
    """The farthest that any joint of each engine is from the Crowd's, in metres."""
    for engine in engines.values():
        engine.advance(CHECKED_TICKS)
    ours = engines[CROWD].poses()
    return {name: np.linalg.norm(engine.poses() - ours, axis=-1).max() for name, engine in engines.items()}


def best_times(engines, rounds):
    """Seconds a tick."""
    ticks = {}
    for name, engine in engines.items():
        spent, count = 0, 1
        while spent < WARM_UP:
            took = seconds_for(engine, count)
            spent += took
            ticks[name] = max(round(count * ROUND / took), 3)
            count = min(2 * count, ticks[name])
    times = [[seconds_for(engines[name], count) / count for name, count in ticks.items()] for _ in range(rounds)]
    return dict(zip(ticks, np.min(times, axis=0), strict=True))


def measure(workload, count, rounds, folder):
    """Each engine's microseconds a character and tick, and its difference from the Crowd."""
    cast = Cast.of(count)
    with ExitStack() as stack:
        engines = {CROWD: Kinetree(workload, cast)}
        if count == 1:
            engines[CHARACTER] = Kinetree(workload, cast, threads=None)
        if count >= LARGEST_FOR_PEERS:
            engines[THREADED] = Kinetree(workload, cast, threads=2)
        if count <= LARGEST_FOR_PEERS:
            engines["Panda3D"] = Panda(workload, cast)
            engines[EULER] = Panda(workload, cast, euler=True)
            engines["three.js"] = stack.enter_context(three(workload, cast, folder))
        apart = differences(engines)
        for name, distance in apart.items():
            if name != EULER and not distance <= TOLERANCE:
                raise SystemExit(f"{name} is doing other work: with {count} characters a joint is {distance:.3f} m off")
        return {name: seconds * 1e6 / count for name, seconds in best_times(engines, rounds).items()}, apart


def report(times, apart):
    print(f"\n{'µs a character and tick':<28}" + "".join(f"{count:>10,}" for count in times) + "   differs by")
    for name in (CROWD, THREADED, CHARACTER, *PEERS):
        cells = "".join(f"{row[name]:>10.2f}" if name in row else " " * 10 for row in times.values())
        print(f"{name:<28}{cells}{1000 * max(row.get(name, 0) for row in apart.values()):>10.1f} mm")
    print()
    rows = ("A crowd of 1,000", CROWD, 1_000, CROWD_TARGET), ("One step", CHARACTER, 1, STEP_TARGET)
    for label, name, count, target in rows:
        peer = min(PEERS, key=times[count].get)
        ratio = times[count][peer] / times[count][name]
        verdict = "met" if ratio >= target else "MISSED"
        print(f"{label}: {ratio:.1f} times as fast as {peer}, the faster peer. The target of {target} is {verdict}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    times, apart = {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        workload = Workload(Path(scratch))
        print(f"{Path(workload.source).name}: {len(workload.joints)} joints, {len(workload.masked)} under the layer")
        print(f"Python {platform.python_version()} on {platform.machine()}, best of {rounds} rounds", flush=True)
        for count in COUNTS:
            times[count], apart[count] = measure(workload, count, rounds, Path(scratch))
    report(times, apart)


if __name__ == "__main__":
    main()
