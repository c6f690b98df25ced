"""Sound from files and from samples, brought to the one rate and format that all sound has."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from graph_core.behaviour.speech.utterance import LONGEST, RATE, Samples, Sound
from graph_core.errors import KinetreeError
from graph_core.storage import MEGABYTE, read_file

if TYPE_CHECKING:
    import av

_LARGEST = 512 * MEGABYTE
_FRAME = 1 << 16  # samples; the resampler takes many times the memory of what it is handed at once
# Formats that hold their own sound. A playlist could name other files, or an address on a network.
_FORMATS = "wav,w64,aiff,caf,au,flac,mp3,aac,ogg,mov,matroska"


def read_sound(path: Path) -> Sound:
    import av  # which a world with no speech shouldn't wait for

    content = io.BytesIO(read_file(path, _LARGEST))
    try:
        with av.open(content, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore") as file:
            sound = _joined(file.decode(audio=0) if file.streams.audio else ())
    except (av.FFmpegError, ValueError, OSError):
        raise KinetreeError(f"{path}: it is damaged, or isn't sound in WAV, FLAC, MP3, Ogg, M4A or AIFF") from None
    if not sound.duration:
        raise KinetreeError(f"{path}: it holds no sound")
    if sound.duration > LONGEST:
        raise KinetreeError(f"{path}: it lasts over the limit of {LONGEST / 60:.0f} minutes")
    return sound


def sound_of(samples: Samples, rate: int) -> Sound:
    import av

    if not len(samples):
        return Sound(samples)

    def frame_at(start: int) -> "av.AudioFrame":
        frame = av.AudioFrame.from_ndarray(samples[None, start : start + _FRAME], "s16", "mono")
        frame.sample_rate = rate
        return frame

    return _joined(map(frame_at, range(0, len(samples), _FRAME)))


def _joined(frames: Iterable["av.AudioFrame"]) -> Sound:
    """It stops soon after the longest that speech may last."""
    import av

    # Its threads would last until it is collected, and a forked child that collects it would wait for them for ever.
    resampler, parts, seconds = av.AudioResampler("s16", "mono", RATE, threads=1), [], 0.0
    for frame in frames:
        parts += [each.to_ndarray()[0] for each in resampler.resample(frame)]
        if (seconds := seconds + frame.samples / frame.sample_rate) > LONGEST + 1:
            break
    parts += [each.to_ndarray()[0] for each in resampler.resample(None)]
    samples = np.concatenate([np.zeros(0, np.int16), *parts])
    samples.flags.writeable = False
    return Sound(samples)
