"""Where compiled kernels and baked clips are kept between runs."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

VARIABLE = "KINETREE_CACHE"


def homes() -> list[Path]:
    """The one that the environment names; or the installation's, which `kinetree warm` fills, and then the user's."""
    if named := os.environ.get(VARIABLE):
        return [Path(named).expanduser().absolute()]
    return [Path(sys.prefix, "var", "cache", "kinetree"), platformdirs.user_cache_path("kinetree")]


def cache(name: str) -> Path:
    """The folder of this name in the first home that has one. Else it is made in the last, if it can be."""
    for home in homes():
        if os.access(home / name, os.R_OK | os.X_OK):
            return home / name
    with suppress(OSError):
        (home / name).mkdir(parents=True, exist_ok=True)
    return home / name
