"""`kinetree pack`: a graph and its files in one folder."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt


def pack(
    file: Annotated[str, typer.Argument(metavar="GRAPH", help="A graph, a motion file or builtin:NAME.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Made if it doesn't exist.")],
    force: Annotated[bool, typer.Option("--force", help="Replace files of the same names in the folder.")] = False,
) -> None:
    """Copy a graph, the graphs that it includes and all their assets into one folder."""
    from graph_core.document.document import BUILTIN
    from graph_core.export import packing

    name = Path(file.removeprefix(BUILTIN)).stem + ".json"
    for warning in packing.pack(kt.load(file, strict=False)._document, name, output, force):
        print(f"warning: {warning}", file=sys.stderr)
    print(output / name)
