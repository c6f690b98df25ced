"""What the humanoid's stack costs: busy, at rest, to start, and to edit. All are CPU times on one core.

    python -m benchmarks.stack [--first-run]

A stage's cost at rest is what the whole humanoid saves without it, standing, as the best of interleaved rounds. A start
is a new process that imports Kinetree, loads the humanoid and reads its first pose. With `--first-run` one is also
timed with an empty cache, which takes a minute.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import graph_core as kt
from graph_core.document.document import Document
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World

HUMANOID, TICK, CAST, ROUNDS = "builtin:humanoid", 1 / 60, 20, 15

BUSY = {
    "speed": 1.2,
    "turn": 20,
    "locomotion/locomotion": 1,
    "world_offset/offset_yaw": 10,
    "animation/left_gesture_weight": 1,
    "reach/right_reach": 1,
    "grab/right_grip": 0.8,
    "gaze/gaze_weight": 1,
    "gaze/gaze_influence": 3,
    "saccades/saccade_mode": 2,
    "head/listening": True,
    "face/happiness": 0.6,
    "parameters/blush": 0.5,
}
BLOCK = """<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b{number}" composition="APPEND">
  <speech id="s"><text>Welcome to the museum. Look at <sync id="this"/> this vase, it is very old.</text></speech>
  <pointing id="p" target="vase" mode="RIGHT_HAND" stroke="s:this"/>
  <gesture id="g" lexeme="BEAT" mode="LEFT_HAND" start="0.3"/>
  <gaze id="e" target="vase" influence="SHOULDER" start="0" end="s:end"/>
  <head id="h" lexeme="NOD" start="0.5"/>
  <faceLexeme id="f" lexeme="RAISE_BROWS" start="0.2"/>
</bml>"""
START = (
    f"import time, graph_core as kt; kt.Character(kt.load({HUMANOID!r})).positions; print(time.process_time(), end='')"
)


def seconds(job: Callable[[], object]) -> float:
    began = time.process_time()
    job()
    return time.process_time() - began


def drive(actor: kt.Character | kt.Crowd, now: float) -> None:
    """What behaviours would set on each tick."""
    wave = (np.sin(3 * now) + 1) / 2
    actor.set("reach/right_reach_target", actor.position + np.array([0.3 * wave, 1.2, 0.3]))
    actor.set("gaze/gaze_target", [5 * wave, 1.5, 10])
    actor.set("animation/left_gesture_phase", wave)
    actor.set("face/viseme_open", wave)
    actor.set("head/shake", wave / 2)


def busy(actors: list[kt.Character] | list[kt.Crowd]) -> float:
    """The share of real time, with every joint's place read on each tick."""

    def play(ticks: int) -> None:
        for tick in range(ticks):
            for actor in actors:
                drive(actor, tick * TICK)
                actor.step(TICK)
                actor.positions  # noqa: B018

    for actor in actors:
        for name, value in BUSY.items():
            actor.set(name, value)
        actor.ground = kt.HeightField([[0, 0], [5, 5]], 100, (-50, -50))
        actor.override({"left_toes": [0, 0, 0, 1]})
    play(30)
    return min(seconds(partial(play, 120)) for _ in range(3)) / (120 * TICK)


def performing() -> float:
    """The share of real time for a world in which all walk, speak and point from BML, and hardly ever look."""
    vase = {"shape": "box", "size": [0.3, 0.5, 0.3], "position": [20, 1, 40]}
    vision = {"resolution": [8, 8], "rate": 0.01}
    people = {
        f"p{n}": {"position": [2 * n, 0, 0], "goal": [2 * n, 0, 30], "pace": 1, "knows": ["vase"], "vision": vision}
        for n in range(CAST)
    }
    data = {"format": "kinetree.scene", "version": 1, "objects": {"vase": vase}, "characters": people}
    world = World(Scene(Document(data, Path.cwd()), "benchmark").setup)
    assert not world.problems, world.problems
    for agent in world.characters.values():
        for number in range(5):
            agent.perform(BLOCK.format(number=number))
    world.step(5)
    share = seconds(partial(world.step, 8)) / 8
    assert all(agent.performing and agent.get("speed") > 0 for agent in world.characters.values())
    return share


def at_rest() -> dict[str, float]:
    """Microseconds a character and tick."""
    whole = kt.load(HUMANOID)
    graphs = {"all fifteen": whole}
    for stage in whole.to_dict()["nodes"]:
        graphs[stage] = kt.load(HUMANOID)
        graphs[stage].set_field(stage, "muted", True)
    crowds = {name: kt.Crowd(graph, 50) for name, graph in graphs.items()}
    for crowd in crowds.values():
        crowd.set("speed", 0)
        crowd.step(2)
    rounds = [[seconds(partial(crowd.step, 0.5)) for crowd in crowds.values()] for _ in range(ROUNDS)]
    total, *others = np.min(rounds, axis=0) / (50 * 30) * 1e6
    return dict(zip(crowds, [total, *(total - each for each in others)], strict=True))


def start(**environment: str) -> float:
    command = [sys.executable, "-c", START]
    return float(subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout)


def edits() -> tuple[float, float]:
    """Seconds for a character to take up an edit, and a clip that is new to its slot."""
    graph, clips = kt.load(HUMANOID), kt.read_asset("builtin:mannequin").clips
    actor = kt.Character(graph)

    def edit(rate: int) -> None:
        graph.set_variable("speed", rate=rate)
        actor.use(graph)

    edited = [seconds(partial(edit, rate)) for rate in range(3, 10)]
    played = [seconds(partial(actor.play_clip, clips[name])) for name in ("wave", "point", "attack", "dodge", "grab")]
    return float(np.median(edited)), float(np.median(played))


def main() -> None:
    graph = kt.load(HUMANOID)
    print(f"{CAST} characters, as a share of real time (target under 25%):")
    print(f"  every stage busy, as a crowd: {busy([kt.Crowd(graph, CAST)]):.1%}")
    print(f"  every stage busy, one by one: {busy([kt.Character(graph, seed) for seed in range(CAST)]):.1%}")
    print(f"  walking and performing BML in a world: {performing():.1%}")
    print("at rest, µs a character and tick:")
    for name, cost in at_rest().items():
        print(f"  {name:<13}{cost:6.2f}")
    print("an edit: {:.3f} s; play_clip of a new clip: {:.3f} s".format(*edits()))
    with tempfile.TemporaryDirectory() as folder:
        # As an installed package does, it has its bytecode.
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        print(f"a start: {min(start(**compiled) for _ in range(4)):.2f} s (target 2)")
        if "--first-run" in sys.argv:
            print(f"the first ever: {start(**compiled, KINETREE_CACHE=folder):.1f} s (target 30)")


if __name__ == "__main__":
    main()
