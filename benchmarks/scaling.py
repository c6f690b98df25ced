"""How Kinetree scales, and what its built-in characters cost.

    python -m benchmarks.scaling

The work is that of `benchmarks.peers`, through the public API with `positions` read every tick. Times are the best of
interleaved rounds: in CPU time, but by the wall for two threads, which need an idle machine. Memory is the peak that
Python and NumPy allocate while a crowd is made and stepped, with the last tick's positions still held. The ninja and
the humanoid walk and run, each row at its own speed; the busy humanoid has every stage at work, on sloping ground.
"""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

import graph_core as kt
from benchmarks.stack import BUSY
from benchmarks.workload import TICK, Cast, Kinetree, Workload

ROUNDS = 15


def best(engines, clock=time.process_time, work=20_000):
    """Microseconds a character and tick, for each pair of a count and a function that advances that many."""

    def seconds(count, advance):
        advance(2)
        ticks, began = max(work // count, 2), clock()
        advance(ticks)
        return (clock() - began) / ticks / count

    return 1e6 * np.min([[seconds(*engine) for engine in engines] for _ in range(ROUNDS)], axis=0)


def compare_threads(workload, count):
    pair = [Kinetree(workload, Cast.of(count), threads) for threads in (1, 2)]
    one, two = best([(count, engine.advance) for engine in pair], time.perf_counter)
    same = "the same" if np.array_equal(*(engine.poses() for engine in pair)) else "DIFFERENT"
    print(f"{count:,} on two threads: {two:.2f} µs, {one / two:.2f} times one (target 1.6), with {same} results")


def compare_sizes(workload):
    small, large = 10_000, 100_000
    cast = Cast.of(large)
    tracemalloc.start()
    crowd = Kinetree(workload, cast)
    crowd.advance(3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    few, many = best([(small, Kinetree(workload, Cast.of(small)).advance), (large, crowd.advance)])
    print(f"{large:,}: {many:.2f} µs, {many / few:.2f} times the cost at {small:,} (target 1.3)")
    print(f"{large:,}: {peak / large / 1000:.1f} KB each (target 8)")


def built_in(name, count, busy):
    played = kt.Crowd(kt.load(name), count) if count > 1 else kt.Character(kt.load(name))
    played.set("speed", np.linspace(0.5, 4, count) if count > 1 else 1.5)
    if busy:
        played.ground = kt.HeightField([[0, 0], [5, 5]], 100, (-50, -50))
        for variable, value in BUSY.items():
            played.set(variable, value)
    played.step(1)

    def advance(ticks):
        for _ in range(ticks):
            played.step(TICK)
            played.positions  # noqa: B018

    return advance


def main():
    with tempfile.TemporaryDirectory() as folder:
        workload = Workload(Path(folder))
        for count in (1_000, 10_000):
            compare_threads(workload, count)
        compare_sizes(workload)
    for name, busy in (("builtin:ninja", False), ("builtin:humanoid", False), ("builtin:humanoid", True)):
        one, many = best([(count, built_in(name, count, busy)) for count in (1, 1_000)], work=2_000)
        print(f"{name}{', busy' * busy}: {one:.1f} µs for one, {many:.1f} µs each for 1,000")


if __name__ == "__main__":
    main()
