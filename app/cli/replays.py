"""What `bake` and `render` do with a replay in place of a graph."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import graph_core as kt
from app.cli.info import printable
from app.cli.options import GroundName

if TYPE_CHECKING:
    from graph_core.replay.player import Player

GraphOption = Annotated[
    str | None,
    typer.Option("--graph", metavar="GRAPH", help="Put a replay's inputs through this graph, not the recorded one."),
]


class Replaying:
    def __init__(self, file: str, graph: str | None) -> None:
        from graph_core.replay.reading import read_replay

        self._replay, self._graph = read_replay(file), None if graph is None else kt.load(graph)
        self.player = self.again()

    @classmethod
    def of(
        cls, file: str, graph: str | None, settings: Sequence[str] | None, ground: GroundName, seed: int = 0
    ) -> "Replaying | None":
        """None if `file` is no replay."""
        from graph_core.replay.reading import is_replay

        if not is_replay(file):
            if graph is not None:
                kt.load(file)  # a broken replay is better told of than the option
                raise typer.BadParameter(f'it is for a replay, and "{file}" is none', param_hint="--graph")
            return None
        for option, given in (("--set", settings), ("--ground", ground is not GroundName.FLAT), ("--seed", seed)):
            if given:
                raise typer.BadParameter("a replay brings its own", param_hint=option)
        return cls(file, graph)

    @property
    def graph(self) -> kt.Graph:
        return self._graph or self._replay.graph()

    def again(self) -> "Player":
        from graph_core.replay.player import play

        return play(self._replay, self._graph)

    def length(self, seconds: float | None, start: float = 0.0) -> float:
        """By default, all that is left after `start`."""
        whole = self.player.seconds
        if start + (seconds or 0) > whole + 1e-6:
            option = "--start" if seconds is None else "--seconds"
            raise typer.BadParameter(f"the replay lasts only {whole:g} seconds", param_hint=option)
        return max(whole - start, 0) if seconds is None else seconds

    def warnings(self, seconds: float | None = None) -> list[str]:
        """Of the first `seconds`, which `player` plays now if it hasn't yet."""
        self.player.one_skeleton = False
        self.player.seek(self.length(seconds))
        changes = self._replay.changes if self._graph is None else []
        return [f"{self._replay.name}: warning: {line}" for line in (*changes, *self.player.troubles())]

    def tell_warnings(self, seconds: float) -> None:
        for line in self.warnings(seconds):
            print(printable(line), file=sys.stderr)
        if self._graph is None and self._replay.changes and not self.player.troubles():
            print("The graph was played as it was then. To play it as it is now, give --graph.", file=sys.stderr)
