"""`kinetree check`: every problem of every file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import graph_core as kt
from graph_core.assets import MOTION_SUFFIXES, read_asset


def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Graphs, motion files or builtin:NAME.")],
) -> None:
    """List every problem, each with its node or line. Warnings alone don't fail."""
    sound = [_report(file) for file in files]
    if not all(sound):
        raise typer.Exit(1)


def _report(file: str) -> bool:
    """Print what is wrong with `file`, and return whether it can be used."""
    problems = []
    try:
        if Path(file).suffix.lower() in MOTION_SUFFIXES:
            read_asset(file)
        else:
            problems = kt.load(file, strict=False).problems
    except kt.KinetreeError as error:
        print(error, file=sys.stderr)
        return False
    for problem in problems:
        print(problem, file=sys.stderr)
    if any(problem.severity == "error" for problem in problems):
        return False
    print(f"{file}: ok{', with warnings' if problems else ''}")
    return True
