"""Characters that look at things, and measures of where they look that owe nothing to the gaze's own frames."""

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.motion.facing import viewpoint
from graph_core.motion.retarget.rig import rig_of

STAGES = ("world_offset", "gaze", "breathing", "constraint", "saccades", "head", "override")


def stacked(*stages, clip="idle", file=None, roles=None, before=None, **fields):
    """Stages of the built-in stack over one of the mannequin's clips, or over a T-pose."""
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin", "mannequin")
    character = graph.add_asset(file, "other") if file else "mannequin"
    graph.set_character(character)
    if roles:
        graph.set_asset(character, roles=roles)
    if clip is None:
        skeleton = kt.read_asset("builtin:mannequin").skeleton
        parents = {
            name: skeleton.joints[up] if up >= 0 else None
            for name, up in zip(skeleton.joints, skeleton.parents, strict=True)
        }
        still = kt.make_clip(parents, {}, np.tile(skeleton.rest.translations, (2, 1, 1)), name="still")
        top = graph.add_node("clip", asset=graph.add_clip(still))
    else:
        top = graph.add_node("clip", asset="mannequin", clip=clip, **fields)
    for node in before or ():
        top = graph.add_node(
            node["type"], f"before_{top}", pose={"node": top}, **{k: node[k] for k in node.keys() - {"type"}}
        )
    for stage in stages:
        top = graph.add_node("subgraph", stage, file=f"builtin:stack/{stage}", inputs={"body": {"node": top}})
    graph.connect(top)
    return graph


def order(cast, stage, **values):
    for name, value in values.items():
        cast.set(f"{stage}/{name}", value)


def place(cast, role):
    return cast.positions[..., cast.joints.index(cast.roles[role]), :]


def turn(cast, role):
    """Of a joint, in the world, from a T-pose that faces +Z."""
    joint = cast.joints.index(cast.roles[role])
    axes = rig_of(cast._simulation.program.character).body.axes[joint]
    return Rotation.from_quat(cast.rotations[..., joint, :].copy()) * Rotation.from_quat(axes.copy())


def ahead(cast, role):
    return turn(cast, role).apply([0, 0, 1])


def angles(cast, role):
    """Degrees of yaw and pitch, in the world."""
    x, y, z = ahead(cast, role).T
    return np.degrees([np.arctan2(x, z), np.arcsin(y)]).T


def toward(yaw, pitch=0.0, distance=1000.0):
    yaw, pitch = np.radians(yaw), np.radians(pitch)
    way = np.stack(np.broadcast_arrays(np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)), -1)
    return np.array([0, 1.64, 0]) + way * np.asarray(distance)[..., None]


def between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.sum(a * b, axis=-1)))


def miss(cast, target):
    """Degrees between the target and the line of sight of the worse eye, or of a head that has no eye joints."""
    if "left_eye" in cast.roles:
        return np.max([between(ahead(cast, eye), target - place(cast, eye)) for eye in ("left_eye", "right_eye")], 0)
    eyes = place(cast, "head") + turn(cast, "head").apply(viewpoint(rig_of(cast._simulation.program.character)))
    return between(ahead(cast, "head"), target - eyes)


def film(cast, seconds, read, fps=60):
    return np.array([(cast.step(1 / fps), read())[1] for _ in range(round(seconds * fps))])
