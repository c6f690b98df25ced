"""Penetration, foot skate and pop of gaits under foot IK, on level ground, a slope and stairs.

python -m benchmarks.feet [DATA_FOLDER]
"""

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import graph_core as kt
from graph_core.motion import measures
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import Ground
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.soles import stance_of

TICK = 1 / 60


class Gait(NamedTuple):
    file: str | Path
    clip: dict[str, Any]  # fields of its clip node


class Figures(NamedTuple):
    penetration: float  # cm, for legs as long as the mannequin's; and likewise
    skate: float  # cm/s
    pop: float


def incline(degrees: float) -> Ground:
    return lambda points: math.tan(math.radians(degrees)) * points[:, 1]


def flight(rise: float, tread: float) -> Ground:
    return lambda points: rise * np.floor(points[:, 1] / tread)


def grounds(scale: float = 1.0) -> dict[str, Ground]:
    """Each goes on for ever along Z."""
    return {
        "level": incline(0),
        "20° up": incline(20),
        "20° down": incline(-20),
        "15/35 stairs up": flight(0.15 * scale, 0.35 * scale),
        "15/35 stairs down": flight(-0.15 * scale, 0.35 * scale),
        "17/29 stairs up": flight(0.17 * scale, 0.29 * scale),
        "17/29 stairs down": flight(-0.17 * scale, 0.29 * scale),
    }


def gaits(data: Path | None) -> Iterator[tuple[str, Gait]]:
    if data:
        yield "ACCAD walk", Gait(data / "bvh" / "accad" / "walk.bvh", {"start": 2.733, "end": 3.867})
    yield "mannequin walk", Gait("builtin:mannequin", {"clip": "walk"})
    yield "mannequin run", Gait("builtin:mannequin", {"clip": "run"})
    if data:
        yield "knight walk", Gait(data / "gltf" / "Knight.glb", {"clip": "Walking_A"})
        yield "fox walk", Gait(data / "gltf" / "Fox.glb", {"clip": "Walk"})


def graph_of(gait: Gait, *stages: dict[str, Any]) -> kt.Graph:
    """The gait's clip, through each of the `stages` in turn."""
    graph = kt.Graph()
    last = graph.add_node("clip", asset=graph.add_asset(gait.file), **gait.clip)
    for stage in stages:
        fields = dict(stage)
        last = graph.add_node(fields.pop("type"), pose={"node": last}, **fields)
    graph.connect(last)
    return graph


def record(character: kt.Character, seconds: float) -> Floats:
    """(F, J + 1, 3) world positions at 60 Hz, after a second to settle. The last is the character's own."""
    character.step(1.0)
    frames = []
    for _ in range(round(seconds / TICK)):
        character.step(TICK)
        frames.append(np.vstack([character.positions, character.position]))
    return np.array(frames)


def size_of(gait: Gait) -> float:
    """Its legs' length over the mannequin's, but 1 for any of a person's size."""
    ratio = stance_of(rig_of(kt.read_asset(gait.file))).soles[0].leg_length / 0.92
    return 1.0 if 0.85 < ratio < 1.15 else ratio


def measure(gait: Gait, ground: Ground, *stages: dict[str, Any], seconds: float = 15.0) -> Figures:
    character = kt.Character(graph_of(gait, *stages))
    character.ground = ground
    frames, size = record(character, seconds), size_of(gait)
    over = frames[:, :-1].copy()
    over[..., 1] -= ground(over[..., ::2].reshape(-1, 2)).reshape(over.shape[:2])

    asset = kt.read_asset(gait.file)
    soles = stance_of(rig_of(asset)).soles
    standing = {sole.leg.ankle: sole.ankle_height for sole in soles}
    standing |= {sole.leg.toe: sole.ball_height for sole in soles if sole.leg.toe is not None}
    skate = measures.foot_skate(over / size, TICK, list(standing), np.array(list(standing.values())) / size)
    # Root bones and the handles of a rig's own IK lie on the ground, but are no part of the body.
    hips = rig_of(asset).anatomy.hips
    body = [joint for joint in range(over.shape[1]) if hips in asset.skeleton.lineage(joint)]

    # On stairs the character's own height jumps while its body doesn't, so heights are taken from the world.
    source = record(kt.Character(graph_of(gait)), 3.0)
    own, source = ((each[:, :-1] - each[:, -1:] * [1, 0, 1])[:, body] for each in (frames, source))
    largest = measures.second_differences(source).max(axis=0)
    pop = measures.pops(own, largest[None], np.ones((len(own), 1), bool), 1.75 * size).max()
    return Figures(100 * measures.penetration(over[:, body]).max() / size, skate, pop)


def main() -> None:
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("KINETREE_TEST_DATA")
    print("| gait | ground | penetration, cm | skate, cm/s | pop |\n|---|---|---|---|---|")
    for name, gait in gaits(Path(folder) if folder else None):
        rows = {"level, no foot IK": measure(gait, incline(0))}
        rows |= {label: measure(gait, ground, {"type": "foot_ik"}) for label, ground in grounds(size_of(gait)).items()}
        for label, ground in list(grounds(size_of(gait)).items())[1:]:
            rows[f"{label}, warped"] = measure(gait, ground, {"type": "gait_warp"}, {"type": "foot_ik"})
        for label, figures in rows.items():
            print(f"| {name} | {label} | {figures.penetration:.1f} | {figures.skate:.1f} | {figures.pop:.2f} |")


if __name__ == "__main__":
    main()
