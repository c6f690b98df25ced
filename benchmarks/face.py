"""What the face costs a tick, beside the same crowd without one: `python -m benchmarks.face`."""

import time

import graph_core as kt

CHARACTERS, TICKS, ROUNDS = 500, 60, 7
TALKING = {"happiness": 0.5, "au1_left": 0.5, "viseme_open": 0.6, "viseme_wide": 0.2}


def crowd_with(*stages: str) -> kt.Crowd:
    graph = kt.load("builtin:mannequin")
    last = graph.to_dict()["output"]["node"]
    for stage in stages:
        last = graph.add_node("subgraph", stage, file=f"builtin:stack/{stage}", inputs={"body": {"node": last}})
    graph.connect(last)
    return kt.Crowd(graph, CHARACTERS)


def tick(crowd: kt.Crowd) -> float:
    """Microseconds of CPU time for each character."""
    start = time.process_time()
    for _ in range(TICKS):
        crowd.step(1 / 60)
    return (time.process_time() - start) / TICKS / CHARACTERS * 1e6


def main() -> None:
    crowds = {
        "one clip": crowd_with(),
        "and blinks": crowd_with("blink"),
        "and a face at rest": crowd_with("blink", "face", "parameters"),
        "smiling and talking": crowd_with("blink", "face", "parameters"),
    }
    for name, value in TALKING.items():
        crowds["smiling and talking"].set(f"face/{name}", value)
    rounds = [[tick(crowd) for crowd in crowds.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, cost in zip(crowds, best, strict=True):
        print(f"{name:<22}{cost:5.2f} µs  {cost / best[0]:4.1f} times the clip")


if __name__ == "__main__":
    main()
