"""Keeping a knee or an ankle from jolting harder than its clips do.

A knee moves ever faster as its leg straightens, so a change that is smooth at the foot can still snap it.
"""

from graph_core.runtime.kit.call import part, view
from graph_core.runtime.kit.vectors import ORIGIN, Vector, length, minus, plus, times
from graph_core.runtime.records import InRow

_USUAL = 80.0  # leg lengths a second squared, which any joint may have
_LEEWAY = 1.2  # times what the pose has
_FURTHEST = 0.08  # leg lengths by which it may lag
# Half-lives, in seconds.
_CATCHING_UP = 0.03
_MEMORY = 1.0


class Track(InRow):
    """One joint, in model space."""

    known: int = 0  # ticks, up to 2
    posed_x: float = 0
    posed_y: float = 0
    posed_z: float = 0
    posed_x_rate: float = 0
    posed_y_rate: float = 0
    posed_z_rate: float = 0
    hardest: float = 0  # acceleration that the pose has lately had
    x: float = 0
    y: float = 0
    z: float = 0
    x_rate: float = 0
    y_rate: float = 0
    z_rate: float = 0
    lag_x: float = 0
    lag_y: float = 0
    lag_z: float = 0


track_at = view(Track)


@part
def note_posed(track: Track, place: Vector, fresh: int, dt: float) -> None:
    if fresh:
        track.known, track.hardest, track.lag_x, track.lag_y, track.lag_z = 0, 0.0, 0.0, 0.0, 0.0
    if dt > 0:
        rate = times(minus(place, (track.posed_x, track.posed_y, track.posed_z)), 1 / dt)
        if track.known > 1:
            change = length(minus(rate, (track.posed_x_rate, track.posed_y_rate, track.posed_z_rate)))
            track.hardest = max(min(change / dt, 1e6), track.hardest * 0.5 ** (dt / _MEMORY))
        track.posed_x, track.posed_y, track.posed_z = place
        track.posed_x_rate, track.posed_y_rate, track.posed_z_rate = rate


@part
def lag_behind(track: Track, place: Vector, lowest: float, size: float, dt: float) -> Vector:
    """The offset from `place` that keeps the joint's acceleration in bounds. Its y is at least `lowest`."""
    lag = track.lag_x, track.lag_y, track.lag_z
    if dt <= 0:
        return lag
    last, rate = (track.x, track.y, track.z), (track.x_rate, track.y_rate, track.z_rate)
    if track.known > 1:
        coasting = minus(plus(last, times(rate, dt)), place)
        push, most = (
            minus(times(lag, 0.5 ** (dt / _CATCHING_UP)), coasting),
            max(_LEEWAY * track.hardest, _USUAL * size),
        )
        lag = plus(coasting, times(push, min(most * dt * dt / max(length(push), 1e-30), 1.0)))
        x, y, z = times(lag, min(_FURTHEST * size / max(length(lag), 1e-30), 1.0))
        lag = (x, max(y, lowest), z) if length(lag) > 1e-7 * size else ORIGIN
    track.known = min(track.known + 1, 2)
    track.lag_x, track.lag_y, track.lag_z = lag
    track.x, track.y, track.z = plus(place, lag)
    track.x_rate, track.y_rate, track.z_rate = times(minus(plus(place, lag), last), 1 / dt)
    return lag
