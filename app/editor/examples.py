"""The graphs and scenes that come with Kinetree."""

from collections.abc import Callable
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from PySide6 import QtWidgets

from app.editor.widgets.plain import caption
from graph_core.document.document import BUILTIN
from graph_core.document.files import STAGES, builtin_graphs
from graph_core.document.library import node_types
from graph_core.world.scene.files import SCENES_FOLDER, builtin_scenes

_PROJECT = Path(__file__).parents[2]
_STAGES = "Stages of the humanoid"
_MORE_SCENES = "More scenes"
_SAMPLES = {BUILTIN + "espresso": "espresso.xml", BUILTIN + "museum": "museum_tour.xml"}
_TEMPLATES = (
    ("Gaits by speed", "blend_1d_gaits", "A few clips in one blend: the usual start of a tree"),
    ("A state machine", "state_machine_stand_walk_and_jog", "States, with transitions between them"),
    ("On top of the humanoid", "subgraph_reusing_the_humanoid", "The built-in locomotion, as a single node"),
    ("A full fighter", BUILTIN + "ninja", "Postures, damage, actions, IK and a sword"),
    ("A room with people", BUILTIN + "museum", "A scene with a guide and a visitor, and a BML block to perform"),
    ("An espresso bar", BUILTIN + "espresso", "A scene with things to handle, and its action script"),
)


class Example(NamedTuple):
    title: str
    file: str
    family: str = ""  # of the node that it shows
    help: str = ""


def example_files(folder: str = "", suffix: str = ".json") -> list[Path]:
    return sorted((_examples_folder() / folder).glob(f"*{suffix}"))


@cache
def _examples_folder() -> Path:
    """A checkout's, or else where pip recorded putting it, which differs with --user and --prefix."""
    if (_PROJECT / "pyproject.toml").exists():
        return _PROJECT / "examples"
    installed = (file for file in metadata.files("kinetree") or () if file.match("share/kinetree/examples/*"))
    return next((Path(file.locate()).resolve().parent for file in installed), _PROJECT / "examples")


def example_scripts() -> list[Path]:
    return [*sorted(SCENES_FOLDER.glob("*.xml")), *example_files("scripts", ".xml")]


def script_for(scene: str) -> Path | None:
    """The sample that a built-in scene opens with."""
    return (
        next((path for path in example_scripts() if path.name == _SAMPLES[scene]), None) if scene in _SAMPLES else None
    )


def templates() -> list[Example]:
    """The examples that are good to start one's own work from."""
    files = {path.stem: str(path) for path in example_files()} | {
        name: name for name in builtin_graphs() | builtin_scenes()
    }
    return [Example(title, files[name], help=help) for title, name, help in _TEMPLATES if name in files]


def examples() -> list[Example]:
    """The built-in ones, more scenes, and then by family those whose names start with a type of node."""
    found = [
        Example(_words(path.stem).capitalize(), file, _STAGES if file.startswith(STAGES) else "")
        for file, path in builtin_graphs().items()
    ]
    found += [Example(_words(file.removeprefix(BUILTIN)).capitalize() + " scene", file) for file in builtin_scenes()]
    found += [Example(_words(path.stem).capitalize(), str(path), _MORE_SCENES) for path in example_files("scenes")]
    types = node_types()
    for path in example_files():
        if name := max((name for name in types if path.stem.startswith(f"{name}_")), key=len, default=None):
            title = f"{types[name].title()}: {_words(path.stem[len(name) + 1 :])}"
            found.append(Example(title, str(path), types[name].family, types[name].help().partition("\n\n")[0]))
        else:
            found.append(Example(_words(path.stem).capitalize(), str(path)))
    families = ["", _MORE_SCENES, _STAGES, *(each.family for each in types.values())]
    return sorted(found, key=lambda example: families.index(example.family))


def fill_examples(menu: QtWidgets.QMenu, open_copy: Callable[[str], object]) -> None:
    """Each family has a menu of its own, so that the whole fits a small screen."""
    places = {"": menu}
    for example in examples():
        if example.family not in places:
            places[example.family] = menu.addMenu(example.family)
        places[example.family].addAction(caption(example.title), partial(open_copy, example.file))


def _words(name: str) -> str:
    return name.replace("_", " ")
