"""The graphs that come with Kinetree, as a menu."""

import sysconfig
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6 import QtWidgets

from app.editor.widgets.plain import caption
from graph_core.document.document import BUILTIN
from graph_core.document.files import builtin_graphs

_PROJECT = Path(__file__).parents[2]


def example_files() -> list[Path]:
    """Those of a checkout, or else those that a wheel installed."""
    root = _PROJECT if (_PROJECT / "pyproject.toml").exists() else Path(sysconfig.get_path("data"), "share/kinetree")
    return sorted((root / "examples").glob("*.json"))


def fill_examples(menu: QtWidgets.QMenu, open_copy: Callable[[str], object]) -> None:
    for files in (list(builtin_graphs()), list(map(str, example_files()))):
        for file in files:
            title = Path(file.removeprefix(BUILTIN)).stem.replace("_", " ").capitalize()
            menu.addAction(caption(title), partial(open_copy, file))
        menu.addSeparator()
