"""Putting the format's own words into its own letter case, so that `"Type": "Clip"` reads as `"type": "clip"`.

Names that users choose, of nodes, variables, assets and joints, are never touched.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from graph_core.document.document import BODY_KEYS, CONTROLS, FORMAT, PREVIEW, TOP_KEYS, Json
from graph_core.document.entries import MUTED, AssetEntry, Comment, Control, PreviewEntry, Variable
from graph_core.document.fields import Field, Kind, Record, Ref, fields_of
from graph_core.document.library import node_type_of, node_types

Records = Mapping[str, type[Record]]


def respell(data: Json) -> Json:
    data = _body(_keys(data, TOP_KEYS))
    _change(data, "format", lambda name: _word(name, [FORMAT]))
    _change(data, "assets", lambda assets: _each(assets, lambda raw: _record(fields_of(AssetEntry), raw)))
    _change(data, PREVIEW, partial(_record, fields_of(PreviewEntry)))
    _change(data, CONTROLS, partial(_content, Field(CONTROLS, Kind.LIST, False, None, items=fields_of(Control))))
    return data


def respell_as(format_name: str, data: Json, single: Records, named: Records) -> Json:
    """For another format, whose top level has `single` records and sections of `named` ones."""
    data = _keys(data, ["format", "version", *single, *named])
    _change(data, "format", lambda name: _word(name, [format_name]))
    for key, record in single.items():
        _change(data, key, partial(_record, fields_of(record)))
    for key, record in named.items():
        _change(data, key, partial(_each, change=partial(_record, fields_of(record))))
    return data


def _body(raw: Any) -> Any:
    body = _keys(raw, BODY_KEYS)
    _change(body, "variables", lambda variables: _each(variables, lambda raw: _record(fields_of(Variable), raw)))
    _change(body, "nodes", lambda nodes: _each(nodes, _node))
    _change(body, "output", _reference)
    _change(body, "comments", lambda comments: _each(comments, lambda raw: _record(fields_of(Comment), raw)))
    return body


def _node(raw: Any) -> Any:
    node = _keys(raw, ["type", MUTED])
    _change(node, "type", lambda name: _word(name, node_types()))
    node_type = node_type_of(node)
    return _record(fields_of(node_type), node) if node_type else raw


def _record(fields: tuple[Field, ...], raw: Any) -> Any:
    record = _keys(raw, [field.name for field in fields])
    for field in fields if isinstance(record, dict) else ():
        if field.name in record:
            record[field.name] = _content(field, record[field.name])
    return record


def _content(field: Field, value: Any) -> Any:
    match field.kind:
        case Kind.POSE | Kind.VALUE | Kind.NUMBER | Kind.FLAG:
            return _reference(value)
        case Kind.CHOICE:
            return _word(value, field.choices)
        case Kind.CHOICES if isinstance(value, list):
            return [_word(choice, field.choices) for choice in value]
        case Kind.LIST if isinstance(value, list):
            return [_record(field.items, item) for item in value]
        case Kind.RECORD:
            return _record(field.items, value)
        case Kind.INPUTS:
            return _each(value, _reference)
        case Kind.GRAPH:
            return _body(value)
    return value


def _reference(raw: Any) -> Any:
    return _keys(raw, Ref.__struct_fields__)


def _word(word: Any, known: Collection[str]) -> Any:
    return word.lower() if isinstance(word, str) and word.lower() in known else word


def _keys(raw: Any, known: Collection[str]) -> Any:
    """A copy with known keys respelled, unless two would then collide: that is left to be reported."""
    if not isinstance(raw, dict):
        return raw
    respelled = {_word(key, known): value for key, value in raw.items()}
    return respelled if len(respelled) == len(raw) else dict(raw)


def _each(entries: Any, change: Callable[[Any], Any]) -> Any:
    return {name: change(raw) for name, raw in entries.items()} if isinstance(entries, dict) else entries


def _change(record: Any, key: str, change: Callable[[Any], Any]) -> None:
    if isinstance(record, dict) and key in record:
        record[key] = change(record[key])
