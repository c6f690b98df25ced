"""Bringing files and clips into the open graph, with the questions that this takes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6 import QtCore, QtWidgets

from app.editor.assets.jobs import Jobs, Report
from app.editor.assets.reading import edit_when_read, read_ahead
from app.editor.canvas.arrangement import COLUMN, Place
from app.editor.canvas.drawing import Drawing
from app.editor.clips import asset_of, character_of
from app.editor.importing import Survey, clip_node, first_clips, link, linked_as, survey
from app.editor.session import Session, draft_of
from app.editor.widgets.plain import ask
from graph_core.api.graph import Graph
from graph_core.document.document import BUILTIN
from graph_core.document.edits import free_name
from graph_core.errors import listing
from graph_core.motion.asset import Asset

_FAILED = "Not imported."
_MOST_CAUSES = 6
_TALLEST_COLUMN = 5  # nodes

_Nodes = list[tuple[str, dict[str, Any]]]  # each with the id that it would like, and its fields


class Importer(QtCore.QObject):
    browsing_needed = QtCore.Signal(str)  # this asset has clips that got no node

    def __init__(
        self, window: QtWidgets.QWidget, session: Session, drawing: Drawing, jobs: Jobs, may_discard: Callable[[], bool]
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._drawing = window, session, drawing
        self._jobs, self._may_discard = jobs, may_discard

    def take(self, paths: Sequence[Path], near: Place | None = None) -> None:
        """Import files and folders, as one undo step."""

        def surveyed(found: Survey) -> None:
            if found.document is not self._session.graph._document:
                self.take(paths, near)
            elif not found.takes:
                self._tell(_FAILED, found.faults)
            elif choice := self._choose_character(found):
                self._bring_in(
                    found, choice == "first", near if found.document is self._session.graph._document else None
                )

        self._jobs.run(partial(survey, self._session.graph._document, paths), surveyed, _FAILED)

    def add_clip(self, asset: str, clip: str) -> None:
        graph, node = self._session.graph, clip_node(self._session.graph._document, asset, clip)
        draft = draft_of(self._session.graph._document)
        draft.add_node("clip", **node[1])

        def add(_: Graph) -> None:
            added: list[str] = []
            if self._session.graph is graph:
                self._go_to_canvas()
                with self._session.edit(f"Add {node[0]}"):
                    added += self._add_nodes([node], None)
                self._drawing.reveal(added)

        self._jobs.run(partial(read_ahead, draft._document), add, "The clip was not added.")

    def welcome(self) -> None:
        """After a motion file was opened as a graph: offer a scale if it needs one, and show its other clips."""
        name = self._session.graph._document.at(("character",))
        if asset := asset_of(self._session.graph._document, name):
            if scale := self._ask_scales({asset.files[0]: asset}).get(asset.files[0]):
                label = f"Change scale of {name}"
                edit_when_read(self._jobs, self._session, label, lambda graph: graph.set_asset(name, scale=scale))
            if len(asset.clips) > 1:
                self.browsing_needed.emit(name)

    def _choose_character(self, found: Survey) -> str | None:
        """Gives "first" to make the first take the character, "same" to keep the graph's, or None to give up."""
        document, model = found.document, found.takes[0].path.name
        character, name = character_of(document), document.at(("character",))
        if character is None:
            return "same" if name in document.section("assets") and not found.is_new_body else "first"
        if found.is_new_body and found.suits_graph:
            is_stand_in = not character.meshes or str(document.at(("assets", name, "file"))).startswith(BUILTIN)
            if found.from_folder and is_stand_in:
                return "first"
            answers = {"Make it the character": "first", "Only import it": "same", "Cancel": None}
            detail = f'The graph\'s clips would then play on it, in place of "{name}".'
            return answers[ask(self._window, f'Make "{model}" the character?', detail, list(answers))]
        with_clips = [take.path for take in found.takes if take.asset.clips]
        if not found.is_new_body and not (with_clips and len(found.misfits) == len(with_clips)):
            return "same"
        text = f'The skeleton in "{model}" doesn\'t fit the character, "{name}".'
        detail = "Start a new graph with it as the character? If both are humanoids, import it and correct its roles."
        answer = ask(self._window, text, detail, ["New graph", "Import anyway", "Cancel"])
        if answer == "New graph" and self._may_discard():
            self._session.new()
            return "first"
        return "same" if answer == "Import anyway" else None

    def _ask_scales(self, assets: dict[Path, Asset]) -> dict[Path, float]:
        scales = {path: scale for path, asset in assets.items() if (scale := asset.likely_scale)}
        if not scales:
            return {}
        path, scale = next(iter(scales.items()))
        larger = scale < assets[path].scale
        text = f"{listing(each.name for each in scales)} would be far too {'large' if larger else 'small'} in metres."
        ratio = assets[path].scale / scale if larger else scale / assets[path].scale
        detail = f"It was probably made in another unit. A scale of {scale:g} makes it {ratio:,.0f} times "
        answers = ["Rescale", "Keep its size"]
        return (
            scales
            if ask(self._window, text, detail + ("smaller." if larger else "larger."), answers) == answers[0]
            else {}
        )

    def _bring_in(self, found: Survey, as_character: bool, near: Place | None) -> None:
        self._go_to_canvas()
        session, takes = self._session, found.takes
        graph, draft = session.graph, draft_of(session.graph._document)
        scales = self._ask_scales(
            {path: asset for path, asset, _ in takes if not linked_as(session.graph._document, path)}
        )
        misfits = found.misfits_of_first if as_character else found.misfits
        clips = first_clips(takes, misfits, needs_one=len(self._drawing.boxes) == 1)

        def prepare(report: Report) -> Graph:
            names = link(draft, takes, scales, as_character)
            for path, clip in clips:
                draft.add_node("clip", asset=names[path], clip=clip)
            return read_ahead(draft._document, report)

        def finish(_: Graph) -> None:
            if session.graph is not graph:
                return
            self._go_to_canvas()
            before, names, added = session.graph._document, {}, []
            with session.edit(f"Import {takes[0].path.name}" if len(takes) == 1 else f"Import {len(takes)} files"):
                names = link(graph, takes, scales, as_character)
                added = self._add_nodes(
                    [clip_node(session.graph._document, names[path], clip) for path, clip in clips], near
                )
            if added and session.graph._document is not before:
                session.select([self._drawing.address(added[0])])
                self._drawing.reveal(added)
            self._sum_up(found, names, {path for path, _ in clips}, misfits)

        self._jobs.run(prepare, finish, _FAILED)

    def _sum_up(self, found: Survey, names: dict[Path, str], played: set[Path], misfits: dict[Path, str]) -> None:
        unseen = [take.path for take in found.takes if take.path not in played or not take.clips or take.asset.warnings]
        if names and unseen:
            self.browsing_needed.emit(names[unseen[0]])
        # Where none fits, the user has been told already.
        unfit = [f"{path.name}: imported, but its skeleton doesn't fit the character" for path in misfits if played]
        if found.faults:
            count = len(found.faults)
            self._tell(f"{count} of {count + len(found.takes)} not imported.", found.faults + unfit)
        elif unfit:
            self._tell("Some of the clips can't play on this character.", unfit)

    def _go_to_canvas(self) -> None:
        """Neither a machine's chart nor a graph from another file can take a node."""
        while self._session.linked or self._session.machine:
            self._session.leave()

    def _add_nodes(self, nodes: _Nodes, near: Place | None) -> list[str]:
        """Within an edit. In an empty graph the first one plays."""
        graph, drawing = self._session.graph, self._drawing
        added: list[str] = []
        for wanted, fields in nodes:
            added.append(free_name(wanted, {*drawing.boxes, *added}))
            graph.add_node("clip", drawing.address(added[-1]), **fields)
        if added:
            self._place(added, near)
            if len(drawing.boxes) == 1:
                graph.connect(drawing.address(added[0]))
        return added

    def _place(self, nodes: list[str], near: Place | None) -> None:
        """Several nodes go in short columns that run leftward, since one long column would shrink the whole graph."""
        boxes = self._drawing.boxes
        if near is None and len(nodes) > 1 and (len(boxes) > 1 or len(nodes) > _TALLEST_COLUMN):
            near = min(box.x() for box in boxes.values()) - COLUMN, min(box.y() for box in boxes.values())
        for column, first in enumerate(range(0, len(nodes), _TALLEST_COLUMN)):
            self._drawing.place_new(
                nodes[first : first + _TALLEST_COLUMN], near and (near[0] - column * COLUMN, near[1])
            )

    def _tell(self, text: str, causes: list[str]) -> None:
        more = [f"and {len(causes) - _MOST_CAUSES} more"] * (len(causes) > _MOST_CAUSES)
        ask(self._window, text, "\n\n".join(causes[:_MOST_CAUSES] + more), ["OK"])
