"""Eyeballs, eyelids and ears: small closed shapes of stacked rings, set into the head."""

import numpy as np

from graph_core.mannequin.cage import Surface, Tone
from graph_core.mannequin.skeleton import ACROSS, INDEX, JOINTS, PLACES, TIPS, opposite
from graph_core.motion.arrays import Floats

SHELL, TRIM, DARK = Tone

_AROUND = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_EYE = PLACES["left_eye"]
_EYE_RADIUS = float(np.linalg.norm(TIPS["left_eye"] - _EYE))

# Each ring: degrees from the line of sight, sideways and upward; distance over the eye's radius; the tone inside it.
_EYEBALL = [(12, 12, 1.0, DARK), (24, 24, 1.0, TRIM), (44, 44, 1.0, DARK), (80, 80, 1.0, DARK)]
_EYELIDS = [
    (44, 17, 0.8, DARK),
    (44, 17, 1.02, DARK),
    (52, 25, 1.06, SHELL),
    (64, 48, 1.06, SHELL),
    (85, 80, 1.06, SHELL),
]

# Each ring: x, half its depth and half its height, from the hollow over the rim and in to the head.
_EAR = [(0.075, 0.005, 0.012), (0.081, 0.010, 0.021), (0.079, 0.014, 0.026), (0.066, 0.011, 0.022)]
_EAR_MIDDLE = (1.630, -0.008)  # y, z


def features() -> list[Surface]:
    left = [_about_eye(_EYEBALL, "left_eye"), _about_eye(_EYELIDS, "head"), _ear()]
    twins = [INDEX[opposite(joint)] for joint in JOINTS]
    return left + [
        Surface(points * ACROSS, weights[:, twins], quads[:, ::-1], tones) for points, weights, quads, tones in left
    ]


def _about_eye(rings: list[tuple[int, int, float, Tone]], joint: str) -> Surface:
    sideways, upward, distance, tones = (np.array(column)[:, None] for column in zip(*rings, strict=True))
    x, y = np.sin(np.radians(sideways)) * np.cos(_AROUND), np.sin(np.radians(upward)) * np.sin(_AROUND)
    directions = np.stack([x, y, np.sqrt(1 - x * x - y * y)], axis=-1)
    return _closed(_EYE + _EYE_RADIUS * distance[..., None] * directions, tones.ravel(), joint)


def _ear() -> Surface:
    x, depth, height = np.array(_EAR).T[..., None]
    back, up = depth * np.cos(_AROUND), height * np.sin(_AROUND)
    # It stands out further behind and above, and leans back.
    rings = np.stack([x + 0.3 * back + 0.1 * up, _EAR_MIDDLE[0] + up, _EAR_MIDDLE[1] - back - 0.2 * up], axis=-1)
    return _closed(rings, np.full(len(_EAR), SHELL), "head")


def _closed(rings: Floats, tones: np.ndarray, joint: str) -> Surface:
    """Skin (R, N, 3) rings, anticlockwise as seen from before the first, and cap both ends."""
    points = np.vstack([*rings, rings[0].mean(axis=0), rings[-1].mean(axis=0)])
    grid = np.arange(len(points) - 2).reshape(rings.shape[:2])
    onward = np.roll(grid, -1, axis=1)
    bands = np.stack([grid[:-1], grid[1:], onward[1:], onward[:-1]], axis=-1).reshape(-1, 4)
    front, rear = (
        np.array([(pole, *np.roll(ring, -k)[:3]) for k in range(0, len(ring), 2)])
        for pole, ring in ((grid.size, grid[0]), (grid.size + 1, grid[-1, ::-1]))
    )
    counts = [len(front), *[len(_AROUND)] * (len(rings) - 1), len(rear)]
    weights = np.tile(np.eye(len(JOINTS))[INDEX[joint]], (len(points), 1))
    return Surface(points, weights, np.vstack([front, bands, rear]), np.repeat([*tones, tones[-1]], counts))
