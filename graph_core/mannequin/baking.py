"""Turns a script into a clip."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.mannequin import anatomy
from graph_core.mannequin.curves import evaluate
from graph_core.mannequin.planting import LIMBS, Hold, plant
from graph_core.mannequin.poses import channels_at
from graph_core.mannequin.script import Plant, Script
from graph_core.mannequin.skeleton import ACROSS, INDEX, JOINTS, PLACES, SIDES, opposite
from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.bearing import in_space, on_ground
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.easing import smoothstep
from graph_core.motion.quaternions import about_y, from_vectors, inverse, multiply, rotate, to_vectors
from graph_core.motion.skeleton import Skeleton, Transforms

_SHIFT = ("pelvis.left", "pelvis.up", "pelvis.ahead")  # metres from where the hips rest, on the path
_TRAVEL = ("travel.left", "travel.ahead", "travel.turn")  # metres and degrees a second
_STEADY = "head.steady"  # 0 to 1: how much of the trunk's rotation the neck undoes
_CHANNELS = (*anatomy.PAIRED, *anatomy.ACTIONS, *_SHIFT, *_TRAVEL, _STEADY)
_CONTACT_SECONDS = 0.04  # how long a contact curve takes to rise before a plant, and to fall after it
_NEAR = 1e-9


class _Path(NamedTuple):
    """The character's way over the ground, from the origin at time 0."""

    times: Floats  # (N,) fractions of the clip
    places: Floats  # (N, 3)
    headings: Floats  # (N,) radians

    def at(self, times: Floats | float) -> tuple[Floats, Floats]:
        places = np.stack([np.interp(times, self.times, axis) for axis in self.places.T], axis=-1)
        return places, np.asarray(np.interp(times, self.times, self.headings))


def bake(name: str, script: Script, skeleton: Skeleton) -> Clip:
    """Make a clip for a mannequin's skeleton of any height."""
    _check(name, script)
    # An even count lets the right side repeat the left's frames exactly.
    steps = 2 * int(np.ceil(script.seconds * script.frame_rate / 2 - _NEAR))
    frame_time = script.seconds / steps
    # A loop is worked out a little past both ends, so that what crosses its seam is no special case.
    margin = int(np.ceil((script.release + 0.2) / frame_time)) if script.loop else 0
    times = np.arange(-margin, steps + margin + 1) / steps
    kept = slice(margin, margin + steps + 1)

    path, plants = _path(script, steps), _sided(script)
    hips, rotations = _keyed_pose(script, times, path)
    holds = {limb: _hold(script, plants, limb, times, path) for limb in dict.fromkeys(p.limb for p in plants)}
    plant(hips, rotations, holds, frame_time, script.release)

    translations = np.tile(skeleton.rest.translations, (steps + 1, 1, 1))
    translations[:, 0] = hips[kept] * skeleton.rest.translations[0, 1] / PLACES["hips"][1]
    limbs = dict.fromkeys(["left_foot", "right_foot", *holds])
    clip = Clip(
        name,
        skeleton,
        frame_time,
        Transforms(translations, rotations[kept].copy(), np.ones_like(translations)),
        curves={f"{limb}_contact": _contact(script, plants, limb, times[kept]) for limb in limbs},
        markers=_markers(script, plants),
    )
    return _mirrored(clip) if script.mirror else clip


def _check(name: str, script: Script) -> None:
    for channel in script.curves:
        if channel not in _CHANNELS:
            raise KinetreeError(f'clip "{name}": {unknown("channel", channel, _CHANNELS)}')
    for held in _sided(script):
        if held.limb not in LIMBS:
            raise KinetreeError(f'clip "{name}": {unknown("limb", held.limb, LIMBS)}')
        if not 0 < held.up - held.down <= 1 + _NEAR:
            raise KinetreeError(f'clip "{name}": "{held.limb}" must lift after it lands, and within one clip\'s length')


def _sided(script: Script) -> list[Plant]:
    plants = []
    for held in script.plants:
        if f"left_{held.limb}" in LIMBS:
            for side, lag in zip(SIDES, (0, script.lag), strict=True):
                plants.append(replace(held, limb=f"{side}_{held.limb}", down=held.down + lag, up=held.up + lag))
        else:
            plants.append(held)
    return plants


def _repeats(script: Script, plants: list[Plant], limb: str) -> list[Plant]:
    """A limb's plants, with those of the neighbouring cycles in a loop."""
    cycles = range(-2, 3) if script.loop else [0]
    return [replace(p, down=p.down + n, up=p.up + n) for n in cycles for p in plants if p.limb == limb]


def _path(script: Script, steps: int) -> _Path:
    times = np.arange(-3 * steps, 3 * steps + 1) / steps
    left, ahead, turn = (evaluate(script.curves.get(name, 0), times, script.loop) for name in _TRAVEL)

    def integral(rates: Floats) -> Floats:
        total = (np.cumsum(rates, axis=0) - rates / 2) * script.seconds / steps
        return total - total[3 * steps]

    headings = integral(np.radians(turn))
    return _Path(times, integral(rotate(about_y(headings), np.column_stack([left, 0 * left, ahead]))), headings)


def _keyed_pose(script: Script, times: Floats, path: _Path) -> tuple[Floats, Floats]:
    """(F, 3) hips positions and (F, J, 4) local rotations, before any limb is planted."""
    still = np.zeros(len(times))
    values = channels_at(script, times)
    rotations = anatomy.local_rotations(values, len(times))

    trunk = rotations[:, 0]
    for joint in ("spine", "chest", "upper_chest"):
        trunk = multiply(trunk, rotations[:, INDEX[joint]])
    half = from_vectors(to_vectors(inverse(trunk)) * values.get(_STEADY, still)[:, None] / 2)
    for joint in ("neck", "head"):
        rotations[:, INDEX[joint]] = multiply(half, rotations[:, INDEX[joint]])

    places, headings = path.at(times)
    rotations[:, 0] = multiply(about_y(headings), rotations[:, 0])
    shift = np.column_stack([values.get(name, still) for name in _SHIFT])
    return places + rotate(about_y(headings), PLACES["hips"] + shift), rotations


def _hold(script: Script, plants: list[Plant], limb: str, times: Floats, path: _Path) -> Hold:
    hold = Hold(np.zeros(len(times), bool), np.zeros((len(times), 3)), *np.zeros((3, len(times))))
    outward = LIMBS[limb].outward
    stays = []
    for held in sorted(_repeats(script, plants, limb), key=lambda held: held.down):
        during = (times > held.down - _NEAR) & (times < held.up + _NEAR)
        place, heading = path.at(held.down)
        spot = place + rotate(about_y(heading), np.array([outward * held.out, 0, held.ahead]))
        stays.append((held, np.array([*spot, heading + outward * np.radians(held.turn_out), held.loose])))
        _keep(hold, during, stays[-1][1])
        hold.roll[during] = np.radians(evaluate(held.roll, (times[during] - held.down) / (held.up - held.down), False))
    if script.step_height is None:
        return hold

    for (left, start), (met, end) in pairwise(stays):
        during = (times > left.up) & (times < met.down)
        progress = (times[during] - left.up) / (met.down - left.up)
        share = smoothstep(progress)
        _keep(hold, during, start + (end - start) * share[:, None])
        if turn := float(path.at(met.down)[1] - path.at(left.down)[1]):
            # On a curve a foot follows the path round, as the straight way would take it through the other.
            arc = np.expm1(1j * turn * share) / np.expm1(1j * turn)
            hold.spot[during] = start[:3] + in_space(on_ground((end - start)[:3]) * arc, 0 * share)
        # The peak comes early, as a foot is picked up faster than it is put down.
        hold.spot[during, 1] = script.step_height * np.sin(np.pi * progress**0.85) ** 1.5
    rolls = {
        held.down + at * (held.up - held.down): roll
        for held, _ in stays
        for at, roll in (held.roll if isinstance(held.roll, Mapping) else {0: held.roll, 1: held.roll}).items()
        if 0 <= at <= 1
    }
    hold.roll[:] = np.radians(evaluate(rolls, times, False))
    return hold


def _keep(hold: Hold, during: Flags, stay: Floats) -> None:
    """`stay` is (..., 5): a spot, a heading and a looseness."""
    hold.planted[during] = True
    hold.spot[during], hold.heading[during], hold.loose[during] = stay[..., :3], stay[..., 3], stay[..., 4]


def _contact(script: Script, plants: list[Plant], limb: str, times: Floats) -> Floats:
    away = np.full(len(times), np.inf)
    for held in _repeats(script, plants, limb):
        away = np.minimum(away, np.maximum(held.down - times, times - held.up))
    return np.clip(1 - away * script.seconds / _CONTACT_SECONDS, 0, 1)


def _markers(script: Script, plants: list[Plant]) -> tuple[Moment, ...]:
    """The script's own, and one wherever a foot lands. One that is down all along, or from the start, doesn't."""
    landings = [
        Moment(held.limb.replace("foot", "down"), (held.down % 1 if script.loop else held.down) * script.seconds)
        for held in plants
        if held.limb.endswith("foot") and (held.up - held.down < 1 - _NEAR if script.loop else 0 < held.down <= 1)
    ]
    own = [Moment(name, at * script.seconds) for name, at in script.markers.items()]
    return tuple(sorted(landings + own, key=lambda marker: marker.time))


def _mirrored(clip: Clip) -> Clip:
    twins = [INDEX[opposite(joint)] for joint in JOINTS]
    translations, rotations, scales = clip.frames
    return replace(
        clip,
        frames=Transforms(translations[:, twins] * ACROSS, rotations[:, twins] * np.append(-ACROSS, 1), scales),
        curves={opposite(name): values for name, values in clip.curves.items()},
        markers=tuple(Moment(opposite(name), time) for name, time in clip.markers),
    )
