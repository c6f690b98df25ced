"""Copying and pasting. A fragment is a graph with absolute paths, so that it means the same anywhere."""

import json
import re
from collections.abc import Callable, Collection, Container
from typing import Any, NamedTuple

from graph_core.document.addresses import every_node, nodes_of
from graph_core.document.document import FORMAT, VERSION, Document, Json, node_values, rewrite_names, value_at
from graph_core.document.edits import free_name, rename_nodes, rename_variable, rewrite_references
from graph_core.document.fields import Kind
from graph_core.document.files import LARGEST_FILE, parse_json
from graph_core.document.layout import Place, corner_of, shifted
from graph_core.document.spelling import respell
from graph_core.document.variables import declarations_seen, variables_used
from graph_core.errors import KinetreeError


class Pasted(NamedTuple):
    document: Document
    nodes: list[str]  # ids
    comments: list[str]


def part_of(document: Document, scope: str, nodes: Collection[str], comments: Collection[str] = ()) -> Json:
    """Some nodes and comments of one graph with their places, and with their wires as they are."""
    body = document.body_path(scope)
    return {
        "nodes": {name: raw for name, raw in document.section(*body, "nodes").items() if name in nodes},
        "layout": {key: at for key, at in document.section(*body, "layout").items() if key.split("/")[0] in nodes},
        "comments": {name: raw for name, raw in document.section(*body, "comments").items() if name in comments},
    }


def copy(document: Document, scope: str, nodes: Collection[str], comments: Collection[str] = ()) -> str:
    """As text: those nodes with the wires between them, and the assets and variables that they use."""
    part = part_of(document, scope, nodes, comments)
    used = {name for raw in part["nodes"].values() for name in variables_used(document, raw)}
    part["variables"] = {name: raw for name, raw in declarations_seen(document, scope).items() if name in used}
    part = rewrite_references(part, "node", lambda wire: wire if wire["node"] in nodes else None)
    character, wanted = document.at(("character",)), _assets_used(part)
    assets = {name: raw for name, raw in document.section("assets").items() if name in wanted or name == character}
    data = {"format": FORMAT, "version": VERSION, "assets": assets, "character": character, **part}
    return json.dumps(_with_paths(data, lambda file: document.locate(file).replace("\\", "/")), ensure_ascii=False)


def paste(document: Document, scope: str, text: str, at: Place) -> Pasted:
    """Add the nodes of a fragment, or of a graph file's text, with their top left corner `at`.

    An asset that the graph has already is shared, and so is a variable of the same name and type.
    """
    data = _with_paths(_read(text), lambda file: document.relative(document.locate(file)))
    document, data = _share_assets(document, data)
    data.pop("output", None)
    fragment, seen = document.holding(data), declarations_seen(document, scope)
    for name, raw in fragment.section("variables").items():
        if name in seen and value_at(seen[name], ("type",)) != value_at(raw, ("type",)):
            fragment = rename_variable(fragment, name, free_name(name, seen | fragment.section("variables")))
    variables = {name: raw for name, raw in fragment.section("variables").items() if name not in seen}
    left, top = corner_of(data)
    return add_part(document, scope, shifted({**fragment.data, "variables": variables}, at[0] - left, at[1] - top))


def duplicate(document: Document, scope: str, nodes: Collection[str], comments: Collection[str], by: Place) -> Pasted:
    """Unlike pasted ones, the copies are still fed by what feeds the originals."""
    part = part_of(document, scope, nodes, comments)
    part = rewrite_references(
        part, "node", lambda wire: wire if wire["node"] in nodes else {k: v for k, v in wire.items() if k != "via"}
    )
    return add_part(document, scope, shifted(part, *by))


def add_part(document: Document, scope: str, part: Json) -> Pasted:
    """Add the variables, nodes and comments of `part` to a graph. Nodes and comments get free names."""
    body, source = document.body_path(scope), document.holding(part)
    source = rename_nodes(source, "", free_names(source.section("nodes"), document.section(*body, "nodes")))
    names = free_names(source.section("comments"), document.section(*body, "comments"))
    nodes = source.section("nodes")
    added = {
        "variables": source.section("variables"),
        "nodes": nodes,
        "layout": {key: at for key, at in source.section("layout").items() if key.split("/")[0] in nodes},
        "comments": {names[name]: raw for name, raw in source.section("comments").items()},
    }
    for section, entries in added.items():
        if entries:
            document = document.setting((*body, section), document.section(*body, section) | entries)
    return Pasted(document, list(nodes), list(names.values()))


def free_names(wanted: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """Each name, or where that is taken the next in its series: a copy of `walk_2` is `walk_3`."""
    names, avoided = {}, {*taken, *wanted}
    for name in wanted:
        names[name] = _next_name(name, avoided) if name in taken else name
        avoided.add(names[name])
    return names


def _next_name(name: str, taken: Container[str]) -> str:
    stem = re.sub(r"_[1-9]\d?$", "", name) or name
    return free_name(stem, taken) if stem in taken else free_name(name, taken)


def _read(text: str) -> Json:
    text = text.strip("\ufeff \t\r\n")
    if not text:
        raise KinetreeError("there is nothing to paste; copy some nodes first")
    if len(text) > LARGEST_FILE or FORMAT not in text.lower():
        shown = " ".join(text[:200].split())
        raise KinetreeError(
            f'the clipboard holds no Kinetree nodes, but the text "{shown[:40]}{"…" * (len(shown) > 40)}"'
        )
    data = respell(parse_json(text.encode(errors="backslashreplace"), "the clipboard"))
    if data.get("format") != FORMAT or not (nodes_of(data) or data.get("comments")):
        raise KinetreeError("the clipboard holds JSON, but no Kinetree graph with nodes in it")
    if wrong := [name for name in nodes_of(data) if "/" in name or not name]:
        raise KinetreeError(f'the clipboard: node "{wrong[0]}": an id can\'t be empty or hold "/"')
    return data


def _assets_used(body: Json) -> set[str]:
    fields = ((field, value) for *_, raw in every_node(body) for _, field, value in node_values(raw))
    return {value for field, value in fields if field.kind is Kind.ASSET and isinstance(value, str)}


def _with_paths(data: Json, rewrite: Callable[[str], str]) -> Json:
    def safely(file: str) -> str:
        return rewrite(file) if file and "\0" not in file else file

    assets = data["assets"] if isinstance(data.get("assets"), dict) else {}
    assets = {
        name: {**raw, "file": safely(raw["file"])} if isinstance(value_at(raw, ("file",)), str) else raw
        for name, raw in assets.items()
    }
    return {**rewrite_names(data, Kind.FILE, safely), "assets": assets}


def _share_assets(document: Document, data: Json) -> tuple[Document, Json]:
    """The document with the assets that `data` needs, and `data` calling them by their names there."""

    def identity(raw: Any) -> Any:
        file = value_at(raw, ("file",))
        return {**raw, "file": document.identify(file)} if isinstance(file, str) else raw

    needed, names = _assets_used(data), {}
    character = data.get("character") if document.at(("character",)) is None else None
    for name, raw in data["assets"].items():
        if name in needed or name == character:
            assets, wanted = document.section("assets"), identity(raw)
            same = next((own for own in assets if identity(assets[own]) == wanted), None)
            names[name] = free_name(name, assets) if same is None else same
            document = document.setting(("assets", names[name]), assets.get(names[name], raw))
            if name == character:
                document = document.setting(("character",), names[name])
    return document, rewrite_names(data, Kind.ASSET, lambda name: names.get(name, name))
