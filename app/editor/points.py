"""A node's points in space, such as targets and poles: what frame they are in, and where they should start."""

from typing import Any, NamedTuple

import numpy as np

from app.editor.joints import best_names, find_joint
from app.editor.session import Session
from graph_core.api.character import Character
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.document.fields import Field, Kind, Signal, fields_of
from graph_core.document.library import node_type_of
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset
from graph_core.motion.limbs import hinge_of, limb_of
from graph_core.motion.retarget.rig import rig_of

_DIGITS = 3  # millimetres
_REACHERS = ("two_bone_ik", "ccd_ik")
_LOOSE = ("tail", "hair", "cape")
_CHAIN = 4  # bones in a new chain


class Frame(NamedTuple):
    origin: Floats  # (3,) in the world
    axes: Floats  # (3, 3) rows, in the world
    carried: bool  # by the character

    def to_world(self, point: Any) -> Floats:
        return self.origin + np.asarray(point, float) @ self.axes

    def from_world(self, point: Floats) -> list[float]:
        return (np.round(self.axes @ (point - self.origin), _DIGITS) + 0.0).tolist()


def node_fields(raw: Any) -> tuple[Field, ...]:
    node_type = node_type_of(raw)
    return fields_of(node_type) if node_type else ()


def setting(raw: Any, name: str) -> Any:
    """A field of a node, or its default."""
    value = value_at(raw, (name,))
    return next((field.default for field in node_fields(raw) if field.name == name), None) if value is None else value


def is_point(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 3 and all(map(is_number, value))


def frame_of(raw: Any, posed: Character) -> Frame | None:
    """None where a node's points are offsets, and so have no place of their own."""
    space = setting(raw, "space")
    if space == "local" or setting(raw, "mode") == "additive":
        return None
    if space == "character":
        return Frame(posed.position, _facing(posed), True)
    return Frame(np.zeros(3), np.eye(3), False)


def starting_fields(session: Session, type: str) -> dict[str, Any]:
    """What a new node needs if it is to work at once, on the character as it now stands."""
    raw: dict[str, Any] = {"type": type}
    if (posed := session.posed) is None:
        return {}
    character, fields = _asset(posed), node_fields(raw)
    names, tip = best_names(character), _limb_end(character)
    lineage = character.skeleton.lineage(tip)
    for field in fields:
        if field.required and field.kind is Kind.JOINT:
            raw[field.name] = names[lineage[-_CHAIN - 1 :][0] if field.name == "root" else tip]
        elif field.required and field.kind is Kind.JOINTS:
            loose = (name for name in names if any(word in name.casefold() for word in _LOOSE))
            raw[field.name] = [next(loose, names[lineage[-2:][0]])]
        elif field.kind is Kind.JOINT and field.default and find_joint(character, field.default) is None:
            raw[field.name] = names[tip]
        elif field.name == "space" and field.default == "world" and "character" in field.choices:
            raw["space"] = "character"  # or a walker would leave its target behind at once
    for field in fields:
        if field.required and field.signal is Signal.VECTOR:
            raw[field.name] = starting_point(session, raw, field)
    return {name: value for name, value in raw.items() if name != "type"}


def starting_point(session: Session, raw: Any, field: Field) -> list[float]:
    """For a vector that has had no value, one that changes the pose as little as can be."""
    posed = session.posed
    if not field.handle or posed is None:
        return [1, 1, 1] if field.name == "scale" else [0, 0, 0]
    character = _asset(posed)
    joint = find_joint(character, setting(raw, "tip") or setting(raw, "joint"))
    if (frame := frame_of(raw, posed)) is None:
        local = joint is not None and setting(raw, "mode") != "additive"
        return np.round(posed.local_translations[joint], _DIGITS).tolist() if local else [0, 0, 0]
    points, size = posed.positions, float(np.ptp(posed.positions, axis=0).max())
    if joint is not None and field.name == "pole" and (limb := limb_of(rig_of(character), joint)):
        upper, middle, tip = points[list(limb)]
        hinge = quaternions.rotate(posed.rotations[limb.upper], hinge_of(rig_of(character), limb))
        return frame.from_world(middle + 0.2 * size * unit(np.cross(tip - upper, hinge)))
    if joint is not None and (raw["type"] in _REACHERS or field.name == "position"):
        return frame.from_world(points[joint])
    return frame.from_world((points.mean(axis=0) if joint is None else points[joint]) + 0.4 * size * _facing(posed)[2])


def keep_points_fitting(session: Session, address: str, before: Any, after: Any) -> None:
    """Within an edit of a node: its points stay put in another space, and move over to another limb."""
    if (posed := session.posed) is None or not any(field.handle for field in node_fields(after)):
        return
    character, old, new = _asset(posed), frame_of(before, posed), frame_of(after, posed)
    was, tip = (find_joint(character, setting(raw, "tip")) for raw in (before, after))
    lineage = character.skeleton.lineage
    other_limb = was is not None and tip is not None and was not in lineage(tip) and tip not in lineage(was)
    for field in node_fields(after):
        if field.handle and is_point(point := after.get(field.name)) and old and new:
            if other_limb and after["type"] in _REACHERS:
                session.graph.set_field(address, field.name, starting_point(session, after, field))
            elif old.carried != new.carried:
                session.graph.set_field(address, field.name, new.from_world(old.to_world(point)))


def _asset(posed: Character) -> Asset:
    return posed._simulation.program.character


def _facing(posed: Character) -> Floats:
    return quaternions.matrices(quaternions.about_y(np.radians(posed.heading))).T


def _limb_end(character: Asset) -> int:
    """The hand on the side that the camera starts on, or else the joint that is furthest from the root."""
    hand, skeleton = find_joint(character, "left_hand"), character.skeleton
    depths: dict[int, int] = {}
    for joint, parent in enumerate(skeleton.parents.tolist()):
        depths[joint] = depths.get(parent, 0) + 1
    return max(depths, key=depths.__getitem__) if hand is None else hand
