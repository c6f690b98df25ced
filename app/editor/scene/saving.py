"""Saving a scene together with the graphs of its characters that were edited."""

import itertools
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from graph_core.api.graph import Graph
from graph_core.assets import MOTION_SUFFIXES
from graph_core.document.document import BUILTIN, Document, value_at
from graph_core.world.scene.entries import CharacterEntry
from graph_core.world.scene.scene import Scene

_USUAL_GRAPH = CharacterEntry().graph


def graphs_of(scene: Scene) -> dict[str, Graph]:
    """Those that its characters play, by `Document.identify`."""
    keys = map(scene.document.identify, dict.fromkeys(part.entry.graph for part in scene.setup.characters.values()))
    return {key: scene.sources.graphs[key] for key in keys if key in scene.sources.graphs}


def graph_name(key: str) -> str:
    return key if key.startswith(BUILTIN) else Path(key).name


def is_writable(key: str, borrowed: Collection[str]) -> bool:
    """Whether a graph is saved where it came from."""
    return not (key.startswith(BUILTIN) or Path(key).suffix.lower() in MOTION_SUFFIXES or key in borrowed)


def new_homes(keys: Collection[str], borrowed: Collection[str], scene_file: Path) -> dict[str, Path]:
    """A free name beside the scene for each graph that can't be written where it came from."""
    homes: dict[str, Path] = {}
    for key in keys:
        if not is_writable(key, borrowed):
            stem = f"{scene_file.stem}.{Path(key.removeprefix(BUILTIN)).stem}"
            paths = (scene_file.with_name(f"{stem}{f'-{n}' * (n > 1)}.json") for n in itertools.count(1))
            homes[key] = next(path for path in paths if not os.path.exists(path) and path not in homes.values())
    return homes


def relinked(document: Document, homes: Mapping[str, Path]) -> Document:
    """The scene with its characters given the files that their graphs went to."""
    characters = dict(document.section("characters"))
    for name, raw in characters.items():
        file = value_at(raw, ("graph",)) or _USUAL_GRAPH
        if isinstance(raw, dict) and isinstance(file, str) and (home := homes.get(document.identify(file))):
            characters[name] = raw | {"graph": document.relative(home)}
    return document.setting(("characters",), characters) if homes and characters else document
