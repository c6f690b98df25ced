"""The espresso script, unchanged, for four bodies in random layouts; and scripts derived from its performances.

python -m benchmarks.espresso [DATA_FOLDER] [LAYOUTS]
"""

import os
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.world.scene.scene import Scene
from graph_core.world.witness import Witness
from graph_core.world.world import World
from tests.graph_core.behaviour.performing.skins import Skin, depths

TICK = 1 / 60
IMPORTED = "gltf/AnimationLibrary_Godot_Standard.gltf"
ROUND_TRIPS = 2  # layouts of each body

_LONGEST = 120.0  # seconds
_EVERY = 2  # ticks between looks at the skin


class Outcome(NamedTuple):
    warnings: list[str]
    seconds: float
    walked: bool
    depths: dict[str, float]  # metres, the deepest that the skin went into each object
    ticks: list[float]  # CPU seconds


def on_asset(file: Path) -> kt.Graph:
    """The humanoid's stack, on another character."""
    graph = kt.Graph()
    graph.add_asset(file, "body")
    for name, low, high in (("speed", 0, 5), ("turn", -90, 90), ("strafe", -0.5, 0.5)):
        graph.add_variable(name, "float", min=low, max=high)
    inputs = {name: {"var": name} for name in ("speed", "turn", "strafe")}
    graph.connect(graph.add_node("subgraph", "humanoid", file="builtin:humanoid", inputs=inputs))
    return graph


def layout(seed: int, body: float | kt.Graph) -> World:
    """The bar is turned any way, and is from 0.88 to 1.08 m high. The machine stands anywhere along it, a little
    askew, with the cup turned any way. The portafilter lies to either side. The barista starts up to 3 m away."""
    random, scene = np.random.default_rng(seed), Scene.open("builtin:espresso")
    heading, top = random.uniform(-180, 180), random.uniform(0.88, 1.08)
    bar = Rotation.from_euler("y", heading, degrees=True)

    def put(name: str, x: float, y: float, z: float, turn: float) -> None:
        scene.set_field(name, "position", bar.apply([x, y, z]).tolist())
        scene.set_field(name, "heading", (heading + turn + 180) % 360 - 180)

    for name in ("grinder", "cupboard", "table"):
        scene.remove(name)
    is_far = seed % 2
    x = random.choice([-1, 1]) * random.uniform(0.7, 1.8) if is_far else random.uniform(0.02, 0.2)
    z, askew = random.uniform(0.66, 0.72), random.uniform(-12, 12)
    put("counter", 0, top - 0.04, 0.632, 0)
    put("saucer", -0.25, top, 0.35, 0)
    put("machine", x, top, z, 180 + askew)
    put(
        "cup",
        x - 0.24 * np.sin(np.radians(askew)),
        top + 0.02,
        z - 0.24 * np.cos(np.radians(askew)),
        random.uniform(-180, 180),
    )
    aside = random.uniform(0.2, 0.4) * (np.sign(x) if is_far else 1)
    lying = x + aside, random.uniform(0.35, 0.4)
    put("mat", lying[0], top, lying[1], 0)
    put("portafilter", lying[0], top + 0.02, lying[1], random.uniform(110, 170))
    away = random.uniform(0, 1, 3) * (3 if is_far else 0.1)
    put("barista", away[0] - away[1], 0, -away[2] / 2, random.uniform(-1, 1) * (180 if is_far else 15))
    scene.set_field("barista", "knows", ["counter"])
    if isinstance(body, kt.Graph):
        scene.link_graph(Path(__file__).with_name("imported.json"), body)
        scene.set_field("barista", "graph", scene.document.relative(Path(__file__).with_name("imported.json")))
    else:
        scene.set_field("barista", "height", body)
    return World(scene.setup, seed)


def play(world: World, script: str, witness: Witness | None = None) -> Outcome:
    agent = world.characters["barista"]
    skin, start, warnings, deepest, ticks = Skin(agent), agent.position, [], dict[str, float](), list[float]()
    agent.perform(script)
    while agent.performing and world.time < _LONGEST:
        before = time.process_time()
        events = world.step(TICK)
        ticks.append(time.process_time() - before)
        warnings += [f"{event.name}: {event.message}" for event in events if event.kind == "warning"]
        if witness:
            witness.watch()
        if len(ticks) % _EVERY == 0 and any(agent.curves[f"{side}_reaching"] for side in ("left", "right")):
            for name, depth in depths(world, skin.points).items():
                whole = name.partition(".")[0]
                deepest[whole] = max(deepest.get(whole, 0.0), depth)
    warnings += ["it never ended"] * agent.performing
    return Outcome(warnings, world.time, bool(np.linalg.norm(agent.position - start) > 0.01), deepest, ticks)


def misses(world: World, cup_rotation: Any) -> tuple[float, float]:
    """The worse of the two placements, in metres and in degrees, against what the script says."""
    things = world.objects
    machine, counter = (Rotation.from_quat(things[name].rotation) for name in ("machine", "counter"))
    wanted = {
        "portafilter": (
            things["machine"].position + machine.apply([0, 0.17, 0.24]),
            machine * Rotation.from_euler("y", -65 + 45, degrees=True),
        ),
        "cup": (things["counter"].position + counter.apply([-0.25, 0.06, -0.282]), Rotation.from_quat(cup_rotation)),
    }
    return _worst(world, wanted)


def round_trip(seed: int, body: float | kt.Graph) -> tuple[float, float, bool]:
    """How far the end states of a performance and of the script derived from it differ, and whether all else agrees."""
    first, second = layout(seed, body), layout(seed, body)
    witness = Witness(first.characters["barista"])
    play(first, "builtin:espresso", witness)
    outcome = play(second, derive(witness.recording, second.objects).text)
    wanted = {name: (thing.position, Rotation.from_quat(thing.rotation)) for name, thing in first.objects.items()}
    states = all(thing.state == second.objects[name].state for name, thing in first.objects.items())
    return *_worst(second, wanted), states and not outcome.warnings


def _worst(world: World, wanted: dict[str, tuple[Any, Rotation]]) -> tuple[float, float]:
    things = world.objects
    metres = max(np.linalg.norm(things[name].position - place) for name, (place, _) in wanted.items())
    angles = (
        (Rotation.from_quat(things[name].rotation) * turn.inv()).magnitude() for name, (_, turn) in wanted.items()
    )
    return float(metres), float(np.degrees(max(angles)))


def bodies_in(data: Path | None) -> dict[str, float | kt.Graph]:
    bodies: dict[str, float | kt.Graph] = {f"{height} m": height for height in (1.55, 1.75, 1.95)}
    if data and (data / IMPORTED).exists():
        bodies[Path(IMPORTED).stem] = on_asset(data / IMPORTED)
    return bodies


def main(bodies: dict[str, float | kt.Graph], layouts: int) -> None:
    print("| body | done | walked | placement | skin in cup | in counter | in anything | derived script's ends |")
    print("|---|---|---|---|---|---|---|---|")
    ticks, notes = [], []
    for name, body in bodies.items():
        outcomes, errors, done = [], [], 0
        for seed in range(layouts):
            world = layout(seed, body)
            rotation = world.objects["cup"].rotation
            outcomes.append(outcome := play(world, "builtin:espresso"))
            errors.append(misses(world, rotation))
            is_placed = errors[-1][0] <= 0.01 and errors[-1][1] <= 2 and world.objects["machine.button"].state == "on"
            done += is_placed and not outcome.warnings
            notes += [f"{name}, layout {seed}: {warning}" for warning in outcome.warnings]
            notes += [
                f"{name}, layout {seed}: {1e3 * d:.0f} mm into {n}" for n, d in outcome.depths.items() if d > 0.005
            ]
            ticks += outcome.ticks
        trips = np.array([round_trip(seed, body) for seed in range(min(ROUND_TRIPS, layouts))])
        cup, counter = (max(each.depths.get(thing, 0.0) for each in outcomes) for thing in ("cup", "counter"))
        anything = max(max(each.depths.values(), default=0.0) for each in outcomes)
        metres, degrees = np.max(errors, axis=0)
        cells = [
            name,
            f"{done} of {layouts}",
            str(sum(each.walked for each in outcomes)),
            f"{1e3 * metres:.3f} mm, {degrees:.3f}°",
            *(f"{1e3 * depth:.1f} mm" for depth in (cup, counter, anything)),
            f"{1e3 * trips[:, 0].max():.2f} mm, {trips[:, 1].max():.2f}°"
            + ("" if trips[:, 2].all() else ", with faults"),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    median, slow = 1e3 * np.percentile(ticks, [50, 99.9])
    print(
        f"\nA tick takes {median:.1f} ms of CPU at the median, and {slow:.0f} ms at the 99.9th percentile.",
        *notes,
        sep="\n",
    )


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("KINETREE_TEST_DATA")
    main(bodies_in(Path(folder) if folder else None), int(sys.argv[2]) if len(sys.argv) > 2 else 20)
