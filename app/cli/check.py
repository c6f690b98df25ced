"""`kinetree check`: every problem of every file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt
from app.cli.actions import objects_in
from app.cli.info import printable
from app.cli.perform import performer, script_of
from app.cli.replays import Replaying
from graph_core.assets import MOTION_SUFFIXES, read_asset


def check(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Graphs, scenes, scripts, replays, motion files or builtin:NAME."),
    ],
    scene: Annotated[
        str | None, typer.Option("--scene", metavar="SCENE", help="The scene that scripts are for.")
    ] = None,
) -> None:
    """List every problem, each with its node or line. Warnings alone don't fail."""
    sound = [_report(file, scene) for file in files]
    if not all(sound):
        raise typer.Exit(1)


def _report(file: str, scene: str | None) -> bool:
    """Print what is wrong with `file`, and return whether it can be used."""
    from graph_core.replay.reading import is_replay
    from graph_core.world.scene.files import is_scene
    from graph_core.world.scene.scene import Scene

    try:
        if Path(file).suffix.lower() in MOTION_SUFFIXES:
            asset = read_asset(file)
            # A clip's own faults show only once it is sampled.
            list(asset.clips.values())
            told, sound = list(asset.warnings), True
        elif Path(file).suffix.lower() in (".xml", ".bml"):
            told = _script_problems(file, scene)
            sound = not told
        elif is_replay(file):
            told, sound = Replaying(file, None).warnings(), True
        else:
            problems = (Scene.open(file) if is_scene(file) else kt.load(file, strict=False)).problems
            told, sound = list(map(str, problems)), all(problem.severity != "error" for problem in problems)
    except kt.KinetreeError as error:
        print(printable(str(error)), file=sys.stderr)
        return False
    for line in told:
        print(printable(line), file=sys.stderr)
    if sound:
        print(f"{file}: ok{', with warnings' if told else ''}")
    return sound


def _script_problems(file: str, scene: str | None) -> list[str]:
    from graph_core.behaviour import scripts
    from graph_core.behaviour.actions.reading import examine

    script = script_of(file)
    if (schedule := scripts.check(script)) is None:
        return list(map(str, examine(script.source, objects_in(scene), file).problems))
    if scene is not None:
        schedule = performer(kt.load_scene(scene), script, None, scene).schedule(Path(file))
    return [f"{warning.message} ({warning.type})" for warning in schedule.warnings]
