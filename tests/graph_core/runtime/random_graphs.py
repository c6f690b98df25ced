"""Seeded graphs of every node type, filled in from the declarations, on usual and odd bodies; and rough use of them."""

import contextlib
import functools
import random
from typing import NamedTuple

import numpy as np

import graph_core as kt
from graph_core.api.preview import Preview
from graph_core.document.document import value_at
from graph_core.document.fields import Kind, Signal, fields_of
from graph_core.document.history import History
from graph_core.document.library import node_types
from graph_core.motion.terrains import stairs
from tests.rigs import TICK, build, motion, turn, var, wire

VARIABLES = {"x": "float", "y": "float", "on": "bool", "go": "trigger", "beat": "phase", "aim": "vector"}
NUMBERS = [0, 0, 1e-7, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 1, 2, -1, 90, 180, 1e9, -1e9]
EXTREMES = [9e14, -9e14, 1e-300, 5e-324, 1e6]
STEPS = [0, 1e-12, 1e-9, 0.003, TICK, TICK, TICK, TICK, TICK + 1e-7, 0.3]
EXPRESSIONS = ["x > y", "x / y", "not on", "length(aim)", "beat * 3", "x * x * x * x * x"]
NAMES = ["p", "q", "r", "s"]
WORDS = {
    "unit": ["au1", "au12", "au43", "au26"],
    "viseme": ["open", "PBM", "W", "FV"],
    "place": ["near nearest"],
    "rules": ["if nearest near *me then look_at near nearest"],
}
LEFT_OUT = {"file", "start", "end", "warp_velocity", "warp_turn", "warp_lift", "standing", "seated"}  # slow to prepare
RIVALS = {"set": "go_to", "marker": "phase"}  # a record takes one of each pair
SUITED = {"walk": "c0", "left": "c3"}  # inputs that want one of the mannequin's gaits
GAITS = ("walk", "idle", "run", "sidle_left", "attack")
GROUNDS = [None, None, stairs(), kt.HeightField([[0, 3e3], [50, -1]], 0.5)]


class Body(NamedTuple):
    data: dict  # a graph with the assets and the variables
    clips: list[dict]  # the fields that name each
    chains: list[list[str]]  # of joints, parents first


def _of_clips(clips, chains):
    return Body(build(clips, {}, VARIABLES).to_dict(), [{"asset": each.name} for each in clips], chains)


def body_of_file(file, clips, chains, **fields):
    graph = build([], {"rest": {"type": "input"}}, VARIABLES)
    graph.add_asset(file, "body", **fields)
    return Body(graph.to_dict(), [{"asset": "body", "clip": name} for name in clips], chains)


@functools.cache
def chain():
    swinging = motion("a", 1.1, speed=1, arm=lambda t: 170 * np.sin(6 * t), fps=10)
    clips = [swinging, motion("b", 0.3, speed=-3, arm=-120, fps=10), motion("still", 0)]
    return _of_clips(clips, [["root", "spine", "arm", "hand"]] * 3 + [["root", "leg"]])


@functools.cache
def one_joint():
    spin = kt.make_clip({"only": None}, {"only": turn("x", [0, 120, 240, 360])}, [[0, 1, 0]], fps=3, name="spin")
    return _of_clips([spin], [["only"]])


_HUMAN = [
    ["hips", "spine", "chest", "neck", "head"],
    ["chest", "right_upper_arm", "right_lower_arm", "right_hand"],
    ["hips", "left_upper_leg", "left_lower_leg", "left_foot"],
]


@functools.cache
def mannequin():
    return body_of_file("builtin:mannequin", GAITS, _HUMAN)


def _reshaped(kept, factor):
    """The mannequin's walk and idle on some of its joints, with each bone so many times as long."""
    asset = kt.read_asset("builtin:mannequin")
    joints, parents = asset.skeleton.joints, asset.skeleton.parents
    chosen = [index for index, joint in enumerate(joints) if kept(joint)]
    tree = {joints[index]: joints[parents[index]] if index else None for index in chosen}
    factors = np.array([[factor(joints[index])] for index in chosen])
    frames = {name: asset.clips[name].frames for name in GAITS[:2]}
    clips = [
        kt.make_clip(tree, each.rotations[:60:4, chosen], each.translations[:60:4, chosen] * factors, fps=15, name=name)
        for name, each in frames.items()
    ]
    return _of_clips(clips, _HUMAN)


def _is_plain(joint):
    return not (joint[-1].isdigit() or joint.endswith(("eye", "jaw", "toes")))


@functools.cache
def no_fingers():
    return _reshaped(_is_plain, lambda joint: 1)


@functools.cache
def bones_of_no_length():
    return _reshaped(lambda joint: True, lambda joint: not joint.endswith(("hand", "foot", "neck", "head", "eye", "2")))


def fox(data):
    chains = [
        ["b_Hip_01", "b_Spine01_02", "b_Neck_04", "b_Head_05"],
        ["b_Hip_01", "b_Tail01_012", "b_Tail02_013", "b_Tail03_014"],
        ["b_Spine02_03", "b_RightUpperArm_06", "b_RightForeArm_07", "b_RightHand_08"],
    ]
    return body_of_file(data / "gltf/Fox.glb", ("Walk", "Run", "Survey"), chains, scale=0.01)


BODIES = (chain, one_joint, mannequin, no_fingers, bones_of_no_length)


class Maker:
    def __init__(self, seed, body):
        self.rng, self.body = random.Random(seed), body
        self.nodes = {f"c{index}": {"type": "clip", **fields} for index, fields in enumerate(body.clips)}
        self.poses, self.values = list(self.nodes), []

    def graph(self, kinds):
        """A node of each kind, mostly in a row. One with an error is drawn again a few times, and then left so."""
        sources = {}
        for number, kind in enumerate(kinds):
            sources[f"n{number}"] = kind, list(self.poses), list(self.values)
            self.nodes[f"n{number}"] = self.node(kind)
            (self.poses if "pose" in node_types()[kind].outputs else self.values).append(f"n{number}")
        points = [{"at": at / 4, "pose": wire(node)} for at, node in enumerate(self.poses[:-5:-1])]
        inputs = [{"name": "last", "value": wire(self.values[-1]) if self.values else 0}]
        self.nodes["share"] = {"type": "expression", "expr": "y + length(last + [0, 0, 0]) % 0.2", "inputs": inputs}
        self.nodes["top"] = {"type": "blend_1d", "value": wire("share"), "points": points}
        for _ in range(6):
            graph, data = kt.Graph(), self.body.data | {"nodes": dict(self.nodes), "output": wire("top")}
            graph._history = History(graph._document.holding(data))
            faults = {each.name: each.field for each in graph.problems if each.severity == "error"}
            if not (faulty := [name for name in sources if name in faults]):
                break
            for name in faulty:
                kind, self.poses, self.values = sources[name]
                self.nodes[name] = self.mended(self.nodes[name], faults[name], self.node(kind))
        return graph

    def mended(self, node, field, other):
        if value_at(node, field[:1]) is None or not field or self.rng.random() < 0.2:
            return other
        taken = {field[0]: other[field[0]]} if field[0] in other else {}
        return {key: value for key, value in node.items() if key != field[0]} | taken

    def node(self, kind):
        self.chain = self.rng.choice(self.body.chains)
        node = {"type": kind} | self.record(fields_of(node_types()[kind]))
        if kind == "subgraph":
            mix = {"type": "blend", "a": wire("in"), "b": wire("own")}
            inner = {"in": {"type": "input"}, "own": self.nodes["c0"], "mix": mix}
            node |= {"graph": {"nodes": inner, "output": wire("mix")}, "inputs": {"in": wire(self.poses[-1])}}
        return node

    def record(self, fields, index=0):
        odds = {Kind.LIST: 0.85, Kind.POSE: 0.85, Kind.VALUE: 0.65}
        chosen = [field for field in fields if field.required or self.rng.random() < odds.get(field.kind, 0.4)]
        for one, other in RIVALS.items():
            if len(pair := [field for field in fields if field.name in (one, other)]) == 2:
                chosen = [field for field in chosen if field not in pair] + [self.rng.choice(pair)]
        if not any(field.name == "go_to" for field in chosen) and any(field.name == "set" for field in fields):
            chosen = [field for field in chosen if field.name != "rate"]
        made = {
            field.name: self.value(field, index)
            for field in chosen
            if field.kind not in (Kind.GRAPH, Kind.INPUTS, Kind.ASSET, Kind.CLIP) and field.name not in LEFT_OUT
        }
        return made | (self.rng.choice(self.body.clips) if any(each.kind is Kind.CLIP for each in fields) else {})

    def value(self, field, index):
        rng = self.rng
        match field.kind:
            case Kind.POSE if SUITED.get(field.name) in self.nodes:
                return wire(SUITED[field.name])
            case Kind.POSE:
                return wire(rng.choice(self.poses[-1:] * 3 * len(self.poses) + self.poses * 2))
            case Kind.VALUE if field.signal is Signal.VECTOR:
                return rng.choice([var("aim"), var("aim"), [0, 1, 0], [rng.choice(NUMBERS) for _ in range(3)]])
            case Kind.JOINT:
                return self.chain[0] if field.name == "root" else rng.choice(self.chain + self.chain[-1:] * 4)
            case Kind.JOINTS:
                return [each[rng.choice([-1, -1, len(each) // 2])] for each in self.body.chains[-rng.randint(1, 2) :]]
            case Kind.LIMITS:
                limit = {"swing": rng.choice([0, 30, 180]), "twist": [-10, rng.choice([-10, 90])]}
                return {self.chain[len(self.chain) // 2]: limit}
            case Kind.VALUE:
                names = ["on", "go"] if field.signal is Signal.BOOL else ["x", "y", "beat"]
                sources = [*map(var, names), {"expr": rng.choice(EXPRESSIONS)}, rng.choice(NUMBERS)]
                return rng.choice(sources + [wire(node) for node in self.values[-1:]])
            case Kind.NUMBER if field.name == "at":
                return index + rng.random()
            case Kind.NUMBER:
                low, high = -1e9 if field.low is None else field.low, 1e9 if field.high is None else field.high
                return rng.choice([n for n in (*NUMBERS, low, high) if low <= n <= high])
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
                return {rng.choice(self.chain): rng.choice([0, 0.5, 1])}
            case Kind.NAMES:
                return NAMES[:2]
            case Kind.TABLE:
                return {rng.choice(WORDS["unit"]): rng.choice([-1, 0, 1])}
            case Kind.VARIABLE:
                return rng.choice(["x", "y"])
            case Kind.LITERAL:
                return rng.choice(NUMBERS)
            case Kind.STATE:
                return rng.choice(NAMES[:3] + ["*"] * (field.name == "from"))
        if field.name == "expr":
            return rng.choice(EXPRESSIONS)
        return WORDS[field.name][index] if field.name in WORDS else field.default or NAMES[index]


def any_kinds(seed, count):
    return random.Random(seed).choices(list(node_types()), k=count)


def stir(actor, rng, steps):
    """Every pose is checked. Returns what happened, to compare."""

    def number():
        return rng.choice([rng.random(), rng.random(), rng.uniform(-2, 2), 0.0, rng.choice(NUMBERS + EXTREMES)])

    def aim():
        # On a joint itself, a target has no direction from that joint.
        actor.set("aim", rng.choice([[number() for _ in range(3)], rng.choice(actor.positions).clip(-9e14, 9e14)]))

    verbs = [
        *[aim] * 4,
        lambda: actor.play(rng.choice(NAMES)),
        lambda: actor.go_to("x", number(), rng.choice([None, 1e-9, 1e14])),
        lambda: actor.place(np.clip([number(), 0, number()], -1e5, 1e5) if rng.random() < 0.3 else None, number()),
        *[lambda: None] * 6,
    ]
    trace = []
    for _ in range(steps):
        actor.set(rng.choice(["x", "y", "y", "on", "go", "beat"]), number())
        with contextlib.suppress(kt.KinetreeError):
            rng.choice(verbs)()
        events = actor.step(rng.choice(STEPS))
        assert np.isfinite(actor.positions).all() and np.isfinite(actor.velocity).all(), "a place is not finite"
        assert np.allclose(np.linalg.norm(actor.local_rotations, axis=1), 1, atol=1e-3), "a rotation is not one"
        assert np.isfinite(list(actor.curves.values())).all(), "a curve is not finite"
        assert all(np.isfinite(prop.matrix).all() for prop in actor.props.values()), "a prop is not finite"
        assert all(0 < weight < 1e3 for weight in actor.weights.values()), "a weight is out of range"
        assert not actor.faults(), str(actor.faults())
        trace.append((len(events), events[:20], actor.positions.tobytes()))
    return trace


def try_out(graph, seed, steps):
    """It stays finite, and repeats itself from a snapshot. Returns the character, and the types of node that played."""
    actor = Preview(graph)
    actor.ground = random.Random(seed).choice(GROUNDS)
    actor.set("x", 1.0)
    probe, faulty = actor.probe(), {each.name for each in graph.problems if each.severity == "error"}
    nodes = graph.to_dict()["nodes"]
    played = {nodes[name]["type"] for name in (probe.nodes.keys() | probe.values.keys()) & nodes.keys() - faulty}
    stir(actor, random.Random(seed), steps)
    saved = actor.snapshot()
    first = stir(actor, random.Random(seed + 1), steps)
    actor.restore(saved)
    assert stir(actor, random.Random(seed + 1), steps) == first, "it moves otherwise from a snapshot"
    return actor, played
