"""The viewport, with its switches above and the transport below."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6 import QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.panels.handles import Handles
from app.editor.panels.legend import WeightLegend, selected_mask
from app.editor.panels.meshes import MeshMenu
from app.editor.panels.picking import JointPicking
from app.editor.playback import Playback
from app.editor.widgets.plain import Choice, action_button, bar, column, label, tip
from graph_core.document.document import PREVIEW
from graph_core.document.entries import PreviewGround
from graph_core.document.previewing import read_preview
from graph_core.motion.ground import Ground
from graph_core.motion.masks import joint_weights
from graph_core.motion.terrains import PREVIEW_GROUNDS
from viewport.figure import Figure
from viewport.widget import ViewportWidget

if TYPE_CHECKING:
    from app.editor.crowd import CrowdWindow

_SPEEDS = (1.0, 0.5, 0.25, 0.1)
_PICKING = "Click a joint. Esc cancels."
_HEAD = 0.075  # the radius of a close-up, over the body's height
_SWITCHES = {
    "follow": ("Follow the character", "video-outline"),
    "show_skeleton": ("Skeleton", "bone"),
    "show_trail": ("Root trail", "map-marker-path"),
    "show_grid": ("Grid", "grid"),
}


class Stage(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback = playback
        self.viewport = ViewportWidget()
        self.handles, self.picking = Handles(playback, self.viewport), JointPicking(playback, self.viewport)
        self.meshes = MeshMenu(self)
        self.meshes.setIcon(theme.icon("tshirt-crew-outline"))
        self.banner = label(role="banner", wrap=True)
        self.banner.setMargin(6)
        self.banner.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.play = self._action("Pause", "pause", "Space")
        self.play.triggered.connect(lambda: playback.set_playing(not playback.playing))
        self.step = self._action("Step one frame", "step-forward", ".")
        self.step.triggered.connect(playback.step_frame)
        self.restart = self._action("Restart", "skip-backward", "Ctrl+R")
        self.restart.triggered.connect(playback.restart)
        self.record = self._action("Record", "circle", "Ctrl+Shift+R")
        self.switches = {name: self._switch(name, *look) for name, look in _SWITCHES.items()}
        self.gizmos = self._action("Gizmos, chains and limits", "axis-arrow")
        self.gizmos.setCheckable(True)
        self.gizmos.setChecked(True)
        self.gizmos.toggled.connect(self.handles.set_shown)
        self.ground = Choice()
        self._grounds = [("Flat", None), *((name.capitalize(), make()) for name, make in PREVIEW_GROUNDS.items())]
        self.ground.offer(self._grounds, None)
        self._saved_ground: PreviewGround | None = None  # the graph's, when it was last looked at
        self.ground.setFixedWidth(72)
        self.ground.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ground.setToolTip(tip("The ground"))
        self.ground.chosen.connect(self._choose_ground)
        self.reframe = self._action("Frame the character", "image-filter-center-focus")
        self.reframe.triggered.connect(self.viewport.frame)
        self.as_crowd = self._action("As a crowd…", "account-group-outline")
        self.as_crowd.triggered.connect(self._show_crowd)
        self.crowd: CrowdWindow | None = None  # made when it is first asked for
        self.speed = Choice()
        self.speed.offer([(f"{speed:g}\u00d7", speed) for speed in _SPEEDS], playback.speed)
        self.speed.setFixedWidth(68)
        self.speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.speed.setToolTip(tip("Slow motion"))
        self.speed.chosen.connect(lambda speed: setattr(playback, "speed", speed))
        self.readout = label(role="hint")
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.readout.setFixedWidth(150)

        # The banner shares the viewport's cell, so that it lies on top and moves nothing.
        picture = QtWidgets.QGridLayout()
        picture.addWidget(self.viewport.embeddable(), 0, 0)
        picture.addWidget(self.banner, 0, 0, Qt.AlignmentFlag.AlignTop)
        self.legend = WeightLegend()
        self.mask_shown: dict[str, float] | None = None
        picture.addWidget(self.legend, 0, 0, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
        self.head = bar(label("Preview", "heading"), None, self.ground, *map(action_button, self.view_actions))
        layout = self.rows = column(self, spacing=0)
        layout.addWidget(self.head)
        layout.addLayout(picture, 1)
        self.transport = bar(*map(action_button, self.transport_actions), self.speed, None, self.readout)
        layout.addWidget(self.transport)
        self.setMinimumWidth(380)

        playback.stepped.connect(self._show_pose)
        playback.sampled.connect(self._show_readout)
        playback.switched.connect(self._show_state)
        playback.restarted.connect(self._start_over)
        playback.session.opened.connect(lambda: setattr(self, "_saved_ground", None))
        playback.session.face_asked.connect(self._show_face)
        playback.session.changed.connect(self._follow_ground)
        playback.session.changed.connect(self._show_mask)
        playback.session.selected.connect(self._show_mask)
        playback.stepped.connect(self.handles.refresh)
        playback.session.selected.connect(self.handles.refresh)
        playback.sampled.connect(self.handles.refresh_gizmos)
        self.picking.switched.connect(self._show_state)
        self.meshes.switched.connect(lambda: playback.advance(0))
        self._needs_framing = False
        self._show_state()

    @property
    def transport_actions(self) -> list[QtGui.QAction]:
        return [self.restart, self.play, self.step, self.record]

    @property
    def view_actions(self) -> list[QtGui.QAction]:
        return [*self.switches.values(), self.gizmos, self.reframe]

    @property
    def lone_actions(self) -> list[QtGui.QAction]:
        """Those that mean nothing in a scene."""
        return [
            self.switches["follow"],
            self.switches["show_trail"],
            self.reframe,
            self.as_crowd,
            self.meshes.menuAction(),
        ]

    def _action(self, text: str, icon: str, keys: str = "") -> QtGui.QAction:
        action = QtGui.QAction(theme.icon(icon), text, self)
        action.setShortcut(keys)
        return action

    def _switch(self, name: str, text: str, icon: str) -> QtGui.QAction:
        action = self._action(text, icon)
        action.setCheckable(True)
        action.setChecked(getattr(self.viewport, name))
        action.toggled.connect(lambda on: setattr(self.viewport, name, on))
        return action

    def _show_crowd(self) -> None:
        from app.editor.crowd import CrowdWindow

        self.crowd = self.crowd or CrowdWindow(self.playback, self)
        self.crowd.show()
        self.crowd.activateWindow()

    def _show_face(self) -> None:
        view, preview = self.viewport.view, self.playback.preview
        if view.subject and preview and (head := preview.roles.get("head")):
            radius = _HEAD * view.subject.body.height
            view.camera.close_in(preview.positions[preview.joints.index(head)] + [0, radius / 3, 0], radius)
            view.camera.yaw, view.camera.pitch = preview.heading + 15, 3
            self.viewport.update()

    def _choose_ground(self, ground: Ground | None) -> None:
        session = self.playback.session
        name = next((title.lower() for title, each in self._grounds if each is ground), self._saved_ground)
        self._use_ground(ground)
        if name != self._saved_ground and session.linked is None:
            with session.edit("Change the ground") as graph:
                rest = {key: value for key, value in graph._document.section(PREVIEW).items() if key != "ground"}
                graph._set((PREVIEW,), rest | {"ground": name} if ground else rest or None)

    def _follow_ground(self) -> None:
        """As a graph is opened, or a change of its ground is undone."""
        session = self.playback.session
        if not session.scene and (saved := read_preview(session.graph._document)[0].ground) != self._saved_ground:
            self._saved_ground, ground = saved, dict(self._grounds)[saved.capitalize()]
            if ground is not self.playback.ground:
                self._use_ground(ground)

    def _use_ground(self, ground: Ground | None) -> None:
        if ground is not None:
            self.viewport.view.camera.look_over_slopes()
        self.playback.set_ground(ground)
        self.viewport.clear_trail()

    def _show_ground(self, ground: Ground | None) -> None:
        """A moment that was rewound to has the ground that it had then."""
        if not (self.playback.world or self.ground.view().isVisible()):
            is_ours = any(ground is each for _, each in self._grounds)
            self.ground.offer(self._grounds + [("Its own", ground)] * (not is_ours), ground)

    def _start_over(self) -> None:
        self.viewport.clear_trail()
        self._needs_framing = True

    def _show_mask(self) -> None:
        was, self.mask_shown = self.mask_shown, selected_mask(self.playback.session)
        self.legend.setVisible(self.mask_shown is not None and not self.playback.world)
        if self.mask_shown != was and self.playback.preview:
            self._show_pose(0)

    def _show_pose(self, dt: float) -> None:
        if self.playback.world:
            return
        preview, mask = self.playback.preview, self.mask_shown
        weights = joint_weights(preview._skeleton, mask) if preview and mask is not None else None
        figure = Figure.of(preview, weights)
        self.viewport.show_figure(replace(figure, meshes=self.meshes.shown_of(figure.meshes)), dt)
        if self._needs_framing:
            self._needs_framing = False
            self.viewport.frame()

    def _show_readout(self) -> None:
        if self.playback.preview:
            self._show_ground(self.playback.preview.ground)
        if self.playback.running:
            x, _, z = self.playback.preview.velocity if self.playback.preview else (0, 0, 0)
            self.readout.setText(f"{(x * x + z * z) ** 0.5:.2f} m/s    {self.playback.time:.2f} s")

    def _show_state(self) -> None:
        playback = self.playback
        self.play.setText("Pause" if playback.playing else "Play")
        self.play.setIcon(theme.icon("pause" if playback.playing else "play"))
        alone = "" if playback.solo is None else f'Previewing "{playback.solo}" alone'
        self.banner.setText(_PICKING if self.picking.button else playback.compiler.message or alone)
        if playback.preview is None:
            self.viewport.show_figure(None, 0)
            self.handles.refresh()
        self.banner.setVisible(bool(self.banner.text()))
