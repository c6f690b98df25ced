"""A program that has espeak-ng say one text. It needs the standard library alone, so that it starts at once.

It reads a JSON request, and writes a line of JSON and then the 16-bit samples.
"""

import ctypes
import json
import sys
from typing import Any

_SYNCHRONOUS = 2
_PHONEME_EVENTS, _AS_IPA, _DONT_EXIT = 0x1, 0x2, 0x8000
_BY_CHARACTER = 1
_PLAIN_UTF8 = 1  # with neither of the flags for SSML and for [[phoneme codes]]
_END_OF_LIST, _WORD, _PHONEME = 0, 1, 7


class _Id(ctypes.Union):
    _fields_ = (("name", ctypes.c_void_p), ("string", ctypes.c_char * 8))


class _Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("type", "message", "text_position", "length", "milliseconds", "sample")),
        ("user_data", ctypes.c_void_p),
        ("id", _Id),
    )


class _Voice(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("name", "languages", "identifier")),
        *((name, ctypes.c_ubyte) for name in ("gender", "age", "variant", "unused")),
        ("score", ctypes.c_int),
        ("spare", ctypes.c_void_p),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))


def _choose(espeak: ctypes.CDLL, voice: str) -> bool:
    """By its name, or else as a language: "de-at" finds German."""
    if espeak.espeak_SetVoiceByName(voice.encode()) == 0:
        return True
    language, plus, variant = voice.partition("+")
    espeak.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_Voice))
    voices, index = espeak.espeak_ListVoices(ctypes.byref(_Voice(languages=language.encode()))), 0
    while voices[index] and voices[index].contents.identifier.startswith(b"mb"):  # these need another program
        index += 1
    if not voices[index]:
        return False
    return bool(espeak.espeak_SetVoiceByName(voices[index].contents.identifier + (plus + variant).encode()) == 0)


def _say(library: str, data: str | None, voice: str, text: str, longest: float) -> tuple[dict[str, Any], bytes]:
    espeak = ctypes.CDLL(library)
    folder = data and data.encode(sys.getfilesystemencoding(), "surrogateescape")
    rate = espeak.espeak_Initialize(_SYNCHRONOUS, 0, folder, _PHONEME_EVENTS | _AS_IPA | _DONT_EXIT)
    if rate <= 0:
        raise OSError("its data is missing")
    if not _choose(espeak, voice):
        return {"fault": "voice"}, b""
    # It seeds its breath noise from the clock: with a generator of its own since 1.52, and C's before.
    seeder = getattr(espeak, "espeak_ng_SetRandSeed", None) or getattr(espeak, "srand", None)
    if seeder:
        seeder(ctypes.c_long(1))
    samples = bytearray()
    events: list[tuple[float, int | str]] = []

    def heard(wave: int | None, count: int, told: Any) -> bool:
        samples.extend(ctypes.string_at(wave, 2 * count) if wave and count > 0 else b"")
        index = 0
        while (event := told[index]).type != _END_OF_LIST:
            if event.type == _WORD:
                events.append((event.milliseconds / 1000, event.text_position - 1))
            elif event.type == _PHONEME:
                events.append((event.milliseconds / 1000, event.id.string.decode(errors="ignore")))
            index += 1
        return len(samples) > 2 * rate * longest

    callback, encoded = _Callback(heard), text.encode()
    espeak.espeak_SetSynthCallback(callback)
    espeak.espeak_Synth(encoded, ctypes.c_size_t(len(encoded) + 1), 0, _BY_CHARACTER, 0, _PLAIN_UTF8, None, None)
    if len(samples) > 2 * rate * longest:
        return {"fault": "length"}, b""
    return {"rate": rate, "events": events}, bytes(samples)


if __name__ == "__main__":
    answer, sound = _say(**json.loads(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n" + sound)
