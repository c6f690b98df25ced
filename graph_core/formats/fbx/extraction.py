"""The child process: takes an FBX file on standard input, and writes what ufbx finds in it as a stream of pickles.

Each is a share of the work done, the text of an error, the count of nodes if that is over its one argument, or at last
the contents as plain lists and arrays. It runs as a script and imports nothing of Kinetree's, so it starts quickly.
"""

import gc
import itertools
import math
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import ufbx

_TOLERANCE = 0.00015  # metres for each node, whose errors add up along a limb
_WEIGHT_TOLERANCE = 0.001
_LEAST_REACH = 0.15  # metres of skin beyond a joint
_SHORTEST_SPAN = 1 / 500  # seconds
_BAKED_SPAN = 1 / 19  # seconds; keys closer than this are frames, not an animator's
_FLIP = 0.35  # radians astray between two frames
_PROBES = (0.29, 0.71)  # off the middle, where an S curve or whole turns would seem straight
_MOST_SAMPLES = 200_000  # of one node in one take
_MOVING = ("Lcl ", "Rotation", "Scaling", "PreRotation", "PostRotation")
_CHANNELS = (slice(0, 3), slice(3, 7), slice(7, 10))

_held: list[object] = []


class _Held:
    """One of ufbx's objects. Its bindings free what they still point to, so nothing that they return is let go."""

    def __init__(self, raw: Any) -> None:
        self.raw = raw

    def __getattr__(self, name: str) -> Any:
        return _hold(getattr(self.raw, name))

    def __iter__(self) -> Iterator[Any]:
        return (_hold(self.raw[index]) for index in range(len(self.raw)))


def _hold(value: Any) -> Any:
    _held.append(value)
    return value if value is None or isinstance(value, int | float | str | bytes | tuple) else _Held(value)


def _rows(items: _Held, width: int, dtype: type = float) -> np.ndarray:
    return np.fromiter(itertools.chain.from_iterable(items.raw), dtype).reshape(-1, width)


def _column(items: _Held, dtype: type = np.int64) -> np.ndarray:
    return np.fromiter(items.raw, dtype)


def _matrix(columns: Any) -> np.ndarray:
    return np.vstack([np.transpose(columns), [0, 0, 0, 1]])


def _flat(transform: Any) -> tuple[float, ...]:
    return (*transform[0], *transform[1], *transform[2])


def _load(data: bytes) -> tuple[_Held, np.ndarray]:
    """The scene, and (3, 3) from its axes to Y up."""
    options: dict[str, Any] = {
        "file_format": ufbx.FileFormat.FBX,
        "generate_missing_normals": True,
        "inherit_mode_handling": ufbx.InheritModeHandling.COMPENSATE,
    }
    scene = _hold(ufbx.load_memory(data, **options))
    signed = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [0, 0, 0]], float)
    axes = signed[list(scene.settings.axes)]
    if np.linalg.det(axes) < 0:
        # No rotation turns a left-handed scene into ours, so ufbx mirrors it.
        ours = ufbx.CoordinateAxes(*(ufbx.CoordinateAxis(axis) for axis in (0, 2, 4)))
        scene = _hold(ufbx.load_memory(data, target_axes=ours, handedness_conversion_axis=ufbx.MirrorAxis.X, **options))
    return scene, axes if np.linalg.det(axes) > 0 else np.eye(3)


def _node(node: _Held) -> dict[str, Any]:
    parent, mesh = node.parent, node.mesh
    return {
        "name": f"{parent.name}_scale" if node.is_scale_helper else node.name,
        "parent": parent.typed_id if parent else -1,
        "rest": _flat(node.local_transform),
        "is_bone": node.bone is not None,
        "mesh": mesh.typed_id if mesh and node.visible else None,
        "geometry": _matrix(node.geometry_to_node),
        "materials": [material.typed_id for material in node.materials],
    }


def _mesh(mesh: _Held) -> dict[str, Any]:
    def layer(attribute: _Held, width: int) -> tuple[np.ndarray, np.ndarray] | None:
        return (_rows(attribute.values, width), _column(attribute.indices)) if attribute.exists else None

    clusters = [cluster for skin in list(mesh.skin_deformers)[:1] for cluster in skin.clusters if cluster.bone_node]
    return {
        "faces": _rows(mesh.faces, 2, np.int64),
        "face_materials": _column(mesh.face_material),
        "positions": layer(mesh.vertex_position, 3),
        "normals": layer(mesh.vertex_normal, 3),
        "uvs": layer(mesh.vertex_uv, 2),
        "dual_quaternions": any(skin.skinning_method > ufbx.SkinningMethod.RIGID for skin in mesh.skin_deformers),
        "clusters": [
            (
                each.bone_node.typed_id,
                _matrix(each.geometry_to_bone),
                _column(each.vertices),
                _column(each.weights, float),
            )
            for each in clusters
        ],
        "shapes": [
            {
                "channel": channel.element_id,
                "name": channel.name.removeprefix(f"{deformer.name}."),
                "default": channel.weight,
                "stages": len(channel.keyframes.raw),
                "vertices": _column(channel.target_shape.offset_vertices),
                "offsets": _rows(channel.target_shape.position_offsets, 3),
                "shares": _column(channel.target_shape.offset_weights, float),
            }
            for deformer in mesh.blend_deformers
            for channel in deformer.channels
            if channel.target_shape
        ],
    }


def _material(material: _Held) -> dict[str, Any]:
    def file_of(texture: _Held | None) -> Any:
        return next(iter(texture.file_textures), None) if texture else None

    color, opacity = material.pbr.base_color, material.pbr.opacity
    picture = file_of(color.texture)
    cutouts = [
        file_of(each.texture) for each in (opacity, material.fbx.transparency_color, material.fbx.transparency_factor)
    ]
    return {
        "color": tuple(color.value_vec4)[:3] if color.has_value else (0.8, 0.8, 0.8),
        "opacity": opacity.value_vec4[0] if opacity.has_value else 1.0,
        "cut_out": any(cutouts),
        "texture": picture and picture.file_index,
        "clamped": picture and (bool(picture.wrap_u), bool(picture.wrap_v)),
        "uv_transform": picture and _matrix(picture.uv_to_texture),
    }


def _picture(scene: _Held, index: int) -> tuple[str, bytes]:
    """Its path as the file has it, and its bytes if they are embedded."""
    picture = _hold(scene.texture_files.raw[index])
    return picture.relative_filename or picture.filename or picture.absolute_filename, picture.content


class _Keys:
    """The keys of all the curves that drive one node or blend channel in one take."""

    def __init__(self) -> None:
        self.times: set[float] = set()
        self.moves, self.linear = False, True

    def add(self, curve: _Held) -> None:
        keys = _hold(list(curve.keyframes.raw)).raw
        self.times.update(key.time for key in keys)
        if any(key.value != keys[0].value or key.right.dy or key.left.dy for key in keys):
            self.moves = True
            self.linear &= all(key.interpolation == ufbx.Interpolation.LINEAR for key in keys[:-1])


def _follow(
    value_at: Callable[[float], tuple[float, ...]], keys: _Keys, fps: float, tolerances: list[float]
) -> list[tuple[np.ndarray, np.ndarray, str]]:
    """Each channel's times, values and interpolation. Times are added until straight lines follow the curves."""

    def sample(at: np.ndarray) -> np.ndarray:
        return np.array([value_at(time) for time in at.tolist()]).reshape(len(at), -1)

    times = np.array(sorted(keys.times))
    times = times if keys.moves else times[[0, -1]]
    values = sample(times)
    channels = _CHANNELS[: len(tolerances)]
    stepped = [False] * len(channels)
    spans = np.flatnonzero(np.diff(times) > (_BAKED_SPAN if keys.linear else _SHORTEST_SPAN))
    first = True
    while len(spans) and len(times) < _MOST_SAMPLES:
        start, length = times[spans], times[spans + 1] - times[spans]
        astray, flips = np.zeros(len(spans), bool), np.zeros(len(spans), bool)
        probed = [sample(start + share * length) for share in _PROBES]
        for number, (part, tolerance) in enumerate(zip(channels, tolerances, strict=True)):
            before, after = values[spans, part], values[spans + 1, part]
            holds = np.all([probe[:, part] == before for probe in probed], axis=(0, 2))
            stepped[number] |= bool(first and not keys.linear and holds.all())
            misfit = np.max(
                [_misfit(before, after, s, p[:, part]) for s, p in zip(_PROBES, probed, strict=True)], axis=0
            )
            astray |= (misfit > tolerance) & (not stepped[number])
            # Euler angles that flip between two frames would whirl the joint, which no one meant.
            flips |= (misfit > _FLIP) & ~holds & (length < _BAKED_SPAN) & (first and number == 1)
        split = astray & ~flips & (length > 2 * _SHORTEST_SPAN)
        if not split.any():
            break
        # Splitting on a frame where there is one keeps all the times on one grid.
        middle = (start + length / 2)[split]
        middle = np.where(length[split] * fps > 1.5, np.round(middle * fps) / fps, middle)
        at = spans[split] + 1
        times, values = np.insert(times, at, middle), np.insert(values, at, sample(middle), axis=0)
        added = at + np.arange(len(at))
        spans, first = np.column_stack([added - 1, added]).ravel(), False
    return [
        (times, values[:, part], "step" if step else "linear") for part, step in zip(channels, stepped, strict=True)
    ]


def _misfit(before: np.ndarray, after: np.ndarray, share: float, actual: np.ndarray) -> np.ndarray:
    """How far each of `actual` is from a steady blend: in radians for rotations, or else in its own unit."""
    if before.shape[1] != 4:
        return np.linalg.norm(before + share * (after - before) - actual, axis=1)
    cosine = np.sum(before * after, axis=1, keepdims=True)
    angle = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    mixed = (1 - share) * np.sinc((1 - share) * angle) * before + np.copysign(
        share * np.sinc(share * angle), cosine
    ) * after
    return 2 * np.arccos(np.minimum(np.abs(np.sum(mixed * actual, axis=1)) / np.linalg.norm(mixed, axis=1), 1))


def _tolerances(nodes: list[_Held], unit: float) -> list[list[float]]:
    """For each node's translation, rotation and scale."""
    placed = [_matrix(node.node_to_world) for node in nodes]
    # A model that is smaller than a person may well be scaled up to one.
    if (extent := np.ptp([matrix[:3, 3] for matrix in placed], axis=0).max()) > 0:
        unit = max(unit, 1 / max(extent, 1))
    reaches, sizes = [_LEAST_REACH] * len(nodes), [unit] * len(nodes)
    for node in sorted(nodes[1:], key=lambda node: -node.node_depth):
        own, parent = node.typed_id, node.parent.typed_id
        sizes[own] = max(unit * np.abs(placed[parent][:3, :3]).max(), 1e-12)
        reaches[parent] = max(
            reaches[parent], reaches[own] + unit * math.dist(placed[own][:3, 3], placed[parent][:3, 3])
        )
    return [
        [_TOLERANCE / size, _TOLERANCE / reach, _TOLERANCE / reach] for size, reach in zip(sizes, reaches, strict=True)
    ]


def _take(scene: _Held, stack: _Held, nodes: list[_Held], tolerances: list[list[float]]) -> dict[str, Any]:
    transforms: dict[int, _Keys] = {}
    weights: dict[int, _Keys] = {}
    for prop in (prop for layer in stack.layers for prop in layer.anim_props):
        element = prop.element
        if element.type == ufbx.ElementType.NODE and prop.prop_name.startswith(_MOVING):
            # A helper takes over a bone's scale, which also spreads that bone's children.
            node = nodes[element.typed_id]
            driven = [
                (transforms, each.typed_id) for each in (node.parent.children if node.is_scale_helper else [node])
            ]
        elif element.type == ufbx.ElementType.BLEND_CHANNEL:
            driven = [(weights, element.typed_id)]
        else:
            continue
        for curve in filter(None, map(_hold, prop.anim_value.curves)):
            for table, number in driven if len(curve.keyframes.raw) else ():
                table.setdefault(number, _Keys()).add(curve)

    anim, fps = stack.anim.raw, scene.settings.frames_per_second
    fps = fps if 1 <= fps <= 1000 else 30
    take: dict[str, Any] = {"name": stack.name, "transforms": {}, "weights": {}}
    every = [*transforms.values(), *weights.values()]
    ends = {pick(pick(keys.times) for keys in every) for pick in (min, max) if every}
    for keys in every:
        keys.times |= ends  # A curve may repeat beyond its own keys.
    for number, keys in transforms.items():
        take["transforms"][number] = _follow(_transform_of(anim, nodes[number].raw), keys, fps, tolerances[number])
    for number, keys in weights.items():
        channel = _hold(scene.blend_channels.raw[number])
        take["weights"][channel.element_id] = _follow(_weight_of(anim, channel.raw), keys, fps, [_WEIGHT_TOLERANCE])[0]
    return take


def _transform_of(anim: Any, node: Any) -> Callable[[float], tuple[float, ...]]:
    return lambda time: _flat(ufbx.evaluate_transform(anim, node, time))


def _weight_of(anim: Any, channel: Any) -> Callable[[float], tuple[float, ...]]:
    return lambda time: (ufbx.evaluate_blend_weight(anim, channel, time),)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _extract(data: bytes, most_nodes: int) -> dict[str, Any] | int:
    scene, axes = _load(data)
    if (count := len(scene.nodes.raw)) > most_nodes:
        return count
    _send(0.2)
    nodes, unit = list(scene.nodes), scene.settings.unit_meters
    contents = {"unit": unit, "axes": axes, "nodes": [_node(node) for node in nodes], "meshes": [], "takes": []}
    contents["materials"] = [_material(material) for material in scene.materials]
    used = {material["texture"] for material in contents["materials"]}
    contents["pictures"] = {n: _picture(scene, n) for n in range(len(scene.texture_files.raw)) if n in used}
    for done, mesh in enumerate(meshes := list(scene.meshes), start=1):
        contents["meshes"].append(_mesh(mesh))
        _send(0.2 + 0.3 * done / len(meshes))
    tolerances = _tolerances(nodes, unit)
    for done, stack in enumerate(stacks := list(scene.anim_stacks), start=1):
        contents["takes"].append(_take(scene, stack, nodes, tolerances))
        _send(0.5 + 0.5 * done / len(stacks))
    return contents


if __name__ == "__main__":
    gc.disable()
    np.seterr(all="ignore")
    try:
        _send(_extract(sys.stdin.buffer.read(), int(sys.argv[1])))
    except Exception as error:
        _send(str(error) or type(error).__name__)
    # An orderly exit would free ufbx's objects, and crash.
    os._exit(0)
