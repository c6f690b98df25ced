"""`kinetree new`: a locomotion graph from raw takes."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.info import printable
from graph_core.assets import MOTION_SUFFIXES
from graph_core.errors import KinetreeError
from graph_core.motion.asset import UpAxis


def new(
    takes: Annotated[list[str], typer.Argument(metavar="TAKE...", help="Motion files, or folders of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="GRAPH", help="The .json file to write.")],
    character: Annotated[
        str | None, typer.Option(metavar="FILE", help="A model to retarget onto, or builtin:mannequin.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the graph if it exists.")] = False,
    scale: Annotated[
        float | None, typer.Option(metavar="S", help="The takes' metres per file unit, if the one found is wrong.")
    ] = None,
    up: Annotated[
        UpAxis | None, typer.Option(case_sensitive=False, help="The takes' up axis, if the one found is wrong.")
    ] = None,
) -> None:
    """Build a graph with the variables speed, turn and strafe from raw takes."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    from graph_core.takes.making import make_graph, ranges_of

    _check_output(output, force)
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=1)

        def show(share: float, doing: str) -> None:
            bar.update(task, completed=share, description=printable(doing))

        made = make_graph(takes, character, scale=scale, up=up, progress=show)
    accounts = [printable(str(outcome)) for outcome in sorted(made.outcomes, key=lambda outcome: not outcome.nodes)]
    if made.graph is None:
        raise KinetreeError("\n".join([*accounts, f"{output}: not written, as no take gives a forward gait"]))
    # The takes may have been slow to read, and a file may have come meanwhile.
    _check_output(output, force)
    made.graph.save(output)

    ranges = [f"  {line}" for line in ranges_of(made.graph)]
    wrote = f"Wrote {output}: {len(made.graph.to_dict()['nodes'])} nodes, played by {made.character}"
    print("\n".join([*accounts, "", *map(printable, (*made.notes, wrote)), *ranges]))


def _check_output(output: Path, force: bool) -> None:
    if os.path.isdir(output):
        raise KinetreeError(f"{output}: this is a folder; name a file, such as {output / 'locomotion.json'}")
    if output.suffix.lower() in MOTION_SUFFIXES:
        raise KinetreeError(f"{output}: that is the name of a motion file; a graph's ends in .json")
    if os.path.lexists(output) and not force:
        raise KinetreeError(f"{output}: it exists already; give --force to replace it")
