"""The espeak-ng synthesiser.

It keeps state from one text to the next, which shifts the times, and has room for one caller. So each text gets a
process of its own: the result is always the same, on any thread and after a fork, and a crash costs only the voice.
"""

import ctypes.util
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.speech.utterance import LONGEST, Samples
from graph_core.errors import KinetreeError

_CHILD = Path(__file__).with_name("espeak_child.py")
_PATIENCE = 60  # seconds
_VOICE = re.compile(r"[a-z][a-z0-9-]{0,30}(\+\w{1,20})?", re.ASCII)  # the library would open any path


class NoVoiceError(Exception):
    """The synthesiser is missing or broken."""


class Said(NamedTuple):
    samples: Samples
    rate: int
    # In order, by their seconds: a word's place in the text, or a phoneme in IPA, which is empty for a pause.
    events: list[tuple[float, int | str]]


@cache
def installed() -> tuple[str, str | None] | None:
    """The library, and its data's folder unless it knows that itself."""
    try:
        import espeakng_loader

        return espeakng_loader.get_library_path(), espeakng_loader.get_data_path()
    except (ImportError, RuntimeError):
        library = ctypes.util.find_library("espeak-ng") or ctypes.util.find_library("libespeak-ng")
        return (library, None) if library else None


def say(text: str, voice: str) -> Said:
    language, plus, variant = voice.strip().partition("+")
    name = language.lower().replace("_", "-") + plus + variant
    if not _VOICE.fullmatch(name):
        raise _unknown(voice)
    if (found := installed()) is None:
        raise NoVoiceError("no speech synthesiser is installed")
    request = {"library": found[0], "data": found[1], "voice": name, "text": text, "longest": LONGEST}
    try:
        child = subprocess.run(
            [sys.executable, "-I", "-S", str(_CHILD)],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=_PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoVoiceError(f"espeak-ng didn't run ({error})") from None
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {child.returncode}"
        raise NoVoiceError(f"espeak-ng failed ({cause})")
    line, _, samples = child.stdout.partition(b"\n")
    answer = json.loads(line)
    if answer.get("fault") == "voice":
        raise _unknown(voice)
    if answer.get("fault") == "length":
        raise KinetreeError(f"the text takes over the limit of {LONGEST / 60:.0f} minutes to say; split it")
    return Said(np.frombuffer(samples, np.int16), answer["rate"], answer["events"])


def _unknown(voice: str) -> KinetreeError:
    return KinetreeError(
        f'no voice "{voice:.60}"; give a language, such as "en-us" or "de", and perhaps "+f3" or "+m1"'
    )
