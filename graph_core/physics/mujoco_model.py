"""A ragdoll in MuJoCo's own terms."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from graph_core.motion.arrays import Floats, Indices
from graph_core.physics.engines import Part

TO_MUJOCO, FROM_MUJOCO = [3, 0, 1, 2], [1, 2, 3, 0]  # it has w first
_SQUEEZED = 0.7  # of its radius, against other parts: flesh gives, and clips press arms into sides
_ARMATURE = 0.02  # of what a joint carries; it keeps three hinges sound where two of them line up
_BALL_SPACING, _MOST_BALLS = 3.0, 4  # radii; in a part


class Balls(NamedTuple):
    """What meets the ground. Each has a plane of its own, which is laid on the ground under it at every tick."""

    parts: Indices
    centres: Floats  # (B, 3) in the part's frame
    radii: Floats


def balls_of(parts: Sequence[Part]) -> Balls:
    balls = []
    for number, part in enumerate(parts):
        gaps = math.ceil(np.linalg.norm(part.ends[1] - part.ends[0]) / part.radius / _BALL_SPACING)
        centres = np.linspace(part.ends[0], part.ends[1], min(gaps + 1, _MOST_BALLS))
        balls += [(number, centre, part.radius) for centre in centres if not part.pinned]
    return Balls(*map(np.array, zip(*balls, strict=True)))


def origins_of(parts: Sequence[Part]) -> Floats:
    """(P, 3) in a T-pose."""
    origins = np.zeros((len(parts), 3))
    for number, part in enumerate(parts[1:], 1):
        origins[number] = origins[part.parent] + part.offset
    return origins


def carried_inertias(parts: Sequence[Part]) -> Floats:
    """(P,) kg m² about each part's joint, of it and all that hangs from it."""
    origins, inertias = origins_of(parts), np.zeros(len(parts))
    for number, part in enumerate(parts):
        points, above = origins[number] + np.linspace(part.ends[0], part.ends[1], 3), number
        while above >= 0:
            inertias[above] += part.mass * (((points - origins[above]) ** 2).sum(axis=1).mean() + part.radius**2 / 2)
            above = parts[above].parent
    return inertias


def model_xml(parts: Sequence[Part], balls: Balls, inertias: Floats) -> str:
    """Things are named by number alone, so no text from a file gets in."""

    def body(number: int) -> str:
        part = parts[number]
        inside = [
            f'<geom type="capsule" fromto="{_text(part.ends.ravel())}" size="{part.radius}" mass="{part.mass}"/>',
            f'<geom name="core{number}" type="capsule" fromto="{_text(part.ends.ravel())}" '
            f'size="{part.radius * _SQUEEZED}" mass="0"/>',
            *(
                f'<geom name="ball{ball}" pos="{_text(balls.centres[ball])}" size="{part.radius}" mass="0"/>'
                for ball in np.flatnonzero(balls.parts == number)
            ),
        ]
        if not part.pinned and part.parent < 0:
            inside.append("<freejoint/>")
        elif not part.pinned:
            inside += [
                f'<joint name="hinge{number}_{turn}" axis="{_text(axis)}" armature="{_ARMATURE * inertias[number]}"/>'
                for turn, axis in enumerate(part.axes)
            ]
        inside += [body(child) for child, each in enumerate(parts) if each.parent == number and not each.pinned]
        place = f'pos="{_text(part.offset)}" quat="{_text(part.centre[TO_MUJOCO])}"'
        return f'<body name="part{number}" {place} mocap="{str(part.pinned).lower()}">{"".join(inside)}</body>'

    grounds = range(len(balls.parts))
    planes = [f'<geom name="plane{n}" type="plane" size="1 1 1" pos="0 -1 0" zaxis="0 1 0"/>' for n in grounds]
    roots = [body(number) for number, part in enumerate(parts) if part.pinned or part.parent < 0]
    pairs = [f'<pair geom1="plane{n}" geom2="ball{n}" condim="3" friction="0.8 0.8 0 0 0"/>' for n in grounds]
    pairs += [f'<pair geom1="core{a}" geom2="core{b}" condim="1" solref="0.04 1"/>' for a, b in _may_touch(parts)]
    return f"""<mujoco>
        <compiler angle="radian" boundinertia="1e-12"/>
        <option gravity="0 -9.81 0" integrator="implicitfast" iterations="20" tolerance="1e-6"/>
        <size memory="8M"/>
        <default>
            <geom contype="0" conaffinity="0"/>
            <joint limited="true" range="-1 1" solreflimit="0.012 1" stiffness="1" damping="1"/>
            <pair solref="0.012 1"/>
        </default>
        <worldbody>{"".join(planes + roots)}</worldbody>
        <contact>{"".join(pairs)}</contact>
    </mujoco>"""


def _may_touch(parts: Sequence[Part]) -> list[tuple[int, int]]:
    """Not neighbours, nor those that all but touch in a T-pose."""
    lines = origins_of(parts)[:, None] + [np.linspace(part.ends[0], part.ends[1], 6) for part in parts]
    return [
        (a, b)
        for a, b in combinations(range(len(parts)), 2)
        if parts[b].parent != a
        and not (parts[a].pinned and parts[b].pinned)
        and cdist(lines[a], lines[b]).min() > (parts[a].radius + parts[b].radius) * (1 + _SQUEEZED) / 2
    ]


def _text(numbers: Iterable[float]) -> str:
    return " ".join(repr(float(number)) for number in numbers)
