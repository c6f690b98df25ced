"""Changing the character. Masks and other fields name joints, so they have to follow."""

from collections.abc import Iterator
from typing import Any

from app.editor.clips import character_of
from graph_core.api.graph import Graph
from graph_core.document.conversion import is_number
from graph_core.document.document import Document, join_address, node_values
from graph_core.document.fields import Kind
from graph_core.document.problems import FieldPath
from graph_core.motion.asset import Asset
from graph_core.motion.masks import joint_weights
from graph_core.motion.retarget.rig import rig_of


def cast(graph: Graph, asset: str) -> None:
    """Make `asset` the character. Between humanoids, fields are rewritten for the joints with the same roles."""
    old = character_of(graph._document)
    graph.set_character(asset)
    new = character_of(graph._document)
    if old and new and not rig_of(old).lack and not rig_of(new).lack:
        strangers = set(old.joints) - set(new.joints)
        roles = {old.joints[joint]: role for role, joint in rig_of(old).roles.items() if role in rig_of(new).roles}
        names = {name: role for name, role in roles.items() if name in strangers}
        for node, path, kind, value in list(_fields_of(graph._document)):
            if kind is not Kind.MASK:
                if (renamed := _renamed(value, names)) != value:
                    graph.set_field(node, path, renamed)
            elif isinstance(value, dict) and strangers & value.keys() and all(map(is_number, value.values())):
                graph.set_field(node, path, _recast(value, old, new))


def _fields_of(document: Document, scope: str = "") -> Iterator[tuple[str, FieldPath, Kind, Any]]:
    """Each that names joints, with its node's address; those of inline graphs too."""
    for node, raw in document.section(*document.body_path(scope), "nodes").items():
        for path, field, value in node_values(raw) if "/" not in node else ():
            if field.kind in (Kind.MASK, Kind.JOINT, Kind.JOINTS, Kind.LIMITS):
                yield join_address(scope, node), path, field.kind, value
            elif isinstance(value, dict) and field.kind is Kind.GRAPH:
                yield from _fields_of(document, join_address(scope, node))


def _renamed(value: Any, names: dict[str, str]) -> Any:
    """A joint, a list of joints, or a table by joint."""
    if isinstance(value, dict):
        return {names.get(name, name): entry for name, entry in value.items()}
    if isinstance(value, list):
        return [_renamed(name, names) for name in value]
    return names.get(value, value) if isinstance(value, str) else value


def _recast(mask: dict[str, float], old: Asset, new: Asset) -> dict[str, float]:
    """Curves, and joints with no role, keep their entries: where `new` lacks one, that is a problem to be seen."""
    weights = joint_weights(old.skeleton, mask).tolist()
    theirs, ours = rig_of(old).roles, rig_of(new).roles
    wanted = {0: weights[0]} | {ours[role]: weights[theirs[role]] for role in ours if role in theirs}
    replaced = {old.joints[joint] for joint in (0, *theirs.values())}
    recast = {name: weight for name, weight in mask.items() if name not in replaced}
    inherited = {-1: 0.0}
    for joint, (name, parent) in enumerate(zip(new.joints, new.skeleton.parents.tolist(), strict=True)):
        inherited[joint] = wanted.get(joint, recast.get(name, inherited[parent]))
        if inherited[joint] != recast.get(name, inherited[parent]):
            recast[name] = inherited[joint]
    return recast
