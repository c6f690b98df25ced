"""Telling whether a file still holds what the editor last read from it or wrote to it."""

import hashlib
from pathlib import Path

from graph_core.document.files import LARGEST_FILE
from graph_core.errors import KinetreeError
from graph_core.storage import read_file


def stamp_of(path: Path) -> str:
    """Of its content, since a sync or a checkout renews the dates of unchanged files. Empty if it can't be read."""
    try:
        return hashlib.sha256(read_file(path, LARGEST_FILE)).hexdigest()
    except KinetreeError:
        return ""
