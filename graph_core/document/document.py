"""A graph's JSON, held as a value: an edit gives a new document that shares all that it didn't touch."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from graph_core.document.fields import Field, Kind, fields_of
from graph_core.document.library import node_type_of
from graph_core.document.problems import FieldError, FieldPath
from graph_core.errors import KinetreeError, unknown

FORMAT = "kinetree.graph"
VERSION = 1
BUILTIN = "builtin:"
MANNEQUIN = "builtin:mannequin"
BODY_KEYS = ("variables", "nodes", "output", "layout", "comments")
CONTROLS = "controls"
PREVIEW = "preview"
TOP_KEYS = ("format", "version", "assets", "character", *BODY_KEYS, PREVIEW, CONTROLS)
SCHEMA = "$schema"  # by which a text editor finds what to check a file against
ANY_STATE = "*"
EMBEDDED = "motion"  # the field in which an asset holds a clip itself, in place of a file
INNER_GRAPH = "graph"  # the field in which a node holds an inline graph

Json = dict[str, Any]


class Document(msgspec.Struct, frozen=True):
    """Nothing in `data` is ever changed in place, and nothing in it is dropped for being wrong."""

    data: Json
    folder: Path  # what the paths in it are relative to
    file: str = ""  # what it was read from, as `identify` names it

    @classmethod
    def empty(cls, folder: Path) -> "Document":
        return cls({"format": FORMAT, "version": VERSION, "assets": {}, "nodes": {}}, folder)

    def same_as(self, other: "Document") -> bool:
        """Unlike `==`, this tells false from 0 and true from 1."""
        return self.folder == other.folder and _same_json(self.data, other.data)

    def at(self, path: FieldPath) -> Any:
        """What lies at `path`, or None."""
        return value_at(self.data, path)

    def section(self, *path: str | int) -> Json:
        """The object at `path`, or an empty one where something else stands there."""
        found = self.at(path)
        return found if isinstance(found, dict) else {}

    def setting(self, path: FieldPath, value: Any) -> "Document":
        """A copy with `value` at `path`. None removes what is there."""
        return self.holding(with_value(self.data, path, value))

    def holding(self, data: Json) -> "Document":
        return Document(data, self.folder, self.file)

    def body_path(self, scope: str) -> FieldPath:
        """Where the graph inside the node at address `scope` lies. The top graph's scope is ""."""
        path: FieldPath = ()
        for node_id in scope.split("/") if scope else ():
            if not isinstance(self.at((*path, "nodes", node_id, INNER_GRAPH)), dict):
                raise KinetreeError(f'node "{scope}" holds no graph that can be edited here')
            path = (*path, "nodes", node_id, INNER_GRAPH)
        return path

    def entry_path(self, section: str, address: str) -> FieldPath:
        """Where an existing node, variable or asset lies."""
        if not isinstance(address, str):
            raise KinetreeError(f"a {section[:-1]} is named by text, not {address!r}")
        if address in self.section(section):
            return (section, address)
        scope, name = split_address(address)
        entries = (*self.body_path(scope), section)
        if name not in self.section(*entries):
            raise KinetreeError(unknown(section[:-1], name, self.section(*entries)))
        return (*entries, name)

    def locate(self, file: str) -> str:
        """A path from the file as one that can be opened."""
        return file if file.startswith(BUILTIN) else os.path.normpath(self.folder / file.replace("\\", "/"))

    def identify(self, file: str) -> str:
        """As `locate`, but the same for every path to one file."""
        return file.lower() if file.startswith(BUILTIN) else os.path.realpath(self.locate(file.replace("\0", "")))

    def relative(self, file: str | os.PathLike[str]) -> str:
        """A path that can be opened, as this document would write it."""
        file = os.fspath(file)
        if file.startswith(BUILTIN):
            return file
        located = Path(file).absolute()
        located = located.parent.resolve() / located.name
        if located.anchor != self.folder.anchor:
            return located.as_posix()
        return Path(os.path.relpath(located, self.folder)).as_posix()


def _same_json(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same_json(value, b[key]) for key, value in a.items())
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same_json, a, b))
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def header_faults(
    document: Document, keys: Sequence[str] = TOP_KEYS, sections: Sequence[str] = ("assets",)
) -> Iterator[FieldError]:
    """What is wrong with the version, or with the sections that a file has."""
    version = document.at(("version",))
    if type(version) not in (int, float) or not version >= 1:
        yield FieldError("version", f"it should be the number of the format, such as {VERSION}")
    elif version > VERSION:
        yield FieldError("version", f"the file is of version {version}, newer than this Kinetree's {VERSION}; upgrade")
    yield from (FieldError(key, unknown("field", key, keys)) for key in document.data if key not in (*keys, SCHEMA))
    for section in sections:
        if not isinstance(document.data.get(section) or {}, dict):
            yield FieldError(section, "expected an object, in curly brackets")


def split_address(address: str) -> tuple[str, str]:
    """`"a/b/c"` is node `c` in scope `a/b`."""
    scope, _, name = address.rpartition("/")
    return scope, name


def join_address(scope: str, name: str) -> str:
    return f"{scope}/{name}" if scope else name


def value_at(data: Any, path: FieldPath) -> Any:
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and 0 <= step < len(data):
            data = data[step]
        else:
            return None
    return data


def with_value(data: Any, path: FieldPath, value: Any) -> Any:
    """A copy of `data` with `value` at `path`. An index just past a list's end appends."""
    if not path:
        return value
    step = path[0]
    if value is None and value_at(data, path) is None and len(path) > 1 and value_at(data, (step,)) is None:
        return data
    inner = with_value(value_at(data, (step,)), path[1:], value)
    if isinstance(step, int):
        items = list(data) if isinstance(data, list) else []
        if not 0 <= step <= len(items):
            raise KinetreeError(f"there is no entry {step} in a list of {len(items)}")
        items[step : step + 1] = [] if inner is None else [inner]
        return items
    entries = dict(data) if isinstance(data, dict) else {}
    if inner is None:
        entries.pop(step, None)
    else:
        entries[step] = inner
    return entries


def declared_values(
    fields: tuple[Field, ...], raw: Any, path: FieldPath = ()
) -> Iterator[tuple[FieldPath, Field, Any]]:
    """Each declared field of a raw entry, those in its lists included, with what it holds or None."""
    for field in fields if isinstance(raw, dict) else ():
        value = raw.get(field.name)
        yield (*path, field.name), field, value
        if field.kind is Kind.LIST and isinstance(value, list):
            for index, item in enumerate(value):
                yield from declared_values(field.items, item, (*path, field.name, index))


def node_values(raw: Any) -> Iterator[tuple[FieldPath, Field, Any]]:
    """`declared_values` of a node. One of an unknown type has none."""
    node_type = node_type_of(raw)
    return declared_values(fields_of(node_type) if node_type else (), raw)


def rewrite_names(body: Any, kind: Kind, rewrite: Callable[[str], str]) -> Any:
    """A copy of a graph with every node field of one kind rewritten, in its inline graphs too."""
    nodes = value_at(body, ("nodes",))
    if not isinstance(nodes, dict):
        return body
    rewritten = {}
    for node_id, raw in nodes.items():
        for path, field, value in list(node_values(raw)):
            if field.kind is kind and isinstance(value, str):
                raw = with_value(raw, path, rewrite(value))
            elif field.kind is Kind.GRAPH and value is not None:
                raw = with_value(raw, path, rewrite_names(value, kind, rewrite))
        rewritten[node_id] = raw
    return {**body, "nodes": rewritten}
