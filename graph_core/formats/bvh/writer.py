"""Poses as a BVH file, whose zero rotations are the skeleton's rest pose."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from graph_core.formats.bvh import conventions
from graph_core.formats.names import distinct
from graph_core.motion import quaternions
from graph_core.motion.angles import wrapped_radians
from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.skeleton import Skeleton, Transforms

# A translation that stays within this many metres is written as an OFFSET alone.
_FIXED = 1e-5
_DEEPEST_INDENT = 32


def write_bvh(path: Path, skeleton: Skeleton, positions: Floats, rotations: Floats, frame_time: float) -> None:
    """Write world-space `positions` (F, J, 3) in metres and `rotations` (F, J, 4).

    BVH has no scale, so working from world space folds each joint's scale into its children's translations.
    For an atomic save, take `path` from `storage.replacing`.
    """
    if np.count_nonzero(skeleton.parents < 0) > 1:
        skeleton, positions, rotations = _under_one_root(skeleton, positions, rotations)
    roots = skeleton.parents < 0
    at_rest = skeleton.matrices(skeleton.rest)
    translations, angles = _relative_to_parents(skeleton, positions, rotations)
    moves = roots | (np.ptp(translations, axis=0).max(axis=-1) > _FIXED)
    # Some readers add position channels to the OFFSET, and others put them in its place. They agree only on zero.
    offsets = np.where(moves[:, None], 0, translations[0])
    tips = {joint: at_rest[joint, :3, :3] @ tip for joint, tip in skeleton.tips.items()}

    # Centimetres are the custom, but a body of unusual size needs a unit that a reader will take it to have.
    order = skeleton.depth_first()
    parents = np.where(roots[order], -1, np.argsort(order)[skeleton.parents[order]])
    written = translations[:, order]
    unit = next((unit for unit in (0.01, 1.0) if conventions.find_scale(parents, written / unit) == unit), 0.001)

    columns = np.repeat(np.stack([moves[order], np.ones_like(moves)], axis=-1), 3, axis=-1)
    table = np.concatenate([written / unit, angles[:, order]], axis=-1)[:, columns]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        header = _hierarchy(skeleton, order, offsets / unit, moves, {joint: tip / unit for joint, tip in tips.items()})
        file.writelines(f"{line}\n" for line in header)
        file.write(f"MOTION\nFrames: {len(table)}\nFrame Time: {frame_time:.12f}\n")
        np.savetxt(file, table.round(6) + 0.0, fmt="%.6f")


def _under_one_root(skeleton: Skeleton, positions: Floats, rotations: Floats) -> tuple[Skeleton, Floats, Floats]:
    """With a joint at the origin above all the roots, since most readers take only one."""
    *_, name = distinct([*skeleton.joints, "Armature"], range(len(skeleton.joints) + 1))
    still = np.zeros(3), quaternions.IDENTITY, np.ones(3)
    rest = Transforms(*(np.vstack([row, track]) for row, track in zip(still, skeleton.rest, strict=True)))
    tips = {joint + 1: tip for joint, tip in skeleton.tips.items()}
    joined = Skeleton((name, *skeleton.joints), np.append(-1, skeleton.parents + 1), rest, tips)
    return joined, np.insert(positions, 0, still[0], axis=1), np.insert(rotations, 0, still[1], axis=1)


def _relative_to_parents(skeleton: Skeleton, positions: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Translations, and Z X Y angles in degrees, each (F, J, 3), in frames that are the world's in the rest pose."""
    from_rest = quaternions.multiply(rotations, quaternions.inverse(skeleton.rotations(skeleton.rest)))
    from_rest /= np.linalg.norm(from_rest, axis=-1, keepdims=True)
    translations, angles = np.empty(positions.shape), np.empty(positions.shape)
    for joint, parent in enumerate(skeleton.parents):
        undo = quaternions.inverse(from_rest[:, parent]) if parent >= 0 else quaternions.IDENTITY
        origin = positions[:, parent] if parent >= 0 else 0
        translations[:, joint] = quaternions.rotate(undo, positions[:, joint] - origin)
        angles[:, joint] = _zxy_angles(quaternions.multiply(undo, from_rest[:, joint]))
    return translations, angles


def _zxy_angles(rotations: Floats) -> Floats:
    """(F, 3) degrees, unwrapped over time so that a program which interpolates them doesn't spin the joint."""
    x, y, z, w = rotations.T
    # Half the sum and half the difference of the outer angles. In gimbal lock one is arbitrary and has no effect.
    half_sum, half_difference = np.arctan2(z + y, w + x), np.arctan2(z - y, w - x)
    middle = 2 * np.arctan2(np.hypot(w + x, z + y), np.hypot(w - x, z - y)) - np.pi / 2
    angles = np.stack([half_sum + half_difference, middle, half_sum - half_difference], axis=-1)
    return np.degrees(np.unwrap(wrapped_radians(angles), axis=0))


def _hierarchy(
    skeleton: Skeleton, order: list[int], offsets: Floats, moves: Flags, tips: dict[int, Floats]
) -> Iterator[str]:
    opened: list[int] = []
    inner = set(skeleton.parents.tolist())

    def indented(*lines: str) -> list[str]:
        return ["\t" * min(len(opened), _DEEPEST_INDENT) + line for line in lines]

    def close_down_to(parent: int) -> Iterator[str]:
        while opened and opened[-1] != parent:
            if opened[-1] not in inner:
                yield from indented("End Site", "{", "\t" + _offset(tips.get(opened[-1], np.zeros(3))), "}")
            opened.pop()
            yield from indented("}")

    yield "HIERARCHY"
    for joint in order:
        yield from close_down_to(skeleton.parents[joint])
        name = re.sub(r"[{}\r\n]", "_", skeleton.joints[joint])
        yield from indented(f"{'JOINT' if opened else 'ROOT'} {name}", "{")
        opened.append(joint)
        channels = "6 Xposition Yposition Zposition" if moves[joint] else "3"
        yield from indented(_offset(offsets[joint]), f"CHANNELS {channels} Zrotation Xrotation Yrotation")
    yield from close_down_to(-1)


def _offset(vector: Floats) -> str:
    return "OFFSET {:.6f} {:.6f} {:.6f}".format(*vector.round(6) + 0.0)
