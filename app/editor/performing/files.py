"""Opening, saving and recovering the script, with their questions."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor.keeping.autosave import Keeper
from app.editor.performing.sheet import Draft, Sheet, read_draft, write_text
from app.editor.profile import Profile
from app.editor.session import Session
from app.editor.widgets.choosing import choose_files, choose_new_file
from app.editor.widgets.plain import ask
from graph_core.behaviour.actions.deriving.deeds import Placed
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.behaviour.actions.event_files import read_recording
from graph_core.behaviour.actions.plan import Plan
from graph_core.behaviour.actions.plan_files import plan_xml
from graph_core.errors import KinetreeError

SCRIPT_FILES = "BML blocks, action scripts and plans (*.xml *.XML *.bml *.BML)"

_EVENT_FILES = "Interaction events (*.json *.JSON)"


class _Autosave(Keeper[Draft]):
    kind = Draft

    def __init__(self, window: QtWidgets.QWidget, sheet: Sheet, folder: Path) -> None:
        super().__init__(window, folder)
        self._sheet = sheet
        sheet.changed.connect(self._note_change)

    def _rescue(self) -> Draft | None:
        return self._sheet.draft if self._sheet.modified else None

    def _take_up(self, rescue: Draft) -> None:
        self._sheet.take_up(rescue, unsaved=True)


class ScriptFiles(QtCore.QObject):
    def __init__(self, window: QtWidgets.QWidget, session: Session, profile: Profile) -> None:
        super().__init__(window)
        self._window, self._session, self._profile = window, session, profile
        self.sheet = Sheet(self)
        self.autosave = _Autosave(window, self.sheet, profile.autosaves / "scripts")
        self.autosave.failed.connect(session.refused)
        if application := QtWidgets.QApplication.instance():
            application.applicationStateChanged.connect(self._come_back)

    def may_discard(self) -> bool:
        """False if the user would rather stay, or the save failed."""
        if not self.sheet.modified:
            return True
        question = f'Save the changes to the script "{self.sheet.draft.name}"?'
        answer = ask(self._window, question, "Otherwise they will be lost.", ["Save", "Discard", "Cancel"])
        return self.save() if answer == "Save" else answer == "Discard"

    def new(self, text: str) -> None:
        if self.may_discard():
            self.sheet.take_up(Draft(text))

    def choose_and_open(self) -> None:
        for path in choose_files(self._window, "Open a script", self._folder, SCRIPT_FILES):
            self.open(path)

    def open(self, path: Path, as_copy: bool = False) -> None:
        """It is read first, so that nobody gives up their work for a file that won't open."""
        try:
            read_draft(path)
            if self.may_discard():  # which may write that very file
                self.sheet.take_up(read_draft(path, as_copy))
                if not as_copy:
                    self._profile.note_recent(path)
        except KinetreeError as error:
            ask(self._window, "That file can't be opened.", str(error), ["OK"])

    def choose_and_derive(self, things: Mapping[str, Placed] | None) -> None:
        for path in choose_files(self._window, "Derive a script from events", self._folder, _EVENT_FILES):
            self.derive(path, things)

    def derive(self, path: Path, things: Mapping[str, Placed] | None) -> None:
        try:
            text, warnings = derive(read_recording(path), things)
        except KinetreeError as error:
            ask(self._window, "No script can be derived from that file.", str(error), ["OK"])
            return
        if self.may_discard():
            self.sheet.take_up(Draft(text, f"{path.stem}.xml", folder=str(path.absolute().parent)), unsaved=True)
            if warnings:
                self._session.noted.emit("Some events fit no action. The comments at the top say which.")

    def save(self) -> bool:
        return self._write(self.sheet.path) if self.sheet.path else self.save_as()

    def save_as(self) -> bool:
        path = choose_new_file(self._window, self._folder / self.sheet.draft.name, SCRIPT_FILES, "Save the script as")
        return path is not None and self._write(path)

    def save_plan(self, plan: Plan) -> None:
        suggested = self._folder / f"{Path(self.sheet.draft.name).stem}_plan.xml"
        if path := choose_new_file(self._window, suggested, SCRIPT_FILES, "Save the plan as"):
            try:
                if self.sheet.path and path.resolve() == self.sheet.path.resolve():
                    raise KinetreeError(f"{path}: that is the script itself; choose another name")
                write_text(plan_xml(plan), path)
            except KinetreeError as error:
                ask(self._window, "The plan was not saved.", str(error), ["OK"])
            else:
                self._session.noted.emit(f"Saved {path.name}")

    def look_outside(self) -> None:
        """Take what another program has written, if nothing here would be lost."""
        if not self.sheet.modified and self.sheet.changed_outside:
            with suppress(KinetreeError):  # saving will ask
                self.sheet.reload()
                self._session.noted.emit(f"{self.sheet.draft.name} changed on disk, and was read again.")

    def _come_back(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self.look_outside()

    @property
    def _folder(self) -> Path:
        path = self.sheet.path or self._session.path
        return path.parent if path else Path.cwd()

    def _write(self, path: Path) -> bool:
        if path == self.sheet.path and self.sheet.changed_outside:
            question = f'"{path.name}" changed on disk after it was opened here.'
            answers = ["Save as…", "Overwrite", "Cancel"]
            if (answer := ask(self._window, question, "Overwriting it loses those changes.", answers)) != "Overwrite":
                return answer == "Save as…" and self.save_as()
        try:
            self.sheet.save(path)
        except KinetreeError as error:
            detail = f"{error}\n\nThat file is as it was, and your changes are still open here."
            return ask(self._window, "The script was not saved.", detail, ["Save as…", "OK"]) != "OK" and self.save_as()
        self._profile.note_recent(path)
        self._session.noted.emit(f"Saved {path.name}")
        return True
