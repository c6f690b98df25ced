"""`kinetree bake`: a graph's motion as a file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt
from app.cli.dataset import CountOption, ForceOption, RecipeOption, SeedOption, bake_dataset
from app.cli.info import printable
from app.cli.options import GroundName, GroundOption, SchedulerOption, SetOption, apply_settings
from graph_core.formats.bvh.syntax import MAX_JOINT_FRAMES

_LONGEST = 86_400  # seconds
_RATES = (0.001, 10_000)  # frames a second
_MOST_FRAMES = 1_000_000


def bake(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A graph, a motion file or builtin:NAME.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A .glb, .bvh or .npz file; with --count, a folder.")
    ],
    seconds: Annotated[float | None, typer.Option(metavar="S", help="How long to play.")] = None,
    fps: Annotated[float | None, typer.Option(metavar="F", help="Frames a second.")] = None,
    settings: SetOption = None,
    ground: GroundOption = GroundName.FLAT,
    count: CountOption = None,
    seed: SeedOption = None,
    recipe: RecipeOption = None,
    scheduler: SchedulerOption = None,
    force: ForceOption = False,
) -> None:
    """Play a graph and write round(S x F) + 1 frames, from time 0, with root motion. Or, with --count, a dataset."""
    if count is not None:
        if ground is not GroundName.FLAT:
            raise typer.BadParameter("a dataset is made on flat ground", param_hint="--ground")
        timing = {"seconds": seconds, "fps": fps}
        tell_warnings(bake_dataset(file, output, count, seed or 0, recipe, timing, settings, scheduler, force))
        return
    for option, given in {
        "--seed": seed,
        "--recipe": recipe,
        "--scheduler": scheduler,
        "--force": force or None,
    }.items():
        if given is not None:
            raise typer.BadParameter("it is for a dataset, so give --count too", param_hint=option)
    if seconds is None or fps is None:
        raise typer.BadParameter("it is needed, and is missing", param_hint="--seconds" if seconds is None else "--fps")
    if output.suffix.lower() not in (".glb", ".bvh", ".npz"):
        raise typer.BadParameter(f'"{output}" should end in .glb, .bvh or .npz', param_hint="--output")
    if not 0 <= seconds <= _LONGEST:
        raise typer.BadParameter(f"it should be from 0 to {_LONGEST}, not {seconds:g}", param_hint="--seconds")
    if not _RATES[0] <= fps <= _RATES[1]:
        raise typer.BadParameter(f"it should be from {_RATES[0]} to {_RATES[1]}, not {fps:g}", param_hint="--fps")
    count = round(seconds * fps) + 1
    _check_count(count, _MOST_FRAMES, "")

    from rich.console import Console
    from rich.progress import track

    from graph_core.export import baking
    from graph_core.export.sources import refuse_overwriting

    graph = kt.load(file)
    refuse_overwriting(graph, output)
    character = kt.Character(graph)
    joints = len(character.joints)
    _check_count(count, MAX_JOINT_FRAMES // joints, f" for {joints} joints")
    apply_settings(character, settings, ground)
    console = Console(stderr=True)
    frames = track(range(count), "Baking", console=console, transient=True, disable=not console.is_terminal)
    baking.bake(character, output, count, fps, frames)
    tell_warnings(graph)
    print(f"{output}: {count} frame{'s' * (count > 1)} of {joints} joint{'s' * (joints > 1)}")


def tell_warnings(graph: kt.Graph) -> None:
    """A missing texture or a wrong scale in an asset is in the written file too."""
    for problem in graph.problems:
        if problem.subject == "asset" and problem.severity == "warning":
            print(f"warning: {printable(problem.cause)}", file=sys.stderr)


def _check_count(count: int, limit: int, reason: str) -> None:
    if count > limit:
        raise typer.BadParameter(
            f"{count:,} frames is over the limit of {limit:,}{reason}", param_hint="--seconds and --fps"
        )
