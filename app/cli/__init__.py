"""The `kinetree` command. Each sub-command imports what is slow to load only when it runs."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from app.cli.actions import derive, plan
from app.cli.audit import audit
from app.cli.bake import bake
from app.cli.check import check
from app.cli.edit import edit
from app.cli.ergonomics import ergonomics
from app.cli.export import export
from app.cli.info import info
from app.cli.new import new
from app.cli.own_nodes import load_nodes
from app.cli.pack import pack
from app.cli.perform import perform
from app.cli.render import render
from app.cli.run import run
from app.cli.warm import warm
from graph_core.errors import KinetreeError


class _EditorByDefault(TyperGroup):
    """Hands the arguments to the editor unless they start with a sub-command or one of the group's own options."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = 0
        while own < len(args) and args[own].partition("=")[0] == "--nodes":
            own += 1 if "=" in args[own] else 2
        first = args[own] if own < len(args) else ""
        # A bare word that names no file is likelier a mistyped command, and the group says which was meant.
        is_command = first in self.commands or (first.isalpha() and not Path(first).exists())
        is_own_option = first in ("--help", "-h", "--version") or own > len(args)
        return super().parse_args(ctx, args if is_command or is_own_option else [*args[:own], "edit", *args[own:]])


app = typer.Typer(
    cls=_EditorByDefault,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[FILE] [--screenshot OUT.png] | COMMAND [ARGS]...",
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kinetree {version('kinetree')}")
        raise typer.Exit


@app.callback()
def _kinetree(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
    nodes: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE.py", help="Run a Python file that defines your own nodes or actions. Give it first."
        ),
    ] = None,
) -> None:
    """Edit and run blend trees for character animation.

    With no command, opens the editor on FILE: a graph, a motion file or builtin:NAME. With --screenshot, saves a
    picture of the editor's window and quits.
    """
    for file in nodes or ():
        load_nodes(file)


app.command(hidden=True)(edit)
for command in (check, audit, info, new, bake, export, pack, render, run, perform, plan, derive, ergonomics, warm):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="kinetree")
    except KinetreeError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
