"""Tiny clips and graphs whose right poses can be worked out by hand."""

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt

TICK = 1 / 60
CHAIN = {"root": None, "spine": "root", "arm": "spine", "hand": "arm", "leg": "root"}
OFFSETS = np.array([[0, 1, 0], [0, 0.5, 0], [0.3, 0, 0], [0.25, 0, 0], [0, -0.9, 0]])


def turn(axis, degrees):
    return Rotation.from_euler(axis, np.asarray(degrees, float)[..., None], degrees=True).as_quat()


def motion(name, seconds=1.0, speed=0.0, arm=0.0, reach=None, rotations=None, scales=None, fps=60):
    """The root travels along +Z and the arm holds an angle about Z. The curve `name` is 1, and `name.t` the time."""
    times = np.linspace(0, seconds, round(seconds * fps) + 1)
    translations = np.tile(OFFSETS, (len(times), 1, 1))
    translations[:, 0, 2] = speed * times
    if reach is not None:
        translations[1:, 3, 0] = np.broadcast_to(reach(times), times.shape)[1:]
    curves = {name: np.ones_like(times), f"{name}.t": times}
    rotations = rotations or {"arm": turn("z", arm(times) if callable(arm) else arm)}
    return kt.make_clip(CHAIN, rotations, translations, scales, fps=fps, name=name, curves=curves)


def wire(node):
    return {"node": node}


def var(name):
    return {"var": name}


def clip(asset, **fields):
    return {"type": "clip", "asset": asset, "close_seam": False, **fields}


def build(clips, nodes, variables=None, output=None):
    """A graph in which each clip has a node of its own name, unless `nodes` has one. The last node is the output."""
    graph = kt.Graph()
    for each in clips:
        graph.add_clip(each)
    for name, declared in (variables or {}).items():
        graph.add_variable(name, **({"type": declared} if isinstance(declared, str) else declared))
    nodes = {each.name: clip(each.name) for each in clips if each.name not in nodes} | nodes
    for node_id, node in nodes.items():
        graph.add_node(node["type"], node_id, **{key: value for key, value in node.items() if key != "type"})
    graph.connect(output or list(nodes)[-1])
    return graph


def character(*arguments, seed=0, **options):
    return kt.Character(build(*arguments, **options), seed)


def clock(actor, name):
    """How far into its source a clip is, read from the pose itself."""
    return actor.curves[f"{name}.t"] / actor.curves[name]


def arm_angle(actor):
    return Rotation.from_quat(actor.local_rotations[2].copy()).as_rotvec(degrees=True)[2]


def run(actor, seconds):
    return [event for _ in range(round(seconds / TICK)) for event in actor.step(TICK)]


def said(events, kind=None):
    return [event.name if kind else (event.kind, event.name) for event in events if kind in (None, event.kind)]


def smoothstep(s):
    return s * s * (3 - 2 * s)


def causes(graph, severity="error"):
    return "\n".join(str(problem) for problem in graph.problems if problem.severity == severity)
