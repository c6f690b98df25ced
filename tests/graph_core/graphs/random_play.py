"""A restless player of the ninja."""

import numpy as np

import graph_core as kt
from tests.graph_core.graphs.recording import Recording

LIVING = ("stand", "walk", "run", "sneak", "crouch", "lie", "crawl")


def play_at_random(seed, seconds, rough=False, pause=0.5):
    """Give an order every `pause` seconds or so. A `rough` player calls `play` too, and sets `hit_size`."""
    graph, random = kt.load("builtin:ninja"), np.random.default_rng(seed)
    ninja, variables = kt.Character(graph), graph.to_dict()["variables"]
    recording = Recording(ninja)
    while len(recording.weights) <= seconds * 60:
        name = str(random.choice(list(variables)))
        variable = variables[name]
        if rough and random.random() < 0.2:
            ninja.play(str(random.choice(LIVING)))
        elif variable["type"] == "vector":
            # Somewhere about where it will be in half a second, so that it often runs close by the place.
            near = ninja.position + ninja.velocity * random.uniform(0, 1) + random.uniform([-1, 0, -1], [1, 2, 1])
            ninja.set(name, near)
        elif variable["type"] == "float":
            # A third of the orders are to an end of the range, which an even draw would never ask for.
            share = np.clip(random.uniform(-0.25, 1.25), 0, 1)
            order = ninja.set if rough and name == "hit_size" else ninja.go_to
            order(name, variable["min"] + share * (variable["max"] - variable["min"]))
        else:
            ninja.set(name, variable["type"] == "trigger" or bool(random.integers(2)))
        recording.run(random.exponential(pause))
    return recording
