"""How long an audit of 10,000 settings takes, and whether it tells a synced walk and run from an unsynced one.

python -m benchmarks.audit [DATA_FOLDER]
"""

import os
import sys
import time
from pathlib import Path

import graph_core as kt
from graph_core.audit.auditing import Options, audit
from graph_core.audit.report import as_json

SETTINGS, SECONDS, CORES = 10_000, 3.0, 2
TARGET = 60.0  # seconds


def walk_and_run(folder: Path, sync: str) -> kt.Graph:
    """One cycle of each, from the Open Motion Project (ACCAD)."""
    graph = kt.Graph()
    for take, start, end in [("walk", 2.733, 3.867), ("run", 0.567, 1.2)]:
        asset = graph.add_asset(folder / "bvh" / "accad" / f"{take}.bvh")
        graph.add_node("clip", take, asset=asset, start=start, end=end)
    graph.add_variable("speed", default=1.3, min=0, max=5, rate=2)
    points = [{"at": 1.3, "pose": {"node": "walk"}}, {"at": 4.95, "pose": {"node": "run"}}]
    graph.connect(graph.add_node("blend_1d", "gait", value={"var": "speed"}, points=points, sync=sync))
    return graph


def main() -> None:
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("KINETREE_TEST_DATA")
    syncs = {"ACCAD, synced": "phase", "ACCAD, unsynced": "none"} if folder else {}
    graphs = {name: walk_and_run(Path(folder or ""), sync) for name, sync in syncs.items()}
    graphs |= {name: kt.load(name) for name in ("builtin:humanoid", "builtin:ninja")}
    print(f"{SETTINGS:,} settings of {SECONDS:g} s on {CORES} threads; the target is {TARGET:g} s.\n")
    print("| graph | wall, s | CPU, s | skate: mean, worst, clips' worst, cm/s | pop | causes |")
    print("|---|---|---|---|---|---|")
    for name, graph in graphs.items():
        kt.Character(graph).step(1)  # kernels are compiled once for a machine, which is no part of an audit
        wall, cpu = time.perf_counter(), time.process_time()
        report = as_json(audit(graph, Options(SETTINGS, SECONDS), threads=CORES))
        wall, cpu, skate = time.perf_counter() - wall, time.process_time() - cpu, report["skate_cm_s"]
        skates = f"{skate['mean']:.0f}, {skate['max']:.0f}, {skate['sources']['max']:.0f}"
        causes = ", ".join(dict.fromkeys(finding["cause"] for finding in report["findings"])) or "none: passed"
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {skates} | {report['pop']['max']:.2f} | {causes} |", flush=True)


if __name__ == "__main__":
    main()
