"""How `kinetree render` shows a scene: its options, and the views that they lead to."""

import math
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

import graph_core as kt
from app.cli.info import printable
from app.cli.options import parse_settings
from app.cli.perform import performer, script_of
from graph_core.errors import unknown

if TYPE_CHECKING:
    from graph_core.runtime.simulation import Event
    from graph_core.world.agent import Agent
    from graph_core.world.world import World
    from viewport.scene.heat import Source
    from viewport.scene.view import SceneView
    from viewport.view import View

_PANEL = "Scenes"
_EASING = 0.5  # seconds in which the camera catches up with what it follows
_BEAT = 0.1  # seconds, a whole number of ticks
_LONGEST_PERFORMANCE = 600.0  # seconds that are waited for an end

CharacterOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who performs, or whose mind to draw.", rich_help_panel=_PANEL)
]
ShowOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LIST",
        help="Any of vision, expected, frustum, ghosts, map, path, goals and names, with commas; or all, or none.",
        rich_help_panel=_PANEL,
    ),
]
HeatmapOption = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT", help='A place such as "near table", a rule\'s number or an effector.', rich_help_panel=_PANEL
    ),
]
FocusOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="What to keep in the middle of the picture.", rich_help_panel=_PANEL)
]
FrameOption = Annotated[
    str | None,
    typer.Option(
        metavar="LIST",
        help="What to fill the picture with, and follow: names or CHARACTER/JOINT, with commas.",
        rich_help_panel=_PANEL,
    ),
]
PerformOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SCRIPT", help="A BML block or an action script to perform. May be repeated.", rich_help_panel=_PANEL
    ),
]


@dataclass(frozen=True)
class Staging:
    character: str | None
    show: Sequence[str] | None
    heatmap: str | None
    focus: str | None
    frame: str | None
    perform: Sequence[str] | None

    def refuse(self, file: str) -> None:
        """For a file that is no scene."""
        for name, value in vars(self).items():
            if value is not None:
                raise typer.BadParameter(f'it is for scenes, and "{file}" is not one', param_hint=f"--{name}")

    def scene(self, world: "World", settings: Sequence[str] | None) -> "SceneView":
        from viewport.scene.view import Insight, SceneView

        scene, setup = SceneView(world), world._stage.setup
        scene.fine, scene.character = True, self.character and _named("character", self.character, setup.characters)
        words = [word for each in self.show or () for word in re.split(r"[\s,]+", each.lower()) if word]
        if wrong := [word for word in words if word not in (*Insight, "all", "none")]:
            raise typer.BadParameter(unknown("overlay", wrong[0], [*Insight, "all", "none"]), param_hint="--show")
        if self.perform and not self.show:
            scene.shown = set()
        elif self.show or scene.character:
            scene.shown = {each for each in Insight if each in words or "all" in words or not self.show}
        if scene.shown - {Insight.GOALS, Insight.NAMES}:
            scene.character = self._chosen(world, "--show").name
        if self.focus:
            _thing(self.focus, world)
        if self.frame is not None:
            _subjects(self.frame, world)
        if self.focus and self.frame is not None:
            raise typer.BadParameter("it aims the camera, as --focus does: give one of them", param_hint="--frame")
        self._begin(world, settings)
        if self.heatmap is not None:
            scene.heatmap = self._source(self.heatmap.strip(), scene)
            if scene.heat and scene.heat.fault:
                raise typer.BadParameter(scene.heat.fault, param_hint="--heatmap")
        return scene

    def rehearse(self, world: "World", settings: Sequence[str] | None, seconds: float | None) -> float:
        """Play for that long, or until all is performed, and tell of the warnings. Returns the time that it took."""
        events, end = self._begin(world, settings), _LONGEST_PERFORMANCE if seconds is None else seconds
        while world.time < end and any(each.performing for each in world.characters.values()):
            events += [event for event in world.step(_BEAT) if event.kind == "warning"]
        for event in events:
            if event.kind == "warning":
                print(printable(f"warning: {event.name}: {event.message}".removesuffix(": ")), file=sys.stderr)
        return world.time

    def _begin(self, world: "World", settings: Sequence[str] | None) -> list["Event"]:
        for variable, value in parse_settings(settings).items():
            self._chosen(world, "--set").set(variable, value)
        name = self.character and _named("character", self.character, world.characters)
        for script in map(script_of, self.perform or ()):
            performer(world, script, name, world._stage.setup.name)._perform(script, True)
        return world.step(0)

    def views(self, view: "View", size: tuple[float, float], zoom: float, steps: int, dt: float) -> Iterator["View"]:
        """`view`, which has a scene, now and after each step. `size` is that of its lens."""
        from viewport.scene.closeup import Closeup

        assert view.scene
        scene, camera, focus = view.scene, view.camera, self.focus and _thing(self.focus, view.scene.world)
        scene.frame(camera, size)
        camera.look_at(camera.target, camera.radius / zoom)
        closeup = None if self.frame is None else Closeup(scene, _subjects(self.frame, scene.world), zoom)
        if focus:
            scene.centre(camera, size, focus)
        if closeup:
            closeup.follow(camera, size)
        yield view
        for _ in range(steps):
            scene.world.step(dt)
            if focus:
                scene.centre(camera, size, focus, 1 - math.exp(-dt / _EASING))
            if closeup:
                closeup.follow(camera, size, dt)
            yield view

    def _chosen(self, world: "World", option: str) -> "Agent":
        if self.character:
            return world.characters[_named("character", self.character, world.characters)]
        if len(world.characters) != 1:
            names = ", ".join(list(world.characters)[:10]) or "this scene has none"
            raise typer.BadParameter(f"choose a character with --character: {names}", param_hint=option)
        return next(iter(world.characters.values()))

    def _source(self, text: str, scene: "SceneView") -> "Source":
        from graph_core.world import insight, vague
        from viewport.scene.heat import Combined, Place, RuleResult

        number = re.fullmatch(r"(?:rule\s*)?(\d+)", text, re.IGNORECASE)
        if not number and text.lower() not in vague.EFFECTORS:
            return Place(text, true=self.character is None)
        agent = self._chosen(scene.world, "--heatmap")
        scene.character = agent.name
        if not number:
            return Combined(text.lower())
        evaluation = insight.evaluation(agent)
        labels = [rule.label.lstrip("0") for rule in evaluation.rules.rules] if evaluation else []
        if number[1].lstrip("0") not in labels:
            known = f"its rules are {', '.join(label or '0' for label in labels)}" if labels else "it has no rules"
            raise typer.BadParameter(f'"{agent.name}" has no rule {number[1]}; {known}', param_hint="--heatmap")
        return RuleResult(labels.index(number[1].lstrip("0")))


def _subjects(text: str, world: "World") -> list[tuple[str, str | None]]:
    """Each a name, and perhaps a joint's name or role."""
    subjects: list[tuple[str, str | None]] = []
    for each in map(str.strip, text.split(",")):
        name, slash, joint = each.rpartition("/")
        if slash and each not in {*world.objects, *world.regions, *world.characters}:
            agent = world.characters[_named("character", name, world.characters)]
            joint = _named("joint", joint, [*agent.roles, *agent.joints])
            subjects.append((agent.name, joint if joint in agent.joints else agent.roles[joint]))
        else:
            subjects.append((_thing(each, world), None))
    return subjects


def _thing(name: str, world: "World") -> str:
    return _named("object", name, {*world.objects, *world.regions, *world.characters})


def _named(what: str, name: str, names: Collection[str]) -> str:
    """However its accents were typed."""
    from graph_core.world.vague.words import composed

    for each in (name, *names):
        if each in names and composed(each) == composed(name):
            return each
    raise kt.KinetreeError(unknown(what, name, names))
