"""File dialogs."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from graph_core.assets import MOTION_SUFFIXES

MOTION_FILES = f"Motion files ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in MOTION_SUFFIXES)})"


def choose_files(parent: QWidget, title: str, folder: Path, kinds: str = "", many: bool = False) -> list[Path]:
    dialog = QFileDialog(parent, title, str(folder), f"{kinds};;All files (*)".lstrip(";"))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    return _run(dialog)


def choose_new_file(parent: QWidget, suggested: Path, kinds: str) -> Path | None:
    dialog = QFileDialog(parent, "Save as", str(suggested.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(suggested.name)
    return next(iter(_run(dialog)), None)


def _run(dialog: QFileDialog) -> list[Path]:
    dialog.setViewMode(QFileDialog.ViewMode.List)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return [Path(file) for file in chosen]
