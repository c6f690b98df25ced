"""New, open, save and import, with their questions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6 import QtCore, QtWidgets

from app.editor.assets.importer import Importer
from app.editor.assets.jobs import Job, Jobs
from app.editor.assets.reading import read_graph
from app.editor.assets.watching import Watcher
from app.editor.canvas.arrangement import Place
from app.editor.canvas.drawing import Drawing
from app.editor.keeping.autosave import Autosave
from app.editor.keeping.outside import OutsideChanges
from app.editor.performing.files import SCRIPT_FILES, ScriptFiles
from app.editor.performing.sheet import is_script
from app.editor.profile import Profile
from app.editor.session import Session
from app.editor.widgets.choosing import MOTION_FILES, choose_files, choose_folder, choose_new_file
from app.editor.widgets.lines import commit_typing
from app.editor.widgets.plain import ask
from graph_core.assets import MOTION_SUFFIXES
from graph_core.document.document import BUILTIN
from graph_core.errors import KinetreeError, listing

_GRAPH_FILES = "Graphs and scenes (*.json *.JSON)"
_ANY_FILES = MOTION_FILES.replace(
    "Motion files (", "Graphs, scenes, scripts and motion (*.json *.JSON *.xml *.XML *.bml "
)


class FileCommands(QtCore.QObject):
    takes_dropped = QtCore.Signal(list)  # of paths, which are about to be imported

    def __init__(self, window: QtWidgets.QWidget, session: Session, drawing: Drawing, profile: Profile) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._last_folder = Path.cwd()
        self.jobs = Jobs(window)
        self.importer = Importer(window, session, drawing, self.jobs, self.may_discard)
        self.watcher = Watcher(self, session, self.jobs)
        self.profile = profile
        self.autosave = Autosave(window, session, profile.autosaves)
        self.outside = OutsideChanges(session)
        self.scripts = ScriptFiles(window, session, profile)

    @property
    def can_recover(self) -> bool:
        return self.autosave.has_orphans() or self.scripts.autosave.has_orphans()

    def may_discard(self) -> bool:
        """Ask what to do with unsaved work. False if the user would rather stay, or the save failed."""
        commit_typing()
        if not self._session.modified:
            return True
        question = f"Save the changes to {listing(self._session.work.unsaved)}?"
        answer = ask(self._window, question, "Otherwise they will be lost.", ["Save", "Discard", "Cancel"])
        return self.save() if answer == "Save" else answer == "Discard"

    def stop(self) -> None:
        self.watcher.stop()
        self.outside.timer.stop()
        self.jobs.stop()
        self.autosave.stop()
        self.scripts.autosave.stop()

    def recover(self) -> None:
        self.autosave.offer_recovery(self.may_discard)
        self.scripts.autosave.offer_recovery(self.scripts.may_discard)

    def new(self) -> None:
        if self.may_discard():
            self._session.new()

    def new_scene(self) -> None:
        if self.may_discard():
            self._session.new_scene()

    def choose_and_open(self) -> None:
        kinds = ";;".join([_ANY_FILES, _GRAPH_FILES, SCRIPT_FILES, MOTION_FILES])
        for path in choose_files(self._window, "Open", self._folder, kinds):
            self._last_folder = path.parent
            self.open(str(path))

    def open(self, file: str, as_copy: bool = False, begun: Job | None = None) -> None:
        """It is read first, so that nobody gives up their work for a file that won't open. `begun` is reading it."""
        if is_script(file):
            self.scripts.open(Path(file), as_copy)
            return

        def show(_: object) -> None:
            if not self.may_discard():
                return
            self._session.open(file, as_copy)
            if not (as_copy or file.startswith(BUILTIN)):
                self.profile.note_recent(Path(file))
            if Path(file).suffix.lower() in MOTION_SUFFIXES:
                self._last_folder = Path(file).absolute().parent
                self.importer.welcome()

        self.jobs.run(begun or partial(read_graph, file), show, "That file can't be opened.", key="open")

    def save(self) -> bool:
        return self._write(self._session.path) if self._session.path else self.save_as()

    def save_as(self) -> bool:
        path = choose_new_file(self._window, self.suggest(".json"), _GRAPH_FILES)
        return path is not None and self._write(path)

    def suggest(self, ending: str) -> Path:
        """A place for a new file, named after the graph."""
        return self._folder / (Path(self._session.name.removeprefix(BUILTIN)).stem + ending)

    def choose_and_import(self) -> None:
        if paths := choose_files(self._window, "Import", self._last_folder, MOTION_FILES, many=True):
            self.import_takes(paths)

    def choose_and_import_folder(self) -> None:
        if paths := choose_folder(self._window, "Import a folder", self._last_folder):
            self.import_takes(paths)

    def take_drop(self, paths: Sequence[Path], near: Place | None) -> None:
        graphs, scripts = [path for path in paths if path.suffix.lower() == ".json"], list(filter(is_script, paths))
        if len(scripts) == 1 and len(graphs) == len(paths) - 1 < 2:
            for path in (*scripts, *graphs):
                self.open(str(path))
        elif scripts:
            self._session.refused.emit("Drop one script, by itself or with its scene.")
        elif graphs and len(paths) > 1:
            self._session.refused.emit("Drop one graph or scene by itself, or any number of motion files and folders.")
        elif graphs:
            self.open(str(graphs[0]))
        else:
            self.takes_dropped.emit(list(paths))
            self.import_takes(paths, near)

    def import_takes(self, paths: Sequence[Path], near: Place | None = None) -> None:
        self._last_folder = paths[0].parent
        self.importer.take(paths, near)

    @property
    def _folder(self) -> Path:
        return self._session.path.parent if self._session.path else self._last_folder

    def _write(self, path: Path) -> bool:
        commit_typing()
        kind = "scene" if self._session.scene else "graph"
        if changed := self._session.work.overwritten(path):
            question = f"{listing(each.name for each in changed)} changed on disk after it was opened here."
            # A scene's graphs keep their files wherever the scene goes, so another name wouldn't spare them.
            answers = ["Save as…", "Overwrite", "Cancel"] if changed == [path] else ["Cancel", "Overwrite"]
            answer = ask(self._window, question, "Overwriting it loses those changes.", answers, escape="Cancel")
            if answer != "Overwrite":
                return answer == "Save as…" and self.save_as()
        try:
            if path.suffix.lower() in MOTION_SUFFIXES:
                raise KinetreeError(f"{path}: that is the name of a motion file; a {kind}'s ends in .json")
            graphs = self._session.save(path)
        except KinetreeError as error:
            detail = f"{error}\n\nThat file is as it was, and your changes are still open here."
            answer = ask(self._window, f"The {kind} was not saved.", detail, ["Save as…", "OK"])
            return answer != "OK" and self.save_as()
        self.profile.note_recent(path)
        self._session.noted.emit("Saved " + ", ".join(each.name for each in (path, *graphs)))
        return True
