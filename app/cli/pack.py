"""`kinetree pack`: a graph or a scene, and its files, in one folder."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt


def pack(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A graph, a scene, a motion file or builtin:NAME.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Made if it doesn't exist.")],
    force: Annotated[bool, typer.Option("--force", help="Replace files of the same names in the folder.")] = False,
) -> None:
    """Copy a graph or a scene, the graphs that it uses and all their assets into one folder."""
    from graph_core.document.document import BUILTIN
    from graph_core.export import packing
    from graph_core.world.scene.assembly import self_contained
    from graph_core.world.scene.files import file_fields, is_scene, read_scene, write_scene

    name = Path(file.removeprefix(BUILTIN)).stem + ".json"
    if is_scene(file):
        scene = self_contained(read_scene(file))
        warnings = packing.pack_scene(scene, file_fields(scene), write_scene, name, output, force)
    else:
        warnings = packing.pack(kt.load(file, strict=False)._document, name, output, force)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(output / name)
