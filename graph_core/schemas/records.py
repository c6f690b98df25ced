"""Declared fields as JSON Schema. A schema says how a file is best written: the readers also forgive letter case."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from graph_core.document.fields import Field, Kind, Record, fields_of

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
FLAG: Schema = {"type": "boolean"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def number(low: float | None = None, high: float | None = None) -> Schema:
    return NUMBER | {key: end for key, end in (("minimum", low), ("maximum", high)) if end is not None}


def array(items: Schema, size: int = 0) -> Schema:
    return {"type": "array", "items": items} | ({"minItems": size, "maxItems": size} if size else {})


def by_name(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def either(*options: Schema) -> Schema:
    return {"anyOf": list(options)}


def keys(properties: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    """An object with no other keys."""
    needed = {"required": names} if (names := list(required)) else {}
    return {"type": "object", "properties": dict(properties), **needed, "additionalProperties": False}


def record(declaration: type[Record], **others: Schema) -> Schema:
    described = {"description": inspect.cleandoc(declaration.__doc__)} if declaration.__doc__ else {}
    return described | _fields(fields_of(declaration), others)


LITERAL = either(NUMBER, FLAG, array(NUMBER, 3))
PLACE = array(NUMBER, 2)  # on the canvas
# What a schema that has nodes must define, besides "body".
INPUTS = {
    "wire": keys({"node": TEXT, "port": TEXT, "via": array(PLACE)}, ["node"]),
    "value": either(*LITERAL["anyOf"], keys({"var": TEXT}, ["var"]), keys({"expr": TEXT}, ["expr"]), ref("wire")),
}


def _fields(fields: Iterable[Field], others: Mapping[str, Schema]) -> Schema:
    """An unwired pose is an unfinished graph, and not a malformed one."""
    needed = [field.name for field in fields if field.required and field.kind is not Kind.POSE]
    return keys({field.name: _field(field) for field in fields} | dict(others), needed)


def _field(field: Field) -> Schema:
    schema = dict(_content(field))
    if words := " ".join(filter(None, [field.help, field.unit and f"[{field.unit}]"])):
        schema["description"] = words
    if field.default is not None and field.kind is not Kind.RECORD:
        schema["default"] = field.default
    return schema


def _content(field: Field) -> Schema:
    bounded, choice = number(field.low, field.high), {"enum": list(field.choices)}
    inner = _fields(field.items, {})
    return {
        Kind.POSE: ref("wire"),
        Kind.VALUE: ref("value"),
        Kind.NUMBER: bounded,
        Kind.FLAG: FLAG,
        Kind.CHOICE: choice,
        Kind.CHOICES: array(choice),
        Kind.NUMBERS: array(bounded, field.size),
        Kind.LITERAL: LITERAL,
        Kind.LIST: array(inner),
        Kind.RECORD: inner,
        Kind.TABLE: by_name(bounded),
        Kind.LITERALS: by_name(LITERAL),
        Kind.GRID: array(array(NUMBER) | {"minItems": 2}) | {"minItems": 2},
        Kind.COLOR: TEXT | {"pattern": "^#[0-9a-fA-F]{6}$"},
        Kind.MASK: by_name(number(0, 1)),
        Kind.ROLES: by_name(TEXT),
        Kind.LIMITS: by_name(inner),
        Kind.GRAPH: ref("body"),
        Kind.INPUTS: by_name(ref("value")),
        **dict.fromkeys((Kind.NAMES, Kind.JOINTS), array(TEXT)),
        **dict.fromkeys((Kind.TEXT, Kind.JOINT, Kind.ASSET, Kind.CLIP, Kind.VARIABLE, Kind.STATE, Kind.FILE), TEXT),
    }[field.kind]
