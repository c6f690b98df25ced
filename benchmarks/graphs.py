"""What a large graph costs: stepping one of 200 nodes with five clips audible, and recompiling it after an edit.

    python -m benchmarks.graphs

The large graph is a state machine of nine states. Each state is a blend of four blend spaces of four clips, every
clip with a cut of its own, and one-shots, which are not playing, lie over the machine. Five clips of the first state
are audible. The small graph is those five clips under the blends that give them the same weights, and the run checks
that the two give the same poses. Times are the best of interleaved rounds, in CPU time.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import graph_core as kt

NODES = 200
ROUNDS = 15
TICK = 1 / 60
GAITS = ("walk", "jog", "run", "walk")
# The first state's three audible spaces, with the points of each that play.
AUDIBLE = {0: (0, 1), 1: (0, 1), 2: (0,)}
VALUES = {"x0": 0.5, "x1": 0.25, "x2": 0.0, "x3": 0.0, "left": 0.4, "right": 0.0, "both": 0.3}


def wire(node: str) -> dict[str, str]:
    return {"node": node}


def start() -> kt.Graph:
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin")
    for name, value in (VALUES | {"mood": 0.0}).items():
        graph.add_variable(name, default=value)
    graph.add_variable("act", "trigger")
    return graph


def add_space(graph: kt.Graph, state: int, space: int, points: tuple[int, ...]) -> str:
    entries = []
    for point in points:
        trim = 0.001 * (state * 16 + space * 4 + point)
        clip = graph.add_node("clip", f"s{state}_{space}_{point}", asset="mannequin", clip=GAITS[point], start=trim)
        entries.append({"at": point, "pose": wire(clip)})
    return graph.add_node("blend_1d", f"s{state}_{space}", value={"var": f"x{space}"}, points=entries)


def add_blend(graph: kt.Graph, a: str, b: str, variable: str) -> str:
    return graph.add_node("blend", a=wire(a), b=wire(b), weight={"var": variable})


def small_graph() -> kt.Graph:
    graph = start()
    first, second, third = (add_space(graph, 0, space, points) for space, points in AUDIBLE.items())
    graph.connect(add_blend(graph, add_blend(graph, first, second, "left"), third, "both"))
    return graph


def large_graph() -> kt.Graph:
    graph, states = start(), []
    for state in range(8):
        a, b, c, d = (add_space(graph, state, space, (0, 1, 2, 3)) for space in range(4))
        top = add_blend(graph, add_blend(graph, a, b, "left"), add_blend(graph, c, d, "right"), "both")
        states.append({"name": f"s{state}", "pose": wire(top)})
    spare = NODES - len(graph.to_dict()["nodes"]) - 4
    states.append({"name": "s8", "pose": wire(add_space(graph, 8, 0, (0, 1, 2, 3)))})
    for number in range(spare - 4):
        states[8]["pose"] = wire(graph.add_node("time_scale", pose=states[8]["pose"], scale=1 + number / 100))
    transitions = [
        {"from": f"s{state}", "to": f"s{(state + step) % 9}", "when": {"expr": f"mood == {(state + step) % 9}"}}
        for state in range(9)
        for step in (1, 2)
    ]
    top = graph.add_node("state_machine", states=states, transitions=transitions)
    action = graph.add_node("clip", asset="mannequin", clip="run", loop=False)
    graph.connect(graph.add_node("one_shot", base=wire(top), action=wire(action), trigger={"var": "act"}))
    return graph


def seconds(work: Callable[[], Any], times: int) -> float:
    began = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - began) / times


def compare_steps(small: kt.Graph, large: kt.Graph, count: int) -> None:
    casts = [kt.Crowd(graph, count) if count > 1 else kt.Character(graph) for graph in (small, large)]
    ticks = max(20, 4000 // count)
    rounds = [[seconds(lambda c=cast: (c.step(TICK), c.positions), ticks) for cast in casts] for _ in range(ROUNDS)]
    assert len(casts[1].weights) == 5
    assert np.allclose(casts[0].positions, casts[1].positions, atol=1e-4)
    alone, within = np.min(rounds, axis=0) / count * 1e6
    print(f"{count:>5}: {alone:.2f} µs alone, {within:.2f} µs within: {within / alone:.2f} times (target 1.5)")


def time_edits(graph: kt.Graph) -> None:
    character = kt.Character(graph)
    edits: dict[str, Callable[[int], None]] = {
        "a weight": lambda n: graph.set_field("blend", "weight", n / 100),
        "a wire": lambda n: graph.connect(f"s1_0_{n % 2}", "s0_0", ("points", 3, "pose")),
        "a clip's cut": lambda n: graph.set_field("s0_0_0", "start", 0.2 + n / 1000),
    }
    for name, edit in edits.items():
        times = [seconds(lambda n=n, edit=edit: (edit(n), character.use(graph)), 1) for n in range(40)]
        median, worst = statistics.median(times) * 1e3, max(times) * 1e3
        print(f"changing {name}: median {median:.1f} ms, worst {worst:.1f} (target 16.7)")


def main() -> None:
    small, large = small_graph(), large_graph()
    sizes = [len(graph.to_dict()["nodes"]) for graph in (large, small)]
    print(f"{sizes[0]} nodes against {sizes[1]}, a tick with positions read, by number of characters:")
    for count in (1, 1000):
        compare_steps(small, large, count)
    print("an edit, its recompilation, and carrying a running character over:")
    time_edits(large)


if __name__ == "__main__":
    main()
