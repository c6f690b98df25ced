"""`kinetree bake`: a graph's motion as a file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import graph_core as kt
from app.cli.dataset import CountOption, ForceOption, RecipeOption, SeedOption, bake_dataset
from app.cli.info import printable
from app.cli.options import GroundName, GroundOption, SchedulerOption, SetOption, apply_settings
from app.cli.replays import GraphOption, Replaying
from graph_core.errors import counted, listing
from graph_core.formats.bvh.syntax import MAX_JOINT_FRAMES

if TYPE_CHECKING:
    from graph_core.world.agent import Agent
    from graph_core.world.world import World

_LONGEST = 86_400  # seconds
_RATES = (0.001, 10_000)  # frames a second
_MOST_FRAMES = 1_000_000


def bake(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A graph, a scene, a replay, a motion file or builtin:NAME.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A .glb, .bvh or .npz file; with --count, a folder.")
    ],
    seconds: Annotated[float | None, typer.Option(metavar="S", help="How long to play.")] = None,
    fps: Annotated[float | None, typer.Option(metavar="F", help="Frames a second.")] = None,
    settings: SetOption = None,
    ground: GroundOption = GroundName.FLAT,
    who: Annotated[
        str | None, typer.Option("--character", metavar="NAME", help="Whose motion to write, of those in a scene.")
    ] = None,
    through: GraphOption = None,
    count: CountOption = None,
    seed: SeedOption = None,
    recipe: RecipeOption = None,
    scheduler: SchedulerOption = None,
    force: ForceOption = False,
) -> None:
    """Play a graph and write round(S x F) + 1 frames, from time 0, with root motion. Or, with --count, a dataset."""
    from graph_core.world.scene.files import is_scene

    if in_scene := is_scene(file):
        if count is not None:
            raise typer.BadParameter("a dataset is made from a graph, and this is a scene", param_hint="--count")
        if ground is not GroundName.FLAT:
            raise typer.BadParameter("a scene has its own ground", param_hint="--ground")
    elif who is not None:
        raise typer.BadParameter(f"it is for a scene, and {file} is none", param_hint="--character")
    if count is not None:
        if ground is not GroundName.FLAT:
            raise typer.BadParameter("a dataset is made on flat ground", param_hint="--ground")
        if through is not None:
            raise typer.BadParameter("it is for a replay, not a dataset", param_hint="--graph")
        timing = {"seconds": seconds, "fps": fps}
        tell_warnings(bake_dataset(file, output, count, seed or 0, recipe, timing, settings, scheduler, force))
        return
    for option, given in {
        "--seed": None if in_scene else seed,
        "--recipe": recipe,
        "--scheduler": scheduler,
        "--force": force or None,
    }.items():
        if given is not None:
            raise typer.BadParameter("it is for a dataset, so give --count too", param_hint=option)
    if replaying := Replaying.of(file, through, settings, ground):
        seconds, fps = replaying.length(seconds), replaying.player.fps if fps is None else fps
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

    world = kt.load_scene(file, seed or 0) if in_scene else None
    actor = _chosen(world, who) if world else None
    graph = actor._mind.part.graph if actor else replaying.graph if replaying else kt.load(file)
    refuse_overwriting(graph, output)
    if world:
        _refuse_overwriting_scene(world, output)
    character = replaying.player if replaying else actor or kt.Character(graph)
    if replaying:
        replaying.player.one_skeleton = True
    joints = len(character.joints)
    _check_count(count, MAX_JOINT_FRAMES // joints, f" for {joints} joints")
    apply_settings(character, settings, ground)
    console = Console(stderr=True)
    frames = track(range(count), "Baking", console=console, transient=True, disable=not console.is_terminal)
    baking.bake(character, output, count, fps, frames, world.step if world else None)
    tell_warnings(graph)
    if replaying:
        replaying.tell_warnings(seconds)
    print(f"{output}: {counted(count, 'frame')} of {counted(joints, 'joint')}")


def _chosen(world: "World", name: str | None) -> "Agent":
    names = list(world.characters)
    if not names:
        raise kt.KinetreeError("the scene has no character to bake")
    if name is None and len(names) > 1:
        raise typer.BadParameter(f"a file holds one character; choose from {listing(names)}", param_hint="--character")
    return world.characters[names[0] if name is None else name]


def _refuse_overwriting_scene(world: "World", output: Path) -> None:
    from graph_core.export.sources import refuse_overwriting
    from graph_core.world.scene.files import file_fields

    setup = world._stage.setup
    for graph in setup.sources.graphs.values():
        refuse_overwriting(graph, output)
    for path in file_fields(setup.document):
        if Path(setup.document.locate(setup.document.at(path))).resolve() == output.resolve():
            raise kt.KinetreeError(f'{output}: this is the file of the scene\'s "{path[1]}"; choose another name')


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
