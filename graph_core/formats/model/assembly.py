"""From a model file's contents to an asset."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from graph_core.formats.model.contents import MORPH, FaultError, Model, is_tame
from graph_core.formats.model.hierarchy import Rig, build_rig, decompose
from graph_core.formats.model.sampling import Sampler
from graph_core.formats.model.skinning import bind_parts
from graph_core.formats.model.takes import lazy_clips, name_curves
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset, Mesh, Skin, UpAxis
from graph_core.motion.skeleton import Skeleton, Transforms

_AXES = {"y": np.eye(3), "z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])}
_TOLERANCE = 0.0005  # metres; it grows in proportion for a model too large to be plausible
_PLAUSIBLE = (0.05, 30.0)  # metres along the longest side
_LEAST_REACH = 0.1  # metres; a bare joint's turn still matters to the character that it is played on
_ANCHOR = "scene"


def assemble(model: Model, path: Path, scale: float | None, up: UpAxis | None) -> Asset:
    """`scale` and `up` replace what the file says."""
    unit, axes = scale or model.unit, _AXES[up] if up else model.axes
    space = np.eye(4)
    space[:3, :3] = unit * axes
    curve_of = name_curves(model.targets, model.takes)
    # Overflow is found by its results, which are checked.
    with np.errstate(all="ignore"):
        rig = _rig(model, space)
        skeleton = rig.skeleton
        if not is_tame(skeleton.matrices(skeleton.rest)):
            raise FaultError("its joints are scaled or moved beyond any real size")
        meshes, skin = bind_parts(model.parts, rig, len(skeleton.joints) - 1, curve_of)
    size, reaches = _extent(skeleton, meshes, skin)

    warnings, likely = list(model.warnings), None
    if scale is None and size > 0 and not _PLAUSIBLE[0] <= size <= _PLAUSIBLE[1]:
        likely = float(f"{unit * 100.0 ** round(np.log10(1.5 / size) / 2):g}")
        warnings.append(f"it is {size:.3g} m across; if that is wrong, give it a scale, such as {likely:g}")

    moved = {(track.node, track.channel) for take in model.takes for track in take.tracks if track.channel >= MORPH}
    defaults = {curve_of[node, channel]: model.targets[node][channel - MORPH].default for node, channel in moved}
    sampler = Sampler(
        str(path),
        skeleton,
        rig.folding,
        rig.joint_of,
        curve_of,
        {name: value for name, value in sorted(defaults.items()) if value},
        reaches,
        _TOLERANCE * max(size / _PLAUSIBLE[1], 1),
    )
    clips = lazy_clips(model.takes, path.stem, sampler, warnings)
    return Asset(
        skeleton,
        clips,
        meshes,
        unit,
        "z" if abs(axes[1, 2]) > 0.5 else "y",
        skin,
        tuple(f"{path}: {warning}" for warning in dict.fromkeys(warnings)),
        tuple(dict.fromkeys([path, *model.files])),
        likely,
        {
            name: {curve_of[node, MORPH + target]: weight for node, target, weight in binds}
            for name, binds in model.expressions.items()
        },
    )


def _rig(model: Model, space: Floats) -> Rig:
    wanted = model.bones | {track.node for take in model.takes for track in take.tracks}
    solid = {part.node for part in model.parts}
    if not wanted and not solid:
        raise FaultError("it holds no skeleton, no animation and no mesh")
    names, parents, rest = model.names, model.parents, model.rest
    if wanted:
        rig = build_rig(names, parents, rest, wanted, solid, space)
        if all(rig.carriers[part.bones].min() >= 0 for part in model.parts):
            return rig
    # Meshes that nothing moves need a joint too. It undoes the file's axes, so that it rests at the origin, unturned.
    still = np.zeros(3), quaternions.IDENTITY, np.ones(3)
    rest = Transforms(*(np.vstack([track, row]) for track, row in zip(rest, still, strict=True)))
    rest.rotations[-1] = quaternions.inverse(decompose(space[None]).rotations[0])
    return build_rig([*names, _ANCHOR], np.append(parents, -1), rest, wanted | {len(names)}, solid, space)


def _extent(skeleton: Skeleton, meshes: Sequence[Mesh], skin: Skin) -> tuple[float, Floats]:
    """The longest side of the model, and (J,) how far each joint's share of the skin reaches; in metres."""
    reaches = np.full(len(skeleton.joints), _LEAST_REACH)
    for mesh in meshes:
        strongest = mesh.joints[:, 0]
        binds = skin.inverse_binds[strongest, :3]
        offsets = np.einsum("vij,vj->vi", binds[..., :3], mesh.vertices) + binds[..., 3]
        np.maximum.at(reaches, skin.joints[strongest], np.linalg.norm(offsets, axis=1))
    points = np.concatenate([mesh.vertices for mesh in meshes] or [skeleton.positions(skeleton.rest)])
    return float(np.ptp(points, axis=0).max()), reaches
