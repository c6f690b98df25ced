"""Small scenes, and running them."""

import functools
from pathlib import Path

import numpy as np

import graph_core as kt
from graph_core.document.document import Document
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World

TICK = 1 / 60
STATUE = "statue.json"  # a graph that holds the mannequin's rest pose, with its gaze level
EYES = (0, 1.641, 0.063)  # of that statue


@functools.cache
def humanoid():
    return kt.load("builtin:humanoid")


def statue():
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin")
    graph.add_variable("greet", "trigger")
    return graph


def box(x, z, size=(1, 1, 1), y=0, **fields):
    return {"shape": "box", "size": list(size), "position": [x, y, z], **fields}


def scene_of(objects=None, characters=None, **rest):
    data = {"format": "kinetree.scene", "version": 1, "objects": objects or {}, "characters": characters or {}, **rest}
    scene = Scene(Document(data, Path.cwd().resolve()), "test.json")
    scene.link_graph("builtin:humanoid", humanoid())
    scene.link_graph(STATUE, statue())
    return scene


def alone(objects=None, scene=None, **fields):
    """A world with one character, "me", and that character."""
    world = World(scene_of(objects, {"me": fields}, **(scene or {})).setup)
    assert not [str(problem) for problem in world.problems if problem.file == "test.json"]
    return world, world.characters["me"]


def run(world, seconds):
    return [event for _ in range(round(seconds / TICK)) for event in world.step(TICK)]


def said(events, kind):
    return [event.name for event in events if event.kind == kind]


def walk(world, name, seconds):
    """Step until it arrives or gives up. Returns its (n, 2) track, and the events."""
    track, events, walker = [], [], world.characters[name]
    for _ in range(round(seconds / TICK)):
        happened = world.step(TICK)
        events += happened
        track.append(walker.position[::2])
        if any(event.character == name and event.name in ("walk_to", "unreachable") for event in happened):
            break
    return np.array(track), events


def length(track):
    return np.linalg.norm(np.diff(track, axis=0), axis=1).sum()


def room(track, world):
    """The least distance from a track to any box in the world."""
    least = np.inf
    for thing in world.objects.values():
        if thing.size[1] > 0.2 and thing.position[1] < 1.7 and thing.shape == "box":
            (x, z), angle = (track - thing.position[::2]).T, np.radians(thing.heading)
            local = np.stack([x * np.cos(angle) - z * np.sin(angle), x * np.sin(angle) + z * np.cos(angle)], axis=1)
            least = min(least, np.linalg.norm(np.maximum(np.abs(local) - thing.size[::2] / 2, 0), axis=1).min())
    return least
