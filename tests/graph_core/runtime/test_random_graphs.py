"""Seeded graphs of every node type, filled in from the declarations. These also run with bounds checks on."""

import contextlib
import random

import numpy as np
import pytest

import graph_core as kt
from graph_core.api.preview import Preview
from graph_core.document.fields import Kind, Signal, fields_of
from graph_core.document.library import node_types
from tests.rigs import TICK, build, clip, motion, var, wire

CLIPS = [
    motion("a", 1.1, speed=1, arm=lambda t: 170 * np.sin(6 * t), fps=10),
    motion("b", 0.3, speed=-3, arm=-120, fps=10),
    motion("still", 0),
]
VARIABLES = {"x": "float", "y": "float", "on": "bool", "go": "trigger", "beat": "phase", "aim": "vector"}
NUMBERS = [0, 0, 1e-7, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 1, 2, -1, 1e9]
EXPRESSIONS = ["x > y", "x / y", "not on", "length(aim)", "beat * 3", "x * x * x * x * x"]
NAMES = ["p", "q", "r"]
CHECKED_ELSEWHERE = {"file", "clip", "start", "end", "mirror"}


class Maker:
    def __init__(self, seed):
        self.rng, self.poses, self.values = random.Random(seed), [each.name for each in CLIPS], []

    def node(self, kind):
        node = {"type": kind} | self.record(fields_of(node_types()[kind]))
        if kind == "subgraph":
            inner = {
                "in": {"type": "input"},
                "own": clip("b"),
                "mix": {"type": "blend", "a": wire("in"), "b": wire("own")},
            }
            node |= {"graph": {"nodes": inner, "output": wire("mix")}, "inputs": {"in": wire(self.poses[-1])}}
        return node

    def record(self, fields, index=0):
        needed = (Kind.LIST, Kind.POSE)
        chosen = [
            field for field in fields if field.required or self.rng.random() < (0.85 if field.kind in needed else 0.5)
        ]
        return {
            field.name: self.value(field, index)
            for field in chosen
            if field.kind not in (Kind.GRAPH, Kind.INPUTS)
            and (field.kind is Kind.POSE or field.name not in CHECKED_ELSEWHERE)
        }

    def value(self, field, index):
        rng = self.rng
        match field.kind:
            case Kind.POSE:
                return wire(rng.choice(self.poses[-4:] + self.poses))
            case Kind.VALUE if field.signal is Signal.VECTOR:
                return rng.choice([var("aim"), [0, 1, 0], [rng.choice(NUMBERS) for _ in range(3)]])
            case Kind.JOINT:
                return "root" if field.name == "root" else rng.choice(["hand", "hand", "arm", "leg"])
            case Kind.JOINTS:
                return ["spine", "arm", "hand"][: rng.randint(1, 3)]
            case Kind.LIMITS:
                return {"arm": {"swing": rng.choice([0, 30, 180]), "twist": [-10, rng.choice([-10, 90])]}}
            case Kind.VALUE:
                names = ["on", "go"] if field.signal is Signal.BOOL else ["x", "y", "beat"]
                sources = [*map(var, names), {"expr": rng.choice(EXPRESSIONS)}, rng.choice(NUMBERS)]
                return rng.choice(sources + [wire(node) for node in self.values[-1:]])
            case Kind.NUMBER if field.name == "at":
                return index + rng.random()
            case Kind.NUMBER:
                return rng.choice([n for n in NUMBERS if (field.low or 0) <= n <= (field.high or 1e9)])
            case Kind.NUMBERS:
                return [rng.randint(-2, 2) for _ in range(field.size)]
            case Kind.FLAG:
                return rng.random() < 0.5
            case Kind.CHOICE:
                return rng.choice(field.choices)
            case Kind.CHOICES:
                return rng.sample(field.choices, rng.randint(0, 2))
            case Kind.LIST:
                return [self.record(field.items, index) for index in range(rng.randint(3, 4))]
            case Kind.MASK:
                return {rng.choice(["root", "spine", "arm"]): rng.choice([0, 0.5, 1])}
            case Kind.ASSET:
                return rng.choice(CLIPS).name
            case Kind.VARIABLE:
                return rng.choice(["x", "y", "go"])
            case Kind.STATE:
                return rng.choice(NAMES + ["*"] * (field.name == "from"))
        return (
            rng.choice(EXPRESSIONS) if field.name == "expr" else [*NAMES, "s"][index] if field.name == "name" else "p"
        )

    def graph(self):
        nodes = {}
        for number, kind in enumerate(self.rng.choices(list(node_types()), k=30)):
            nodes[f"n{number}"] = self.node(kind)
            (self.poses if "pose" in node_types()[kind].outputs else self.values).append(f"n{number}")
        points = [{"at": at / 4, "pose": wire(node)} for at, node in enumerate(self.poses[-6:])]
        return build(CLIPS, nodes | {"top": {"type": "blend_1d", "value": var("y"), "points": points}}, VARIABLES)


def stir(actor, rng, steps):
    trace = []
    for _ in range(steps):
        name = rng.choice(["x", "y", "y", "on", "go", "beat"])
        actor.set(name, rng.choice([rng.random(), rng.random(), 0.0, rng.choice(NUMBERS)]))
        with contextlib.suppress(kt.KinetreeError):
            rng.choice([lambda: actor.play(rng.choice(NAMES)), lambda: actor.go_to("x", rng.random()), lambda: None])()
        events = actor.step(rng.choice([0, 1e-9, 0.003, TICK, TICK, TICK, 0.3]))
        assert np.isfinite(actor.positions).all() and np.isfinite(actor.velocity).all()
        assert np.allclose(np.linalg.norm(actor.local_rotations, axis=1), 1, atol=1e-3)
        assert all(0 < weight < 1e3 for weight in actor.weights.values())
        trace.append((len(events), events[:20], actor.positions.tobytes()))
    return trace


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_gives_finite_poses_replays_exactly_and_takes_up_any_other(seed):
    actor = Preview(Maker(seed).graph())
    stir(actor, random.Random(seed), 30)
    saved = actor.snapshot()
    first = stir(actor, random.Random(1), 40)
    actor.restore(saved)
    assert stir(actor, random.Random(1), 40) == first
    actor.use(Maker(seed + 1).graph())
    stir(actor, random.Random(2), 20)
