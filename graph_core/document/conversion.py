"""Turning one entry's raw JSON into its typed record, or into a list of all that is wrong with it."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from graph_core.document.entries import MUTED, Node
from graph_core.document.fields import Field, Kind, Record, fields_of
from graph_core.document.library import node_type_of, unknown_type
from graph_core.document.problems import FieldError, FieldPath
from graph_core.errors import unknown

# Far beyond any length, time or speed in animation, and small enough that products stay finite in float32.
LARGEST_NUMBER = 1e9

_Record = TypeVar("_Record", bound=Record)
_NAMES = {Kind.TEXT, Kind.ASSET, Kind.CLIP, Kind.VARIABLE, Kind.STATE, Kind.FILE, Kind.JOINT}
_SOURCES = ("var", "expr", "node")


def convert_node(raw: object) -> tuple[Node | None, list[FieldError]]:
    if not isinstance(raw, dict):
        return None, [_expected((), 'an object such as {"type": "clip"}', raw)]
    node_type = node_type_of(raw)
    if node_type is None:
        cause = unknown_type(raw["type"]) if "type" in raw else "the node has no type"
        return None, [FieldError("type", cause)]
    node, faults = convert(node_type, {key: value for key, value in raw.items() if key not in ("type", MUTED)})
    if not isinstance(raw.get(MUTED), bool | None):
        faults.append(_expected((MUTED,), "true or false", raw[MUTED]))
    return node, faults


def convert(record: type[_Record], raw: Any) -> tuple[_Record | None, list[FieldError]]:
    """The record and its faults. It is None unless the only faults are fields that nothing knows."""
    faults: list[FieldError] = []
    strays: list[FieldError] = []
    clean = _record(fields_of(record), raw, (), faults, strays)
    return (None if faults else msgspec.convert(clean, record)), strays + faults


def _record(
    fields: tuple[Field, ...], raw: Any, path: FieldPath, faults: list[FieldError], strays: list[FieldError]
) -> dict[str, Any]:
    if not isinstance(raw, dict):
        faults.append(_expected(path, "an object", raw))
        return {}
    names = [field.name for field in fields]
    strays.extend(FieldError((*path, key), unknown("field", key, names)) for key in raw if key not in names)
    clean: dict[str, Any] = {}
    for field in fields:
        value, place = raw.get(field.name), (*path, field.name)
        if value is None:
            # An unwired pose is left to the compiler: the rest of the node can still play.
            if field.required and field.kind is Kind.POSE:
                clean[field.name] = None
            elif field.required:
                faults.append(FieldError(place, "this is needed, and is missing"))
        elif field.kind is Kind.RECORD:
            clean[field.name] = _record(field.items, value, place, faults, strays)
        elif field.kind is Kind.LIMITS and isinstance(value, dict):
            clean[field.name] = {
                joint: _record(field.items, item, (*place, joint), faults, strays) for joint, item in value.items()
            }
        elif field.kind is Kind.LIST and isinstance(value, list):
            clean[field.name] = [
                _record(field.items, item, (*place, index), faults, strays) for index, item in enumerate(value)
            ]
        else:
            faults.extend(faults_in(field, value, place))
            clean[field.name] = value
    return clean


def faults_in(field: Field, value: Any, path: FieldPath) -> Iterator[FieldError]:
    """What is wrong with `value` as the content of `field`, entries of a list aside."""
    match field.kind:
        case Kind.POSE:
            if isinstance(value, dict) and "node" in value:
                yield from _reference_faults(value, path)
            else:
                yield _expected(path, 'a pose, as {"node": id}', value)
        case Kind.VALUE:
            yield from input_faults(value, path)
        case Kind.LITERAL if not _is_literal(value):
            yield _expected(path, "a number, true, false or [x, y, z]", value)
        case Kind.NUMBER:
            yield from _number_faults(value, field.low, field.high, path)
        case Kind.FLAG if not isinstance(value, bool):
            yield _expected(path, "true or false", value)
        case Kind.CHOICE if value not in field.choices:
            yield FieldError(path, unknown("choice", value, field.choices))
        case Kind.CHOICES if isinstance(value, list):
            yield from (FieldError(path, unknown("choice", v, field.choices)) for v in value if v not in field.choices)
        case Kind.CHOICES | Kind.LIST:
            yield _expected(path, "a list", value)
        case Kind.NUMBERS if not _are_numbers(value, field.size):
            yield _expected(path, f"a list of {field.size} numbers", value)
        case Kind.NUMBERS:
            for index, number in enumerate(value):
                yield from _number_faults(number, field.low, field.high, (*path, index))
        case Kind.NAMES if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
            yield _expected(path, 'a list of names in quotes, such as ["a", "b"]', value)
        case Kind.COLOR if not (isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value)):
            yield _expected(path, 'a colour such as "#c08040"', value)
        case Kind.GRID:
            yield from _grid_faults(value, path)
        case Kind.JOINTS if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
            yield _expected(path, "a list of the names of joints", value)
        case Kind.LIMITS | Kind.MASK | Kind.ROLES | Kind.INPUTS | Kind.GRAPH | Kind.TABLE | Kind.LITERALS if (
            not isinstance(value, dict)
        ):
            yield _expected(path, "an object", value)
        case Kind.TABLE:
            for name, number in value.items():
                yield from _number_faults(number, field.low, field.high, (*path, name))
        case Kind.LITERALS:
            wanted = "a number, true, false or [x, y, z]"
            yield from (_expected((*path, name), wanted, v) for name, v in value.items() if not _is_literal(v))
        case Kind.MASK:
            for joint, weight in value.items():
                yield from _number_faults(weight, 0, 1, (*path, joint))
        case Kind.ROLES:
            wanted = 'the name of a joint in quotes, or "" for none'
            yield from (_expected((*path, role), wanted, v) for role, v in value.items() if not isinstance(v, str))
        case Kind.INPUTS:
            for name, source in value.items():
                yield from input_faults(source, (*path, name))
        case kind if kind in _NAMES and not isinstance(value, str):
            yield _expected(path, "text in quotes", value)


def input_faults(value: Any, path: FieldPath) -> Iterator[FieldError]:
    if isinstance(value, dict):
        yield from _reference_faults(value, path)
    elif not _is_literal(value):
        yield _expected(path, 'a number, true, false, [x, y, z], {"var": name}, {"expr": text} or {"node": id}', value)


def _reference_faults(value: dict[str, Any], path: FieldPath) -> Iterator[FieldError]:
    keys = (*_SOURCES, "port", "via")
    if strays := [key for key in value if key not in keys]:
        yield FieldError(path, unknown("field", strays[0], keys))
    elif sum(source in value for source in _SOURCES) != 1 or ("port" in value and "node" not in value):
        yield _expected(path, 'exactly one of "var", "expr" and "node", and "port" only with "node"', value)
    elif "via" in value and not ("node" in value and isinstance(via := value["via"], list) and all(map(is_place, via))):
        yield _expected((*path, "via"), 'a list of places such as [[0, 80]], beside "node"', value["via"])
    else:
        texts = {key: text for key, text in value.items() if key != "via"}
        yield from (_expected((*path, k), "text in quotes", v) for k, v in texts.items() if not isinstance(v, str))


def _number_faults(value: Any, low: float | None, high: float | None, path: FieldPath) -> Iterator[FieldError]:
    if not is_number(value):
        yield _expected(path, "a number", value)
    elif low is not None and value < low:
        yield FieldError(path, f"{value:g} is under the least allowed, {low:g}")
    elif high is not None and value > high:
        yield FieldError(path, f"{value:g} is over the most allowed, {high:g}")


def _grid_faults(value: Any, path: FieldPath) -> Iterator[FieldError]:
    if not (isinstance(value, list) and len(value) > 1 and isinstance(value[0], list) and len(value[0]) > 1):
        yield _expected(path, "at least two lists of at least two numbers", value)
    elif wrong := [index for index, row in enumerate(value) if not _are_numbers(row, len(value[0]))]:
        yield _expected((*path, wrong[0]), f"a list of {len(value[0])} numbers", value[wrong[0]])


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= LARGEST_NUMBER


def is_place(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and is_number(value[0]) and is_number(value[1])


def _are_numbers(value: Any, count: int) -> bool:
    return isinstance(value, list) and len(value) == count and all(map(is_number, value))


def _is_literal(value: Any) -> bool:
    return isinstance(value, bool) or is_number(value) or _are_numbers(value, 3)


def _expected(path: FieldPath, wanted: str, found: Any) -> FieldError:
    shown = json.dumps(found, ensure_ascii=False)
    shown = shown if len(shown) <= 60 else shown[:57] + "..."
    if type(found) in (int, float) and not is_number(found):
        return FieldError(path, f"{shown} is not a number within {LARGEST_NUMBER:g} of zero")
    return FieldError(path, f"expected {wanted}, found {shown}")
