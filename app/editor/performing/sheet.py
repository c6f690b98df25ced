"""The open BML block, action script or plan. It outlives scenes, as one script suits many."""

import hashlib
import json
import os
import re
from pathlib import Path

import msgspec
from PySide6 import QtCore, QtGui

from app.editor.performing.hanging import HangingLayout
from graph_core.behaviour.scripts import SUFFIXES, Script
from graph_core.errors import KinetreeError
from graph_core.storage import MEGABYTE, read_file, replacing

LARGEST = 4 * MEGABYTE
UNTITLED = "Untitled.xml"

_DECLARATION = re.compile(r"""<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]+)""")


class Draft(msgspec.Struct):
    """A text and where it came from. Autosaves hold it, so a new field needs a default."""

    text: str = ""
    name: str = UNTITLED
    path: str | None = None  # where Save writes
    folder: str | None = None  # what its own paths are relative to
    stamp: str = ""  # of that file, as it was last read or written
    newline: str = "\n"


def is_script(file: str | Path) -> bool:
    return Path(file).suffix.lower() in SUFFIXES


def read_draft(path: Path, as_copy: bool = False) -> Draft:
    path = path.absolute()
    data = read_file(path, LARGEST)
    declared = _DECLARATION.match(data[:300].decode("latin-1"))
    try:
        # XML and JSON tell UTF-8, UTF-16 and byte order marks apart in the same way.
        text = data.decode(declared[1] if declared else json.detect_encoding(data))
    except (UnicodeError, LookupError) as error:
        raise KinetreeError(f"{path}: its text can't be decoded ({error}); save it as UTF-8") from None
    newline = "\r\n" if "\r\n" in text else "\n"
    return Draft(text, path.name, None if as_copy else str(path), str(path.parent), _stamp(data), newline)


def write_text(text: str, path: Path, newline: str = "\n") -> str:
    """In the encoding that it declares, or else UTF-8. Returns the file's stamp."""
    if not is_script(path):
        raise KinetreeError(f"{path}: the name of a script ends in {' or '.join(SUFFIXES)}")
    # Replacing a file needs only its folder's permission.
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise KinetreeError(f"{path}: the file is read-only; make it writable, or save under another name")
    declared = _DECLARATION.match(text)
    try:
        data = text.replace("\n", newline).encode(declared[1] if declared else "utf-8", "xmlcharrefreplace")
    except (UnicodeError, LookupError) as error:
        raise KinetreeError(f'{path}: line 1: {error}; declare encoding="UTF-8"') from None
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    return _stamp(data)


def _stamp(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Sheet(QtCore.QObject):
    replaced = QtCore.Signal()  # another script took this one's place
    changed = QtCore.Signal()  # its text, its name, or whether it is saved

    def __init__(self, parent: QtCore.QObject) -> None:
        super().__init__(parent)
        self.document = QtGui.QTextDocument(self)
        self.document.setDocumentLayout(HangingLayout(self.document))
        self.draft = Draft()
        self._saved: str | None = ""  # None if no file has ever held it
        self.document.contentsChanged.connect(self._note_edit)

    @property
    def text(self) -> str:
        return self.draft.text

    @property
    def path(self) -> Path | None:
        return Path(self.draft.path) if self.draft.path else None

    @property
    def modified(self) -> bool:
        return self.text != self._saved and bool(self.path or self.text.strip())

    @property
    def script(self) -> Script:
        return Script(self.text, self.draft.name, Path(self.draft.folder) if self.draft.folder else None)

    @property
    def changed_outside(self) -> bool:
        if self.path is None or not os.path.isfile(self.path):
            return False
        try:
            return _stamp(read_file(self.path, LARGEST)) != self.draft.stamp
        except KinetreeError:
            return True

    def take_up(self, draft: Draft, unsaved: bool = False) -> None:
        with QtCore.QSignalBlocker(self):
            self.document.setPlainText(draft.text)
        self.draft = msgspec.structs.replace(draft, text=self._shown)
        self._saved = None if unsaved else self.text
        self.replaced.emit()
        self.changed.emit()

    def rewrite(self, text: str) -> None:
        """As one step that can be undone."""
        cursor = QtGui.QTextCursor(self.document)
        cursor.select(QtGui.QTextCursor.SelectionType.Document)
        cursor.insertText(text)

    def reload(self) -> None:
        assert self.path
        draft = read_draft(self.path)
        self.rewrite(draft.text)
        self._settle(msgspec.structs.replace(draft, text=self._shown))

    def save(self, path: Path) -> None:
        path, newline = path.absolute(), self.draft.newline
        stamp = write_text(self.text, path, newline)
        self._settle(Draft(self.text, path.name, str(path), str(path.parent), stamp, newline))

    @property
    def _shown(self) -> str:
        """Qt's plain text would turn no-break spaces into ordinary ones."""
        return self.document.toRawText().replace("\u2029", "\n")

    def _settle(self, draft: Draft) -> None:
        self.draft, self._saved = draft, draft.text
        self.document.setModified(False)  # so that an undo stops here
        self.changed.emit()

    def _note_edit(self) -> None:
        # Highlighting counts as a change too.
        if (text := self._shown) != self.text:
            self.draft = msgspec.structs.replace(self.draft, text=text)
            self.changed.emit()
