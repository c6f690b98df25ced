"""One dark look for the canvas, the panels and the plots."""

import zlib
from functools import lru_cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from graph_core.document.fields import Signal

PANEL = "#23262d"
CANVAS = "#1b1d22"
RAISED = "#2f333c"
BORDER = "#3b404b"
SEAM = "#131418"
TEXT = "#dde1e8"
MUTED = "#929aa8"
ACCENT = "#f0a43c"
ERROR = "#f2686b"
WARNING = "#e6c85a"

SEVERITY_COLORS = {"error": ERROR, "warning": WARNING}
SIGNAL_COLORS = {
    Signal.POSE: ACCENT,
    Signal.FLOAT: "#62b6f0",
    Signal.BOOL: "#e884b8",
    Signal.VECTOR: "#a794f5",
    Signal.ANY: "#7fd0c0",
}
SERIES_COLORS = (ACCENT, "#62b6f0", "#7fd18a", "#e884b8", "#a794f5", "#e6d96a", "#5fd4cb", "#f08a6c")

_FAMILY_COLORS = {
    "Sources": "#2f7058",
    "Blends": "#38619c",
    "States": "#94455f",
    "Time": "#70702f",
    "IK": "#a04f32",
    "Procedural": "#4f7a35",
    "Face": "#9c4a6e",
    "Physics": "#8f4088",
    "Perception": "#857022",
    "Plug-ins": "#4c52a8",
    "Values": "#2b7080",
    "Structure": "#6d4d9c",
    "Output": "#8f5f1c",
    "Unknown": "#555a66",
}
_SPARE_FAMILY_COLORS = ("#96513a", "#4f7a35", "#8a4790")


def family_color(family: str) -> str:
    spare = _SPARE_FAMILY_COLORS[zlib.crc32(family.encode()) % len(_SPARE_FAMILY_COLORS)]
    return _FAMILY_COLORS.get(family, spare)


@lru_cache(maxsize=512)
def icon(name: str, color: str | None = None) -> QIcon:
    """A Material Design icon. With no colour of its own, it takes the accent while its button is checked."""
    return qtawesome.icon(f"mdi6.{name}", color=color or TEXT, color_on=color or ACCENT, color_disabled="#565c69")


def font(pixels: int, bold: bool = False) -> QFont:
    sized = QApplication.font()
    sized.setPixelSize(pixels)
    sized.setBold(bold)
    return sized


def apply_theme(application: QApplication) -> None:
    colors = {"panel": PANEL, "canvas": CANVAS, "raised": RAISED, "border": BORDER, "seam": SEAM}
    colors |= {"text": TEXT, "muted": MUTED, "accent": ACCENT, **SEVERITY_COLORS}
    here = Path(__file__).parent
    sheet = Template((here / "theme.qss").read_text("utf-8")).substitute(colors, tick=(here / "tick.svg").as_posix())
    if application.styleSheet() == sheet:
        return
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(PANEL))
    for part in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(part, QColor(TEXT))
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(MUTED).darker(130))
    palette.setColor(role.Base, QColor(CANVAS))
    palette.setColor(role.AlternateBase, QColor(PANEL))
    palette.setColor(role.PlaceholderText, QColor(MUTED))
    palette.setColor(role.Highlight, QColor(ACCENT))
    palette.setColor(role.HighlightedText, QColor(SEAM))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setFont(font(12))
    application.setStyleSheet(sheet)
