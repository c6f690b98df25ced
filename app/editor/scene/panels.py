"""All that the window gains while a scene is open."""

from PySide6 import QtCore, QtWidgets

from app.editor.assets.jobs import Jobs
from app.editor.nesting import trail_to
from app.editor.panels.stage import Stage
from app.editor.scene.commands import SceneCommands
from app.editor.scene.items import Item, exists
from app.editor.scene.memory import MemoryPanel
from app.editor.scene.outliner import Outliner
from app.editor.scene.pages import Inspectors
from app.editor.scene.rules import RulesPanel
from app.editor.scene.staging import Staging
from app.editor.widgets.plain import Choice, action_button, bar, column, label, tip, tool
from graph_core.document.document import split_address
from graph_core.document.problems import Problem
from viewport.scene.heat import RuleResult

PAST_PAGES = (
    ("Traces", "chart-line", "Variables, weights and phases over the last 6 seconds"),
    ("Events", "format-list-bulleted", "What has happened, and what to pause on"),
    ("Joint", "bone", "Which clips and nodes made a joint's pose"),
)


class Tabs(QtWidgets.QWidget):
    """One of several panels, under a bar of their names."""

    def __init__(self, *pages: tuple[str, str, str]) -> None:
        """Each is a name, an icon and a help."""
        super().__init__()
        self.tabs: dict[str, QtWidgets.QToolButton] = {}
        self.holders: dict[str, QtWidgets.QVBoxLayout] = {}
        self.owner = Choice()
        self.owner.setFixedWidth(120)
        self.owner.setFocusPolicy(QtCore.Qt.FocusPolicy.NoFocus)
        self.owner.setToolTip(tip("The character whose graph, mind and overlays are on show"))
        self._stack = QtWidgets.QStackedLayout()
        for name, icon, help in pages:
            tab, page = tool(icon, help, text=name), QtWidgets.QWidget()
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.toggled.connect(self._turn)
            self.tabs[name], self.holders[name] = tab, column(page, spacing=0)
            self._stack.addWidget(page)
        self.head = bar(self.owner, *self.tabs.values(), None)
        layout = column(self, spacing=0)
        layout.addWidget(self.head)
        layout.addLayout(self._stack, 1)

    def _turn(self) -> None:
        for index, tab in enumerate(self.tabs.values()):
            if tab.isChecked():
                self._stack.setCurrentIndex(index)


class ScenePanels(QtCore.QObject):
    def __init__(self, window: QtWidgets.QWidget, stage: Stage, inspector: QtWidgets.QWidget, jobs: Jobs) -> None:
        super().__init__(window)
        playback, session = stage.playback, stage.playback.session
        self.session, self._stage = session, stage
        self.staging, self.outliner = Staging(stage), Outliner(session)
        self.inspectors = Inspectors(session, inspector)
        self.rules, self.memory, self.heatmaps = RulesPanel(playback), MemoryPanel(playback), self.staging.heatmaps
        commands = self.commands = SceneCommands(window, self.staging, self.outliner, jobs)

        self.contents = QtWidgets.QWidget()
        layout = column(self.contents, spacing=0)
        editing = map(action_button, (commands.duplicate, commands.delete))
        layout.addWidget(bar(label("Outliner  ", "heading"), self.outliner.filter, *editing))
        layout.addWidget(self.outliner, 1)

        self.add = tool("plus", "Add to the scene; or right-click the place", text="Add")
        self.add.clicked.connect(lambda: commands.add_menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft())))
        tools = map(action_button, (*commands.modes.values(), commands.hold))
        switches = map(action_button, self.staging.switches.values())
        cameras = map(action_button, (self.staging.follow, commands.frame, commands.frame_all))
        self._head = bar(label("Scene  ", "heading"), self.add, *tools, None, *switches, None, *cameras)
        stage.rows.insertWidget(0, self._head)
        stage.rows.addWidget(self.heatmaps)

        self.mind = Tabs(
            ("Rules", "script-text-outline", "Its fuzzy rules, and how strongly each fires"),
            ("Memory", "brain", "What it remembers"),
            ("Variables", "tune-variant", "Its graph's variables"),
            *PAST_PAGES,
        )
        self.mind.holders["Rules"].addWidget(self.rules)
        self.mind.holders["Memory"].addWidget(self.memory)

        self.rules.text.rule_clicked.connect(self._map_rule)
        self.heatmaps.changed.connect(self._mark_rule)
        commands.rename_asked.connect(self.inspectors.start_renaming)
        self.mind.owner.chosen.connect(session.show_character)
        session.changed.connect(self._offer_characters)

    def set_shown(self, shown: bool) -> None:
        for widget in (self.contents, self._head, self.heatmaps, self.mind.head):
            widget.setVisible(shown)
        self._stage.head.setVisible(not shown)
        for action in self._stage.lone_actions:
            action.setVisible(not shown)
        self.mind.tabs["Rules" if shown else "Variables"].setChecked(True)

    def go_to_problem(self, problem: Problem) -> bool:
        """False for a problem of a graph, which is brought on show."""
        session = self.session
        if session.scene is None:
            return False
        if player := session.player_of(problem):
            session.show_character(player)
            if problem.subject == "variable":
                self.mind.tabs["Variables"].setChecked(True)
            return False
        session.pick([Item(problem.name)] if exists(session.scene, Item(problem.name)) else [])
        if problem.field == ("rules",):
            self.mind.tabs["Rules"].setChecked(True)
            self.rules.go_to_error(problem.cause)
        elif nodes := [each.name for each in session.problems if each.node and each.place in problem.cause]:
            session.show_trail(trail_to(split_address(nodes[0])[0]))
            session.select(nodes[:1] if session.has_node(nodes[0]) else ())
        else:
            self.inspectors.reveal(problem.field)
        return True

    def _offer_characters(self) -> None:
        names = self.session.scene.setup.characters if self.session.scene else ()
        self.mind.owner.offer([(name[:60], name) for name in names] or [("Nobody", None)], self.session.character)

    def _map_rule(self, index: int) -> None:
        self.heatmaps.choose(None if self.heatmaps.source == RuleResult(index) else RuleResult(index))

    def _mark_rule(self) -> None:
        source = self.heatmaps.source
        self.rules.text.mapped = source.index if isinstance(source, RuleResult) else None
        self.rules.text.gutter.update()
