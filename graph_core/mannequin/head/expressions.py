"""The face's morph targets, each as pulls on its parts."""

import numpy as np

from graph_core.mannequin.head import form
from graph_core.mannequin.head.eye import ABOVE, BELOW
from graph_core.mannequin.head.form import MOUTH_WIDTH, MOUTH_Y, bump, ease
from graph_core.mannequin.head.sculpt import Sculpt, Tag
from graph_core.motion.arrays import Floats

Pulls = dict[str, tuple[float, float, float]]  # {part: millimetres outward, up and forward}

_MEETING = 3.0  # how far the lower lid rises to meet the upper one
_OVERLAP = 3.0  # enough for them to shut while the eye drags the lower one down

# The jaw is a joint, so it drops by no morph target. The face node turns it for au26 and the visemes.
SIDED: dict[str, Pulls] = {
    "au1": {"inner_brow": (0, 12, 0), "outer_brow": (0, -1.5, 0), "inner_lid": (0, 0.8, 0)},
    "au2": {"outer_brow": (0, 9.5, 0)},
    "au4": {"inner_brow": (-3.5, -10, 1.5), "outer_brow": (-1.5, -1.5, 0.4), "inner_lid": (0, -2.2, 0.2)},
    "au5": {"upper_lid": (0, 3.2, 0), "lower_lid": (0, -0.8, 0)},
    "au6": {"cheek": (0.5, 2.5, 1.2), "lower_lid": (0, 4.6, 0), "upper_lid": (0, -0.6, 0)},
    "au7": {"lower_lid": (0, 3.6, 0), "upper_lid": (0, -1.8, 0)},
    "au9": {"nose": (0.5, 4, 0.5), "inner_brow": (-1, -4, 0.8), "upper_lip": (0, 1.8, 0), "lower_lid": (0, 1.6, 0)},
    "au10": {"sneer": (0, 4.6, 1), "nose": (0.4, 1.2, 0)},
    "au12": {"corner": (0, 6.5, -0.5), "mouth": (5.5, 0, 0), "cheek": (0.8, 1.5, 0.8), "fullness": (0, -0.1, 0)},
    "au14": {"corner": (0, 1.2, -3), "mouth": (3, 0, 0), "fullness": (0, -0.1, 0)},
    "au15": {"corner": (0, -7, 0), "mouth": (1, 0, 0)},
    "au16": {"lower_lip": (0, -4.5, 0.8)},
    "au17": {"chin": (0, 3, 2), "lower_lip": (0, 2.4, 2), "upper_lip": (0, 2.2, 0.5)},
    "au18": {"mouth": (-7.5, 0, 4), "upper_lip": (0, 0, 2), "lower_lip": (0, 0, 2), "fullness": (0, 0.25, 0)},
    "au20": {"mouth": (6, 0, -0.5), "corner": (0, -3.2, 0), "fullness": (0, -0.15, 0)},
    "au22": {"mouth": (-4, 0, 2.5), "upper_lip": (0, 3, 2.5), "lower_lip": (0, -3, 2.5)},
    "au23": {"mouth": (-2.5, 0, 0), "fullness": (0, -0.3, 0)},
    "au24": {"mouth": (1, 0, 0), "upper_lip": (0, -0.3, -0.8), "lower_lip": (0, 0.3, -0.8), "fullness": (0, -0.35, 0)},
    "au25": {"upper_lip": (0, 2, 0), "lower_lip": (0, -2.6, 0)},
    "au43": {"upper_lid": (0, _MEETING - ABOVE - BELOW - _OVERLAP, 0.8), "lower_lid": (0, _MEETING, -0.9)},
}
WHOLE: dict[str, Pulls] = {
    "viseme_PBM": {
        "upper_lip": (0, -0.4, -1),
        "lower_lip": (0, 0.4, -1),
        "fullness": (0, -0.35, 0),
        "chin": (0, 1, 0.6),
    },
    "viseme_FV": {"upper_lip": (0, 3.4, 0.8), "lower_lip": (0, 0, -3.2), "mouth": (1, 0, 0), "fullness": (0, -0.2, 0)},
    "viseme_ShCh": {"mouth": (-3.5, 0, 2.5), "upper_lip": (0, 3.4, 2.5), "lower_lip": (0, -2.6, 2.5)},
    "viseme_W": {"mouth": (-10, 0, 4.5), "upper_lip": (0, 1.4, 2), "lower_lip": (0, 0, 2), "fullness": (0, 0.1, 0)},
    "viseme_wide": {"mouth": (3.5, 0, 0), "upper_lip": (0, 2, 0), "lower_lip": (0, -1, 0), "corner": (0, 1, 0)},
    "viseme_open": {"mouth": (-1.5, 0, 0), "upper_lip": (0, 2, 0.5)},
    "viseme_tTeeth": {"mouth": (1.5, 0, 0), "upper_lip": (0, 2.2, 0), "lower_lip": (0, -2, 0)},
    "tears": {"wet": (1, 0, 0)},
}


def posed(sculpt: Sculpt, expressions: list[Pulls]) -> Floats:
    """(E, V, 3) the half's points. Skin that is pulled across the face keeps its height above it."""
    points, soft = sculpt.points, sculpt.tag(Tag.SOFT)
    moving = np.flatnonzero(soft)
    parts = _parts(sculpt)
    pulls = np.array([[each.get(name, (0, 0, 0)) for name in parts] for each in expressions], float)
    moves = (np.array(list(parts.values())) * soft).T[moving] @ pulls
    x, y, _ = points[moving].T
    moves[..., 0] *= x > 0
    moves[..., 2] += form.face(x + moves[..., 0], y + moves[..., 1]) - form.face(x, y)
    shapes = np.repeat(points[None], len(expressions), axis=0)
    shapes[:, moving] += moves
    return shapes


def flush(sculpt: Sculpt) -> Floats:
    """(V,) how much of a blush each vertex has."""
    x, y, _ = sculpt.points.T
    return np.minimum(bump(x, y, (41, 1611), (19, 14)) + 0.35 * bump(x, y, (0, 1610), (14, 9)), 1) * sculpt.tag(
        Tag.SOFT
    )


def _parts(sculpt: Sculpt) -> dict[str, Floats]:
    """(V,) how far each vertex belongs to each part."""
    x, y, _ = sculpt.points.T
    upper_lid, upper_lip = sculpt.tag(Tag.UPPER_LID), sculpt.tag(Tag.UPPER_LIP)
    brow = np.maximum(sculpt.tag(Tag.BROW), 0.3 * bump(x, y, (28, 1672), (40, 11)))
    outward = ease(x, 8, 50)
    across = np.minimum(x / MOUTH_WIDTH, 1.1)
    about_mouth = bump(np.maximum(x, MOUTH_WIDTH + 2), y, (MOUTH_WIDTH + 2, MOUTH_Y), (19, 19))
    return {
        "inner_brow": brow * (1 - outward),
        "outer_brow": brow * outward,
        "upper_lid": upper_lid,
        "inner_lid": upper_lid * ease(x, 42, 22),
        "lower_lid": sculpt.tag(Tag.LOWER_LID),
        "cheek": bump(x, y, (40, 1608), (20, 17)),
        "nose": bump(x, y, (10, 1606), (12, 12)),
        "chin": bump(x, y, (0, 1557), (18, 11)),
        "corner": across**2 * about_mouth,
        "mouth": across * about_mouth,
        "upper_lip": upper_lip,
        "sneer": upper_lip * (0.8 + 0.55 * ease(x, 0, 18)),
        "lower_lip": sculpt.tag(Tag.LOWER_LIP),
        "fullness": sculpt.tag(Tag.FULLNESS),
        "wet": sculpt.tag(Tag.WET),
    }
