"""A small sound file of each kind that Kinetree parses, and what a program does with one.

Each use takes a path, raises only `KinetreeError`, and returns something that tells how the file was read.
"""

import functools
import json
import random
import warnings
import wave
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import graph_core as kt
from graph_core.api.preview import Preview
from graph_core.datasets.recipes import Recipe, read_recipe
from graph_core.replay.player import play
from graph_core.replay.reading import read_replay
from tests.docs.pages import ROOT, samples
from tests.graph_core.formats.gltf.test_bad_files import SOUND
from tests.graph_core.world.worlds import alone, box
from tests.rigs import TICK, build, motion, run, var, wire
from tests.sturdiness.damage import damaged

EXAMPLES = ROOT / "examples"
FILES = Path(__file__).parent / "files"
EXPRESSION = "clamp(x * 2.5 - 1, 0, 1) / max(x, 0.1) + (length(aim) if x > 0.5 and not on else -aim.y) % 3"


class Sample(NamedTuple):
    name: str
    contents: Callable[[Path], list[bytes]]  # given a folder for the files that these name
    use: Callable[[Path], object]


def finite(*arrays):
    assert all(np.isfinite(each).all() for each in arrays), "not finite"
    return [round(float(np.abs(each).sum()), 3) for each in arrays]


def _files(*paths):
    return lambda folder: [path.read_bytes() for path in paths]


def _in_docs(page, language):
    return lambda folder: [samples(f"docs/{page}.md", language)[0].encode()]


def _graph(path):
    graph = kt.load(path, strict=False)
    actor = Preview(graph)
    actor.step(0.1)
    graph.save(path.with_name("saved.json"))
    return [each.cause for each in graph.problems], finite(actor.positions, list(actor.curves.values()))


def _expression(path):
    variables = {"x": {"type": "float", "default": 0.7}, "on": "bool", "aim": {"type": "vector", "default": [1, 2, 2]}}
    mix = {"type": "blend", "a": wire("a"), "b": wire("b"), "weight": {"expr": path.read_text("utf-8", "replace")}}
    return finite(kt.Character(build([motion("a", 0), motion("b", 0, arm=90)], {"mix": mix}, variables)).positions)


def _scene(path):
    world = kt.load_scene(path, strict=False)
    world.step(0.1)
    world.save(path.with_name("saved.json"))
    places = [each.position for each in world.objects.values()] + [each.positions for each in world.characters.values()]
    return [each.cause for each in world.problems], finite(*places)


def _motion(path):
    return [finite(clip.positions(clip.duration / 2), clip.duration) for clip in kt.read_asset(path).clips.values()]


def _rules(path):
    characters = {"me": {"knows": ["*"], "rules": path.read_bytes().decode(errors="replace")}}
    things = {"exhibit": box(0, 2), "visitor": box(1, 1)}
    scene = {"format": "kinetree.scene", "version": 1, "objects": things, "characters": characters}
    path.with_suffix(".json").write_text(json.dumps(scene))
    return _scene(path.with_suffix(".json"))


@functools.cache
def _stage(name):
    if name == "kitchen":
        world = kt.load_scene(EXAMPLES / "pouring/kitchen.json")
    else:
        world, _ = alone({"globe": box(1, 2, (0.3, 0.3, 0.3), y=1), "visitor": box(-1, 2)}, knows=["*"])
    return world, world.snapshot()


def _performed(stage, script, seconds):
    world, start = _stage(stage)
    world.restore(start)
    (actor,) = world.characters.values()
    actor.perform(script)
    events = world.step(seconds)
    return [event[:2] for event in events], finite(actor.positions, list(actor.curves.values()))


def _bml(path):
    actor = _stage("hall")[0].characters["me"]
    played = _performed("hall", path, 0.25)
    actor.stop_performing()
    return played, [finite(list(each.times.values())) for each in actor.schedule(path).behaviours]


def _script(path):
    plan = kt.plan_script(path, _stage("kitchen")[0].objects)
    assert kt.plan_script(plan) == plan, "its plan doesn't read back"
    return plan


def _events(path):
    script = kt.derive_script(path, _stage("kitchen")[0].objects)
    try:
        return kt.plan_script(script)
    except kt.KinetreeError as error:
        raise AssertionError(f"the derived script is faulty: {error}") from None


def _timings(path):
    with wave.open(str(path.with_name("voice.wav")), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(np.tile(np.int16([0, 9000, 0, -9000]), 2000).tobytes())
    speech = f'<speech id="s" kt:audio="voice.wav" kt:timings="{path.name}"><text>my <sync id="m"/>map</text></speech>'
    path.with_name("say.xml").write_text(f'<bml xmlns:kt="urn:kinetree:bml" id="b">{speech}</bml>')
    return _bml(path.with_name("say.xml"))


@functools.cache
def _ninja():
    return kt.load("builtin:ninja")._runnable().program


def _recipe(path):
    return repr(Recipe(read_recipe(path), str(path), _ninja()).draw(0, 0))


def _recorded(folder):
    states = [{"name": name, "pose": wire(name)} for name in "ab"]
    nodes = {
        "machine": {"type": "state_machine", "states": states, "transitions": [{"from": "*", "to": "b"}]},
        "slot": {"type": "slot", "base": wire("machine")},
        "aim": {"type": "two_bone_ik", "pose": wire("slot"), "tip": "hand", "target": var("aim"), "weight": var("x")},
    }
    clips = [motion("a", 0.2, speed=1, fps=10), motion("b", 0.2, arm=60, fps=10)]
    hero = kt.Character(build(clips, nodes, {"x": "float", "aim": "vector"}))
    hero.ground = kt.HeightField([[0, 0.3], [0.5, 0.1]], 9.0, (-4, -4))
    hero.go_to("x", 1, 2)
    saved, recorder = hero.snapshot(), kt.Recorder(hero)
    run(hero, 3 * TICK)
    hero.set("aim", [0, 1, 1])
    hero.play("b")
    hero.play_clip(clips[1])
    hero.place([1, 0, 1], 30)
    run(hero, 3 * TICK)
    hero.restore(saved)
    hero.step(0.05)
    recorder.save(folder / "recorded.json")
    return [(folder / "recorded.json").read_bytes()]


def _replay(path):
    player = play(read_replay(str(path)))
    player.step(0.5)
    return player.troubles(), finite(player.positions)


SAMPLES = {
    "graph": Sample("graph.json", _files(*sorted(EXAMPLES.glob("*.json"))), _graph),
    "expression": Sample("expression.txt", lambda folder: [EXPRESSION.encode()], _expression),
    "scene": Sample("scene.json", _files(FILES / "scene.json", EXAMPLES / "pouring/kitchen.json"), _scene),
    "rules": Sample("rules.txt", _files(FILES / "rules.txt"), _rules),
    "bvh": Sample("take.bvh", _files(FILES / "take.bvh"), _motion),
    "gltf": Sample("model.gltf", lambda folder: [SOUND.gltf()], _motion),
    "bml": Sample("block.xml", _files(FILES / "block.xml"), _bml),
    "script": Sample("script.xml", _files(FILES / "script.xml"), _script),
    "plan": Sample("plan.xml", lambda folder: [_script(FILES / "script.xml").encode()], _script),
    "events": Sample("events.json", _files(EXAMPLES / "pouring/events.json"), _events),
    "timings": Sample("timings.json", _in_docs("speech", "json"), _timings),
    "textgrid": Sample("timings.TextGrid", _files(FILES / "timings.TextGrid"), _timings),
    "recipe": Sample("recipe.json", _in_docs("datasets", "json"), _recipe),
    "replay": Sample("replay.json", _recorded, _replay),
}


def is_accepted(sample, contents, path, seed):
    """Damage one of `contents`, and use it. Whatever is neither a refusal nor a finite result raises."""
    rng = random.Random(seed)
    path.write_bytes(damaged(rng.choice(contents), rng))
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        try:
            sample.use(path)
        except kt.KinetreeError:
            return False
    return True
