"""Reading and writing scene files."""

from pathlib import Path

from graph_core.document.document import BUILTIN, VERSION, Document
from graph_core.document.files import SCENES_FOLDER, builtin_graphs, document_of, moved_path, read_json, write_json
from graph_core.document.problems import FieldPath
from graph_core.document.spelling import respell_as
from graph_core.errors import KinetreeError, listing, unknown
from graph_core.world.scene.entries import SECTIONS, SINGLE

FORMAT = "kinetree.scene"
TOP_KEYS = ("format", "version", *SINGLE, *SECTIONS)

_PATH_FIELDS = {"objects": "file", "characters": "graph"}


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
    return document_of(respell_as(FORMAT, read_json(path), SINGLE, SECTIONS), path, FORMAT)


def write_scene(document: Document, file: str) -> None:
    if file.startswith(BUILTIN):
        raise KinetreeError(f"{file}: a built-in scene can't be overwritten; save to a file of your own")
    if Path(file).suffix.lower() != ".json":
        raise KinetreeError(f"{file}: the name of a scene file ends in .json")
    write_json(moved_scene(document, Path(file).resolve().parent).data, TOP_KEYS, Path(file))


def file_fields(document: Document) -> list[FieldPath]:
    """Where it names a graph or a model that is not built in."""
    paths = [(section, name, field) for section, field in _PATH_FIELDS.items() for name in document.section(section)]
    return [path for path in paths if isinstance(file := document.at(path), str) and not file.startswith(BUILTIN)]


def moved_scene(document: Document, folder: Path) -> Document:
    """The same scene with its paths leading from another folder."""
    data = dict(document.data)
    for section, field in _PATH_FIELDS.items():
        if entries := document.section(section):
            data[section] = {
                name: raw | {field: moved_path(document, folder, raw[field])}
                if isinstance(document.at((section, name, field)), str)
                else raw
                for name, raw in entries.items()
            }
    return Document(data, folder)
