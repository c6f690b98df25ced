"""The built-in character: a skinned humanoid and its clips, all generated on demand."""

from collections.abc import Iterator, Mapping
from functools import cache

from graph_core.mannequin.baking import bake
from graph_core.mannequin.clips import SCRIPTS
from graph_core.mannequin.head import build_head
from graph_core.mannequin.mesh import build_mesh
from graph_core.mannequin.skeleton import HEIGHT, build_skeleton
from graph_core.motion.asset import Asset, Mesh
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip
from graph_core.motion.shelf import found, shelved
from graph_core.motion.skeleton import Skeleton


def mannequin(height: float = HEIGHT) -> Asset:
    """The character, `height` metres tall; the same object for the same height. Strides and speeds scale with it."""
    return _usual() if height == HEIGHT else _resized(height)


@cache
def _usual() -> Asset:
    found(skeleton := build_skeleton(HEIGHT), "skeleton")
    found(asset := Asset(skeleton, _LazyClips(skeleton), _meshes(skeleton, HEIGHT)), "mannequin")
    return asset


@kept_while_used(recent=8)
def _resized(height: float) -> Asset:
    skeleton = build_skeleton(height)
    return Asset(skeleton, _LazyClips(skeleton), _meshes(skeleton, height))


@shelved
def _meshes(skeleton: Skeleton, height: float) -> tuple[Mesh, ...]:
    return build_mesh(height), build_head(height)


@shelved
def _bake(name: str, skeleton: Skeleton) -> Clip:
    return bake(name, SCRIPTS[name], skeleton)


class _LazyClips(Mapping[str, Clip]):
    """Bakes each clip when it is first read."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._baked: dict[str, Clip] = {}

    def __getitem__(self, name: str) -> Clip:
        if name not in self._baked:
            self._baked[name] = _bake(name, self._skeleton)
        return self._baked[name]

    def __contains__(self, name: object) -> bool:
        return name in SCRIPTS

    def __iter__(self) -> Iterator[str]:
        return iter(SCRIPTS)

    def __len__(self) -> int:
        return len(SCRIPTS)
