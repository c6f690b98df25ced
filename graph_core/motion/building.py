"""Making a clip from a program's own arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.quaternions import IDENTITY
from graph_core.motion.skeleton import Skeleton, Transforms

_LARGEST = 1e6  # metres, or times a joint's size


def bare_skeleton(parents: Mapping[str, str | None], offsets: Any) -> Skeleton:
    """Joints with no rest rotation, from {joint: parent}. The first frame of `offsets` gives their places."""
    numbers: dict[str, int] = {}
    for joint, parent in parents.items():
        if not isinstance(joint, str) or not (parent is None or (isinstance(parent, str) and parent in numbers)):
            raise KinetreeError(f"joint {joint!r:.80} needs a name, and None or a joint listed before it as its parent")
        numbers[joint] = len(numbers)
    if not numbers:
        raise KinetreeError("a skeleton needs a joint")
    count = len(numbers)
    places = _track("translations", offsets, list(numbers), np.zeros((count, 3)))[0]
    rest = Transforms(places.copy(), np.tile(IDENTITY, (count, 1)), np.ones((count, 3)))
    return Skeleton(tuple(numbers), np.array([numbers.get(parent or "", -1) for parent in parents.values()]), rest)


def build_clip(name: Any, skeleton: Skeleton, tracks: Sequence[Any], fps: Any, curves: Any, markers: Any) -> Clip:
    """`tracks` are translations, rotations and scales: each None, an array, or {joint: array}."""
    if not isinstance(name, str) or not name:
        raise KinetreeError(f"a clip needs a name, not {name!r:.80}")
    rate = _numbers("fps", fps)
    if rate.ndim or not rate >= 1 / _LARGEST:
        raise KinetreeError(f"fps must be a number over 0, not {fps!r:.80}")
    if not isinstance(curves, Mapping) or not all(isinstance(key, str) for key in curves):
        raise KinetreeError("curves are given as {name: a value for each frame}")
    values = {key: _numbers(f'curve "{key}"', curve).reshape(-1) for key, curve in curves.items()}
    named = zip(Transforms._fields, tracks, skeleton.rest, strict=True)
    parts = [_track(what, given, skeleton.joints, rest) for what, given, rest in named]
    translations, rotations, scales, *curve_values = _same_length([*parts, *values.values()])
    sizes = np.linalg.norm(rotations, axis=-1, keepdims=True)
    for frame, joint, _ in np.argwhere(sizes < 1e-6):
        raise KinetreeError(
            f'rotations: frame {frame} of "{skeleton.joints[joint]}" is all zeros, which is no rotation'
        )
    try:
        moments = tuple(Moment(str(label), float(_numbers("a marker's time", time))) for label, time in markers)
    except (TypeError, ValueError):
        raise KinetreeError("markers are given as (name, seconds) pairs") from None
    frames = Transforms(translations, rotations / sizes, scales)
    return Clip(name, skeleton, 1 / float(rate), frames, dict(zip(values, curve_values, strict=True)), moments)


def _track(what: str, given: Any, joints: Sequence[str], rest: Floats) -> Floats:
    """(F, J, n), where F is 1 for what doesn't move."""
    width = rest.shape[1]
    if not isinstance(given, Mapping):
        track = rest if given is None else _numbers(what, given)
        if track.shape[-2:] != rest.shape or track.ndim > 3 or not track.size:
            raise KinetreeError(f"{what} must have the shape (frames, {len(rest)}, {width}), not {track.shape}")
        return track.reshape(-1, *rest.shape)
    for joint in given.keys() - set(joints):
        raise KinetreeError(f"{what}: {unknown('joint', joint, joints)}")
    columns = []
    for joint, still in zip(joints, rest, strict=True):
        column = _numbers(f'{what} of "{joint}"', given.get(joint, still))
        if column.shape[-1:] != (width,) or column.ndim > 2 or not column.size:
            raise KinetreeError(f'{what} of "{joint}" must have the shape (frames, {width}), not {column.shape}')
        columns.append(column.reshape(-1, width))
    return np.stack(_same_length(columns), axis=1)


def _same_length(tracks: Sequence[Floats]) -> list[Floats]:
    counts = {len(track) for track in tracks}
    if len(counts - {1}) > 1 or 0 in counts:
        raise KinetreeError(f"every track needs the same number of frames, or just one; these have {sorted(counts)}")
    return [np.broadcast_to(track, (max(counts), *track.shape[1:])).copy() for track in tracks]


def _numbers(what: str, given: Any) -> Floats:
    try:
        array = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        raise KinetreeError(f"{what} must be numbers, in rows of equal length") from None
    if not (np.abs(array) <= _LARGEST).all():
        raise KinetreeError(f"{what} can't be NaN, or further than {_LARGEST:g} from zero")
    return array
