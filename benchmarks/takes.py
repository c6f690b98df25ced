"""Graphs made from raw takes: their cycles, the rates that they deliver, and how much their feet skate.

python -m benchmarks.takes [DATA_FOLDER]
"""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import graph_core as kt
from graph_core.assets import cached_asset
from graph_core.motion import measures
from graph_core.motion.analysis.verdict import analyse
from graph_core.motion.arrays import Floats
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.soles import stance_of
from graph_core.takes.making import make_graph

TICK = 1 / 60
# Seconds a cycle, m/s, and skate in cm/s, from frames 82 to 116 of the ACCAD walk and 17 to 36 of its run.
CAPTURED = {"walk": (1.13, 1.30, 5.2), "run": (0.63, 4.95, 43.0)}
ACTOR_ANKLE, ACTOR_TOE = 0.09, 0.027  # metres over the ground as he stands

Setting = tuple[float, float, float]  # speed, turn, strafe


class Run(NamedTuple):
    """Each has a row for each setting."""

    delivered: Floats  # (N, 3) speed, turn and strafe
    skate: Floats  # cm/s
    penetration: Floats  # cm


def character_of(graph: kt.Graph) -> Any:
    data = graph.to_dict()
    entry = data["assets"][data["character"]]
    return cached_asset(graph._document.locate(entry["file"]), entry.get("scale"))


def standing_heights(asset: Any) -> dict[int, float]:
    """Of each ankle and toe joint, in metres."""
    soles = stance_of(rig_of(asset)).soles
    is_actor = asset.files and asset.files[0].parent.name == "accad"
    heights = {sole.leg.ankle: ACTOR_ANKLE if is_actor else sole.ankle_height for sole in soles}
    return heights | {sole.leg.toe: ACTOR_TOE if is_actor else sole.ball_height for sole in soles if sole.leg.toe}


def skate_of(positions: Floats, frame_time: float, heights: dict[int, float]) -> float:
    return measures.foot_skate(positions, frame_time, list(heights), list(heights.values()))


def drive(graph: kt.Graph, settings: Sequence[Setting], seconds: float = 8.0) -> Run:
    """Hold each setting for `seconds`, after one and a half to settle."""
    crowd, asset = kt.Crowd(graph, len(settings)), character_of(graph)
    for name, values in zip(("speed", "turn", "strafe"), np.transpose(settings), strict=True):
        if name in graph.to_dict().get("variables", ()):
            crowd.set(name, values)
    crowd.step(1.5)
    frames, places, headings = [], [], []
    for _ in range(round(seconds / TICK) + 1):
        crowd.step(TICK)
        frames.append(crowd.positions)
        places.append(crowd.position[:, 2] + 1j * crowd.position[:, 0])
        headings.append(np.radians(crowd.heading))
    facing = np.unwrap(headings, axis=0)
    travel = np.mean(np.diff(places, axis=0) * np.exp(-0.5j * (facing[1:] + facing[:-1])), axis=0) / TICK
    turn = np.degrees(np.diff(facing, axis=0).mean(axis=0)) / TICK
    heights, tracks = standing_heights(asset), np.swapaxes(frames, 0, 1)
    return Run(
        np.column_stack([travel.real, turn, travel.imag]),
        np.array([skate_of(track, TICK, heights) for track in tracks]),
        np.array([100 * measures.penetration(track[:, list(heights)]).max() for track in tracks]),
    )


def made(*takes: Path | str, character: Path | str | None = None) -> kt.Graph:
    graph = make_graph(takes, character).graph
    assert graph
    return graph


def plain_blend(graph: kt.Graph, weight: float, sync: str = "none") -> kt.Graph:
    """The slowest and fastest straight gaits of `graph`, with no foot locking."""
    data, plain = graph.to_dict(), kt.Graph()
    for name, entry in data["assets"].items():
        plain.add_asset(entry["file"], name, entry.get("scale"))
    plain.set_character(data["character"])
    points = data["nodes"]["gait"]["points"]
    slow, *_, fast = [point["pose"] for point in points if point["at"][0] > 0 and not any(point["at"][1:])]
    for pose in (slow, fast):
        fields = data["nodes"][pose["node"]] | {"warp_lift": None}
        plain.add_node(fields.pop("type"), pose["node"], **fields)
    plain.connect(plain.add_node("blend", a=slow, b=fast, weight=weight, sync=sync))
    return plain


def plain_skate(graph: kt.Graph, weight: float) -> float:
    return float(drive(plain_blend(graph, weight), [(0, 0, 0)], 20).skate[0])


def sweep(graph: kt.Graph) -> list[Setting]:
    """Straight from a slow walk to the top speed, then turns and side steps."""
    variables = graph.to_dict()["variables"]
    walk, top, side = variables["speed"]["default"], variables["speed"]["max"], variables["strafe"]["max"]
    speeds = [0.4 * walk, 0.7 * walk, *np.linspace(walk, top, 13)]
    turns = [(speed, turn, 0) for speed in (0, walk, (walk + top) / 2, top) for turn in (-30, 60, -90)]
    strafes = [(speed, 0, strafe) for speed in (0, walk) for strafe in (-side / 2, side)]
    return [*((float(speed), 0, 0) for speed in speeds), *turns, *strafes]


def libraries(data: Path) -> Iterator[tuple[str, kt.Graph]]:
    accad, models = data / "bvh" / "accad", data / "gltf"
    yield "ACCAD, all", made(accad)
    yield "ACCAD walk and run", made(accad / "walk.bvh", accad / "run.bvh")
    yield "ACCAD on the mannequin", made(accad, character="builtin:mannequin")
    yield "bvh/other", made(data / "bvh" / "other")
    yield "Quaternius", made(models / "AnimationLibrary_Godot_Standard.gltf")
    yield "Fox", made(models / "Fox.glb")


def main() -> None:
    data = Path(sys.argv[1] if len(sys.argv) > 1 else os.environ["KINETREE_TEST_DATA"])
    print("| take | cycle, s | captured | m/s | captured | captured skate, cm/s |\n|---|---|---|---|---|---|")
    for name, (seconds, speed, skate) in CAPTURED.items():
        cycle = analyse(kt.read_asset(data / "bvh" / "accad" / f"{name}.bvh").clips[name]).cycle
        assert cycle
        print(f"| {name} | {cycle.duration:.3f} | {seconds} | {cycle.rates.speed:.3f} | {speed} | {skate:g} |")

    for name, graph in libraries(data):
        slow, mixed, fast = (plain_skate(graph, weight) for weight in (0, 0.5, 1))
        print(f"\n{name}: {len(graph.to_dict()['nodes'])} nodes. Unlocked, its slowest gait skates {slow:.1f} cm/s,")
        print(f"the fastest {fast:.1f}, and the two half and half with no sync {mixed:.1f}.\n")
        print("| speed, turn, strafe | delivered | skate, cm/s | penetration, cm |\n|---|---|---|---|")
        settings = sweep(graph)
        for asked, delivered, skate, depth in zip(settings, *drive(graph, settings), strict=True):
            rates = ("{:.2f}, {:.1f}, {:.2f}".format(*(np.round(each, 2) + 0.0)) for each in (asked, delivered))
            print(f"| {' | '.join(rates)} | {skate:.1f} | {depth:.1f} |")


if __name__ == "__main__":
    main()
