"""`kinetree render`: the viewport as a picture or a film."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import graph_core as kt
from app.cli.options import GroundName, GroundOption, SetOption, apply_settings, parse_settings
from app.cli.replays import GraphOption, Replaying
from app.cli.staging import CharacterOption, FocusOption, FrameOption, HeatmapOption, PerformOption, ShowOption, Staging
from graph_core.storage import replacing

if TYPE_CHECKING:
    from app.roaming import Roaming
    from graph_core.behaviour.speech.utterance import Samples
    from viewport.headless import Picture
    from viewport.view import View

_LONGEST = 3600  # seconds
_SIDES = range(16, 4097)  # pixels
_FILM_SECONDS = 4.0
_AFTERMATH = 0.5  # seconds that a film goes on after a performance
_DEFAULT_FPS = {".png": 60, ".gif": 25, ".mp4": 30}
_FASTEST_GIF = 50  # players slow down any frame shorter than 0.02 s
_PALETTE_SAMPLES = 6
_LARGEST_CROWD = 20_000


def render(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A graph, a scene, a replay, a motion file or builtin:NAME.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .png, .gif or .mp4 file.")],
    seconds: Annotated[
        float | None,
        typer.Option(metavar="S", min=0, max=_LONGEST, help="A film's length (4), or the moment a picture shows (0)."),
    ] = None,
    settings: SetOption = None,
    ground: GroundOption = GroundName.FLAT,
    through: GraphOption = None,
    size: Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="In pixels.")] = "960x540",
    fps: Annotated[
        int | None, typer.Option(metavar="F", min=1, max=240, help="Frames a second (.gif 25, .mp4 30).")
    ] = None,
    start: Annotated[float, typer.Option(metavar="S", min=0, max=_LONGEST, help="Seconds to play first, unseen.")] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed always gives the same run.")] = 0,
    angle: Annotated[
        str | None, typer.Option(metavar="YAW,PITCH", help="Degrees round from +Z toward +X, and above the horizon.")
    ] = None,
    zoom: Annotated[float, typer.Option(metavar="F", min=0.05, max=30, help="How many times closer to come.")] = 1,
    crowd: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=_LARGEST_CROWD, help="Show N of a graph, each going its own way."),
    ] = None,
    character: CharacterOption = None,
    show: ShowOption = None,
    heatmap: HeatmapOption = None,
    focus: FocusOption = None,
    frame: FrameOption = None,
    perform: PerformOption = None,
) -> None:
    """Write the viewport as a picture or a film. Needs no display."""
    kind = output.suffix.lower()
    if kind not in _DEFAULT_FPS:
        raise typer.BadParameter(f'"{output}" should end in .png, .gif or .mp4', param_hint="--output")
    if replaying := Replaying.of(file, through, settings, ground, seed):
        seconds = min(replaying.length(seconds, start), _LONGEST)
    to_the_end = seconds is None and kind != ".png"
    if seconds is None:
        seconds = 0 if kind == ".png" else _FILM_SECONDS
    for option, number in (("--seconds", seconds), ("--start", start), ("--zoom", zoom)):
        if math.isnan(number):
            raise typer.BadParameter("it should be a number", param_hint=option)
    fps = fps or _DEFAULT_FPS[kind]
    if kind == ".gif" and fps > _FASTEST_GIF:
        raise typer.BadParameter(f"a GIF plays at most {_FASTEST_GIF} frames a second", param_hint="--fps")
    width, height = _dimensions(size, even=kind == ".mp4")
    direction = None if angle is None else _direction(angle)
    staging = Staging(character, show, heatmap, focus, frame, perform)

    from rich.console import Console
    from rich.progress import track

    from graph_core.world.scene.files import is_scene
    from viewport import film
    from viewport.headless import photographer, pixel_ratio
    from viewport.view import View

    graph = replaying.graph if replaying else None if is_scene(file) else kt.load(file)
    if crowd and (replaying or graph is None):
        raise typer.BadParameter(f'it is for graphs, and "{file}" is not one', param_hint="--crowd")
    if graph is not None:
        staging.refuse(file)
    elif ground is not GroundName.FLAT:
        raise typer.BadParameter('a scene has a ground of its own: its "terrain"', param_hint="--ground")
    if perform:
        lasted = staging.rehearse(kt.load_scene(file, seed), settings, None if to_the_end else start + seconds)
        seconds = max(lasted - start, 0) + _AFTERMATH if to_the_end else seconds
    # A film's last frame lasts until its end, while a picture is of the end itself.
    steps = math.ceil(seconds * fps) if kind == ".png" else max(round(seconds * fps), 1) - 1
    dt = seconds / max(steps, 1) if kind == ".png" else 1 / fps

    def play() -> Iterator["View"]:
        view, ratio = View(), pixel_ratio(width, height)
        if graph is None:
            view.scene = staging.scene(kt.load_scene(file, seed), settings)
            view.scene.world.step(start)
            view.scene.aim(view.camera, *direction or ())
            return staging.views(view, (width / ratio, height / ratio), zoom, steps, dt)
        if crowd:
            from app.roaming import Roaming

            roaming = Roaming(graph, crowd, seed, parse_settings(settings), ground.made())
            return _crowd_views(view, roaming, start, direction, zoom, steps, dt)
        player = replaying.again() if replaying else kt.Character(graph, seed)
        apply_settings(player, settings, ground)
        if start:
            player.step(start)
        if direction:
            view.camera.yaw, view.camera.pitch = direction
        elif player.ground is not None:
            view.camera.look_over_slopes()
        return _views(view, player, zoom, steps, dt)

    console = Console(stderr=True)
    views = track(play(), "Rendering", steps + 1, console=console, transient=True, disable=not console.is_terminal)
    with replacing(output) as scratch, photographer(width, height) as photograph:
        if kind == ".png":
            *_, last = views
            film.write_png(scratch, photograph(last))
        elif kind == ".gif":
            stride = steps // _PALETTE_SAMPLES + 1
            samples = (photograph(view) for step, view in enumerate(play()) if (steps - step) % stride == 0)
            film.write_gif(scratch, map(photograph, views), fps, (width, height), samples)
        else:
            film.write_mp4(scratch, _with_sound(views, photograph, start, fps), fps, (width, height))
    if replaying:
        replaying.tell_warnings(start + seconds)


def _with_sound(
    views: Iterable["View"], photograph: Callable[["View"], "Picture"], start: float, fps: int
) -> Iterator[tuple["Picture", "Samples | None"]]:
    """A picture is held back until the next is taken, which tells what was said in between."""
    from graph_core.behaviour.speech.mixing import Soundtrack, audible

    track, held = Soundtrack(start, fps), None
    for view in views:
        voices = audible(each.speaking for each in view.scene.world.characters.values()) if view.scene else []
        if held:
            yield held[0], track.frame(held[1], voices)
        held = photograph(view), voices
    if held:
        yield held[0], track.frame(held[1], held[1])


def _dimensions(size: str, even: bool) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", size)
    if not match or not all(int(side) in _SIDES for side in match.groups()):
        raise typer.BadParameter(
            f'"{size}" should be like 960x540, with sides from {_SIDES[0]} to {_SIDES[-1]}', param_hint="--size"
        )
    width, height = map(int, match.groups())
    if even and (width % 2 or height % 2):
        raise typer.BadParameter(f"an MP4 needs an even width and height, not {size}", param_hint="--size")
    return width, height


def _direction(angle: str) -> tuple[float, float]:
    try:
        yaw, pitch = map(float, angle.replace("\N{MINUS SIGN}", "-").split(","))
    except ValueError:
        yaw = pitch = math.nan
    if not (math.isfinite(yaw) and abs(pitch) <= 90):
        raise typer.BadParameter(f'"{angle}" should be like 30,45, with a pitch from -90 to 90', param_hint="--angle")
    return yaw, pitch


def _views(view: "View", character: Any, zoom: float, steps: int, dt: float) -> Iterator["View"]:
    """`view`, showing the character now and after each step."""
    from viewport.figure import Figure

    view.show(Figure.of(character), 0)
    view.camera.zoom(zoom)
    yield view
    for _ in range(steps):
        character.step(dt)
        view.show(Figure.of(character), dt)
        yield view


def _crowd_views(
    view: "View",
    roaming: "Roaming",
    start: float,
    direction: tuple[float, float] | None,
    zoom: float,
    steps: int,
    dt: float,
) -> Iterator["View"]:
    view.show_crowd(roaming.crowd)
    view.camera.zoom(zoom)
    if direction:
        view.camera.yaw, view.camera.pitch = direction
    roaming.step(start)
    yield view
    for _ in range(steps):
        roaming.step(dt)
        yield view
