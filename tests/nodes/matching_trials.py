"""Motion matching on real takes, and its measures. The benchmark prints them."""

from typing import NamedTuple

import numpy as np

import graph_core as kt
from graph_core.motion import measures
from graph_core.motion.clip import Clip
from tests.rigs import TICK, var

AXES = ("speed", "turn", "strafe")
TAKES = ("idle", "walk*", "run*", "stand_to_*", "side_step_*")
STANDING = (0.09, 0.027) * 2  # the actor's ankles and toes


def matcher(folder):
    graph = kt.Graph()
    files = [file for pattern in TAKES for file in sorted(folder.glob(f"{pattern}.bvh")) if "crouch" not in file.name]
    takes = [{"asset": graph.add_asset(file)} for file in files]
    for name in AXES:
        graph.add_variable(name)
    graph.connect(graph.add_node("motion_matching", takes=takes, mirror=True, **{name: var(name) for name in AXES}))
    return graph


class Trial(NamedTuple):
    """Each has a first axis of settings."""

    delivered: np.ndarray  # (n, 3) mean speed, turn and strafe
    skate: np.ndarray
    pop: np.ndarray


def hold(graph, settings, seconds=10, settling=3):
    """Ask for each of (n, 3) `settings` from standing, and measure after it has had time to settle."""
    crowd = kt.Crowd(graph, len(settings))
    feet = [
        crowd.joints.index(crowd.roles[f"{side}_{part}"]) for side in ("left", "right") for part in ("foot", "toes")
    ]
    for name, values in zip(AXES, np.transpose(settings), strict=True):
        crowd.set(name, values)
    frames = [
        (crowd.step(TICK), crowd.positions, crowd.position, crowd.heading, *crowd.root_delta)[1:]
        for _ in range(round((settling + seconds) / TICK))
    ]
    positions, places, headings, travel, turn = (np.stack(part, axis=1) for part in zip(*frames, strict=True))
    after = slice(round(settling / TICK), None)
    delivered = np.stack([travel[:, after, 2], turn[:, after], travel[:, after, 0]], axis=-1).mean(axis=1) / TICK
    allowed = np.maximum(np.max([_jolts(op.clip, crowd._skeleton) for op in _clips(crowd)], axis=0), 0.02)
    own = [measures.in_own_frame(*each) for each in zip(positions, places, headings, strict=True)]
    return Trial(
        delivered,
        np.array([measures.foot_skate(each[after], TICK, feet, STANDING) for each in positions]),
        np.array([(measures.second_differences(each) / allowed).max() for each in own]),
    )


def _clips(crowd):
    return crowd._compilation.outputs["motion_matching"].clips()


def _jolts(prepared, skeleton):
    clip = Clip("take", skeleton, prepared.duration / (len(prepared.path) - 1), prepared.frames)
    return measures.second_differences(skeleton.positions(clip.sample(np.arange(0, prepared.duration, TICK)))).max(
        axis=0
    )
