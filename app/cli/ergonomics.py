"""`kinetree ergonomics`: one action script, performed by bodies of several heights."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

import graph_core as kt
from app.cli.info import printable
from app.cli.perform import performer, script_of

if TYPE_CHECKING:
    from graph_core.world.ergonomics import Trial


def ergonomics(
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="A scene file or builtin:NAME.")],
    script: Annotated[str, typer.Argument(metavar="SCRIPT", help="An action script, a plan or builtin:NAME.")],
    heights: Annotated[
        str, typer.Option(metavar="LIST", help="Metres: 1.55,1.75 or FROM:TO:STEP, from 1 to 2.5.")
    ] = "1.45:2.05:0.1",
    character: Annotated[str | None, typer.Option(metavar="NAME", help="Who performs; else the first.")] = None,
    walk: Annotated[bool, typer.Option(help="Whether its feet may move.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Run an action script over a range of heights, and report who can't reach what. Anything found gives status 1."""
    from rich.console import Console
    from rich.progress import track

    from graph_core.world.ergonomics import heights_in, trial
    from graph_core.world.scene.scene import Scene

    try:
        chosen = heights_in(heights)
    except kt.KinetreeError as error:
        raise typer.BadParameter(str(error), param_hint="--heights") from None
    read, console = script_of(script), Console(stderr=True)
    name, opened = performer(kt.load_scene(scene), read, character, scene).name, Scene.open(scene)
    rounds = track(chosen, "Performing", console=console, transient=True, disable=not console.is_terminal)
    trials = [trial(opened, name, height, read, walk) for height in rounds]
    print(json.dumps([_as_data(each) for each in trials], indent=2) if as_json else _as_text(trials))
    if any(each.failures for each in trials):
        raise typer.Exit(1)


def _as_data(trial: "Trial") -> dict[str, Any]:
    problems = [
        {
            "warning": each.trouble.value,
            "object": each.object or None,
            "hand": each.side or None,
            "shortfall": round(each.shortfall, 4) or None,
            "message": each.message,
        }
        for each in trial.failures
    ]
    return {"height": trial.height, "seconds": trial.seconds and round(trial.seconds, 2), "problems": problems}


def _as_text(trials: list["Trial"]) -> str:
    lines = []
    for trial in trials:
        done = [] if trial.seconds is None else [f"done in {trial.seconds:.1f} s"]
        said = [*done, *(f"{each.trouble.value}: {each.message}" for each in trial.failures)]
        lines += [f"{'' if n else f'{trial.height:.2f} m':<8}{printable(words)}" for n, words in enumerate(said)]
    able = sum(trial.seconds is not None for trial in trials)
    return "\n".join([*lines, f"{able} of {len(trials)} can do all of it"])
