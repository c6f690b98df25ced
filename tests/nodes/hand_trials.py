"""Bodies, targets and measures for the example reach and the grasp, shared with the benchmark."""

from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.behaviour.grasps import PRESS, Solid, candidate_grasps, hand_frame

DIGITS = ("thumb", "index", "middle", "ring", "little")
OBJECTS = {
    "schlesinger:cylindrical": [
        ("cylinder", (0.07, 0.12, 0.07)),
        ("cylinder", (0.035, 0.14, 0.035)),
        ("box", (0.05, 0.14, 0.06)),
    ],
    "schlesinger:spherical": [
        ("sphere", (0.07, 0.07, 0.07)),
        ("sphere", (0.09, 0.09, 0.09)),
        ("sphere", (0.05, 0.05, 0.05)),
    ],
    "schlesinger:palmar": [("box", (0.025, 0.1, 0.12)), ("box", (0.01, 0.08, 0.1)), ("cylinder", (0.02, 0.12, 0.02))],
    "schlesinger:tip": [
        ("box", (0.014, 0.014, 0.014)),
        ("sphere", (0.012, 0.012, 0.012)),
        ("cylinder", (0.008, 0.018, 0.008)),
    ],
    "schlesinger:lateral": [("box", (0.002, 0.054, 0.086)), ("cylinder", (0.03, 0.003, 0.03))],
    "schlesinger:hook": [("cylinder", (0.02, 0.13, 0.02)), ("box", (0.014, 0.13, 0.028))],
    PRESS: [("box", (0.03, 0.03, 0.01)), ("sphere", (0.04, 0.04, 0.04))],
}


@cache
def stack(clip="idle", file="builtin:mannequin", height=None):
    """One of the mannequin's clips on that character, then the reach and grab stages."""
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin", "mannequin")
    if height:
        graph.set_asset("mannequin", height=height)
    graph.set_character("mannequin" if file == "builtin:mannequin" else graph.add_asset(file))
    graph.add_node("clip", "body", asset="mannequin", clip=clip)
    graph.add_node("subgraph", "reach", file="builtin:stack/reach", inputs={"body": {"node": "body"}})
    graph.add_node("subgraph", "grab", file="builtin:stack/grab", inputs={"body": {"node": "reach"}})
    graph.connect("grab")
    return graph


def pose(cast, **values):
    for name, value in values.items():
        cast.set(f"{'grab' if name.split('_')[1] in ('grasp', 'grip', 'held') else 'reach'}/{name}", value)
    cast.step(0)
    return cast


def at(cast, role):
    return cast.positions[..., cast.joints.index(cast.roles[role]), :]


def reachable(graph, side, count, seated=False, seed=0):
    """(count, 3) wrist positions of a stick figure with the body's measurements, which knows nothing of the solver.

    Its trunk is rigid. It bends forward up to 45°, or 85° in a squat or seated, leans 20° and turns 30°. Standing,
    the hips sink by up to half the legs' length, and go back a third as far as the shoulders go forward. The arm is
    from 45% to 98% straight, and points anywhere from 45° across the chest to 110° outward, at any elevation.
    Points in the floor, or within the resting shoulder, are left out.
    """
    body, random, outward = kt.Character(graph), np.random.default_rng(seed), 1 if side == "left" else -1
    hips, many = at(body, "hips"), 200_000
    arm, leg = (
        np.linalg.norm(np.diff([at(body, f"{side}_{part}") for part in parts], axis=0), axis=1).sum()
        for parts in (("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot"))
    )
    squat = random.beta(0.5, 0.5, many) * (not seated)
    bend = random.beta(0.5, 0.5, many) * (85 if seated else 45 + 40 * squat)
    angles = np.column_stack([random.uniform(-30, 30, many), bend, random.uniform(-20, 20, many)])
    trunk = Rotation.from_euler("YXZ", angles, degrees=True)
    upright = at(body, f"{side}_upper_arm") - hips
    shoulder = trunk.apply(upright)
    shift = np.column_stack([0 * squat, -0.5 * leg * squat, -(shoulder - upright)[:, 2] / 3 * (not seated)])
    round_, rise = np.radians(random.uniform(-45, 110, many)), np.arcsin(random.uniform(-1, 1, many))
    way = np.column_stack([outward * np.sin(round_) * np.cos(rise), np.sin(rise), np.cos(round_) * np.cos(rise)])
    span = arm * np.cbrt(random.uniform(0.45**3, 0.98**3, (many, 1)))
    wrists = hips + shift + shoulder + trunk.apply(way * span)
    wrists = wrists[(wrists[:, 1] > 0.05) & (np.linalg.norm(wrists - hips - upright, axis=1) > 0.3 * arm)]
    # One from each cell of a grid, so that the edges of the space count as much as its middle.
    cells = np.floor(wrists / (0.07 * arm)) @ [1, 1e3, 1e6]
    return wrists[random.permutation(np.unique(cells, return_index=True)[1])[:count]]


def reach_trial(graph, side, targets):
    """(N,) metres by which the wrist misses, and by which the feet move."""
    crowd = kt.Crowd(graph, len(targets))
    feet = [role for role in crowd.roles if role.endswith(("foot", "toes"))]
    before = [at(crowd, role) for role in feet]
    pose(crowd, **{f"{side}_reach": 1, f"{side}_reach_target": targets})
    slides = np.linalg.norm(np.subtract([at(crowd, role) for role in feet], before), axis=-1).max(axis=0)
    return np.linalg.norm(at(crowd, f"{side}_hand") - targets, axis=1), slides


def skin(character, side):
    """{digit or "hand": (V, 3)}: the skin's vertices in world space, each under the part that moves it most."""
    owners = np.array([""] * len(character.joints), object)
    for role, joint in character.roles.items():
        if role.startswith(side) and role.split("_")[1] in (*DIGITS, "hand"):
            owners[character.joints.index(joint)] = role.split("_")[1]
    owners = owners[character._simulation.program.skin.joints]
    parts = {}
    for mesh in character.meshes:
        names = owners[np.take_along_axis(mesh.joints, mesh.weights.argmax(axis=1)[:, None], 1)[:, 0]]
        for name in set(names) - {""}:
            own = names == name
            matrices = np.einsum("vw,vwab->vab", mesh.weights[own], character.skinning_matrices[mesh.joints[own]])
            points = np.einsum("vab,vb->va", matrices[:, :3, :3], mesh.vertices[own]) + matrices[:, :3, 3]
            parts[name] = np.vstack([parts.get(name, points[:0]), points])
    return parts


def take(character, side, grasp, shape, size):
    """Close the hand on a shape, as it best fits. Gives the solid in world space."""
    found = candidate_grasps(character._simulation.program.character, side, Solid(shape, size), grasp)
    fit = found.fit(found.costs.argmin())
    wrist, turn = hand_frame(pose(character, **fit.variables, **{f"{side}_grip": 1}), side)
    turn = Rotation.from_quat(turn) * Rotation.from_quat(fit.rotation).inv()
    return Solid(shape, size, wrist - turn.apply(fit.wrist), turn.as_quat())


def clearances(character, side, solid):
    """{digit or "hand": metres from its skin to the surface}, under 0 inside."""
    return {name: solid.distances(points).min() for name, points in skin(character, side).items()}
