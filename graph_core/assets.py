"""Reading any file that holds a skeleton or motion."""

import os
from functools import lru_cache
from numbers import Real
from pathlib import Path

from graph_core.errors import KinetreeError, listing, unknown
from graph_core.formats.bvh.reader import read_bvh
from graph_core.motion.asset import Asset, UpAxis

_READERS = {".bvh": read_bvh}
MOTION_SUFFIXES = tuple(_READERS)

_BUILTIN = "builtin:"
_MANNEQUIN = "builtin:mannequin"
_SCALES = (1e-6, 1e6)
_CACHED_FILES = 256


def read_asset(path: str | os.PathLike[str], scale: float | None = None, up: UpAxis | None = None) -> Asset:
    """Read a motion file, or "builtin:mannequin", in metres and Y up.

    `scale` is metres per file unit, and `up` the file's up axis, "y" or "z". Left out, they are found from the file.
    """
    name = _checked(path, scale, up)
    if name.startswith(_BUILTIN):
        return _builtin(name, scale, up)
    file = Path(name)
    if file.suffix.lower() not in _READERS:
        raise KinetreeError(f"{name}: this is not a motion file; the name of one ends in {listing(MOTION_SUFFIXES)}")
    return _READERS[file.suffix.lower()](file, None if scale is None else float(scale), up)


def cached_asset(path: str | os.PathLike[str], scale: float | None = None, up: UpAxis | None = None) -> Asset:
    """As `read_asset`, but the same object for as long as the file is unchanged."""
    name = _checked(path, scale, up)
    try:
        status = os.stat(name)
    except (OSError, ValueError):
        return read_asset(name, scale, up)
    return _read_version(name, scale, up, (status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=_CACHED_FILES)
def _read_version(name: str, scale: float | None, up: UpAxis | None, version: tuple[int, ...]) -> Asset:
    return read_asset(name, scale, up)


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
    if name != _MANNEQUIN:
        raise KinetreeError(unknown("built-in asset", name, [_MANNEQUIN]))
    if scale not in (None, 1) or up not in (None, "y"):
        raise KinetreeError(f"{name}: a built-in asset is in metres and Y up; leave out scale and up")
    # A graph of motion files alone shouldn't wait for the mannequin's modules to load.
    from graph_core.mannequin import mannequin

    return mannequin()
