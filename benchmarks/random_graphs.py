"""Random graphs of all node types, with bounds checks on: python -m benchmarks.random_graphs [COUNT [FIRST]]"""

import faulthandler
import os
import sys
import traceback
from collections import Counter
from pathlib import Path

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

from graph_core.document.library import node_types
from tests.graph_core.runtime import random_graphs as made

STEPS = 40
HANG = 600  # seconds for one graph, which may have kernels to compile


def main(count: int = 1000, first: int = 0) -> None:
    bodies = {body.__name__: body() for body in made.BODIES}
    if data := os.environ.get("KINETREE_TEST_DATA"):
        bodies["fox"] = made.fox(Path(data))
    kinds, played, failures = list(node_types()), Counter[str](), 0
    for seed in range(first, first + count):
        faulthandler.dump_traceback_later(HANG, exit=True)
        name = list(bodies)[seed // len(kinds) % len(bodies)]
        chosen = [*made.any_kinds(seed, seed % 7), kinds[seed % len(kinds)]]
        try:
            played.update(made.try_out(made.Maker(seed, bodies[name]).graph(chosen), seed, STEPS)[1])
        except Exception as error:
            failures += 1
            place = traceback.extract_tb(error.__traceback__)[-1]
            print(f"seed {seed}, {name}, {chosen}: {error!r:.300} at {place.filename}:{place.lineno}", flush=True)
    rarest = min(kinds, key=played.__getitem__)
    print(f"{count:,} graphs on {len(bodies)} bodies: {failures} failed.")
    print(f"Of {len(kinds)} types of node, {rarest} played least, in {played[rarest]} of them.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
