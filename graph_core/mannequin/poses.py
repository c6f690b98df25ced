"""Whole poses, for clips that are keyed pose to pose rather than curve by curve."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from graph_core.mannequin.anatomy import PAIRED
from graph_core.mannequin.curves import Curve, Keys, evaluate
from graph_core.mannequin.script import Plant, Script
from graph_core.motion.arrays import Floats

Pose = Mapping[str, float]  # by channel; one that is left out is 0


def varied(*poses: Pose) -> Pose:
    """The first pose, changed by each of the others in turn. Here `left_knee.flex` replaces `knee.flex`."""
    return {
        sided: value
        for pose in poses
        for channel, value in pose.items()
        for sided in ((f"left_{channel}", f"right_{channel}") if channel in PAIRED else (channel,))
    }


def between(first: Pose, second: Pose, share: float) -> Pose:
    a, b = varied(first), varied(second)
    return {channel: a.get(channel, 0) * (1 - share) + b.get(channel, 0) * share for channel in {**a, **b}}


def through(keys: Mapping[float, Pose]) -> dict[str, Curve]:
    """The curves that pass through each pose at its time."""
    poses = {at: varied(pose) for at, pose in keys.items()}
    return {channel: {at: pose.get(channel, 0) for at, pose in poses.items()} for channel in varied(*poses.values())}


def channels_at(script: Script, times: Floats) -> dict[str, Floats]:
    """(F,) for each keyed channel, every side on its own."""
    values: dict[str, Floats] = {}
    for name, curve in script.curves.items():
        for channel, lag in [(f"left_{name}", 0), (f"right_{name}", script.lag)] if name in PAIRED else [(name, 0)]:
            values[channel] = values.get(channel, 0) + evaluate(curve, times - lag, script.loop)
    return values


def pose_at(script: Script, time: float) -> Pose:
    return {channel: float(values[0]) for channel, values in channels_at(script, np.array([time])).items()}


def first_roll(plant: Plant) -> float:
    return float(evaluate(plant.roll, np.zeros(1), False)[0])


def backwards(script: Script) -> Script:
    """A script that stays in one place, played from its end to its start."""

    def flipped(curve: Curve) -> float | Keys:
        return {1 - at: value for at, value in curve.items()} if isinstance(curve, Mapping) else curve

    return replace(
        script,
        curves={channel: flipped(curve) for channel, curve in script.curves.items()},
        plants=tuple(replace(p, down=1 - p.up, up=1 - p.down, roll=flipped(p.roll)) for p in script.plants),
    )
