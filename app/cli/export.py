"""`kinetree export`: a graph's clips as named animations."""

from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt
from app.cli.bake import tell_warnings
from graph_core.errors import counted, listing


def export(
    file: Annotated[str, typer.Argument(metavar="GRAPH", help="A graph, a motion file or builtin:NAME.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.glb", help="The file to write.")],
    clips: Annotated[
        list[str] | None,
        typer.Option(
            "--clip", metavar="NODE", help="A clip node, or a motion file's clip; all if left out. May be repeated."
        ),
    ] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Leave the root motion out.")] = False,
) -> None:
    """Write the character with its clip nodes as named animations."""
    if output.suffix.lower() != ".glb":
        raise typer.BadParameter(f'"{output}" should end in .glb', param_hint="--output")

    from graph_core.export.clips import export_clips, library

    graph = library(file) or kt.load(file, strict=False)
    names = export_clips(graph, output, clips or (), in_place)
    tell_warnings(graph)
    print(f"{output}: {counted(len(names), 'animation')}: {listing(names)}")
