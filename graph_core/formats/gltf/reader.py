"""A glTF, GLB or VRM file as an asset."""

from pathlib import Path

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.formats.gltf import container, schema
from graph_core.formats.gltf.accessors import Accessors
from graph_core.formats.gltf.animations import Animations
from graph_core.formats.gltf.expressions import read_expressions
from graph_core.formats.gltf.materials import Textures
from graph_core.formats.gltf.meshes import Primitives, morph_targets
from graph_core.formats.gltf.schema import pick
from graph_core.formats.model.assembly import assemble
from graph_core.formats.model.contents import MOST_NODES, FaultError, Model, Progress
from graph_core.formats.model.hierarchy import compose, decompose, parents_first
from graph_core.formats.model.sampling import unit_rotations
from graph_core.motion.arrays import Indices
from graph_core.motion.asset import Asset, UpAxis
from graph_core.motion.skeleton import Transforms
from graph_core.storage import read_file


def read_gltf(path: Path, scale: float | None, up: UpAxis | None, progress: Progress) -> Asset:
    try:
        return assemble(_model(path, progress), path, scale, up)
    except FaultError as fault:
        raise KinetreeError(f"{path}: {fault}") from None


def _model(path: Path, progress: Progress) -> Model:
    contents = read_file(path, container.MAX_BYTES)
    document, binary = container.unpack(contents)
    progress(0.2)
    nodes = document.nodes
    if len(nodes) > MOST_NODES:
        raise FaultError(f"it has {len(nodes):,} nodes, over the limit of {MOST_NODES:,}")
    data = Accessors(document, binary, path, len(contents))
    names, parents = [node.name or f"node_{number}" for number, node in enumerate(nodes)], _parents(nodes)
    shown = _shown(document, parents_first(names, parents), parents)
    warnings: list[str] = []
    rest = _rest(nodes, warnings)
    for number, skin in enumerate(document.skins):
        pick(nodes, max(skin.joints), "node", f"skin {number}")
    bones = {joint for skin in document.skins for joint in skin.joints}
    model = Model(names, parents, rest, bones, [], [], {}, warnings=warnings, files=data.files)

    primitives = Primitives(document, data, Textures(document, data, path.parent, warnings), warnings)
    meshes = {number: node.mesh for number, node in enumerate(nodes) if node.mesh is not None}
    for done, (number, index) in enumerate(meshes.items(), start=1):
        mesh = pick(document.meshes, index, "mesh", f"node {number}")
        model.targets[number] = morph_targets(nodes[number], mesh, data, f"node {number}")
        if number in shown:
            name = nodes[number].name or mesh.name or names[number]
            model.parts += primitives.parts(number, index, name, model.targets[number])
        progress(0.2 + 0.4 * done / len(meshes))

    model.expressions = read_expressions(document, model.targets, warnings)
    animations = Animations(document, data, model.targets)
    for index in range(len(document.animations)):
        model.takes.append(animations.take(index))
        progress(0.6 + 0.3 * (index + 1) / len(document.animations))
    return model


def _parents(nodes: list[schema.Node]) -> Indices:
    parents = np.full(len(nodes), -1)
    for number, node in enumerate(nodes):
        for child in node.children:
            pick(nodes, child, "node", f"node {number}")
            if parents[child] not in (-1, number):
                raise FaultError(
                    f"node {child} is a child of both node {parents[child]} and node {number}: "
                    "the nodes must form trees, with no cycle and no shared child"
                )
            parents[child] = number
    return parents


def _shown(document: schema.Document, order: list[int], parents: Indices) -> set[int]:
    """The nodes of the default scene, or all of them in a file that has no scene."""
    if not document.scenes:
        return set(order)
    shown = set(pick(document.scenes, document.scene, "scene", "the file").nodes)
    if shown:
        pick(document.nodes, max(shown), "node", f"scene {document.scene}")
    for node in order:
        if parents[node] in shown:
            shown.add(node)
    return shown


def _rest(nodes: list[schema.Node], warnings: list[str]) -> Transforms:
    rows = np.array([(*node.translation, *node.rotation, *node.scale) for node in nodes], float).reshape(-1, 10)
    rest = Transforms(rows[:, :3], unit_rotations(rows[:, 3:7]), rows[:, 7:])
    if numbers := [number for number, node in enumerate(nodes) if node.matrix]:
        matrices = np.array([nodes[number].matrix for number in numbers]).reshape(-1, 4, 4).transpose(0, 2, 1)
        parts = decompose(matrices)
        for track, part in zip(rest, parts, strict=True):
            track[numbers] = part
        shear = np.abs(compose(parts) - matrices)[:, :3, :3].max(axis=(1, 2)) - 1e-3 * np.abs(parts.scales).max(axis=1)
        if shear.max() > 0:
            warnings.append(f"node {numbers[shear.argmax()]}'s matrix has shear, which glTF forbids; it is left out")
    return rest
