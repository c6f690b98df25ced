"""Types and parts: turning what a scene file says of its objects into one entry for each solid thing.

A type is an object's entry that others start from. A part is an object that is written inside another, is hung on it,
and is called `whole.part`.
"""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from graph_core.document.document import BUILTIN, Document, Json
from graph_core.document.edits import free_name
from graph_core.document.files import moved_path
from graph_core.document.problems import FieldError, FieldPath
from graph_core.errors import KinetreeError, chain, unknown
from graph_core.storage import file_version
from graph_core.world.scene.files import PARTS, TYPES, entry_paths, read_scene, split_type

DEEPEST = 32  # types within types, and parts on parts


class Piece(NamedTuple):
    raw: Any  # its type's fields with its own over them, and no parts; None if its type is faulty
    path: FieldPath  # where in the document its own fields are, or would be
    faults: tuple[FieldError, ...] = ()


class Assembler:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.libraries: dict[str, object] = {}  # the version of each other file that was read
        self.used: set[str] = set()  # of the document's own types
        self._types: dict[tuple[str, str], Json | KinetreeError] = {}
        self._open: list[tuple[str, str]] = []
        self._merged: dict[tuple[int, int], tuple[Any, Any, Json]] = {}

    def pieces(self, name: str, raw: Any, path: FieldPath) -> Iterator[tuple[str, Piece]]:
        """An object, then its parts. They are made as they are asked for, as a few types can come to billions."""
        if not isinstance(raw, dict) or ("type" not in raw and PARTS not in raw):
            yield name, Piece(raw, path)
            return
        try:
            whole = self.resolved(raw, self.document)
        except KinetreeError as error:
            yield name, Piece(None, path, (FieldError("type" if "type" in raw else PARTS, str(error)),))
            return
        yield from self._split(name, whole, path, 0)

    def resolved(self, raw: Any, home: Document, depth: int = 0) -> Any:
        """An entry with the types in it filled in, and its paths leading from the scene's folder."""
        if not isinstance(raw, dict):
            return raw
        if depth > DEEPEST:
            raise KinetreeError(f"parts are nested more than {DEEPEST} deep")
        own = {key: value for key, value in raw.items() if key != "type" and value is not None}
        if home is not self.document and isinstance(own.get("file"), str):
            own["file"] = moved_path(home, self.document.folder, own["file"])
        if isinstance(parts := own.get(PARTS), dict):
            own[PARTS] = {name: self.resolved(part, home, depth + 1) for name, part in parts.items()}
        return own if raw.get("type") in (None, "") else self._over(self._type(raw["type"], home, depth), own)

    def _split(self, name: str, whole: Any, path: FieldPath, depth: int) -> Iterator[tuple[str, Piece]]:
        if not isinstance(whole, dict):
            yield name, Piece(whole, path)
            return
        parts, faults = whole.get(PARTS, {}), []
        if not isinstance(parts, dict):
            parts, faults = {}, [FieldError(PARTS, "expected an object, in curly brackets")]
        elif parts and depth >= DEEPEST:
            parts, faults = {}, [FieldError(PARTS, f"parts are nested more than {DEEPEST} deep")]
        yield name, Piece({key: value for key, value in whole.items() if key != PARTS}, path, tuple(faults))
        for key, part in parts.items():
            if isinstance(part, dict) and isinstance(sibling := part.get("parent", ""), str):
                part = part | {"parent": f"{name}.{sibling}" if sibling else name}
            yield from self._split(f"{name}.{key}", part, (*path, PARTS, key), depth + 1)

    def _over(self, base: Any, own: Any) -> Any:
        """A joint's fields, and each part's, are replaced one by one."""
        if not (isinstance(base, dict) and isinstance(own, dict)):
            return own
        if (key := (id(base), id(own))) not in self._merged:
            merged = base | own
            if isinstance(base.get("joint"), dict) and isinstance(own.get("joint"), dict):
                merged["joint"] = base["joint"] | own["joint"]
            if isinstance(first := base.get(PARTS), dict) and isinstance(last := own.get(PARTS), dict):
                merged[PARTS] = first | {name: self._over(first.get(name), part) for name, part in last.items()}
            self._merged[key] = base, own, merged  # holding them keeps their ids from being used again
        return self._merged[key][2]

    def _type(self, reference: Any, home: Document, depth: int) -> Json:
        if not isinstance(reference, str):
            raise KinetreeError('expected the name of a type in quotes, such as "cup" or "kitchen.json#cup"')
        file, name = split_type(reference)
        if file:
            home = self._library(home.locate(file))
        if home is self.document:
            self.used.add(name)
        if (key := (home.file if home is not self.document else "", name)) in self._open:
            circle = [each for _, each in self._open[self._open.index(key) :]]
            raise KinetreeError(f"this type is made from itself: {chain([*circle, name])}")
        if len(self._open) >= DEEPEST:
            raise KinetreeError(f"types are nested more than {DEEPEST} deep")
        if key not in self._types:
            self._open.append(key)
            try:
                self._types[key] = self._read_type(name, home, f"{file}: " if file else "", depth)
            except KinetreeError as error:
                self._types[key] = error
            self._open.pop()
        if isinstance(found := self._types[key], KinetreeError):
            raise KinetreeError(str(found))
        return found

    def _read_type(self, name: str, home: Document, where: str, depth: int) -> Json:
        if name not in (types := home.section(TYPES)):
            hint = '; one in another file is written "file.json#name"' if name.lower().endswith(".json") else ""
            raise KinetreeError(where + unknown("type", name, types) + hint)
        if not isinstance(types[name], dict):
            raise KinetreeError(f'{where}the type "{name}" should be an object, in curly brackets')
        return self.resolved(types[name], home, depth)

    def _library(self, file: str) -> Document:
        version = self.libraries.setdefault(file, None if file.startswith(BUILTIN) else file_version(file))
        library = _read_version(file, version)
        return self.document if library.file == self.document.file else library


@functools.lru_cache(maxsize=64)
def _read_version(file: str, version: object) -> Document:
    return read_scene(file)


def self_contained(document: Document) -> Document:
    """The same scene, with a copy of each type that it takes from another file."""
    copies: dict[tuple[str, str], str] = {}
    homes: list[tuple[Document, FieldPath]] = [(document, path) for path in entry_paths(document)]
    result = document
    while homes:
        home, path = homes.pop()
        if not isinstance(reference := result.at((*path, "type")), str) or not reference:
            continue
        file, name = split_type(reference)
        if file.startswith(BUILTIN) or (not file and home is document):
            continue
        library = read_scene(home.locate(file)) if file else home
        if library.file == document.file:
            copies[library.file, name] = name
        if (key := (library.file, name)) not in copies:
            if name not in library.section(TYPES):
                raise KinetreeError(f"{Path(library.file).name}: {unknown('type', name, library.section(TYPES))}")
            copies[key] = free_name(name, result.section(TYPES))
            result = result.setting((TYPES, copies[key]), library.at((TYPES, name)))
            inner = list(entry_paths(result, (TYPES, copies[key])))
            result = _rebased(result, inner, functools.partial(moved_path, library, document.folder))
            homes += [(library, each) for each in inner]
        result = result.setting((*path, "type"), copies[key])
    return result


def _rebased(document: Document, entries: list[FieldPath], rewrite: Callable[[str], str]) -> Document:
    for path in entries:
        if isinstance(file := document.at((*path, "file")), str):
            document = document.setting((*path, "file"), rewrite(file))
    return document
