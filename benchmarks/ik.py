"""How well the IK nodes reach, and what they cost.

    python -m benchmarks.ik

Targets are where the tip lands when each joint of the chain is given a random rotation, within its limits if it has
any, so each is reachable. The mannequin stands in its idle pose. Cost is on the crowd workload of `benchmarks.peers`,
as the best of interleaved rounds in CPU time.
"""

import tempfile
from pathlib import Path

import numpy as np

import graph_core as kt
from benchmarks.graphs import ROUNDS, seconds
from benchmarks.workload import Cast, Kinetree, Workload
from tests.nodes.reaching import CHAINS, chain_trial, two_bone_trial

TARGETS = 10_000


def compare_cost(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workload, cast = Workload(Path(folder)), Cast.of(count)
        plain = Kinetree(workload, cast, 1 if count > 1 else None)
        add_ik(workload.graph)
        solving = Kinetree(workload, cast, 1 if count > 1 else None)
    ticks = max(20, 4000 // count)
    rounds = [[seconds(lambda each=each: each.advance(ticks), 1) for each in (plain, solving)] for _ in range(ROUNDS)]
    without, within = np.min(rounds, axis=0) / count / ticks * 1e6
    print(f"{count:>5}: {without:.2f} µs without, {within:.2f} µs with: {within / without - 1:+.0%} (target +50%)")


def add_ik(graph: kt.Graph) -> None:
    top = graph.add_node("look_at", pose={"node": "layer"}, target=[20, 2, 60])
    for side, x in (("left", 0.3), ("right", -0.3)):
        top = graph.add_node(
            "two_bone_ik", pose={"node": top}, tip=f"{side}_hand", target=[x, 1.2, 0.3], space="character"
        )
    graph.connect(top)


def main() -> None:
    for tip in ("left_hand", "right_foot"):
        print(f"two-bone, {tip}: worst of {TARGETS} is {two_bone_trial(tip, TARGETS).max() * 1e3:.4f} mm (target 0.1)")
    for name in CHAINS:
        misses, excess = chain_trial(name, TARGETS)
        print(f"CCD, {name}: {np.mean(misses < 1e-3):.2%} within 1 mm (target 99%), limits passed by {excess:.4f}°")
    print("two two-bone solves and a look-at, a tick with positions read, by number of characters:")
    for count in (1, 1000):
        compare_cost(count)


if __name__ == "__main__":
    main()
