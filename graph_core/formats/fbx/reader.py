"""An FBX file as an asset."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.formats.fbx.child import extract
from graph_core.formats.fbx.meshes import parts_of
from graph_core.formats.model.assembly import assemble
from graph_core.formats.model.contents import (
    MORPH,
    FaultError,
    Model,
    Progress,
    Take,
    Target,
    Track,
    is_tame,
)
from graph_core.formats.model.pictures import MOST_PICTURE_BYTES, read_texture
from graph_core.formats.model.sampling import unit_rotations
from graph_core.motion.asset import Asset, Texture, UpAxis
from graph_core.motion.skeleton import Transforms
from graph_core.storage import MEGABYTE, file_version, read_file

MAX_BYTES = 512 * MEGABYTE


def read_fbx(path: Path, scale: float | None, up: UpAxis | None, progress: Progress) -> Asset:
    try:
        contents = extract(read_file(path, MAX_BYTES), lambda share: progress(0.8 * share))
        return assemble(_model(contents, path), path, scale, up)
    except FaultError as fault:
        raise KinetreeError(f"{path}: {fault}") from None


def _model(contents: Mapping[str, Any], path: Path) -> Model:
    nodes = contents["nodes"]
    if not 1e-6 <= contents["unit"] <= 1e6:
        raise FaultError(f"its UnitScaleFactor makes a unit {contents['unit']:g} m long")
    for number, node in enumerate(nodes):
        node["name"] = node["name"] or f"node_{number}"
        if not is_tame(np.array(node["rest"])):
            raise FaultError(f'node "{node["name"]}" holds a number that is not finite, or is absurdly large')
    rows = np.array([node["rest"] for node in nodes])
    model = Model(
        [node["name"] for node in nodes],
        np.array([node["parent"] for node in nodes]),
        Transforms(rows[:, :3], unit_rotations(rows[:, 3:7]), rows[:, 7:]),
        {number for number, node in enumerate(nodes) if node["is_bone"]},
        [],
        [],
        {},
        contents["unit"],
        contents["axes"],
    )
    textures = {index: _texture(name, data, path, model) for index, (name, data) in contents["pictures"].items()}

    driven: dict[int, list[tuple[int, int]]] = {}  # the nodes and channels that each blend channel drives
    for number, node in enumerate(nodes):
        if node["mesh"] is None:
            continue
        mesh = contents["meshes"][node["mesh"]]
        model.bones |= {cluster[0] for cluster in mesh["clusters"]}
        model.parts += parts_of(number, node, mesh, contents["materials"], textures)
        if mesh["dual_quaternions"]:
            model.warnings.append(f'mesh "{node["name"]}" asks for dual quaternion skinning, and gets linear')
        model.targets[number] = []
        for target, shape in enumerate(mesh["shapes"]):
            model.targets[number].append(Target(shape["name"] or f"morph_{target}", shape["default"]))
            driven.setdefault(shape["channel"], []).append((number, MORPH + target))
            if shape["stages"] > 1:
                model.warnings.append(f'the in-between shapes of "{shape["name"]}" are left out')
    model.takes = [_take(take, number, driven) for number, take in enumerate(contents["takes"])]
    return model


def _take(take: Mapping[str, Any], number: int, driven: Mapping[int, list[tuple[int, int]]]) -> Take:
    name = take["name"] or f"animation_{number}"
    tracks = [
        Track(node, channel, *keys)
        for node, channels in take["transforms"].items()
        for channel, keys in enumerate(channels)
    ]
    tracks += [Track(*target, *keys) for blend, keys in take["weights"].items() for target in driven.get(blend, ())]
    if not all(is_tame(track.times) and is_tame(track.values) for track in tracks):
        raise FaultError(f'take "{name}" holds a number that is not finite, or is absurdly large')
    return Take(name, tracks)


def _texture(written: str, embedded: bytes, path: Path, model: Model) -> Texture | None:
    """A path in an FBX file is often one of its author's machine, so the picture is also looked for near the file."""
    try:
        if embedded:
            return read_texture(embedded)
        named, folder = PureWindowsPath(written), path.parent
        places = [] if named.anchor else [folder / named.as_posix()]
        places += [folder / inner / named.name for inner in ("", f"{path.stem}.fbm", "textures", "Textures")]
        model.files.append(next((place for place in places if file_version(place)), folder / named.name))
        return read_texture(read_file(model.files[-1], MOST_PICTURE_BYTES))
    except (FaultError, KinetreeError) as fault:
        model.warnings.append(f'the texture "{written[:200]}" is left out: {fault}')
        return None
