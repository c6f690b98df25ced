"""The graph that a replay names, and whether it is still as it was."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graph_core.api.graph import load
from graph_core.document.document import BUILTIN, INNER_GRAPH, Document
from graph_core.document.files import graph_path, moved
from graph_core.errors import KinetreeError, listing
from graph_core.export.sources import all_links, included_graphs
from graph_core.replay.entries import GraphEntry

_ONLY_DRAWN = ("layout", "comments")


def graph_entry(document: Document, file: str, folder: Path) -> GraphEntry:
    """`file` opens the graph, or is empty. `folder` is the replay's."""
    named = Document({}, folder).relative(file) if file else None
    document = moved(document, _home(named, folder))
    used = [link.file for link in all_links(document)] + list(included_graphs(document))
    return GraphEntry(played(document.data), named, {document.relative(each): _digest(each) for each in used})


def recorded_document(entry: GraphEntry, folder: Path) -> Document:
    return Document(entry.copy, _home(entry.file, folder))


def named_file(entry: GraphEntry, folder: Path) -> str | None:
    return Document({}, folder).locate(entry.file) if entry.file else None


def changes(entry: GraphEntry, folder: Path) -> Iterator[str]:
    """Each way in which the files are not as they were, in words."""
    then = recorded_document(entry, folder)
    if file := named_file(entry, folder):
        try:
            now = moved(load(file, strict=False)._document, then.folder)
        except KinetreeError as error:
            yield f"its graph can't be read ({error})"
        else:
            if parts := differences(then, now):
                yield f"{entry.file} has changed since it was recorded, in {listing(parts)}"
    for name, digest in entry.uses.items():
        if _digest(then.locate(name)) != digest:
            yield f"{name}, which its graph uses, has changed or gone since it was recorded"


def differences(then: Document, now: Document) -> list[str]:
    """The nodes, variables, assets and sections that differ, other than in how the canvas shows them."""
    old, new, found = played(then.data), played(now.data), []
    for key in old | new:
        before, after = old.get(key) or {}, new.get(key) or {}
        if key in ("nodes", "variables", "assets") and isinstance(before, dict) and isinstance(after, dict):
            found += [name for name in before | after if before.get(name) != after.get(name)]
        elif before != after:
            found.append(key)
    return list(dict.fromkeys(found))


def played(body: dict[str, Any]) -> dict[str, Any]:
    """A graph's JSON without what only the canvas reads."""
    kept = {key: value for key, value in body.items() if key not in _ONLY_DRAWN}
    if isinstance(nodes := kept.get("nodes"), dict):
        kept["nodes"] = {
            name: raw | {INNER_GRAPH: played(raw[INNER_GRAPH])}
            if isinstance(raw, dict) and isinstance(raw.get(INNER_GRAPH), dict)
            else raw
            for name, raw in nodes.items()
        }
    return kept


def _home(file: str | None, folder: Path) -> Path:
    if not file or "\0" in file:
        return folder
    if not file.startswith(BUILTIN):
        return Path(Document({}, folder).locate(file)).resolve().parent
    try:
        return graph_path(file).resolve().parent
    except KinetreeError:  # the mannequin, which has no paths
        return folder


def _digest(file: str) -> str:
    try:
        if Path(file).suffix.lower() == ".json":
            content = repr(played(load(file, strict=False)._document.data)).encode(errors="backslashreplace")
            return hashlib.sha256(content).hexdigest()[:16]
        if not Path(file).is_file():
            return ""
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    except (OSError, ValueError, KinetreeError):
        return ""
