"""`kinetree perform`: a BML block or an action script, run to its end with no window."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import graph_core as kt
from app.cli.info import printable
from graph_core.errors import listing

if TYPE_CHECKING:
    from graph_core.behaviour.scripts import Script
    from graph_core.runtime.simulation import Event
    from graph_core.world.agent import Agent
    from graph_core.world.world import World

_TICK = 1 / 60
_LONGEST = 86_400  # seconds
_SHOWN = ("prediction", "bml", "action", "state", "warning")


def perform(
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="A scene file or builtin:NAME.")],
    script: Annotated[str, typer.Argument(metavar="SCRIPT", help="A BML block, an action script or builtin:NAME.")],
    character: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who performs; else the block's characterId, or the first.")
    ] = None,
    walk: Annotated[bool, typer.Option(help="Whether its feet may move.")] = True,
    feedback: Annotated[
        bool, typer.Option("--feedback", help="Print BML's feedback as XML, a message a line.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed always gives the same run.")] = 0,
    limit: Annotated[float, typer.Option(metavar="S", help="Give up after this many simulated seconds.")] = 600,
    record: Annotated[
        Path | None, typer.Option(metavar="EVENTS.json", help="Save what the hands did, for `kinetree derive`.")
    ] = None,
) -> None:
    """Run a BML block or an action script to its end, and print its events. A warning about it gives status 1."""
    if not 0 < limit <= _LONGEST:
        raise typer.BadParameter(f"it should be over 0 and up to {_LONGEST}, not {limit:g}", param_hint="--limit")

    from graph_core.behaviour.actions.event_files import write_recording
    from graph_core.behaviour.bml.behaviours.speech import NO_VOICE
    from graph_core.world.witness import Witness

    read, world = script_of(script), kt.load_scene(scene, seed)
    for problem in world.problems:
        typer.echo(printable(str(problem)), err=True)
    agent, sound = performer(world, read, character, scene), True
    agent._perform(read, walk)
    witness = record and Witness(agent)
    while agent.performing:
        if world.time >= limit:
            raise kt.KinetreeError(f"{script}: it has not ended after {limit:g} s; give a longer --limit")
        for event in world.step(_TICK):
            if event.kind in _SHOWN and event.character in (agent.name, None):
                _print(event, feedback)
                sound &= event.kind != "warning" or event.name == NO_VOICE
        if witness:
            witness.watch()
    if witness and record:
        write_recording(witness.recording, record)
    if not sound:
        raise typer.Exit(1)


def script_of(name: str) -> "Script":
    from graph_core.behaviour.scripts import Script

    return Script.of(name if name.startswith("builtin:") else Path(name))


def performer(world: "World", script: "Script", name: str | None, scene: str) -> "Agent":
    """The one that is named, or that the block names, or else the scene's first."""
    from graph_core.behaviour.scripts import block_in

    characters = world.characters
    if not characters:
        raise kt.KinetreeError(f"{scene}: it has no character to perform")
    if name is not None:
        try:
            return characters[name]
        except kt.KinetreeError as error:
            raise kt.KinetreeError(f"{scene}: it has {error}") from None
    block = block_in(script)
    if block and block.character in characters:
        return characters[block.character or ""]
    if block and block.character and len(characters) > 1:
        cause = f'the characterId "{block.character}" is none of {listing(characters)}; give --character'
        raise kt.KinetreeError(f"{script.name}: {cause}")
    return next(iter(characters.values()))


def _print(event: "Event", as_xml: bool) -> None:
    if as_xml and event.feedback:
        print(printable(event.feedback))
    elif not as_xml:
        words = "" if event.kind == "warning" else event.message
        print(printable(f"{event.time:8.3f}  {event.kind:<10}  {event.name}  {words}".rstrip()))
    if event.kind == "warning":
        print(printable(f"warning: {event.name}: {event.message}".removesuffix(": ")), file=sys.stderr)
