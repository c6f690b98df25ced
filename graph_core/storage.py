"""Reading users' files within a limit, and writing them whole or not at all."""

import math
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graph_core.errors import KinetreeError

MEGABYTE = 1 << 20


def read_file(path: Path, limit: int) -> bytes:
    """The bytes of a regular file no larger than `limit`."""
    try:
        status = path.stat()
        # Reading a pipe or a device could wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise KinetreeError(f"{path}: this is a folder or a device, not a file")
        if status.st_size > limit:
            size = math.ceil(status.st_size / MEGABYTE)
            raise KinetreeError(f"{path}: the file is {size} MB, over the limit of {limit // MEGABYTE} MB")
        return path.read_bytes()
    except FileNotFoundError:
        raise KinetreeError(f"{path}: no such file") from None
    except (OSError, ValueError) as error:
        raise KinetreeError(f"{path}: can't be read: {getattr(error, 'strerror', None) or error}") from None


def file_version(path: str | Path) -> tuple[int, ...] | None:
    """Something that changes when the file does. None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` once the block has written it."""
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".kinetree-{secrets.token_hex(6)}{path.suffix}"
    try:
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise KinetreeError(f"{path}: can't be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()
