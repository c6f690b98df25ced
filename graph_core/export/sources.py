"""Finding the files that a graph draws on."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graph_core.api.graph import Graph
from graph_core.assets import cached_asset
from graph_core.document.document import BUILTIN, Document, rewrite_names
from graph_core.document.fields import Kind
from graph_core.document.files import cached_document
from graph_core.errors import KinetreeError
from graph_core.formats.model.contents import Progress
from graph_core.motion.asset import Asset


class Link(NamedTuple):
    """An asset that is a file on disk."""

    document: Document
    name: str
    file: str  # a path that can be opened

    def read(self, progress: Progress | None = None) -> Asset:
        entry = self.document.section("assets", self.name)
        return cached_asset(self.file, entry.get("scale"), entry.get("up"), progress=progress)


def links_of(document: Document) -> Iterator[Link]:
    for name in document.section("assets"):
        file = document.at(("assets", name, "file"))
        if isinstance(file, str) and not file.startswith(BUILTIN):
            yield Link(document, name, document.locate(file))


def included_graphs(document: Document) -> dict[str, Document | KinetreeError]:
    """The graph files that it includes, at any depth, as `Document.identify` names them."""
    found: dict[str, Document | KinetreeError] = {}
    waiting = [document]

    def visit(file: str) -> str:
        if not file.startswith(BUILTIN) and (name := outer.identify(file)) not in found:
            try:
                waiting.append(cached_document(name))
                found[name] = waiting[-1]
            except KinetreeError as error:
                found[name] = error
        return file

    while waiting:
        outer = waiting.pop()
        rewrite_names(outer.data, Kind.FILE, visit)
    return found


def all_links(document: Document) -> list[Link]:
    """Its own assets, and those of the graphs that it includes."""
    included = [each for each in included_graphs(document).values() if isinstance(each, Document)]
    return [link for each in (document, *included) for link in links_of(each)]


def refuse_overwriting(graph: Graph, path: Path) -> None:
    """An export keeps less than a model file holds, so writing it over its own source would lose work."""
    for link in all_links(graph._document):
        if "\0" not in link.file and os.path.realpath(link.file) == os.path.realpath(path):
            raise KinetreeError(f'{path}: this is the file of the graph\'s asset "{link.name}"; choose another name')
