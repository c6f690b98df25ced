"""Reading a graph's files and preparing its clips on a job's thread, so that the window then finds them cached."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from app.editor.assets.jobs import Jobs, Report
from app.editor.session import Session, draft_of
from graph_core.api.graph import Graph, load
from graph_core.assets import MOTION_SUFFIXES, cached_asset
from graph_core.document.document import Document
from graph_core.errors import KinetreeError
from graph_core.export.sources import all_links
from graph_core.replay.reading import is_replay, read_replay
from graph_core.world.scene.files import is_scene
from graph_core.world.scene.scene import Scene


def reading(report: Report, file: str | Path, done: int = 0, count: int = 1) -> Callable[[float], None]:
    """The `progress` for one file of `count`."""
    return lambda share: report(f"Reading {Path(file).name}", (done + share) / count or None)


def read_ahead(document: Document, report: Report) -> Graph:
    """The caches keep the clips for as long as the result is held."""
    links = all_links(document)
    for done, link in enumerate(links):
        with suppress(KinetreeError):  # It will be one of the graph's problems.
            link.read(reading(report, link.file, done, len(links)))
    report("Preparing the clips", None)
    draft = draft_of(document)
    draft._compilation()
    return draft


def read_graph(file: str, report: Report) -> object:
    """A scene has its meshes and its characters' graphs read. Raises where `file` is neither a graph nor a scene."""
    if Path(file).suffix.lower() in MOTION_SUFFIXES:
        cached_asset(file, progress=reading(report, file))
    elif is_replay(file):
        report(f"Reading {Path(file).name}", None)
        return read_replay(file)
    elif is_scene(file):
        report(f"Reading {Path(file).name}", None)
        return Scene.open(file).setup
    return read_ahead(load(file, strict=False)._document, report)


def edit_when_read(
    jobs: Jobs, session: Session, label: str, change: Callable[[Graph], object], gesture: object = None
) -> None:
    """Make an edit that may need files to be read, or clips to be retargeted. It is tried on a draft first."""
    graph, draft = session.graph, draft_of(session.graph._document)

    def apply(_: Graph) -> None:
        if session.graph is graph:
            with session.edit(label, gesture):
                change(graph)

    try:
        change(draft)
    except KinetreeError as error:
        session.refused.emit(str(error))
    else:
        jobs.run(partial(read_ahead, draft._document), apply, "The graph was not changed.", key=gesture)
