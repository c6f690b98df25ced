"""New, open, save and import, with their questions."""

from collections.abc import Sequence
from pathlib import Path

from PySide6 import QtCore, QtWidgets

from app.editor.canvas.arrangement import Place
from app.editor.canvas.drawing import Drawing
from app.editor.clips import character_of
from app.editor.importing import add_takes, fits
from app.editor.session import Session
from app.editor.widgets.choosing import MOTION_FILES, choose_files, choose_new_file
from app.editor.widgets.lines import commit_typing
from app.editor.widgets.plain import ask
from graph_core.api.graph import load
from graph_core.assets import MOTION_SUFFIXES, cached_asset
from graph_core.document.document import BUILTIN
from graph_core.errors import KinetreeError, listing

_GRAPH_FILES = "Graphs (*.json *.JSON)"


class FileCommands(QtCore.QObject):
    def __init__(self, window: QtWidgets.QWidget, session: Session, drawing: Drawing) -> None:
        super().__init__(window)
        self._window, self._session, self._drawing = window, session, drawing
        self._last_folder = Path.cwd()

    def may_discard(self) -> bool:
        """Ask what to do with unsaved work. False if the user would rather stay, or the save failed."""
        commit_typing()
        if not self._session.modified:
            return True
        question = f'Save the changes to "{self._session.name}"?'
        answer = ask(self._window, question, "Otherwise they will be lost.", ["Save", "Discard", "Cancel"])
        return self.save() if answer == "Save" else answer == "Discard"

    def new(self) -> None:
        if self.may_discard():
            self._session.new()

    def choose_and_open(self) -> None:
        for path in choose_files(self._window, "Open", self._folder, f"{_GRAPH_FILES};;{MOTION_FILES}"):
            self._last_folder = path.parent
            self.open(str(path))

    def open(self, file: str) -> None:
        try:
            load(file, strict=False)  # first, so that nobody gives up their work for a file that won't open
            if self.may_discard():
                self._session.open(file)
        except KinetreeError as error:
            self._tell("That file can't be opened.", str(error))

    def save(self) -> bool:
        return self._write(self._session.path) if self._session.path else self.save_as()

    def save_as(self) -> bool:
        name = Path(self._session.name.removeprefix(BUILTIN)).stem + ".json"
        path = choose_new_file(self._window, self._folder / name, _GRAPH_FILES)
        return path is not None and self._write(path)

    def choose_and_import(self) -> None:
        if paths := choose_files(self._window, "Import", self._last_folder, MOTION_FILES, many=True):
            self.import_takes(paths)

    def take_drop(self, paths: Sequence[Path], near: Place | None) -> None:
        graphs = [path for path in paths if path.suffix.lower() == ".json"]
        if graphs and len(paths) > 1:
            self._session.refused.emit("Drop one graph by itself, or any number of motion files.")
        elif graphs:
            self.open(str(graphs[0]))
        else:
            self.import_takes(paths, near)

    def import_takes(self, paths: Sequence[Path], near: Place | None = None) -> None:
        self._last_folder = paths[0].parent
        takes, faults = [], []
        for path in paths:
            try:
                takes.append((path, cached_asset(path, None, None)))
            except KinetreeError as error:
                faults.append(str(error))
        character = character_of(self._session.document)
        if takes and not any(fits(take, character) for _, take in takes):
            takes, near = takes if self._start_afresh([path for path, _ in takes]) else [], None
        if takes:
            misfits = add_takes(self._session, self._drawing, takes, near)
            faults += [f"{path}: its skeleton doesn't fit this graph's character" for path in misfits]
        if faults:
            self._tell(f"{len(faults)} of {len(paths)} not imported." if len(paths) > 1 else "Not imported.", *faults)

    @property
    def _folder(self) -> Path:
        return self._session.path.parent if self._session.path else self._last_folder

    def _start_afresh(self, paths: list[Path]) -> bool:
        character = self._session.document.at(("character",))
        text = f'The skeleton in {listing(path.name for path in paths)} doesn\'t fit the character, "{character}".'
        answer = ask(
            self._window, text, "Start a new graph with that skeleton as its character?", ["New graph", "Cancel"]
        )
        if answer != "New graph" or not self.may_discard():
            return False
        self._session.new()
        return True

    def _write(self, path: Path) -> bool:
        commit_typing()
        try:
            if path.suffix.lower() in MOTION_SUFFIXES:
                raise KinetreeError(f"{path}: that is the name of a motion file; a graph's ends in .json")
            self._session.save(path)
        except KinetreeError as error:
            self._tell("The graph was not saved.", str(error))
            return False
        self._session.noted.emit(f"Saved {path.name}")
        return True

    def _tell(self, text: str, *causes: str) -> None:
        ask(self._window, text, "\n\n".join(causes[:8]), ["OK"])
