"""What the editor keeps between runs: settings, recent files and autosaves."""

import os
import tempfile
from pathlib import Path

import platformdirs
from PySide6 import QtCore

_MOST_RECENT = 12


class Profile:
    def __init__(self, settings_folder: Path, state_folder: Path) -> None:
        # QSettings merges with what other editors have written meanwhile, and takes a damaged file as empty.
        self._settings = QtCore.QSettings(str(settings_folder / "editor.ini"), QtCore.QSettings.Format.IniFormat)
        self.autosaves = state_folder / "autosaves"
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @classmethod
    def of_user(cls) -> "Profile":
        if home := os.environ.get("KINETREE_HOME"):
            return cls(Path(home).absolute(), Path(home).absolute())
        return cls(platformdirs.user_config_path("kinetree"), platformdirs.user_state_path("kinetree"))

    @classmethod
    def temporary(cls) -> "Profile":
        """One that starts from the defaults and leaves nothing behind."""
        scratch = tempfile.TemporaryDirectory(prefix="kinetree-", ignore_cleanup_errors=True)
        profile = cls(Path(scratch.name), Path(scratch.name))
        profile._scratch = scratch
        return profile

    def read(self, key: str) -> bytes:
        """Empty if there is no such setting."""
        self._settings.sync()
        value = self._settings.value(key)
        return bytes(value.data()) if isinstance(value, QtCore.QByteArray) else b""

    def write(self, key: str, value: bytes) -> None:
        self._settings.setValue(key, QtCore.QByteArray(value))
        self._settings.sync()

    @property
    def recent_files(self) -> list[Path]:
        """The latest first."""
        return [Path(os.fsdecode(file)) for file in self.read("recent").split(b"\0") if file]

    def note_recent(self, path: Path) -> None:
        files = list(dict.fromkeys([Path(os.path.abspath(path)), *self.recent_files]))
        self.write("recent", b"\0".join(map(os.fsencode, files[:_MOST_RECENT])))

    def forget_recent(self) -> None:
        self.write("recent", b"")
