"""`kinetree bake`: a graph's motion as a file."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import graph_core as kt
from app.cli.options import SetOption, apply_settings
from graph_core.formats.bvh.syntax import MAX_JOINT_FRAMES
from graph_core.formats.bvh.writer import write_bvh
from graph_core.motion.arrays import Floats
from graph_core.motion.skeleton import Skeleton
from graph_core.storage import replacing

_LONGEST = 86_400  # seconds
_RATES = (0.001, 10_000)  # frames a second
_MOST_FRAMES = 1_000_000


def bake(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A graph, a motion file or builtin:NAME.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .bvh or .npz file.")],
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to play.")],
    fps: Annotated[float, typer.Option(metavar="F", help="Frames a second.")],
    settings: SetOption = None,
) -> None:
    """Play a graph and write round(S x F) + 1 frames, from time 0, with root motion."""
    kind = output.suffix.lower()
    if kind not in (".bvh", ".npz"):
        raise typer.BadParameter(f'"{output}" should end in .bvh or .npz', param_hint="--output")
    if not 0 <= seconds <= _LONGEST:
        raise typer.BadParameter(f"it should be from 0 to {_LONGEST}, not {seconds:g}", param_hint="--seconds")
    if not _RATES[0] <= fps <= _RATES[1]:
        raise typer.BadParameter(f"it should be from {_RATES[0]} to {_RATES[1]}, not {fps:g}", param_hint="--fps")
    count = round(seconds * fps) + 1
    _check_count(count, _MOST_FRAMES, "")

    character = kt.Character(kt.load(file))
    skeleton = character._skeleton
    _check_count(count, MAX_JOINT_FRAMES // len(skeleton.joints), f" for {len(skeleton.joints)} joints")
    apply_settings(character, settings)
    # The file is claimed first, so that a folder that can't be written is reported before the wait.
    with replacing(output) as scratch:
        positions, rotations = _play(character, count, fps)
        if kind == ".bvh":
            write_bvh(scratch, skeleton, positions, rotations, 1 / fps)
        else:
            _write_npz(scratch, skeleton, positions, rotations, fps)
    print(f"{output}: {count} frame{'s' * (count > 1)} of {len(skeleton.joints)} joints")


def _check_count(count: int, limit: int, reason: str) -> None:
    if count > limit:
        raise typer.BadParameter(
            f"{count:,} frames is over the limit of {limit:,}{reason}", param_hint="--seconds and --fps"
        )


def _play(character: "kt.Character", count: int, fps: float) -> tuple[Floats, Floats]:
    """World positions (F, J, 3) in metres and rotations (F, J, 4)."""
    from rich.console import Console
    from rich.progress import track

    joints = len(character.joints)
    positions, rotations = np.empty((count, joints, 3)), np.empty((count, joints, 4))
    console = Console(stderr=True)
    for frame in track(range(count), "Baking", console=console, transient=True, disable=not console.is_terminal):
        if frame:
            character.step(1 / fps)
        positions[frame], rotations[frame] = character.positions, character.rotations
    return positions, rotations


def _write_npz(path: Path, skeleton: Skeleton, positions: Floats, rotations: Floats, fps: float) -> None:
    # Given a name, NumPy would add ".npz" to one that ends in ".NPZ".
    with path.open("wb") as file:
        times = np.arange(len(positions)) / fps
        np.savez(file, joints=np.array(skeleton.joints), times=times, positions=positions, rotations=rotations)
