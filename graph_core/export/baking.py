"""Motion as a GLB, BVH or NPZ file."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from graph_core.api.character import Character
from graph_core.errors import KinetreeError
from graph_core.export.recording import Recording
from graph_core.formats.bvh.writer import write_bvh
from graph_core.formats.gltf.writer import write_glb
from graph_core.motion.arrays import Floats
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.storage import replacing

SUFFIXES = (".glb", ".bvh", ".npz")
_POSED_AT_ONCE = 200_000  # joints x frames


def bake(
    character: Character,
    path: Path,
    count: int,
    fps: float,
    frames: Iterable[int] | None = None,
    step: Callable[[float], object] | None = None,
) -> None:
    """Play `count` frames from the present pose on. `frames` may stand in for `range(count)`, to show progress.

    `step` stands in for the character's own, as a world's does.
    """

    def played() -> Iterator[int]:
        for frame in range(count) if frames is None else frames:
            if frame:
                (step or character.step)(1 / fps)
            yield frame

    # The file is claimed first, so that a folder that can't be written is reported before the wait.
    with replacing(_checked(path)) as scratch:
        if path.suffix.lower() == ".glb":
            recording = Recording(character, fps, count)
            for _ in filter(None, played()):
                recording.follow(character, 1 / fps)
            write_glb(scratch, recording.body, [recording.clip(path.stem)])
        else:
            positions, rotations = (np.empty((count, len(character.joints), width)) for width in (3, 4))
            for frame in played():
                positions[frame], rotations[frame] = character.positions, character.rotations
            _write_world(scratch, character._skeleton, positions, rotations, fps)


def write_recording(recording: Recording, path: Path) -> None:
    with replacing(_checked(path)) as scratch:
        clip = recording.clip(path.stem)
        if path.suffix.lower() == ".glb":
            write_glb(scratch, recording.body, [clip])
            return
        skeleton, stride = clip.skeleton, _POSED_AT_ONCE // len(clip.skeleton.joints) + 1
        positions, rotations = (np.empty((clip.frame_count, len(skeleton.joints), width)) for width in (3, 4))
        for some in (slice(first, first + stride) for first in range(0, clip.frame_count, stride)):
            poses = Transforms(*(track[some] for track in clip.frames))
            positions[some], rotations[some] = skeleton.positions(poses), skeleton.rotations(poses)
        rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
        _write_world(scratch, skeleton, positions, rotations, recording.fps)


def _checked(path: Path) -> Path:
    if path.suffix.lower() not in SUFFIXES:
        raise KinetreeError(f"{path}: the name should end in .glb, .bvh or .npz")
    return path


def _write_world(path: Path, skeleton: Skeleton, positions: Floats, rotations: Floats, fps: float) -> None:
    """World positions (F, J, 3) in metres and rotations (F, J, 4), as BVH or NPZ."""
    if path.suffix.lower() == ".bvh":
        write_bvh(path, skeleton, positions, rotations, 1 / fps)
        return
    # Given a name, NumPy would add ".npz" to one that ends in ".NPZ".
    with path.open("wb") as file:
        times = np.arange(len(positions)) / fps
        np.savez(file, joints=np.array(skeleton.joints), times=times, positions=positions, rotations=rotations)
