import json
import wave

import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour.speech import Sound, Speaking, Utterance, recorded
from graph_core.behaviour.speech.mixing import Soundtrack

WORDS = [{"word": " Two", "start": 0.5, "end": 0.8}, {"word": "maps.", "start": 1.0, "end": 1.4}]
LONG_GRID = """File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 2
tiers? <exists>
size = 3
item []:
    item [1]:
        class = "IntervalTier"
        name = "Words"
        xmin = 0
        xmax = 2
        intervals: size = 2
        intervals [1]:
            xmin = 0
            xmax = 0.5
            text = ""
        intervals [2]:
            xmin = 0.5
            xmax = 2
            text = "mā"
    item [2]:
        class = "IntervalTier"
        name = "phones"
        xmin = 0
        xmax = 2
        intervals: size = 2
        intervals [1]:
            xmin = 0.5
            xmax = 0.6
            text = "M"
        intervals [2]:
            xmin = 0.6
            xmax = 2
            text = "AA1"
    item [3]:
        class = "TextTier"
        name = "marks"
        xmin = 0
        xmax = 2
        points: size = 1
        points [1]:
            number = 1.25
            mark = "peak"
"""
SHORT_GRID = """File type = "ooTextFile"
Object class = "TextGrid"
0 2 <exists> 3 ! 3 "tiers"
"IntervalTier" "words" 0 2 2 0 0.5 "" 0.5 2 "mā"
"IntervalTier" "phones" 0 2 3 0 5e-1 "sil" 0.5 0.6 "M" 0.6 2 "AA1"
"TextTier" "marks" 0 2 1 1.25 "peak"
"""


@pytest.fixture
def audio(tmp_path):
    """Two seconds of stereo at 8 kHz, with a tone of 440 Hz from 0.5 s to 1.5 s."""
    times = np.arange(16000) / 8000
    tone = 9000 * np.sin(2 * np.pi * 440 * times) * (np.abs(times - 1) < 0.5)
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((2, 2, 8000, 0, "NONE", ""))
        file.writeframes(np.repeat(tone, 2).astype("<i2").tobytes())
    return tmp_path / "a.wav"


def beside(audio, content, name="t.json", encoding="utf-8"):
    path = audio.with_name(name)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode(encoding))
    return path


@pytest.mark.parametrize("timings", [{"words": WORDS}, {"segments": [{"words": [word]} for word in WORDS]}])
def test_timed_words_place_the_markers_and_the_lips(audio, timings):
    utterance = recorded(audio, beside(audio, timings), "2 MAPS!", {"two": 0, "maps": 2, "after": 7})
    assert utterance.markers == {"two": 0.5, "maps": 1.0, "after": 1.4} and utterance.duration == 2
    assert [utterance.visemes(t)["viseme_PBM"] for t in (0.7, 1.05, 1.25)] == [0, 1, 1]
    assert np.abs(np.fft.rfft(utterance.sound.samples)).argmax() / 2 == 440


@pytest.mark.parametrize(
    "grid", [LONG_GRID, SHORT_GRID, LONG_GRID.replace("\n", "\r\n")], ids=["long", "short", "crlf"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_textgrid_gives_words_phonemes_and_markers(audio, grid, encoding):
    utterance = recorded(audio, beside(audio, grid, "t.TextGrid", encoding), "", {"peak": 0})
    assert utterance.words == (("mā", 0.5, 2),) and utterance.phonemes == (("M", 0.5, 0.6), ("AA1", 0.6, 2))
    assert utterance.markers == {"peak": 1.25} and utterance.visemes(1)["viseme_open"] == 1


def test_with_no_timings_the_text_is_spread_over_what_is_audible(audio):
    utterance = recorded(audio, None, "map map", {"second": 4})
    assert [utterance.words[0].start, utterance.markers["second"], utterance.words[1].end] == pytest.approx(
        [0.5, 1, 1.5], abs=0.002
    )


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("t.json", {}, 'neither "words" nor "phonemes"'),
        ("t.json", {"words": [{"word": "a", "start": 500, "end": 900}]}, "times are in seconds"),
        ("t.json", {"words": [{"word": "a", "start": 1}]}, r"`end`.*words\[0\]"),
        ("t.json", {"words": [{"word": "a", "start": 1, "end": 0.5}]}, 'word "a" at 1 s'),
        ("t.json", {"words": [*WORDS, {"word": "a", "start": 0.6, "end": 0.9}]}, 'before "Two" has ended'),
        ("t.json", {"words": WORDS, "markers": {"a": float("nan")}}, "markers"),
        ("t.TextGrid", LONG_GRID[:400], "it ends where"),
        ("t.TextGrid", LONG_GRID.replace("xmax = 0.5", "xmax ="), "line 18: expected a number"),
        ("t.TextGrid", SHORT_GRID.replace("words", "Ann").replace("phones", "Bo"), 'has "Ann", "Bo"'),
    ],
    ids=range(9),
)
def test_bad_timings_are_refused_with_the_file_and_the_cause(audio, name, content, cause):
    with pytest.raises(kt.KinetreeError, match=f"{name}: .*{cause}"):
        recorded(audio, beside(audio, content, name))


@pytest.mark.parametrize("content", ["", "not sound", "ffconcat version 1.0\nfile a.wav\n"])
def test_what_is_no_sound_is_refused_and_a_playlist_is_not_followed(audio, content, monkeypatch):
    monkeypatch.chdir(audio.parent)
    with pytest.raises(kt.KinetreeError, match=r"b\.wav: it is damaged, or isn't sound"):
        recorded(beside(audio, content, "b.wav"), None, "a")


def test_a_soundtrack_adds_voices_at_their_samples_and_fades_one_that_is_cut():
    def voice(level, start):
        return Speaking(Utterance("", 1, {}, (), (), Sound(np.full(48000, level, np.int16))), start)

    a, b, track = voice(20000, 2.15), voice(30000, 2.25), Soundtrack(2, 10)
    assert track.frame([], []) is None
    assert track.frame([], [a]).tolist() == [0] * 2400 + [20000] * 2400
    assert track.frame([a], [a, b]).tolist() == [20000] * 2400 + [32767] * 2400
    cut = track.frame([a], [])
    assert (cut[4500], cut[-1]) == (20000, 0) and np.abs(np.diff(cut)).max() < 100
