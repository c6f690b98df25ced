"""The schema of each kind of file."""

import json
from collections.abc import Iterable, Mapping

import msgspec

from graph_core.behaviour.actions import event_files
from graph_core.behaviour.speech import timings
from graph_core.datasets import baking, recipes
from graph_core.document import document, entries
from graph_core.document.library import node_types
from graph_core.replay import entries as replays
from graph_core.schemas.records import (
    FLAG,
    INPUTS,
    NUMBER,
    PLACE,
    TEXT,
    Schema,
    array,
    by_name,
    either,
    keys,
    number,
    record,
    ref,
)
from graph_core.world.scene import entries as scenes
from graph_core.world.scene import files as scene_files

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_OBJECT: Schema = {"type": "object"}
_WHOLE: Schema = {"type": "integer"}


def texts() -> dict[str, str]:
    """By the name of its file."""
    schemas = {
        "graph": _graph(),
        "scene": _scene(),
        "recipe": _recipe(),
        "events": _events(),
        "replay": _of_struct(replays.FORMAT, replays.ReplayEntry),
        "timings": _of_struct("The timings of recorded speech", timings._File),
        "dataset": _dataset(),
        "audit": _audit(),
    }
    return {
        f"{name}.schema.json": json.dumps(_DIALECT | schema, indent=1, ensure_ascii=False) + "\n"
        for name, schema in schemas.items()
    }


def _file(name: str, sections: Mapping[str, Schema], required: Iterable[str] = ("version",)) -> Schema:
    header = {document.SCHEMA: TEXT, "format": {"const": name}, "version": {"const": document.VERSION}}
    return {"title": name} | keys(header | dict(sections), ["format", *required])


def _graph() -> Schema:
    built_in = {name: declaration for name, declaration in node_types().items() if "." not in name}
    node = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": either({"enum": list(built_in)}, TEXT | {"pattern": r"\.", "title": "A plug-in's"})},
        "allOf": [
            {"if": {"properties": {"type": {"const": name}}, "required": ["type"]}, "then": ref(f"node.{name}")}
            for name in built_in
        ],
    }
    body = {
        "variables": by_name(ref("variable")),
        "nodes": by_name(ref("node")) | {"propertyNames": {"pattern": "^[^/]+$"}},
        "output": ref("wire"),
        "layout": by_name(PLACE),
        "comments": by_name(record(entries.Comment)),
    }
    embedded = keys({document.EMBEDDED: _OBJECT}, [document.EMBEDDED])
    sections = {
        "assets": by_name(either(record(entries.AssetEntry), embedded)),
        "character": TEXT,
        **body,
        document.PREVIEW: record(entries.PreviewEntry),
        document.CONTROLS: array(record(entries.Control)),
    }
    nodes = {f"node.{name}": record(each, type=TEXT, **{entries.MUTED: FLAG}) for name, each in built_in.items()}
    definitions = INPUTS | {"body": keys(body), "variable": record(entries.Variable), "node": node} | nodes
    return _file(document.FORMAT, sections) | {"$defs": definitions}


def _scene() -> Schema:
    sections = {name: record(declaration) for name, declaration in scenes.SINGLE.items()}
    sections |= {name: by_name(record(declaration)) for name, declaration in scenes.SECTIONS.items()}
    sections |= dict.fromkeys(("objects", scene_files.TYPES), by_name(ref("object")))
    thing = record(scenes.ObjectEntry, **{scene_files.PARTS: by_name(ref("object"))})
    return _file(scene_files.FORMAT, sections) | {"$defs": {"object": thing}}


def _events() -> Schema:
    passed_over = {"type": "object", "properties": {"type": {"const": "raw"}}, "required": ["type"]}
    sections = {
        "events": array(either(record(event_files._Event, id=either(TEXT, _WHOLE), raw={}), passed_over)),
        "trajectories": by_name(array(array(NUMBER, 3)) | {"minItems": 2}),
        "raw": {},
    }
    return _file(event_files.FORMAT, sections, ["version", "events"])


def _recipe() -> Schema:
    def drawn(name: str, *plain: Schema) -> Schema:
        return either(*plain, keys({"choice": array(ref(name)), "weights": array(number(0))}, ["choice"]))

    spreads = (keys({kind: array(NUMBER, 2)}, [kind]) for kind in ("uniform", "normal"))
    definitions = {
        "number": drawn("number", NUMBER, *spreads),
        "flag": drawn("flag", FLAG, keys({"chance": number(0, 1)}, ["chance"])),
        "vector": drawn("vector", array(ref("number"), 3)),
        "state": drawn("state", TEXT),
        "values": by_name(either(ref("number"), ref("flag"), ref("vector"))),
    }
    order = dict.fromkeys(("at", "every", "rate"), ref("number")) | dict.fromkeys(("set", "go_to"), ref("values"))
    sections = {
        "seconds": number(0, recipes.LONGEST),
        "fps": number(*recipes.RATES),
        "heading": ref("number"),
        "variables": ref("values"),
        "orders": array(keys(order | {"chance": number(0, 1), "play": ref("state")})),
    }
    return _file(recipes.FORMAT, sections, ()) | {"$defs": definitions}


def _of_struct(title: str, struct: type[msgspec.Struct]) -> Schema:
    return {"title": title} | msgspec.json.schema(struct)


def _dataset() -> Schema:
    shard = {"file": TEXT, "first": _WHOLE, "count": _WHOLE, "sha256": TEXT}
    sections = {
        **dict.fromkeys(("kinetree", "graph_sha256"), TEXT),
        **dict.fromkeys(("seed", "count", "frames"), _WHOLE),
        "complete": FLAG,
        "fps": NUMBER,
        "recipe": _OBJECT,
        **dict.fromkeys(("joints", "feet"), array(TEXT)),
        "parents": array(_WHOLE),
        **dict.fromkeys(("machines", "variables"), either(_OBJECT, array({}))),
        "shards": array(keys(shard, shard)),
    }
    return _report(baking.FORMAT, sections)


def _audit() -> Schema:
    figure: Schema = {"type": ["number", "null"]}
    spread = by_name(either(figure, by_name(figure)))
    sections = {
        "graph": TEXT,
        "passed": FLAG,
        **dict.fromkeys(("settings", "changes"), _WHOLE),
        "ranges": by_name(array(figure, 2)),
        "held": _OBJECT,
        "limits": by_name(figure),
        **dict.fromkeys(("skate_cm_s", "pop", "penetration_cm"), spread),
        "speed_error_percent": by_name(by_name(either(figure, TEXT))),
        "sources": by_name(by_name(either(figure, FLAG))),
        **dict.fromkeys(("transitions", "findings", "notes"), array(_OBJECT)),
    }
    return _report("kinetree.audit", sections)


def _report(name: str, sections: Mapping[str, Schema]) -> Schema:
    """What Kinetree only writes has every key, and may gain more."""
    return _file(name, sections, ["version", *sections]) | {"additionalProperties": True}
