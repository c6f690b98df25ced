"""`kinetree info`: what a motion file holds, and what Kinetree makes of it."""

import sys
from collections.abc import Iterator
from typing import Annotated

import numpy as np
import typer

from graph_core.assets import read_asset
from graph_core.errors import counted
from graph_core.formats.bvh.conventions import UNITS
from graph_core.motion.analysis.takes import Stretch
from graph_core.motion.analysis.verdict import analyse
from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.asset import Asset, UpAxis
from graph_core.motion.clip import Clip
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut
from graph_core.motion.skeleton import Skeleton

_DEEPEST_INDENT = 24
_MOST_LISTED = 12
_DIRECTIONS = ("forward", "to the left", "backward", "to the right")


def info(
    file: Annotated[str, typer.Argument(metavar="ASSET", help="A motion file or builtin:mannequin.")],
    scale: Annotated[
        float | None, typer.Option(metavar="S", help="Metres per file unit, if the one found is wrong.")
    ] = None,
    up: Annotated[
        UpAxis | None, typer.Option(case_sensitive=False, help="The up axis, if the one found is wrong.")
    ] = None,
) -> None:
    """Show a motion file's joints, units and clips, and what each clip does."""
    asset = read_asset(file, scale, up)
    is_bvh = file.lower().endswith(".bvh")
    lines = [file, *_conventions(asset, is_bvh and scale is None, is_bvh and up is None)]
    lines += ["", f"{counted(len(asset.joints), 'joint')}:", *_tree(asset.skeleton)]
    lines += ["", counted(len(asset.clips), "clip") + (":" if asset.clips else "")]
    lines += [line for clip in asset.clips.values() for line in _clip(clip, asset)]
    print("\n".join(map(printable, lines)))
    for warning in asset.warnings:
        print(printable(warning), file=sys.stderr)


def printable(line: str) -> str:
    """A name must not be able to send commands to the terminal."""
    return "".join(ascii(letter)[1:-1] if letter < " " or "\x7f" <= letter <= "\x9f" else letter for letter in line)


def _conventions(asset: Asset, scale_guessed: bool, up_guessed: bool) -> Iterator[str]:
    unit = f"{UNITS[asset.scale]}, " if asset.scale in UNITS else ""
    yield f"  units: {unit}scale {asset.scale:.6g}" + " (guessed from the skeleton's size)" * scale_guessed
    yield f"  up axis: {asset.up}" + " (guessed from the stance)" * up_guessed
    if asset.meshes:
        sides = np.ptp(np.concatenate([mesh.vertices for mesh in asset.meshes]), axis=0)
        yield f"  size: {sides[0]:.3g} m wide, {sides[1]:.3g} m high, {sides[2]:.3g} m deep"
        yield f"  triangles: {sum(len(mesh.triangles) for mesh in asset.meshes)}"
    if pictures := {mesh.texture.image for mesh in asset.meshes if mesh.texture}:
        yield f"  textures: {len(pictures)}"
    if curves := dict.fromkeys(morph.curve for mesh in asset.meshes for morph in mesh.morphs):
        yield f"  morph targets: {', '.join(curves)}"


def _tree(skeleton: Skeleton) -> Iterator[str]:
    depths = {-1: 0}
    for joint in skeleton.depth_first():
        depths[joint] = depths[int(skeleton.parents[joint])] + 1
        yield "  " * min(depths[joint], _DEEPEST_INDENT) + skeleton.joints[joint]


def _clip(clip: Clip, asset: Asset) -> Iterator[str]:
    yield f"  {clip.name}: {clip.duration:.3f} s, {counted(clip.frame_count, 'frame')} at {1 / clip.frame_time:.4g} fps"
    anatomy, names = find_anatomy(clip), clip.skeleton.joints
    if anatomy.legs:
        yield f"    hips: {names[anatomy.hips]}"
    else:
        yield "    feet: none found; root motion is that of the root itself"
    kinds = ["foot"] * 2 if len(anatomy.legs) == 2 else ["hind foot"] * 2 + ["fore foot"] * 2
    for leg, kind in zip(anatomy.legs, kinds, strict=False):
        yield f"    {leg.side} {kind}: {', '.join(names[joint] for joint in (leg.ankle, leg.toe) if joint is not None)}"
    analysis = analyse(clip, asset)
    if anatomy.legs:
        yield f"    kind: {analysis.kind}" + f" ({analysis.remark})" * bool(analysis.remark)
    if clip.duration > 0:
        yield f"    whole take: {_movement(clip)}"
    if analysis.still and not analysis.cycle:
        yield f"    still stretch: {_span(analysis.still)}"
    for label, loop in (("cycle", analysis.cycle), ("turning cycle", analysis.turn)):
        if loop:
            yield from _loop(label, loop)
    if anatomy.legs and not analysis.best:
        yield "    cycle: none found from one strike of the left foot to the next"
    for label, bridge in (("sets off", analysis.start), ("comes to rest", analysis.stop)):
        if bridge:
            yield f"    {label}: {_span(bridge)}"
    if analysis.footfalls:
        yield f"    footfalls: {_some([f'{name} {time:.3f}' for name, time in analysis.footfalls])}"
    for foot, spans in analysis.contacts.items():
        yield f"    {foot.replace('_', ' ')} down: {_some([f'{a:.2f} to {b:.2f}' for a, b in spans]) or 'never'}"


def _span(stretch: Stretch) -> str:
    return f"start {stretch.start:.3f}, end {stretch.end:.3f}"


def _loop(label: str, loop: Stretch) -> Iterator[str]:
    forward, sideways, turn = (round(rate, 2) + 0.0 for rate in loop.rates)
    way = f" {_direction(complex(forward, sideways))}" * (loop.rates.speed >= 0.005)
    yield f"    {label}: {_span(loop)}; speed {loop.rates.speed:.2f} m/s{way}"
    yield f"    markers: {', '.join(f'{name} {time:.3f}' for name, time in loop.markers)}"
    yield f"    rates: forward {forward:.2f} m/s, sideways {sideways:.2f} m/s, turn {round(turn)} degrees/s"
    yield f"    seam: its ends are {loop.seam:.1%} of a leg's length apart before they are closed"


def _some(entries: list[str]) -> str:
    more = len(entries) - _MOST_LISTED
    return ", ".join(entries[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


def _direction(travel: complex) -> str:
    return _DIRECTIONS[round(float(np.angle(travel)) / (np.pi / 2)) % 4]


def _movement(clip: Clip) -> str:
    prepared = prepare_clip(clip, Cut(0, clip.duration, loop=False), clip.skeleton)
    x, _, z, heading = prepared.path.T
    steps = np.diff(z + 1j * x) * np.exp(-1j * heading[:-1])
    speed, turn = np.abs(steps).sum() / prepared.duration, np.degrees(heading[-1])
    text = f"speed {speed:.2f} m/s"
    if speed >= 0.005 and abs(steps.sum()) > np.abs(steps).sum() / 2:
        text += f" {_direction(steps.sum())}"
    if abs(turn) >= 0.5:
        text += f", turning {abs(turn):.0f} degrees {'left' if turn > 0 else 'right'}"
    return text
