"""All that the window gains for seeing why."""

from PySide6 import QtCore, QtGui, QtWidgets

from app.editor import theme
from app.editor.panels.stage import Stage
from app.editor.panels.traces import TracesPanel
from app.editor.rewind.bar import ScrubBar
from app.editor.rewind.events import EventsPanel
from app.editor.rewind.joint import JointPanel
from app.editor.rewind.past import Past
from app.editor.scene.panels import PAST_PAGES, Tabs


class WhyPanels(QtCore.QObject):
    """The traces, the events and the joint are `tabs` under a graph's canvas, and among a character's in a scene."""

    asked = QtCore.Signal()  # a command wants one of them seen

    def __init__(self, stage: Stage, traces: TracesPanel, mind: Tabs, menu: QtWidgets.QMenu) -> None:
        super().__init__(stage)
        playback = stage.playback
        self.bar = ScrubBar(playback)
        self.past = Past(stage, traces, self.bar.beside)
        self.events, self.joint = EventsPanel(playback), JointPanel(playback, stage.viewport)
        self.tabs, self._mind = Tabs(*PAST_PAGES), mind
        self.tabs.owner.hide()
        self._home = self.tabs
        self._pages = {"Traces": traces, "Events": self.events, "Joint": self.joint}
        stage.rows.insertWidget(stage.rows.indexOf(stage.transport), self.bar)
        menu.addSeparator()
        menu.addActions(self.bar.commands)
        menu.addSeparator()
        for text, icon, page in (
            ("Event log", "format-list-bulleted", "Events"),
            ("What made a joint's pose", "bone", "Joint"),
        ):
            action = QtGui.QAction(theme.icon(icon), text, self)
            action.triggered.connect(lambda _=False, page=page: self._home.tabs[page].setChecked(True))
            action.triggered.connect(self.asked)
            menu.addAction(action)
        self.tabs.tabs["Traces"].setChecked(True)

    def arrange(self, is_scene: bool) -> None:
        self._home = self._mind if is_scene else self.tabs
        for name, page in self._pages.items():
            self._home.holders[name].addWidget(page)
        self.tabs.setVisible(not is_scene)
