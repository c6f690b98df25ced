"""Edits of a state machine's states, which its transitions, its layout and expressions name."""

from typing import Any

from graph_core.document import expressions
from graph_core.document.addresses import rewrite_readings
from graph_core.document.controls import rewrite_targets
from graph_core.document.document import ANY_STATE, Document, node_values, value_at
from graph_core.document.edits import check_name
from graph_core.document.fields import Kind
from graph_core.document.problems import FieldPath
from graph_core.errors import KinetreeError, unknown


def rename_state(document: Document, machine: str, old: str, new: str) -> Document:
    path, names = _find(document, machine, old)
    if new == old:
        return document
    check_name("state", new, [*names, ANY_STATE])
    document = _follow_in_controls(document, machine, old, new)
    for field, _ in _mentions(document.at(path), old):
        document = document.setting((*path, *field), new)
    document = document.setting((*path, "states", names.index(old), "name"), new)
    body, node_id = path[:-2], str(path[-1])
    document = document.setting(
        (*body, "layout", f"{node_id}/{new}"), document.at((*body, "layout", f"{node_id}/{old}"))
    )
    document = document.setting((*body, "layout", f"{node_id}/{old}"), None)

    def reading(text: str, _: str, machines: dict[str, str]) -> str:
        for name in (name for name, address in machines.items() if address == machine):
            text = expressions.rename_state(text, name, old, new)
        return text

    return rewrite_readings(document, reading)


def remove_state(document: Document, machine: str, name: str) -> Document:
    path, names = _find(document, machine, name)
    document = _follow_in_controls(document, machine, name, None)
    for entry in sorted({field[:-1] for field, _ in _mentions(document.at(path), name)}, reverse=True):
        document = document.setting((*path, *entry), None)
    document = document.setting((*path[:-2], "layout", f"{path[-1]}/{name}"), None)
    return document.setting((*path, "states", names.index(name)), None)


def _follow_in_controls(document: Document, machine: str, old: str, new: str | None) -> Document:
    def follow(named: str) -> str | None:
        return (new and named.removesuffix(old) + new) if f"/{machine}/{old}".endswith(f"/{named}") else named

    return rewrite_targets(document, "state", follow)


def _find(document: Document, machine: str, name: str) -> tuple[FieldPath, list[Any]]:
    path = document.entry_path("nodes", machine)
    states = document.at((*path, "states"))
    names = [value_at(state, ("name",)) for state in states] if isinstance(states, list) else []
    if name not in names:
        raise KinetreeError(f'node "{machine}": {unknown("state", name, filter(None, map(str, names)))}')
    return path, names


def _mentions(raw: Any, name: str) -> list[tuple[FieldPath, Any]]:
    return [(path, value) for path, field, value in node_values(raw) if field.kind is Kind.STATE and value == name]
