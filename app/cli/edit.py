"""`kinetree [FILE]`: open the editor."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from graph_core.errors import KinetreeError

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def edit(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="A graph, scene, script, replay, motion file or builtin:NAME."),
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save a picture of the window and quit.")
    ] = None,
) -> None:
    """Open the editor."""
    # Qt aborts the whole process when it finds no display, so that has to be known first.
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        raise typer.Exit(_edit_on_virtual_display(file, screenshot))

    from app.editor.launch import run_editor

    raise typer.Exit(run_editor(file, screenshot))


def _edit_on_virtual_display(file: str | None, screenshot: Path | None) -> int:
    if screenshot is None:
        raise KinetreeError(
            "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set."
            ' "kinetree --screenshot OUT.png" and "kinetree render" work without one.'
        )
    xvfb_run = shutil.which("xvfb-run")
    if xvfb_run is None:
        raise KinetreeError(
            "there is no display, and no xvfb-run to make a virtual one. On Debian or Ubuntu: apt install xvfb xauth"
        )
    editor = [sys.executable, "-P", "-m", "kinetree", f"--screenshot={screenshot}", *(["--", file] if file else [])]
    return subprocess.call([xvfb_run, "--auto-servernum", "--server-args=-screen 0 1920x1200x24", *editor])
