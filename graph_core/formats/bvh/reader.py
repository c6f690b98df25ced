"""A BVH file as an asset."""

import io
from pathlib import Path

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.formats.bvh import conventions, syntax
from graph_core.formats.names import distinct
from graph_core.motion import quaternions
from graph_core.motion.asset import Asset, UpAxis
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.storage import MEGABYTE, read_file

MAX_BYTES = 256 * MEGABYTE
# Scale channels multiply down a chain; past this their product would overflow a pose.
_MAX_GROWTH = 1e9

_Z_UP_TO_Y_UP = np.array([-np.sqrt(0.5), 0, 0, np.sqrt(0.5)])


def read_bvh(path: Path, scale: float | None = None, up: UpAxis | None = None) -> Asset:
    take = syntax.parse(_text(path), str(path))
    names = distinct([joint.name for joint in take.joints], range(len(take.joints)))
    parents = np.array([joint.parent for joint in take.joints])
    rest = Transforms(
        np.array([joint.offset for joint in take.joints]),
        np.tile(quaternions.IDENTITY, (len(names), 1)),
        np.ones((len(names), 3)),
    )
    frames = _frames(take, rest)
    _check_growth(path, take, frames)

    evidence = frames if len(take.values) else Transforms(*(track[None] for track in rest))
    scale = scale or conventions.find_scale(parents, evidence.translations)
    up = up or conventions.find_up(Skeleton(names, parents, rest), evidence)

    tips = {index: np.array(joint.tip) * scale for index, joint in enumerate(take.joints) if joint.tip is not None}
    skeleton = Skeleton(names, parents, _converted(rest, parents < 0, scale, up), tips)
    if not len(take.values):
        return Asset(skeleton, {}, scale=scale, up=up)
    clip = Clip(path.stem, skeleton, take.frame_time, _converted(frames, parents < 0, scale, up))
    return Asset(skeleton, {clip.name: clip}, scale=scale, up=up)


def _text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_file(path, MAX_BYTES)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise KinetreeError(f"{path}: line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def _frames(take: syntax.Take, rest: Transforms) -> Transforms:
    count = len(take.values)
    frames = Transforms(*(np.repeat(track[None], count, axis=0) for track in rest))
    for index, joint in enumerate(take.joints):
        rotation = quaternions.IDENTITY
        for column, channel in enumerate(joint.channels or (), start=joint.first_column):
            axis, values = "XYZ".index(channel[0]), take.values[:, column]
            if channel.endswith("rotation"):
                turn = np.zeros((count, 4))
                turn[:, axis], turn[:, 3] = np.sin(np.radians(values) / 2), np.cos(np.radians(values) / 2)
                rotation = turn if rotation is quaternions.IDENTITY else quaternions.multiply(rotation, turn)
            else:
                (frames.translations if channel.endswith("position") else frames.scales)[:, index, axis] = values
        frames.rotations[:, index] = rotation
    return frames


def _check_growth(path: Path, take: syntax.Take, frames: Transforms) -> None:
    growth = np.abs(frames.scales).max(axis=(0, 2), initial=1)
    for index, joint in enumerate(take.joints):
        growth[index] *= growth[joint.parent] if joint.parent >= 0 else 1
        if growth[index] > _MAX_GROWTH:
            raise KinetreeError(
                f'{path}: line {joint.line}: scale channels enlarge joint "{joint.name}" '
                f"by more than the limit of {_MAX_GROWTH:,.0f} times"
            )


def _converted(pose: Transforms, roots: np.ndarray, scale: float, up: UpAxis) -> Transforms:
    """`pose` in metres and Y up."""
    translations, rotations = pose.translations * scale, pose.rotations
    if up == "z":
        rotations = rotations.copy()
        translations[..., roots, :] = translations[..., roots, :][..., [0, 2, 1]] * [1, 1, -1]
        rotations[..., roots, :] = quaternions.multiply(_Z_UP_TO_Y_UP, rotations[..., roots, :])
    return Transforms(translations, rotations, pose.scales)
