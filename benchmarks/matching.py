"""How well motion matching moves on the uncut ACCAD takes, alone and under foot IK. It needs KINETREE_TEST_DATA.

python -m benchmarks.matching
"""

import os
from pathlib import Path

from tests.nodes.matching_trials import hold, matcher

SETTINGS = [(0, 0, 0), (0.7, 0, 0), (1.3, 0, 0), (2.2, 0, 0), (3, 0, 0), (5, 0, 0), (-1, 0, 0)]
SETTINGS += [(1.3, 30, 0), (3.5, 45, 0), (0, 0, 0.5)]


def main() -> None:
    graph = matcher(Path(os.environ["KINETREE_TEST_DATA"]) / "bvh" / "accad")
    alone = hold(graph, SETTINGS)
    graph.connect(graph.add_node("foot_ik", pose={"node": "motion_matching"}))
    locked = hold(graph, SETTINGS)
    print("| speed, turn, strafe | delivered | skate, cm/s | with `foot_ik` | pop |\n|---|---|---|---|---|")
    for asked, (speed, turn, strafe), skate, pop, less in zip(SETTINGS, *alone, locked.skate, strict=True):
        delivered = f"{speed:z.2f}, {turn:z.0f}, {strafe:z.2f}"
        print(f"| {', '.join(map(str, asked))} | {delivered} | {skate:.0f} | {less:.0f} | {pop:.1f} |")


if __name__ == "__main__":
    main()
