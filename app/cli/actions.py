"""`kinetree plan` and `kinetree derive`: from an action script to its plan, and from a recording to a script."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import graph_core as kt
from app.cli.info import printable
from graph_core.storage import replacing

if TYPE_CHECKING:
    from graph_core.world.views import Record

_Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="OUT.xml", help="Left out, it is printed.")]
_Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def plan(
    script: Annotated[str, typer.Argument(metavar="SCRIPT", help="An action script or builtin:NAME.")],
    scene: Annotated[str | None, typer.Option("--scene", metavar="SCENE", help="A scene to check it against.")] = None,
    output: _Output = None,
    force: _Force = False,
) -> None:
    """Write an action script's plan, which can be edited and performed."""
    _check_output(output, force)
    _deliver(kt.plan_script(script if script.startswith("builtin:") else Path(script), objects_in(scene)), output)


def derive(
    events: Annotated[Path, typer.Argument(metavar="EVENTS", help="A file of interaction events.")],
    scene: Annotated[
        str | None, typer.Option("--scene", metavar="SCENE", help="Its scene, to place things relative to others.")
    ] = None,
    trajectories: Annotated[bool, typer.Option(help="Whether to keep the wrists' paths.")] = True,
    output: _Output = None,
    force: _Force = False,
) -> None:
    """Make an action script from a recording of what hands did to objects."""
    from graph_core.behaviour.actions.deriving import script
    from graph_core.behaviour.actions.event_files import read_recording
    from graph_core.behaviour.actions.reading import examine

    _check_output(output, force)
    things = objects_in(scene)
    text, warnings = script.derive(read_recording(events), things, trajectories)
    for warning in warnings:
        print(printable(f"{events}: warning: {warning}"), file=sys.stderr)
    _deliver(text, output)
    # It is written even so: an object's name is easier to mend in the script than in the recording.
    if problems := examine(text, things, str(output or "the script")).problems:
        raise kt.KinetreeError("\n".join(printable(str(problem)) for problem in problems))


def objects_in(scene: str | None) -> "dict[str, Record] | None":
    if scene is None:
        return None
    from graph_core.world.scene.scene import Scene
    from graph_core.world.scene.setup import refuse
    from graph_core.world.views import objects_of

    setup = Scene.open(scene).setup
    refuse(setup.problems)
    return objects_of(setup)


def _check_output(output: Path | None, force: bool) -> None:
    if output is not None and output.suffix.lower() != ".xml":
        raise kt.KinetreeError(f"{output}: the name of a script or a plan ends in .xml")
    if output is not None and os.path.lexists(output) and not force:
        raise kt.KinetreeError(f"{output}: it exists already; give --force to replace it")


def _deliver(text: str, output: Path | None) -> None:
    if output is None:
        typer.echo(text.encode(), nl=False)
        return
    with replacing(output) as scratch:
        scratch.write_bytes(text.encode())
    print(output)
