"""Speech from an audio file. What its timings leave out is estimated from the text."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from graph_core.behaviour.speech.phonemes import Span, spread
from graph_core.behaviour.speech.sounds import read_sound
from graph_core.behaviour.speech.spelling import estimate, sounds_of
from graph_core.behaviour.speech.text import Word, marker_times, tidied, words_of
from graph_core.behaviour.speech.timings import Timings, read_timings
from graph_core.behaviour.speech.utterance import RATE, Sound, Utterance
from graph_core.errors import KinetreeError

_LATE = 0.1  # seconds by which timings may outlast their sound
_AUDIBLE = 0.05  # of the loudest sample


def recorded(audio: Path, timings: Path | None, text: str = "", marks: Mapping[str, int] | None = None) -> Utterance:
    """`marks` count characters into the text. A marker that the timings have keeps its time from there."""
    text, places = tidied(text, marks or {})
    words, sound = words_of(text), read_sound(audio)
    given = read_timings(timings) if timings else Timings([], [], {})
    if given.last > sound.duration + _LATE:
        raise KinetreeError(
            f"{timings}: it has a time of {given.last:g}, but {audio.name} lasts {sound.duration:.2f} s;"
            " times are in seconds"
        )
    if not timings and not words:
        raise KinetreeError(f"{audio}: to move the lips, give its text or a file of timings")
    if not words and (lost := places.keys() - given.markers.keys()):
        raise KinetreeError(f'{timings}: it has no marker "{min(lost)}", and there is no text to place that by')
    if given.words:
        heard, said = given.words, _matched(words, given.words)
        phonemes = given.phonemes or [each for word in heard for each in spread(sounds_of(word.text), *word[1:])]
    else:
        start, end = (given.phonemes[0].start, given.phonemes[-1].end) if given.phonemes else _audible(sound)
        said, guessed = (_stretched(spans, start, end) for spans in estimate(text, words))
        heard, phonemes = said, given.phonemes or guessed
    markers = marker_times(places, words, said) | given.markers
    markers = {name: min(time, sound.duration) for name, time in markers.items()}
    text = text or " ".join(word.text for word in heard)
    return Utterance(text, sound.duration, markers, tuple(heard), tuple(phonemes), sound)


def _matched(words: list[Word], heard: list[Span]) -> list[Span]:
    """The times of the text's words. Those that the timings write otherwise, as "2" for "two", share what is left."""
    parts = [part for word in heard for part in spread([each.text for each in words_of(word.text)], *word[1:])]
    written, timed = ([_plain(each.text) for each in side] for side in (words, parts))
    said: list[Span] = []
    for change, first, last, start, end in SequenceMatcher(None, written, timed).get_opcodes():
        if change == "equal":
            said += parts[start:end]
        else:
            so_far = said[-1].end if said else heard[0].start
            during = (parts[start].start, parts[end - 1].end) if end > start else (so_far, so_far)
            said += spread([word.text for word in words[first:last]], *during)
    return said


def _plain(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))


def _audible(sound: Sound) -> tuple[float, float]:
    level = _AUDIBLE * max(int(sound.samples.max()), -int(sound.samples.min()))
    loud = (sound.samples >= level) | (sound.samples <= -level)
    return int(np.argmax(loud)) / RATE, sound.duration - int(np.argmax(loud[::-1])) / RATE


def _stretched(spans: list[Span], start: float, end: float) -> list[Span]:
    scale = (end - start) / spans[-1].end if spans and spans[-1].end else 0.0
    return [Span(text, start + scale * first, start + scale * last) for text, first, last in spans]
