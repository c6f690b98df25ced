"""The `kinetree` command, and `python -m kinetree`.

Our top-level packages have common names. A user's own `app.py` or `viewport/`, in the working folder, on PYTHONPATH or
installed, would hide them, so in this process they are looked for only beside this package.
"""

import io
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_OURS = ("app", "viewport")  # the library of nodes is loaded by its path


class _Beside:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(Path(__file__).parents[1])]) if name in _OURS else None


def find_ours_first() -> None:
    sys.meta_path.insert(0, _Beside)


def main() -> None:
    # On Windows, output that is piped would be in a code page, which most names and some of our own signs don't fit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    find_ours_first()
    from app.cli import main as run

    run()


if __name__ == "__main__":
    main()
