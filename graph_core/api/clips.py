"""Clips from arrays."""

from collections.abc import Iterable, Mapping
from typing import Any

from graph_core.api.cast import Cast
from graph_core.errors import KinetreeError
from graph_core.motion.asset import Asset
from graph_core.motion.building import bare_skeleton, build_clip
from graph_core.motion.clip import Clip


def make_clip(
    skeleton: Asset | Cast | Mapping[str, str | None],
    rotations: Any = None,
    translations: Any = None,
    scales: Any = None,
    *,
    fps: float = 30.0,
    name: str = "clip",
    curves: Mapping[str, Any] | None = None,
    markers: Iterable[tuple[str, float]] = (),
) -> Clip:
    """A clip for `play_clip` or `Graph.add_clip`, on the skeleton of an asset or a character, or on {joint: parent}.

    Tracks are local: (F, J, 4) quaternions, (F, J, 3) metres and (F, J, 3) scales, or {joint: (F, n)} for some
    joints. What is left out stays in the rest pose, and a track of one frame holds still. The arrays are copied.
    """
    if isinstance(skeleton, Asset | Cast):
        joints = skeleton.skeleton if isinstance(skeleton, Asset) else skeleton._skeleton
    elif isinstance(skeleton, Mapping):
        joints = bare_skeleton(skeleton, translations)
    else:
        raise KinetreeError(f"a clip's skeleton is an asset, a character or {{joint: parent}}, not {skeleton!r:.80}")
    return build_clip(name, joints, (translations, rotations, scales), fps, {} if curves is None else curves, markers)
