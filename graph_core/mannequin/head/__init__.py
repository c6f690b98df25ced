"""The mannequin's head: a mesh of its own, so that the body carries no morph targets."""

from dataclasses import replace
from functools import cache

import numpy as np

from graph_core.mannequin.head.expressions import SIDED, WHOLE, flush, posed
from graph_core.mannequin.head.eye import add_eye
from graph_core.mannequin.head.form import MILLIMETRES, ease, skin_normals
from graph_core.mannequin.head.mouth import add_mouth
from graph_core.mannequin.head.sculpt import Paint, Sculpt, Tag
from graph_core.mannequin.head.shell import add_shell
from graph_core.mannequin.skeleton import ACROSS, HEIGHT, INDEX
from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.motion.asset import Mesh, Morph

# Linear RGB.
_COLORS = {
    Paint.SKIN: (0.78, 0.64, 0.53),
    Paint.HAIR: (0.02, 0.105, 0.14),
    Paint.LID: (0.68, 0.51, 0.42),
    Paint.LASH: (0.012, 0.025, 0.035),
    Paint.WHITE: (1.0, 1.0, 1.0),
    Paint.SHADED_WHITE: (0.6, 0.6, 0.62),
    Paint.IRIS: (0.04, 0.33, 0.42),
    Paint.IRIS_RIM: (0.008, 0.05, 0.08),
    Paint.PUPIL: (0.003, 0.006, 0.009),
    Paint.GLINT: (0.95, 1.0, 1.0),
    Paint.LIP: (0.62, 0.31, 0.27),
    Paint.LIP_EDGE: (0.2, 0.07, 0.07),
    Paint.MOUTH: (0.05, 0.008, 0.012),
    Paint.TONGUE: (0.55, 0.13, 0.15),
    Paint.TEAR: (0.1, 0.5, 1.0),
}
_BLUSH = np.array([0.85, 0.24, 0.22])
_UNLIT = 0.0, -0.8, 0.6  # a normal that keeps highlights off the mouth's lining
_CREASING = 0.6  # how much of an expression's change of slope the skin is shaded with
_MIDDLE = 11.0  # millimetres to each side, over which the left of a unit gives way to its right
_STILL = 1e-3  # an offset under this, in millimetres or of a normal, is dropped, so that a file can leave it out


def build_head(height: float = HEIGHT) -> Mesh:
    head, scale = _head(), np.float32(height / HEIGHT)
    if scale == 1:
        return head
    morphs = tuple(morph._replace(vertices=morph.vertices * scale) for morph in head.morphs)
    return replace(head, vertices=head.vertices * scale, morphs=morphs)


@cache
def _head() -> Mesh:
    sculpt = Sculpt()
    eye, mouth = add_shell(sculpt)
    add_eye(sculpt, eye)
    add_mouth(sculpt, mouth)
    shapes = posed(sculpt, [{}, *SIDED.values(), *WHOLE.values()])
    normals, smooth = _normals(shapes, sculpt.quads), sculpt.tag(Tag.SMOOTH)[:, None]
    softer = skin_normals(*shapes[0, :, :2].T) + _CREASING * (normals - normals[0])
    normals = unit(normals + smooth * (softer - normals))

    source, paint, on_right, triangles = _both_halves(sculpt)
    flip = np.where(on_right[:, None], ACROSS, 1).astype(np.float32)
    shapes, normals = (each.astype(np.float32)[:, source] * flip for each in (shapes, normals))
    normals[:, paint == Paint.MOUTH] = _UNLIT
    colors = np.array([_COLORS[each] for each in Paint], np.float32)[paint]

    moves, turns = (np.where(np.abs(each[1:] - each[0]) < _STILL, 0, each[1:] - each[0]) for each in (shapes, normals))
    left = ease(shapes[0, :, :1], -_MIDDLE, _MIDDLE)
    morphs = []
    for name, move, turn in zip([*SIDED, *WHOLE], moves / MILLIMETRES, turns, strict=True):
        shares = {f"{name}_left": left, f"{name}_right": 1 - left} if name in SIDED else {name: np.float32(1)}
        morphs += [Morph(curve, move * share, turn * share) for curve, share in shares.items()]
    blush = (flush(sculpt)[source] * (paint == Paint.SKIN))[:, None] * (_BLUSH - colors)
    morphs.append(Morph("blush", np.zeros_like(colors), colors=blush.round(3).astype(np.float32)))

    jaw, eye_share = sculpt.tag(Tag.JAW)[source], sculpt.tag(Tag.EYE)[source]
    weights = np.stack([1 - jaw - eye_share, jaw, eye_share * ~on_right, eye_share * on_right], axis=1)
    order = np.argsort(-weights, axis=1, kind="stable")
    joints = np.array([INDEX[joint] for joint in ("head", "jaw", "left_eye", "right_eye")], np.int32)
    weights = np.take_along_axis(weights, order, axis=1).astype(np.float32)
    rest = shapes[0] / MILLIMETRES, normals[0].copy()
    return Mesh(
        "face", *rest, triangles, joints[order], weights, colors, morphs=tuple(morphs), undyed=paint != Paint.HAIR
    )


def _both_halves(sculpt: Sculpt) -> tuple[Indices, Indices, Indices, Indices]:
    """Each vertex's own in the half, its paint and whether it is mirrored; and the triangles.

    A vertex where two paints meet is doubled, so that the border is crisp.
    """
    corners = (sculpt.quads * len(Paint) + sculpt.paints)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
    own = corners // len(Paint)
    proper = (own != np.roll(own, 1, axis=1)).all(axis=1)
    corners, aside = 2 * corners[proper], sculpt.points[own[proper], 0] > 0
    keys, triangles = np.unique(np.concatenate([corners, (corners + aside)[:, ::-1]]).ravel(), return_inverse=True)
    source, paint = np.divmod(keys // 2, len(Paint))
    return source, paint, keys % 2 == 1, triangles.reshape(-1, 3).astype(np.uint32)


def _normals(shapes: Floats, quads: Indices) -> Floats:
    """(E, V, 3). What has no area, as a dry tear hasn't, faces forward."""
    a, b, c, d = (shapes[:, corner] for corner in quads.T)
    faces = np.cross(c - a, d - b)
    faces /= np.maximum(np.linalg.norm(faces, axis=-1, keepdims=True), 1e-6) ** 0.75
    places = (np.arange(len(shapes))[:, None] * shapes.shape[1] + quads.T[:, None]).ravel()
    sums = [np.bincount(places, np.tile(axis.ravel(), 4), shapes.size // 3) for axis in np.moveaxis(faces, -1, 0)]
    normals = np.stack(sums, axis=-1).reshape(shapes.shape) + np.array([0, 0, 1e-6])
    normals[:, shapes[0, :, 0] == 0, 0] = 0
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True)
