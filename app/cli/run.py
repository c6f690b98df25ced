"""`kinetree run`: a scene with no window."""

from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt
from app.cli.info import printable

_LONGEST = 86_400  # seconds
_TICKS = 60  # a second
_TICKS_A_PLACE = 6


def run(
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="A scene file or builtin:NAME.")],
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to simulate.")],
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed always gives the same run.")] = 0,
    log: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder for the CSV tables.")] = None,
) -> None:
    """Simulate a scene, and log paths, sightings, memory and rule strengths as CSV."""
    if not 0 <= seconds <= _LONGEST:
        raise typer.BadParameter(f"it should be from 0 to {_LONGEST}, not {seconds:g}", param_hint="--seconds")

    from rich.console import Console
    from rich.progress import track

    from graph_core.world.logbook import logbook

    world, console, ticks = kt.load_scene(scene, seed), Console(stderr=True), round(seconds * _TICKS)
    for problem in world.problems:
        typer.echo(printable(str(problem)), err=True)
    told: Counter[tuple[object, str]] = Counter()
    with nullcontext() if log is None else logbook(world, log) as book:
        for tick in track(range(ticks), "Running", console=console, transient=True, disable=not console.is_terminal):
            if book and tick % _TICKS_A_PLACE == 0:
                book.places()
            start = world.time
            events = world.step(1 / _TICKS)
            told.update((event.character, event.kind) for event in events)
            if book:
                book.tick(events, start)
        if book:
            book.places()
    for name, character in world.characters.items():
        x, _, z = character.position.round(2) + 0.0
        counts = f"arrivals {told[name, 'arrived']}, warnings {told[name, 'warning']}"
        print(printable(f"{name}: at ({x:.2f}, {z:.2f}), remembers {len(character.memory)}, {counts}"))
    print(f"{scene}: {world.time:.2f} s" + ("" if log is None else f", logged in {log}"))
