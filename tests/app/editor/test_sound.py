import sys
from types import SimpleNamespace

import numpy as np
import pytest

from app.editor.sound import Needle
from graph_core.behaviour.speech import Sound, Speaking, Utterance

BLOCK = (
    '<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="{}" composition="REPLACE">'
    '<speech id="s"><text>{}</text></speech></bml>'
)
FRAME = 800  # samples
# Each sample holds its own time, in milliseconds counted from 1.
CLOCK = Speaking(Utterance("", 9, {}, (), (), Sound((np.arange(9 * 48000) // 48 + 1).astype(np.int16))), 0.0)


def test_uneven_frames_are_not_heard():
    needle, heard, time = Needle(), [], 0.0
    for frames in [1, 1, 3, 1, 5, 2, 1, 4] * 3:
        needle.tell([CLOCK], time := time + frames / 60, frames / 60)
        heard.append(needle.read(frames * FRAME))
    assert np.array_equal(np.concatenate(heard), CLOCK.utterance.sound.samples[: 54 * FRAME])


def test_sound_waits_for_a_stalled_world_and_skips_after_one_that_leaps():
    needle = Needle()
    needle.tell([CLOCK], 1 / 60, 1 / 60)
    stalled = np.concatenate([needle.read(FRAME) for _ in range(60)])
    assert 100 < stalled.max() < 170 and not stalled[-FRAME:].any()
    needle.tell([CLOCK], 0.2, 0.1)
    assert needle.read(FRAME)[0] == stalled.max() + 1
    needle.tell([CLOCK], 5, 1 / 60)
    assert needle.read(FRAME)[0] == pytest.approx(5000, abs=20)


@pytest.fixture
def device(monkeypatch):
    """In place of the sounddevice module."""

    def stream(*_, callback, **__):
        device.tries += 1
        if device.missing:
            raise device.PortAudioError
        device.callback = callback
        return SimpleNamespace(start=lambda: None, close=lambda: None)

    device = SimpleNamespace(OutputStream=stream, PortAudioError=LookupError, tries=0, missing=False)
    monkeypatch.setitem(sys.modules, "sounddevice", device)
    return device


@pytest.fixture
def ann(designer, device):
    designer.open({"format": "kinetree.scene", "version": 1, "characters": {"ann": {}}})
    ann = designer.window.playback.world.characters["ann"]
    ann.perform(BLOCK.format("a", "Moon, moon, moon, a long way round the moon."))
    yield ann
    designer.window.loudspeaker.stop()


def listen(playback, device, frames=6):
    out = np.zeros((frames, FRAME, 1), np.int16)
    for block in out:
        playback.advance(playback.playing / 60)
        device.callback(block, FRAME, None, None)
    return out.ravel()


def test_speech_is_played_and_stops_for_a_pause_the_mute_a_rewind_and_a_replacing_block(designer, device, ann):
    playback, mute = designer.window.playback, designer.window.loudspeaker.mute
    assert np.array_equal(listen(playback, device), ann.speaking.utterance.sound.samples[: 6 * FRAME])
    for stop, resume in (
        (lambda: playback.set_playing(False), lambda: playback.set_playing(True)),
        (mute.trigger, mute.trigger),
        (lambda: playback.seek(0.05), playback.go_live),
    ):
        stop()
        assert not listen(playback, device, 3)[FRAME:].any()
        resume()
        first = round((playback.world.time - ann.speaking.start) * 48000)
        assert np.array_equal(listen(playback, device, 2), ann.speaking.utterance.sound.samples[first:][: 2 * FRAME])
    ann.perform(BLOCK.format("b", ""))
    assert not listen(playback, device, 3)[FRAME:].any()


def test_with_no_device_it_says_so_once_and_goes_on(designer, device, ann):
    device.missing = True
    designer.play(0.3)
    assert "no sound device" in designer.message and device.tries == 1 and ann.speaking
