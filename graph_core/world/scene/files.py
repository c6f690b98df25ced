"""Reading and writing scene files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from graph_core.document.document import BUILTIN, VERSION, Document
from graph_core.document.files import SCENES_FOLDER, builtin_graphs, document_of, moved_path, read_json, write_json
from graph_core.document.problems import FieldPath
from graph_core.document.spelling import respell_as
from graph_core.errors import KinetreeError, listing, unknown
from graph_core.world.scene.entries import SECTIONS, SINGLE, ObjectEntry

FORMAT = "kinetree.scene"
TYPES, PARTS = "types", "parts"
TOP_KEYS = ("format", "version", *SINGLE, TYPES, *SECTIONS)


def builtin_scenes() -> dict[str, Path]:
    """The scenes that ship with Kinetree, by the name that opens them."""
    return {BUILTIN + path.stem: path for path in sorted(SCENES_FOLDER.glob("*.json"))}


def is_scene(file: str) -> bool:
    """Whether a name opens a scene. What can't be read is no scene."""
    if file.startswith(BUILTIN):
        return file.lower() in builtin_scenes()
    try:
        return respell_as(FORMAT, read_json(Path(file)), {}, {}).get("format") == FORMAT
    except KinetreeError:
        return False


def empty_scene(folder: Path) -> Document:
    return Document({"format": FORMAT, "version": VERSION, "objects": {}, "characters": {}}, folder)


def read_scene(file: str) -> Document:
    """Raises only for what isn't a scene at all."""
    path = Path(file)
    if file.startswith(BUILTIN):
        if file.lower() in builtin_graphs():
            raise KinetreeError(
                f"{file}: this is a graph, not a scene; the built-in scenes are {listing(builtin_scenes())}"
            )
        if file.lower() not in builtin_scenes():
            raise KinetreeError(unknown("built-in scene", file, builtin_scenes()))
        path = builtin_scenes()[file.lower()]
    data = respell_as(FORMAT, read_json(path), SINGLE, SECTIONS | {TYPES: ObjectEntry})
    return document_of(_with_objects_changed(data, _parts_respelled), path, FORMAT)


def write_scene(document: Document, file: str) -> None:
    if file.startswith(BUILTIN):
        raise KinetreeError(f"{file}: a built-in scene can't be overwritten; save to a file of your own")
    if Path(file).suffix.lower() != ".json":
        raise KinetreeError(f"{file}: the name of a scene file ends in .json")
    write_json(moved_scene(document, Path(file).resolve().parent).data, TOP_KEYS, Path(file))


def split_type(reference: str) -> tuple[str, str]:
    """The file, which is empty for the scene's own, and the name."""
    file, _, name = reference.rpartition("#")
    return file, name


def entry_paths(document: Document, within: FieldPath | None = None) -> Iterator[FieldPath]:
    """Where each object, type and part is written; or one of them and its parts."""
    tops = [within] if within else [(key, name) for key in ("objects", TYPES) for name in document.section(key)]
    for path in tops:
        yield path
        for name in document.section(*path, PARTS):
            yield from entry_paths(document, (*path, PARTS, name))


def file_fields(document: Document) -> list[FieldPath]:
    """Where it names a graph, a model or a script that is not built in."""
    paths = [(*path, "file") for path in entry_paths(document)]
    paths += [("characters", name, "graph") for name in document.section("characters")]
    for name in document.section("characters"):
        if isinstance(triggers := document.at(("characters", name, "triggers")), list):
            paths += [("characters", name, "triggers", index, "perform") for index in range(len(triggers))]
    return [path for path in paths if isinstance(file := document.at(path), str) and not file.startswith(BUILTIN)]


def moved_scene(document: Document, folder: Path) -> Document:
    """The same scene with its paths leading from another folder."""
    rewrite = partial(moved_path, document, folder)

    def moved(raw: Any, field: str) -> Any:
        return raw | {field: rewrite(raw[field])} if isinstance(raw, dict) and isinstance(raw.get(field), str) else raw

    def moved_object(raw: Any) -> Any:
        if isinstance(reference := raw.get("type"), str) and (parts := split_type(reference))[0]:
            raw = raw | {"type": f"{rewrite(parts[0])}#{parts[1]}"}
        return moved(raw, "file")

    def moved_character(raw: Any) -> Any:
        if isinstance(raw, dict) and isinstance(raw.get("triggers"), list):
            raw = raw | {"triggers": [moved(trigger, "perform") for trigger in raw["triggers"]]}
        return moved(raw, "graph")

    data = _with_objects_changed(document.data, moved_object)
    if characters := document.section("characters"):
        data["characters"] = {name: moved_character(raw) for name, raw in characters.items()}
    return Document(data, folder)


def _with_objects_changed(data: Any, change: Callable[[Any], Any], keys: tuple[str, ...] = ("objects", TYPES)) -> Any:
    """A copy in which each object, type and part has been through `change`."""
    changed = dict(data)
    for key in keys:
        if isinstance(entries := data.get(key), dict):
            changed[key] = {
                name: _with_objects_changed(change(raw), change, (PARTS,)) if isinstance(raw, dict) else raw
                for name, raw in entries.items()
            }
    return changed


def _parts_respelled(raw: Any) -> Any:
    return respell_as(FORMAT, raw, {}, {PARTS: ObjectEntry}) if PARTS in map(str.lower, raw) else raw
