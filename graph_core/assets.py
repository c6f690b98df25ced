"""Reading any file that holds a skeleton or motion."""

import os
import threading
from collections import OrderedDict
from dataclasses import replace
from numbers import Real
from pathlib import Path

import numpy as np

from graph_core.errors import KinetreeError, listing, unknown
from graph_core.formats.bvh.reader import read_bvh
from graph_core.formats.fbx.reader import read_fbx
from graph_core.formats.gltf.reader import read_gltf
from graph_core.formats.model.contents import Progress
from graph_core.motion.asset import Asset, UpAxis
from graph_core.storage import file_version


def _read_bvh(path: Path, scale: float | None, up: UpAxis | None, progress: Progress) -> Asset:
    return replace(read_bvh(path, scale, up), files=(path,))


_READERS = {".bvh": _read_bvh, ".fbx": read_fbx, ".glb": read_gltf, ".gltf": read_gltf, ".vrm": read_gltf}
MOTION_SUFFIXES = tuple(_READERS)

_BUILTIN = "builtin:"
_SWORD = "builtin:sword"
BUILTIN_ASSETS = "builtin:mannequin", _SWORD
_SCALES = (1e-6, 1e6)
_CACHED_FILES = 256
_MOST_ENTRIES = 20_000

_Versions = list[tuple[int, ...] | None]
_Key = tuple[str, str, float | None, UpAxis | None]  # the name as given, the file, its scale and its up axis
_refusals: dict[_Key, tuple[object, str]] = {}
_cache: OrderedDict[_Key, tuple[Asset, _Versions]] = OrderedDict()
_cache_lock = threading.Lock()


def read_asset(path: str | os.PathLike[str], scale: float | None = None, up: UpAxis | None = None) -> Asset:
    """Read a BVH, glTF, GLB, VRM or FBX file, "builtin:mannequin" or "builtin:sword", in metres and Y up.

    `scale` is metres per file unit, and `up` the file's up axis, "y" or "z". Left out, they are found from the file.
    """
    return import_asset(path, scale, up)


def import_asset(
    path: str | os.PathLike[str],
    scale: float | None = None,
    up: UpAxis | None = None,
    *,
    progress: Progress | None = None,
) -> Asset:
    """As `read_asset`, on any thread. `progress` is called on that thread, from 0 to 1; it may raise to give up."""
    name = _checked(path, scale, up)
    file, progress = Path(name), progress or (lambda share: None)
    progress(0.0)
    if name.startswith(_BUILTIN):
        asset = _builtin(name, scale, up)
    elif reader := _READERS.get(file.suffix.lower()):
        asset = reader(file, None if scale is None else float(scale), up, progress)
    else:
        raise KinetreeError(f"{name}: this is not a motion file; the name of one ends in {listing(MOTION_SUFFIXES)}")
    progress(1.0)
    return asset


def cached_asset(
    path: str | os.PathLike[str],
    scale: float | None = None,
    up: UpAxis | None = None,
    *,
    progress: Progress | None = None,
) -> Asset:
    """As `import_asset`, but the same object for as long as all of its files are unchanged."""
    name = _checked(path, scale, up)
    key = name, os.path.abspath(name), scale, up
    with _cache_lock:
        known = _cache.get(key)
    if known is None or known[1] != [file_version(file) for file in known[0].files]:
        # The version is taken first, so that a save during the reading is noticed by the next call.
        version = file_version(name)
        asset = _import_unless_refused(key, version, progress)
        known = asset, [version, *map(file_version, asset.files[1:])][: len(asset.files)]
    elif progress:
        progress(1.0)
    with _cache_lock:
        # Of two threads that read the same file at once, both get the asset of the first to finish.
        if key not in _cache or _cache[key][1] != known[1]:
            _cache[key] = known
        _cache.move_to_end(key)
        if len(_cache) > _CACHED_FILES:
            _cache.popitem(last=False)
        return _cache[key][0]


def _import_unless_refused(key: _Key, version: object, progress: Progress | None) -> Asset:
    """A refusal is remembered too, or a large broken file would be parsed again at every edit."""
    name, _, scale, up = key
    refusal = _refusals.get(key)
    if refusal and refusal[0] == version:
        raise KinetreeError(refusal[1])
    try:
        return import_asset(name, scale, up, progress=progress)
    except KinetreeError as error:
        # The fault of a .gltf may lie in a file beside it, which can be mended while it stays as it is.
        if not name.lower().endswith(".gltf"):
            _refusals[key] = version, str(error)
        raise


def mannequin_of(height: float) -> Asset:
    """The same object for the same height in metres."""
    from graph_core.mannequin import mannequin

    return mannequin(height)


def motion_files_in(folder: str | os.PathLike[str], *, progress: Progress | None = None) -> list[Path]:
    """The files in `folder` and its subfolders that can be imported, by name, but with the character first.

    The character is the largest file with a skinned mesh, or else with any mesh. Finding it reads files into the cache.
    """
    files = sorted(_listed(Path(folder)), key=lambda file: (len(file.parts), str(file).casefold()))
    models = [file for file in files if file.suffix.lower() != ".bvh"]
    models.sort(key=lambda file: -(file_version(file) or (0,))[-1])
    character = None
    for done, file in enumerate(models):
        if progress:
            progress(done / len(models))
        try:
            meshes = cached_asset(file).meshes
        except KinetreeError:
            continue  # It is listed anyway, so that importing it tells what is wrong.
        if any(np.ptp(mesh.joints[:, 0]) or mesh.weights[:, 1].any() for mesh in meshes):
            character = file
            break
        if meshes and character is None:
            character = file
    return sorted(files, key=lambda file: file != character)


def _listed(folder: Path) -> list[Path]:
    files: list[Path] = []
    waiting, seen = [folder], 0
    while waiting:
        inner = waiting.pop()
        try:
            entries = list(os.scandir(inner))
        except (OSError, ValueError) as error:
            raise KinetreeError(f"{inner}: can't be listed: {getattr(error, 'strerror', None) or error}") from None
        seen += len(entries)
        if seen > _MOST_ENTRIES:
            raise KinetreeError(f"{folder}: it holds over {_MOST_ENTRIES:,} files; choose a folder within it")
        # Hidden files include the "._walk.fbx" that macOS leaves beside "walk.fbx".
        for entry in (entry for entry in entries if not entry.name.startswith(".")):
            if entry.is_dir(follow_symlinks=False):
                waiting.append(Path(entry))
            elif Path(entry).suffix.lower() in _READERS:
                files.append(Path(entry))
    return files


def _checked(path: object, scale: object, up: object) -> str:
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or not name:
        raise KinetreeError(f"an asset's path must be a file name, not {path!r:.80}")
    is_number = isinstance(scale, Real) and not isinstance(scale, bool)
    if scale is not None and not (is_number and _SCALES[0] <= scale <= _SCALES[1]):  # type: ignore[operator]
        raise KinetreeError(
            f"{name}: scale is metres per file unit, a number from {_SCALES[0]:f} to {_SCALES[1]:.0f}, "
            f"not {scale!r:.80}"
        )
    if up is not None and not (isinstance(up, str) and up in ("y", "z")):
        raise KinetreeError(f'{name}: up must be "y" or "z", not {up!r:.80}')
    return name


def _builtin(name: str, scale: float | None, up: UpAxis | None) -> Asset:
    if name not in BUILTIN_ASSETS:
        raise KinetreeError(unknown("built-in asset", name, BUILTIN_ASSETS))
    if scale not in (None, 1) or up not in (None, "y"):
        raise KinetreeError(f"{name}: a built-in asset is in metres and Y up; leave out scale and up")
    # A graph of motion files alone shouldn't wait for the mannequin's modules to load.
    from graph_core.mannequin import mannequin
    from graph_core.mannequin.sword import sword

    return sword() if name == _SWORD else mannequin()
