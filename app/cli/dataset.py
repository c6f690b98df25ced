"""`kinetree bake --count`: a dataset."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt
from app.cli.options import parse_settings
from app.cli.progress import progress_bar
from graph_core.errors import counted

CountOption = Annotated[
    int | None, typer.Option(metavar="N", help="Write a dataset of this many samples into the folder OUT.")
]
SeedOption = Annotated[int | None, typer.Option(metavar="S", help="Of a dataset's random numbers; 0 if left out.")]
RecipeOption = Annotated[Path | None, typer.Option(metavar="FILE", help="What a dataset's samples are drawn from.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace another dataset that is in the folder.")]


def bake_dataset(
    file: str,
    folder: Path,
    count: int,
    seed: int,
    recipe_file: Path | None,
    timing: dict[str, float | None],
    settings: Sequence[str] | None,
    scheduler: str | None,
    force: bool,
) -> kt.Graph:
    """`timing` has the seconds and fps that stand in for the recipe's."""
    from graph_core.datasets import baking, recipes

    if not 1 <= count <= baking.MOST_SAMPLES:
        raise typer.BadParameter(f"it should be from 1 to {baking.MOST_SAMPLES:,}, not {count}", param_hint="--count")
    if folder.suffix.lower() in (".glb", ".bvh", ".npz"):
        raise typer.BadParameter(f'with --count, "{folder}" should be a folder', param_hint="--output")
    for name, (low, high) in {"seconds": (0, recipes.LONGEST), "fps": recipes.RATES}.items():
        if (value := timing[name]) is not None and not low <= value <= high:
            raise typer.BadParameter(f"for a dataset it is from {low:g} to {high:g}", param_hint=f"--{name}")
    graph = kt.load(file)
    program, held = graph._runnable().program, parse_settings(settings)
    data = recipes.read_recipe(recipe_file) if recipe_file else recipes.plain_recipe(graph._runnable())
    recipes.Recipe(data, str(recipe_file), program)  # so that the file is blamed for its own faults alone
    data |= {name: value for name, value in timing.items() if value is not None}
    if held:
        character = kt.Character(graph)
        for name, value in held.items():
            character.set(name, value)
        values = {name: character.get(name) for name in held}
        values = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in values.items()}
        data["variables"] = data.get("variables", {}) | values
    recipe = recipes.Recipe(data, "--set", program)
    with progress_bar() as progress:
        shards, kept, frames = baking.bake_dataset(graph, recipe, folder, count, seed, scheduler, force, progress)
    made = f"{counted(count, 'sample')} of {counted(frames, 'frame')}"
    print(f"{folder}: {made} in {counted(shards, 'shard')}" + f", {kept:,} kept from before" * bool(kept))
    return graph
