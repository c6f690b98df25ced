"""A scene that can be opened, edited, checked and saved."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from graph_core.api.graph import FieldName, File, Graph, _as_json, _field_path, _file_name
from graph_core.document.document import Document, value_at, with_value
from graph_core.document.edits import free_name
from graph_core.document.history import History
from graph_core.document.problems import FieldPath, Problem
from graph_core.errors import KinetreeError, unknown
from graph_core.world.scene.entries import SECTIONS, SINGLE
from graph_core.world.scene.files import empty_scene, read_scene, write_scene
from graph_core.world.scene.setup import Setup, Sources, set_up
from graph_core.world.vague.words import composed, words

_PATH_FIELDS = ("file", "graph")


class Scene:
    """Every edit can be undone, and one that raises has changed nothing. One may leave `problems`.

    Objects, regions and characters share one set of names.
    """

    def __init__(self, document: Document | None = None, name: str = "", sources: Sources | None = None) -> None:
        self.history = History(document or empty_scene(Path.cwd().resolve()))
        self.name = name  # of its file, for messages
        self.sources = sources or Sources()
        self._setup: Setup | None = None

    @classmethod
    def open(cls, file: File) -> "Scene":
        """Raises only for what isn't a scene at all."""
        name = _file_name(file)
        return cls(read_scene(name), name)

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def setup(self) -> Setup:
        """What a world plays. It is the same object until the scene, or a character's graph, is edited."""
        last = self._setup
        if last is None or last.document is not self.document or last.name != self.name or not last.is_current:
            last = self._setup = set_up(self.document, self.name, self.sources)
        return last

    @property
    def problems(self) -> list[Problem]:
        """The scene's own, then those of its characters' graphs."""
        return list(self.setup.problems)

    def graph(self, character: str) -> Graph:
        """A character's graph, shared by all that have the same file. It is edited and saved on its own."""
        if character not in self.setup.characters:
            raise KinetreeError(unknown("character", character, self.setup.characters))
        return self.sources.graph(self.document, self.setup.characters[character].entry.graph)

    def link_graph(self, file: File, graph: Graph | None) -> None:
        """Let an open graph stand for a file. With None, the file is read again."""
        key, self._setup = self.document.identify(self.document.relative(file)), None
        self.sources.graphs.pop(key, None)
        if graph is not None:
            self.sources.graphs[key] = graph

    def save(self, file: File) -> None:
        """Write the scene whole or not at all. The same scene always gives the same bytes."""
        write_scene(self.document, _file_name(file))

    def edit(self, label: str = "Edit", gesture: object = None) -> AbstractContextManager[None]:
        """Make a block's edits one undo step. Blocks in a row with the same `gesture` share a step."""
        return self.history.editing(label, gesture)

    def undo(self) -> bool:
        return self.history.undo()

    def redo(self) -> bool:
        return self.history.redo()

    def section_of(self, name: str) -> str:
        """Whether it is among the "objects", "regions" or "characters" of the file."""
        for section in SECTIONS:
            if isinstance(name, str) and name in self.document.section(section):
                return section
        raise KinetreeError(unknown("object or character", name, self._names()))

    def free_name(self, wanted: str) -> str:
        return free_name(wanted, self._names())

    def add(self, section: str, name: str, /, **fields: Any) -> None:
        """`fields` are as in a file, but a `file` or `graph` is a path that can be opened."""
        if section not in SECTIONS:
            raise KinetreeError(unknown("section", section, SECTIONS))
        self._check_free(name)
        given = {key: self._stored(key, value) for key, value in fields.items() if value is not None}
        self._set((section, name), given, f"Add {name}")

    def change(self, name: str, /, **fields: Any) -> None:
        """Set several fields, as `add` takes them. None resets one."""
        with self.edit(f"Change {name}"):
            for key, value in fields.items():
                self.set_field(name, key, self._stored(key, value))

    def set_field(self, name: str, field: FieldName, value: Any) -> None:
        """Set a field, or a path such as ("waypoints", 1, "time"), as a file has it. None removes it."""
        self._set((*self.path_of(name), *_field_path(field)), value, f"Change {name}")

    def path_of(self, name: str) -> FieldPath:
        """Where a thing's own fields are. Those of a part are inside its object, and stand over its type's."""
        if "." in name and not any(name in self.document.section(section) for section in SECTIONS):
            return self.setup.part_paths.get(name) or (self.section_of(name), name)
        return self.section_of(name), name

    def set_ground(self, field: FieldName, value: Any) -> None:
        """Set "bounds" or "terrain", or a path into one."""
        path = _field_path(field)
        if path[0] not in SINGLE:
            raise KinetreeError(unknown("field", path[0], SINGLE))
        self._set(path, value, f"Change the {path[0]}")

    def remove(self, *names: str) -> None:
        """What hangs on an object goes with it."""
        with self.edit(f"Delete {names[0]}" if len(names) == 1 else f"Delete {len(names)} things"):
            paths = {name: self.path_of(name) for name in names}
            hung = [each for name in names for each in self.setup.hanging.below(name)] if self._has_parents() else []
            for path in [*paths.values(), *(self.path_of(name) for name in hung)]:
                self._set(path, None)
            if kept := [name for name, path in paths.items() if len(path) > 2 and name in self.setup.part_paths]:
                raise KinetreeError(f'"{kept[0]}" is a part of its object\'s type; remove the object, or edit the type')

    def rename(self, name: str, new_name: str) -> None:
        """Rename a thing wherever it is used: in rules too."""
        section, *path = map(str, self.path_of(name))
        if new_name == name:
            return
        if len(path) > 1:
            raise KinetreeError(f'"{name}" is a part, and is called after its object, "{path[0]}"')
        self._check_free(new_name)
        data = dict(self.document.data)
        parts = [part for part, path in self.setup.part_paths.items() if path[1] == name]
        new_names = {old: new_name + old[len(name) :] for old in (name, *parts)}
        for old, new in new_names.items() if self.document.section("characters") else ():
            data["characters"] = {key: _renamed(raw, old, new) for key, raw in data["characters"].items()}
        if self._has_parents():
            data["objects"] = {key: _rehung(raw, new_names) for key, raw in data["objects"].items()}
        data[section] = {new_name if key == name else key: raw for key, raw in data[section].items()}
        with self.edit(f"Rename {name}"):
            self.history.document = self.document.holding(data)

    def _has_parents(self) -> bool:
        return any(isinstance(raw, dict) and "parent" in raw for raw in self.document.section("objects").values())

    def _names(self) -> dict[str, Any]:
        return {name: None for section in SECTIONS for name in self.document.section(section)}

    def _check_free(self, name: object) -> None:
        if not isinstance(name, str) or not name.strip():
            raise KinetreeError(f"a thing in a scene needs a name, not {name!r:.80}")
        if any(name in self.document.section(section) for section in SECTIONS):
            raise KinetreeError(f'there is already something called "{name}"')

    def _stored(self, key: str, value: Any) -> Any:
        return self.document.relative(_file_name(value)) if key in _PATH_FIELDS and value is not None else value

    def _set(self, path: FieldPath, value: Any, label: str = "Edit") -> None:
        with self.edit(label):
            self.history.document = self.document.setting(path, _as_json(value))


def _rehung(raw: Any, new_names: dict[str, str]) -> Any:
    parent = value_at(raw, ("parent",))
    return raw | {"parent": new_names[parent]} if isinstance(parent, str) and parent in new_names else raw


def _renamed(raw: Any, name: str, new_name: str) -> Any:
    """A character's entry with its mentions of a name changed."""

    def count(field: str) -> range:
        return range(len(raw[field]) if isinstance(value_at(raw, (field,)), list) else 0)

    for path in [("watch",), *(("knows", index) for index in count("knows"))]:
        if value_at(raw, path) == name:
            raw = with_value(raw, path, new_name)
    if (timeout := value_at(raw, path := ("forgetting", "timeouts", name))) is not None:
        raw = with_value(with_value(raw, path, None), (*path[:2], new_name), timeout)
    is_bare = [(word.terminal, word.value) for word in words(new_name)] == [("NAME", composed(new_name))]
    for path in [("rules",), *(("triggers", index, "when") for index in count("triggers"))]:
        text = value_at(raw, path)
        for word in reversed(list(words(text))) if isinstance(text, str) else ():
            if (word.terminal, word.value) == ("NAME", composed(name)):
                text = text[: word.start] + (new_name if is_bare else f'"{new_name}"') + text[word.end :]
                raw = with_value(raw, path, text)
    return raw
