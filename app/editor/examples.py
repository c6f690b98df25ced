"""The graphs and scenes that come with Kinetree, as a menu."""

import sysconfig
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6 import QtWidgets

from app.editor.widgets.plain import caption
from graph_core.document.document import BUILTIN
from graph_core.document.files import builtin_graphs
from graph_core.document.library import node_types
from graph_core.world.scene.files import builtin_scenes

_PROJECT = Path(__file__).parents[2]


def example_files(folder: str = "") -> list[Path]:
    """Those of a checkout, or else those that a wheel installed."""
    root = _PROJECT if (_PROJECT / "pyproject.toml").exists() else Path(sysconfig.get_path("data"), "share/kinetree")
    return sorted((root / "examples" / folder).glob("*.json"))


def fill_examples(menu: QtWidgets.QMenu, open_copy: Callable[[str], object]) -> None:
    """A file whose name starts with a type of node goes under that type's family, so the menu fits a small screen."""
    for file in builtin_graphs():
        menu.addAction(caption(_words(file.removeprefix(BUILTIN)).capitalize()), partial(open_copy, file))
    for file in builtin_scenes():
        menu.addAction(caption(_words(file.removeprefix(BUILTIN)).capitalize() + " scene"), partial(open_copy, file))
    scenes = menu.addMenu("More scenes")
    for path in example_files("scenes"):
        scenes.addAction(caption(_words(path.stem).capitalize()), partial(open_copy, str(path)))
    menu.addSeparator()
    types = node_types()
    families = {family: QtWidgets.QMenu(family, menu) for family in dict.fromkeys(t.family for t in types.values())}
    for path in example_files():
        if name := max((name for name in types if path.stem.startswith(f"{name}_")), key=len, default=None):
            place, title = families[types[name].family], f"{types[name].title()}: {_words(path.stem[len(name) + 1 :])}"
        else:
            place, title = menu, _words(path.stem).capitalize()
        place.addAction(caption(title), partial(open_copy, str(path)))
    for family in families.values():
        if not family.isEmpty():
            menu.addMenu(family)


def _words(name: str) -> str:
    return name.replace("_", " ")
