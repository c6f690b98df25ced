"""Playing what a scene's characters say, in step with their lips."""

from typing import Any

import numpy as np
from PySide6 import QtCore, QtGui

from app.editor import theme
from app.editor.playback import Playback
from app.editor.profile import Profile
from graph_core.behaviour.speech.mixing import audible, mix, sample_at
from graph_core.behaviour.speech.utterance import RATE, Samples, Speaking

_DRIFT = sample_at(0.12)  # how far sound may be from the picture: a little over the longest step of playback
_BLOCK = 512  # samples
_LATENCY = 0.04  # seconds that the device holds, to cover the waits for Python's lock
_IDLE = 3000  # milliseconds of silence after which the device is given back


class Needle:
    """The place in the world's sound that is being played. The window tells it the time; the device reads from it.

    It runs on the device's clock, so that uneven frames aren't heard. If the world stalls it waits, and if the world
    gets ahead it skips.
    """

    def __init__(self) -> None:
        # Replaced whole, as two threads share it: the voices, the world's sample, and where the last step began.
        self._told: tuple[list[Speaking], int, int] = [], 0, 0
        self._sounding: list[Speaking] = []
        self._place = 0
        self._waiting = False

    def tell(self, voices: list[Speaking], time: float, dt: float) -> None:
        earlier, _, began = self._told
        self._told = voices, sample_at(time), began if earlier and not self._sounding else sample_at(time - dt)

    def lift(self) -> None:
        self._told = [], 0, 0

    def read(self, count: int) -> Samples:
        voices, now, began = self._told
        if voices and (not self._sounding or abs(self._place - now) > 2 * _DRIFT or self._place < now - _DRIFT):
            self._place, self._sounding, self._waiting = max(began, now - _DRIFT // 2), [], False
        self._waiting = bool(voices) and self._place > now + (0 if self._waiting else _DRIFT)
        if self._waiting:
            return np.zeros(count, np.int16)
        samples = mix(voices, self._place, count, [voice for voice in self._sounding if voice not in voices])
        self._place, self._sounding = self._place + count, voices
        return samples


class Loudspeaker(QtCore.QObject):
    def __init__(self, playback: Playback, profile: Profile) -> None:
        super().__init__(playback)
        self._playback, self._needle = playback, Needle()
        self._stream: Any = None
        self._failed = False
        self._idle = QtCore.QTimer(self, singleShot=True, interval=_IDLE)
        self._idle.timeout.connect(self.stop)
        self.mute = QtGui.QAction(theme.icon("volume-off"), "Mute speech", self, checkable=True)
        self.mute.setChecked(bool(profile.read("muted")))
        self.mute.toggled.connect(lambda muted: profile.write("muted", b"yes" if muted else b""))
        self.mute.toggled.connect(self._try_again)
        playback.stepped.connect(self._follow)
        for interrupted in (playback.jumped, playback.restarted, playback.switched, self.mute.toggled):
            interrupted.connect(self._lift)

    def stop(self) -> None:
        """Give the device back."""
        self._needle = Needle()
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _lift(self) -> None:
        self._needle.lift()

    def _try_again(self) -> None:
        self._failed = False

    def _follow(self, dt: float) -> None:
        playback, world = self._playback, self._playback.world
        if world is None or not playback.playing or playback.speed != 1 or self.mute.isChecked() or self._failed:
            self._needle.lift()
            return
        voices = audible(each.speaking for each in world.characters.values())
        self._needle.tell(voices, world.time, dt)
        if voices:
            self._idle.start()
            if self._stream is None:
                self._open()

    def _open(self) -> None:
        try:
            import sounddevice
        except OSError:
            self._fail("PortAudio is missing (on Debian or Ubuntu: apt install libportaudio2)")
            return
        try:
            self._stream = sounddevice.OutputStream(
                RATE, _BLOCK, channels=1, dtype="int16", latency=_LATENCY, callback=self._fill
            )
            self._stream.start()
        except sounddevice.PortAudioError:
            self._fail("no sound device could be opened")

    def _fail(self, cause: str) -> None:
        self.stop()
        self._failed = True
        self._playback.session.noted.emit(f"Speech plays in silence, since {cause}.")

    def _fill(self, out: Samples, count: int, *_: object) -> None:
        out[:, 0] = self._needle.read(count)
