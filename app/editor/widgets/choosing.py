"""File dialogs."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from app.editor import theme
from graph_core.assets import MOTION_SUFFIXES

MOTION_FILES = f"Motion files ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in MOTION_SUFFIXES)})"
_BUTTON_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "view-list-outline",
}


def choose_files(parent: QWidget, title: str, folder: Path, kinds: str = "", many: bool = False) -> list[Path]:
    dialog = QFileDialog(parent, title, str(folder), f"{kinds};;All files (*)".lstrip(";"))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    return _run(dialog)


def choose_folder(parent: QWidget, title: str, folder: Path) -> list[Path]:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _run(dialog)


def choose_new_file(parent: QWidget, suggested: Path, kinds: str, title: str = "Save as") -> Path | None:
    """A name that is typed with no suffix gets that of the chosen kind, such as "Skeleton (*.bvh)"."""
    dialog = QFileDialog(parent, title, str(suggested.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.partition("*")[2].split()[0].rstrip(")")))
    dialog.selectFile(suggested.name)
    return next(iter(_run(dialog)), None)


def _run(dialog: QFileDialog) -> list[Path]:
    dialog.setViewMode(QFileDialog.ViewMode.List)
    # Where the desktop has no dialog of its own, Qt's has black arrows, which the dark theme would hide.
    for button in dialog.findChildren(QToolButton):
        if icon := _BUTTON_ICONS.get(button.objectName()):
            button.setIcon(theme.icon(icon))
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return [Path(file) for file in chosen]
