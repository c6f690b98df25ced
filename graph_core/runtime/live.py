"""Live values from a program, such as a tracker's: where an `override` node keeps them in a row, and writing them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.ground import FURTHEST
from graph_core.motion.retarget.rig import joint_roles
from graph_core.runtime.controls import numbers
from graph_core.runtime.program import Program, StageInfo
from graph_core.runtime.records import InRow
from graph_core.runtime.simulation import Simulation

TAKES_LIVE_VALUES = "takes live values"  # the details of such a stage


class Taken(InRow):
    any: float = 0


class LiveJoint(InRow):
    turn_x: float = 0
    turn_y: float = 0
    turn_z: float = 0
    turn_w: float = 0
    turn_weight: float = 0
    x: float = 0
    y: float = 0
    z: float = 0
    weight: float = 0


class LiveCurve(InRow):
    value: float = 0
    weight: float = 0


def curve_key(node: str, curve: str) -> Hashable:
    return "live curve", node, curve


class Frame(NamedTuple):
    """By joint or curve, (n, width + 1): a value for each of the chosen rows, and then its weight."""

    rotations: dict[str, Floats]
    translations: dict[str, Floats]
    curves: dict[str, Floats]


def checked(program: Program, count: int, rotations: Any, translations: Any, curves: Any, weight: Any) -> Frame:
    """The arguments of `override`."""
    if not _stages(program):
        raise KinetreeError("the graph has no override node")
    given = [_table(what, each) for what, each in zip(Frame._fields, (rotations, translations, curves), strict=True)]
    named = [name for each in given for name in each]
    for name in weight if isinstance(weight, Mapping) else ():
        if name not in named:
            raise KinetreeError(f"a weight is for {unknown('given value', name, named)}")
    shared = None if isinstance(weight, Mapping) else _weights("the weight", weight, count)
    joints, frame = program.character.skeleton.joints, Frame({}, {}, {})
    for kind, width, table, out in zip(("rotation", "translation", "curve"), (4, 3, 1), given, frame, strict=True):
        known = program.curves if kind == "curve" else joints
        for name, value in table.items():
            own = name if name in known or kind == "curve" else joint_roles(program.character).get(name)
            if own not in known:
                raise KinetreeError(unknown("curve" if kind == "curve" else "joint", name, known))
            if own in out:
                raise KinetreeError(f'joint "{own}" is given two {kind}s, by its name and by its role')
            values = _values(
                f'the {kind} "{name}"' if kind == "curve" else f'the {kind} of "{name}"', value, count, width
            )
            weights = _weights(f'the weight of "{name}"', weight.get(name, 1.0), count) if shared is None else shared
            out[own] = np.hstack([values, weights])
    return frame


def rechecked(program: Program, tables: Sequence[Mapping[str, Sequence[float]]]) -> Frame:
    """From one row of a frame as a replay keeps it, which may be damaged or meet another graph."""
    frame = Frame({}, {}, {})
    for place, table in enumerate(tables):
        given: list[Any] = [None] * len(frame)
        given[place] = {name: np.squeeze(values[:-1]) for name, values in table.items()}
        weights = {name: values[-1] for name, values in table.items()}
        frame[place].update(checked(program, 1, given[0], given[1], given[2], weights)[place])
    return frame


def write(simulation: Simulation, frame: Frame, chosen: Indices) -> None:
    """It takes the place of the last frame, whole."""
    program, rows = simulation.program, simulation.rows
    joints = {name: index for index, name in enumerate(program.character.skeleton.joints)}
    block = np.zeros((len(chosen), len(joints), LiveJoint.words()))
    for first, table in ((LiveJoint.word("turn_x"), frame.rotations), (LiveJoint.word("x"), frame.translations)):
        for name, values in table.items():
            block[:, joints[name], first : first + values.shape[1]] = values
    curves = np.zeros((len(chosen), len(program.curves), LiveCurve.words()))
    for name, values in frame.curves.items():
        curves[:, program.curves.index(name)] = values
    for stage in _stages(program):
        rows[chosen, stage.state] = block.reshape(len(chosen), len(joints) * LiveJoint.words())
        starts = np.array([program.states[curve_key(stage.node, name)].start for name in program.curves], np.int64)
        rows[chosen[:, None, None], starts[:, None] + np.arange(LiveCurve.words())] = curves
        rows[chosen, stage.record.state] = any(frame)


def _stages(program: Program) -> list[StageInfo]:
    return [stage for stage in program.stages.values() if stage.details == TAKES_LIVE_VALUES]


def _table(what: str, given: Any) -> Mapping[str, Any]:
    if given is not None and not (isinstance(given, Mapping) and all(isinstance(name, str) for name in given)):
        raise KinetreeError(f"{what} are a dict by name, not {given!r:.80}")
    return given or {}


def _values(what: str, value: Any, count: int, width: int) -> Floats:
    values = numbers(what, value, count, width)
    if (np.abs(values) > FURTHEST).any():
        raise KinetreeError(f"{what} must be within {FURTHEST:g} of zero")
    if width == 4 and (np.linalg.norm(values, axis=1) < 1e-6).any():
        raise KinetreeError(f"{what} is a quaternion x, y, z, w, which can't be all zeros")
    return values


def _weights(what: str, value: Any, count: int) -> Floats:
    weights = numbers(what, value, count)
    if ((weights < 0) | (weights > 1)).any():
        raise KinetreeError(f"{what} must be from 0 to 1")
    return weights
