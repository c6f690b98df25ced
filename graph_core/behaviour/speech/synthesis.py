"""Saying a text: with the synthesiser, or else in silence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from graph_core.behaviour.speech import espeak
from graph_core.behaviour.speech.phonemes import Span
from graph_core.behaviour.speech.sounds import sound_of
from graph_core.behaviour.speech.spelling import estimate
from graph_core.behaviour.speech.text import Word, marker_times, script_of, tidied, words_of
from graph_core.behaviour.speech.utterance import Sound, Utterance

_ADVICE = "so the lips move in silence. For a voice: pip install espeakng-loader, or your system's espeak-ng"
_LANGUAGES = {
    **{"CYRILLIC": "ru", "GREEK": "el", "ARABIC": "ar", "HEBREW": "he", "ARMENIAN": "hy", "GEORGIAN": "ka"},
    **{"CJK": "cmn", "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "THAI": "th"},
    **{"DEVANAGARI": "hi", "BENGALI": "bn", "TAMIL": "ta", "TELUGU": "te", "GUJARATI": "gu", "ETHIOPIC": "am"},
}
_LONGEST_CLOSURE = 0.06  # seconds of silence before a stop's burst
_QUIET = 200  # of 32,767


def synthesise(text: str, marks: Mapping[str, int] | None = None, voice: str | None = None) -> Utterance:
    """`marks` count characters into the text. With no `voice`, the text's script chooses the language."""
    text, places = tidied(text, marks or {})
    words, sound, warning = words_of(text), None, None
    try:
        sound, said, phonemes = _spoken(text, voice or _language(text))
    except espeak.NoVoiceError as error:
        (said, phonemes), warning = estimate(text, words), f"{error}, {_ADVICE}"
    duration = max([sound.duration if sound else 0.0, *(word.end for word in said)])
    return Utterance(text, duration, marker_times(places, words, said), tuple(said), tuple(phonemes), sound, warning)


def _language(text: str) -> str:
    counts = Counter(_LANGUAGES.get(script_of(letter), "en") for letter in text if letter.isalpha())
    commonest = max(counts, key=counts.__getitem__, default="en")
    return "ja" if commonest == "cmn" and "ja" in counts else commonest


@lru_cache(maxsize=16)
def _spoken(text: str, voice: str) -> tuple[Sound, list[Span], list[Span]]:
    """The sound, the words and the phonemes."""
    said, words = espeak.say(text, voice), words_of(text)
    by_word = _phonemes_by_word(said, words)
    phonemes = [phoneme for each in by_word.values() for phoneme in each]
    return sound_of(said.samples, said.rate), _timed(words, by_word), phonemes


def _phonemes_by_word(said: espeak.Said, words: list[Word]) -> dict[int, list[Span]]:
    """By the index of the word that they were reported with, in order."""
    firsts, word = [each.first for each in words], 0
    starts: list[tuple[float, str, int]] = []
    for time, event in said.events:
        if isinstance(event, int):
            word = max(word, bisect_right(firsts, event) - 1)
        elif not event.startswith("("):  # which tells of a change of language
            earliest = starts[-1][0] if starts else 0.0
            starts.append((max(_closing(said, time) if event[:1] in tuple("ptk") else time, earliest), event, word))
    by_word: dict[int, list[Span]] = {}
    for (start, symbol, word), (end, *_) in pairwise([*starts, (len(said.samples) / said.rate, "", 0)]):
        if symbol:
            by_word.setdefault(word, []).append(Span(symbol.lstrip("ˈˌ"), start, max(end, start)))
    return by_word


def _closing(said: espeak.Said, burst: float) -> float:
    """A stop is reported as it bursts, but the mouth is shut in the silence before that."""
    first = max(round((burst - _LONGEST_CLOSURE) * said.rate), 0)
    loud = np.flatnonzero(np.abs(said.samples[first : round(burst * said.rate)].astype(int)) > _QUIET)
    return min((first + (int(loud[-1]) + 1 if len(loud) else 0)) / said.rate, burst)


def _timed(words: list[Word], by_word: dict[int, list[Span]]) -> list[Span]:
    """Some runs of words, such as "of the", are reported as one. They share its phonemes by their lengths."""
    heads = [index for index in by_word if index < len(words)]
    timed = [Span(word.text, 0.0, 0.0) for word in words[: heads[0] if heads else None]]
    for head, following in pairwise([*heads, len(words)]):
        run, phonemes = words[head:following], by_word[head]
        letters = [0, *accumulate(len(word.text) for word in run)]
        edges = [*(phoneme.start for phoneme in phonemes), phonemes[-1].end]
        cuts = [edges[round(len(phonemes) * count / letters[-1])] for count in letters]
        timed += [Span(word.text, start, end) for word, (start, end) in zip(run, pairwise(cuts), strict=True)]
    return timed
