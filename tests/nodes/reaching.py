"""Random reachable targets for the IK nodes, and limits measured with scipy. The benchmark runs these at full size."""

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.motion.limits import Limit

BALL = {"swing": 45, "twist": [-30, 30]}
SPINE = dict.fromkeys(("spine", "chest", "upper_chest", "left_shoulder"), BALL | {"swing": 20})
CHAINS = {
    "an arm, default limits": {"root": "left_upper_arm", "tip": "left_hand"},
    "a leg to the toes, default limits": {"root": "right_upper_leg", "tip": "right_toes"},
    "spine to finger, default limits": {"root": "spine", "tip": "right_index_3"},
    "spine to hand, cones and a hinge": {
        "root": "spine",
        "tip": "left_hand",
        "limits": SPINE | {"left_upper_arm": BALL | {"swing": 80}, "left_lower_arm": {"bend": [0, 140]}},
    },
    "an arm, cones": {
        "root": "left_shoulder",
        "tip": "left_hand",
        "limits": dict.fromkeys(("left_shoulder", "left_upper_arm", "left_lower_arm"), BALL),
    },
    "spine to hand, no limits": {"root": "spine", "tip": "left_hand", "limits": {}},
}


def reacher(kind, character="builtin:mannequin", clip="idle", **fields):
    """The mannequin's clip under one node, whose target is the variable `target`."""
    graph = kt.Graph()
    graph.add_asset(character)
    graph.add_variable("target", "vector")
    source = graph.add_node("clip", asset="builtin:mannequin", clip=clip)
    graph.connect(graph.add_node(kind, "ik", **{"pose": {"node": source}, "target": {"var": "target"}} | fields))
    return graph


def misses(crowd, tip, targets):
    crowd.set("target", targets)
    crowd.step(0)
    return np.linalg.norm(crowd.positions[:, tip] - targets, axis=1)


def two_bone_trial(tip, count):
    crowd, rng = kt.Crowd(reacher("two_bone_ik", tip=tip), count), np.random.default_rng(0)
    root, middle, end = crowd.positions[0, list(chain_of(crowd).joints)]
    a, b = np.linalg.norm([middle - root, end - middle], axis=1)
    distances = np.append(rng.uniform(abs(a - b), a + b, count - 2), [abs(a - b), a + b])
    targets = root + Rotation.random(count, rng=rng).apply([0, 0, 1]) * distances[:, None]
    return misses(crowd, crowd.joints.index(tip), targets)


def chain_of(crowd):
    return next(iter(crowd._simulation.program.stages.values())).details


def chain_trial(name, count, character="builtin:mannequin"):
    """Each target's miss in metres, and the most in degrees by which any limit is passed."""
    crowd, rng = kt.Crowd(reacher("ccd_ik", character, **CHAINS[name]), count), np.random.default_rng(0)
    chain, skeleton = chain_of(crowd), crowd._skeleton
    pose = [np.array(part) for part in (crowd.local_translations, crowd.local_rotations, crowd.local_scales)]
    for joint in chain.joints[:-1]:
        if joint in chain.limits or not chain.limits:
            pose[1][:, joint] = random_turns(chain.limits.get(joint), count, rng).as_quat()
    part, kept = skeleton.branches_to(chain.joints)
    targets = part.positions(type(skeleton.rest)(*(track[:, kept] for track in pose)))[:, -1]
    return misses(crowd, chain.joints[-1], targets), excess(chain, crowd.local_rotations)


def random_turns(limit: Limit | None, count, rng):
    if limit is None:
        return Rotation.random(count, rng=rng)
    if limit.hinge is None:
        axes = np.cross(limit.bone, rng.normal(size=(count, 3)))
        swings = axes / np.linalg.norm(axes, axis=1, keepdims=True) * limit.swing * np.sqrt(rng.random((count, 1)))
    else:
        swings = limit.hinge * rng.uniform(*limit.bend, (count, 1))
    twists = limit.bone * rng.uniform(*limit.twist, (count, 1))
    return (
        Rotation.from_quat(limit.centre.copy())
        * Rotation.from_rotvec(swings, True)
        * Rotation.from_rotvec(twists, True)
    )


def excess(chain, rotations):
    over = [0.0]
    for joint, limit in chain.limits.items():
        turn = Rotation.from_quat(limit.centre.copy()).inv() * Rotation.from_quat(rotations[:, joint].copy())
        pointing = turn.apply(limit.bone)
        if limit.hinge is None:
            axes = np.cross(limit.bone, pointing)
            angles = np.arctan2(np.linalg.norm(axes, axis=1), pointing @ limit.bone)
            axes, span = axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-12), (0, limit.swing)
        else:
            flat = limit.bone - limit.hinge * (limit.bone @ limit.hinge)
            axes, span = limit.hinge, limit.bend
            angles = np.arctan2(np.cross(flat, pointing) @ limit.hinge, pointing @ flat)
        rest = (Rotation.from_rotvec(axes * angles[:, None]).inv() * turn).as_rotvec(degrees=True)
        twists = rest @ limit.bone
        over += [np.linalg.norm(rest - twists[:, None] * limit.bone, axis=1).max()]
        for values, (low, high) in ((np.degrees(angles), span), (twists, limit.twist)):
            over += [low - values.min(), values.max() - high]
    return max(over)
