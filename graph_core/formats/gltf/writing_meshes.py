"""A character's meshes as glTF nodes: skinned ones at the scene's root, rigid parts under their joints."""

import numpy as np

from graph_core.formats.gltf.writing_buffer import INDICES, VERTICES, Glb, Json
from graph_core.formats.model.skinning import FLATTENED, placed
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Asset, Mesh, Skin, Texture

_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_NEAREST, _LINEAR, _MIPMAPPED = 9728, 9729, 9987
_ROUGHNESS = 0.7  # glTF's default is bare metal, which is black where there is nothing to reflect


def add_meshes(glb: Glb, character: Asset) -> dict[int, Mesh]:
    """The mesh of each node that was added. Joint j must be node j."""
    skeleton = character.skeleton
    own_rows = list(range(len(skeleton.joints)))
    skin = character.skin or Skin(np.array(own_rows), np.linalg.pinv(skeleton.matrices(skeleton.rest)))
    # This one is there even with no mesh, as it is what makes other programs take the nodes for bones.
    _add_skin(glb, skin, own_rows, own_rows)
    nodes = {}
    for mesh in (mesh for mesh in character.meshes if len(mesh.triangles)):
        used = np.unique(mesh.joints[mesh.weights > 0])
        if len(used) == 1 and np.linalg.cond(skin.inverse_binds[used[0], :3, :3]) < FLATTENED:
            rigid = _add_mesh(glb, placed(mesh, skin.inverse_binds[used[0]]), {})
            nodes[add_child(glb, int(skin.joints[used[0]]), {"name": mesh.name, "mesh": rigid})] = mesh
        else:
            index, slots = _skin_for(glb, skin, used, len(own_rows))
            skinned = _add_mesh(glb, mesh, _influences(glb, slots[mesh.joints], mesh.weights))
            nodes[glb.add("nodes", {"name": mesh.name, "mesh": skinned, "skin": index})] = mesh
    return nodes


def add_child(glb: Glb, parent: int, node: Json) -> int:
    index = glb.add("nodes", node)
    glb.document["nodes"][parent].setdefault("children", []).append(index)
    return index


def _skin_for(glb: Glb, skin: Skin, used: Indices, joint_count: int) -> tuple[int, Indices]:
    """A skin that has the `used` rows, and (K,) the place in it of each."""
    nodes, rows = list(range(joint_count)), list(range(joint_count))
    slots, claimed = np.zeros(len(skin.joints), int), set()
    for row, joint in zip(used.tolist(), skin.joints[used].tolist(), strict=True):
        if joint in claimed:
            # A skin may list a node only once, so a second way of binding to it needs a stand-in.
            slots[row] = len(nodes)
            nodes.append(add_child(glb, joint, {"name": glb.document["nodes"][joint]["name"]}))
            rows.append(row)
        else:
            slots[row], rows[joint] = joint, row
            claimed.add(joint)
    return _add_skin(glb, skin, nodes, rows), slots


def _add_skin(glb: Glb, skin: Skin, nodes: list[int], rows: list[int]) -> int:
    binds = skin.inverse_binds[rows]
    binds[:, 3] = 0, 0, 0, 1
    return glb.share("skins", {"joints": nodes, "inverseBindMatrices": glb.accessor(binds.transpose(0, 2, 1))})


def _influences(glb: Glb, joints: Indices, weights: Floats) -> Json:
    """Strongest first, for the engines that read only four. The format allows a joint only once on a vertex."""
    order = np.argsort(joints, axis=1)
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1).astype(float)
    for column in range(1, joints.shape[1]):
        repeats = joints[:, column] == joints[:, column - 1]
        weights[repeats, column] += weights[repeats, column - 1]
        weights[repeats, column - 1] = 0
    order = np.argsort(-weights, axis=1, kind="stable")
    weights = np.take_along_axis(weights / weights.sum(axis=1, keepdims=True), order, 1).astype(np.float32)
    joints = np.where(weights > 0, np.take_along_axis(joints, order, 1), 0)
    attributes = {}
    for number in range(-(-int((weights > 0).sum(axis=1).max()) // 4)):
        four = slice(4 * number, 4 * number + 4)
        attributes[f"JOINTS_{number}"] = glb.accessor(joints[:, four], "<u2", VERTICES)
        attributes[f"WEIGHTS_{number}"] = glb.accessor(weights[:, four], target=VERTICES)
    return attributes


def _add_mesh(glb: Glb, mesh: Mesh, influences: Json) -> int:
    lengths = np.linalg.norm(mesh.normals, axis=1, keepdims=True)
    normals = np.where(lengths > 1e-6, mesh.normals / np.maximum(lengths, 1e-6), [0, 1, 0])
    attributes = {
        "POSITION": glb.accessor(mesh.vertices, target=VERTICES, bounded=True),
        "NORMAL": glb.accessor(normals, target=VERTICES),
    }
    if mesh.uvs is not None:
        attributes["TEXCOORD_0"] = glb.accessor(mesh.uvs, target=VERTICES)
    colors = (mesh.colors if mesh.opacities is None else np.column_stack([mesh.colors, mesh.opacities])).clip(0, 1)
    # Many engines ignore vertex colours unless they are told, so one colour goes in the material.
    if np.ptp(colors, axis=0).any() or any(morph.colors is not None for morph in mesh.morphs):
        attributes["COLOR_0"], color = glb.accessor(colors, target=VERTICES), [1.0] * 4
    else:
        color = [*colors[0].tolist(), 1.0][:4]
    primitive: Json = {
        "attributes": attributes | influences,
        "indices": glb.accessor(mesh.triangles.ravel(), "<u2" if len(mesh.vertices) < 0xFFFF else "<u4", INDICES),
        "material": _add_material(glb, mesh, color),
    }
    entry: Json = {"name": mesh.name, "primitives": [primitive]}
    if mesh.morphs:
        primitive["targets"] = [
            {"POSITION": glb.offsets(morph.vertices)}
            | ({} if morph.normals is None else {"NORMAL": glb.offsets(morph.normals)})
            | ({} if morph.colors is None else {"COLOR_0": glb.offsets(morph.colors)})
            for morph in mesh.morphs
        ]
        entry["weights"] = [float(morph.default) for morph in mesh.morphs]
        entry["extras"] = {"targetNames": [morph.curve for morph in mesh.morphs]}
    return glb.add("meshes", entry)


def _add_material(glb: Glb, mesh: Mesh, color: list[float]) -> int:
    paint: Json = {"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": _ROUGHNESS}
    if mesh.texture:
        paint["baseColorTexture"] = {"index": _add_texture(glb, mesh.texture)}
    material = {"pbrMetallicRoughness": paint, "alphaMode": mesh.alpha_mode.upper(), "doubleSided": mesh.double_sided}
    cutoff = {"alphaCutoff": max(mesh.alpha_cutoff, 0)} if mesh.alpha_mode == "mask" else {}
    return glb.share("materials", material | cutoff)


def _add_texture(glb: Glb, texture: Texture) -> int:
    image = glb.share("images", {"bufferView": glb.shared_view(texture.image), "mimeType": texture.media_type})
    sampler = {
        "wrapS": _WRAPS[texture.wrap[0]],
        "wrapT": _WRAPS[texture.wrap[1]],
        "magFilter": _LINEAR if texture.smooth else _NEAREST,
        "minFilter": _MIPMAPPED,
    }
    return glb.share("textures", {"source": image, "sampler": glb.share("samplers", sampler)})
