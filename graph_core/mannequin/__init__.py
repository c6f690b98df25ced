"""The built-in character: a skinned humanoid and its clips, all generated on demand."""

from collections.abc import Iterator, Mapping
from functools import cache

from graph_core.mannequin.baking import bake
from graph_core.mannequin.clips import SCRIPTS
from graph_core.mannequin.head import build_head
from graph_core.mannequin.mesh import build_mesh
from graph_core.mannequin.skeleton import HEIGHT, build_skeleton
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton


@cache
def mannequin(height: float = HEIGHT) -> Asset:
    """The character, `height` metres tall. Strides and speeds scale with it."""
    skeleton = build_skeleton(height)
    return Asset(skeleton, _LazyClips(skeleton), (build_mesh(height), build_head(height)))


class _LazyClips(Mapping[str, Clip]):
    """Bakes each clip when it is first read."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._baked: dict[str, Clip] = {}

    def __getitem__(self, name: str) -> Clip:
        if name not in self._baked:
            self._baked[name] = bake(name, SCRIPTS[name], self._skeleton)
        return self._baked[name]

    def __contains__(self, name: object) -> bool:
        return name in SCRIPTS

    def __iter__(self) -> Iterator[str]:
        return iter(SCRIPTS)

    def __len__(self) -> int:
        return len(SCRIPTS)
